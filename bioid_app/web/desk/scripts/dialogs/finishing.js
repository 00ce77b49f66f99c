// Finishing: accept the rest after a preview, audit it if wanted, and download the table.

/** @import { Desk } from "../desk.js" */
import { button, fill, h, input, table, tableRow } from "../dom.js";
import * as events from "../state/events.js";
import { answerOf, isBulk, isDecided, isOpen, isSettled } from "../state/mentions.js";
import { count, percent } from "../wording.js";
import { conclude, openDialog } from "./picker.js";

const FILE_KEPT_MS = 60_000;
const NAMED = 12;
const PRIMARY = { "data-primary": true };

/** @param {Desk} desk */
export async function downloadTable(desk) {
  const { article, visit, outbox } = desk;
  desk.say("Making the table…");
  await outbox.flush();
  const { file, error } = outbox.pending.length
    ? { file: null, error: outbox.error }
    : await desk.server.ask("table", { article: visit.article, ruling: visit.ruling });
  if (!file) return desk.refuse(`No table was downloaded. ${error} Press e to try again.`);
  const href = URL.createObjectURL(file);
  h("a", { href, download: `${article.ranking.article.key} genes.xlsx` }).click();
  setTimeout(() => URL.revokeObjectURL(href), FILE_KEPT_MS);
  desk.say("The gene table was downloaded");
}

/** What is previewed is what is stored, even if another ranking comes meanwhile. @param {Desk} desk */
export async function finish(desk) {
  const body = h(".bd-finish", {}, h("p.bd-note", {}, "Bringing the table up to date…"));
  const { element } = openDialog(desk, "Finish", body);
  element.dataset.size = "wide";
  await desk.updates.refresh();
  if (!element.open) return;
  const { chances = {} } = desk.article.mentions.some(isOpen)
    ? await desk.ask({ kind: "chances" })
    : {};
  if (!element.open) return;
  if (!desk.article.isRanked)
    return fill(
      body,
      h("p.bd-note", {}, "Some candidates have not come yet. Try again in a moment."),
    );
  const rest = restOf(desk);
  const audit = input("Audit ten at random first", { type: "checkbox" });
  const [action, lacking] = [h("span"), h("div")];
  const answers = () =>
    new Map(rest.filter(({ tick }) => tick.checked).flatMap((row) => row.answers));
  const accept = () =>
    conclude(desk, () => {
      const change = events.acceptAll(desk.article, answers(), chances);
      if (Object.keys(change.patch).length) desk.decisions.send(change);
      desk.focus({ caption: desk.frame.caption });
      (audit.checked ? startAudit : downloadTable)(desk);
    });
  const draw = () => {
    const ticked = rest.filter(({ tick }) => tick.checked).length;
    const then = audit.checked ? "audit" : "download";
    fill(
      action,
      button(
        ticked ? `Accept ${ticked} and ${then}` : "Download the gene table",
        "Enter",
        accept,
        PRIMARY,
      ),
    );
    fill(lacking, whatIsLacking(desk, answers()));
  };
  const rows = rest.map(({ tick, cells }) => tableRow([tick, ...cells]));
  const preview = h(
    ".bd-options",
    { tabindex: 0 },
    table(["Accept", "Name", "Answer", "Use", "Times", "Confidence"], rows),
  );
  fill(
    body,
    h(
      "p",
      {},
      rest.length
        ? "These are undecided, the least sure first. Exports say that they were accepted in bulk."
        : "Every gene has an answer.",
    ),
    rest.length > 0 && preview,
    lacking,
    accepted(desk),
    h(
      ".bd-fields",
      {},
      rest.length > 0 && h("label", {}, audit, " Audit ten at random first"),
      action,
    ),
  );
  body.onchange = draw;
  element.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.repeat || event.target instanceof HTMLButtonElement) return;
    event.preventDefault();
    accept();
  });
  draw();
}

/** The rows with undecided uses, each with the answers that the table gives them now. @param {Desk} desk */
function restOf({ article, list }) {
  // A tag has no row in the table, and a row with an answer is not in doubt.
  const confidenceOf = (/** @type {Gene} */ { row, uses, section }) =>
    section === "out" || uses.some(isDecided) ? 1 : (row?.confidence ?? 0);
  return list.genes
    .filter(({ uses }) => uses.some(isOpen))
    .sort((a, b) => confidenceOf(a) - confidenceOf(b))
    .map((gene) => {
      const { uses, row } = gene;
      const open = uses.filter(isOpen);
      const doubt = { outcome: "no_id", reason: "too doubtful", note: `perhaps ${row?.symbol}` };
      const instead = row?.isUnlikely ? { outcome: "rejected" } : row?.isDoubtful ? doubt : null;
      /** @type {[Mention, Answer][]} */
      const answers = open.map((use) => [use, instead ?? use.offer]);
      const names = [...new Set(open.map(({ text }) => text))].join(", ");
      const answer = joinedNote(article.describe(answers[0][1]), answers[0][1]);
      const confidence = row?.confidence === confidenceOf(gene) ? percent(row.confidence) : "";
      const tick = input(`Accept ${names}`, { type: "checkbox", checked: true });
      return { tick, answers, cells: [names, answer, row?.use, open.length, confidence] };
    });
}

/** @param {string} words @param {Answer} answer */
const joinedNote = (words, { note }) => (note ? `${words}; ${note}` : words);

/** @param {Desk} desk @param {Map<Mention, Answer>} answers @returns {Child} */
function whatIsLacking({ list }, answers) {
  const coming = new Map([...answers].map(([{ place }, answer]) => [place, answer]));
  const lacksId = (/** @type {Mention} */ use) => {
    const { outcome, picks } = coming.get(use.place) ?? answerOf(use);
    return outcome !== "rejected" && !picks?.length;
  };
  /** @type {(label: string, genes: Gene[]) => Child} */
  const line = (label, genes) => {
    const names = genes.slice(0, NAMED).map(({ best }) => best.state?.gene ?? best.text);
    const more = genes.length > NAMED ? `, and ${genes.length - NAMED} more` : "";
    return genes.length > 0 && h("p", {}, h("b", {}, `${label}: `), names.join(", "), more);
  };
  const flagged = list.genes.filter(({ uses }) =>
    uses.some((use) => isDecided(use) && !isSettled(use)),
  );
  return [
    line(
      "Still without an ID",
      list.rows.filter(({ uses }) => uses.every(lacksId)),
    ),
    line("Flagged, and left out of the table", flagged),
  ];
}

/** What stands as accepted in bulk, and what an audit found of it. @param {Desk} desk @returns {Child} */
function accepted(desk) {
  const { length } = desk.article.mentions.filter(isBulk);
  const { found } = desk.view.audit;
  const share = (/** @type {number} */ rate) => `${Math.round(100 * rate)}%`;
  const takeBack = () => desk.decisions.send(events.takeBack(desk.article));
  return [
    found &&
      h(
        "p",
        {},
        `The audit found ${found.wrong} of ${found.checked} wrong: ${share(found.rate)}, with a 95% interval of ${share(found.low)} to ${share(found.high)}.`,
      ),
    length > 0 &&
      h(
        "p.bd-note",
        {},
        `Accepted in bulk: ${count(length, "mention")}. `,
        button(found ? "Audit ten more" : "Audit ten", "", () =>
          conclude(desk, () => startAudit(desk)),
        ),
        button("Take the bulk step back", "", () => conclude(desk, takeBack), {
          title: "Your own answers stay",
        }),
      ),
  ];
}

/** The server draws the lots. @param {Desk} desk */
async function startAudit(desk) {
  const { article } = desk;
  await desk.updates.refresh();
  if (desk.article !== article) return;
  const drawn = desk.view.audit.drawn.filter((place) => isBulk(article.byPlace.get(place)));
  if (desk.updates.error) return desk.refuse(`${desk.updates.error} The audit has not begun.`);
  if (!drawn.length)
    return desk.refuse("Nothing stands as accepted in bulk, so there is nothing to audit.");
  desk.audit = drawn;
  desk.focus(article.byPlace.get(drawn[0]));
  desk.draw();
}
