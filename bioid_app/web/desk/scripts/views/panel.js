// The right column: the current gene's candidates, or what to do next.

/** @import { Desk } from "../desk.js" */
import { button, h } from "../dom.js";
import { cancel } from "../navigation.js";
import { isDecided, isOpen, isSettled, variantOf } from "../state/mentions.js";
import { count, joined, percent } from "../wording.js";
import { answerList } from "./answers.js";
import { inThePaper } from "./quotes.js";

const DOUBTFUL_SPAN = 0.7;
const PRIMARY = { "data-primary": true };
/** @type {Record<string, string>} */
const WAYS = { bulk: "accepted in bulk", imported: "imported" };

/** Its head, what scrolls, and its foot. @param {Desk} desk @param {Chosen} chosen @returns {Child[]} */
export function genePanel(desk, chosen) {
  const { keys, edit } = desk;
  const { lead, ticked, gene } = chosen;
  const notes = [...editingNotes(desk), ...stateNotes(desk, lead), ...rankingNotes(desk, lead)];
  if (gene?.row?.isDoubtful && isOpen(lead))
    notes.push("This is so doubtful that the table gives it no ID until you accept it.");
  const facts = joined(["Edit", lead.state?.use ?? gene?.row?.use, variantOf(lead), lead.kind]);
  return [
    h(
      "header",
      {},
      h("h2.bd-cut", { title: lead.text }, lead.text),
      h("span.bd-faint", {}, count(ticked.length, "ticked use")),
      !edit.draft && keys.button("g", h("span.bd-cut", {}, facts)),
    ),
    [
      notes.filter(Boolean).map((note) => h("p.bd-note", {}, note)),
      answerList(desk, lead),
      inThePaper(desk, lead),
    ],
    h(
      ".bd-tools",
      {},
      keys.button("/", "Search"),
      keys.button("i", "New gene"),
      keys.button("x", "Not a gene"),
      keys.button("f", "Flag"),
      keys.button("w", "Why?"),
    ),
  ];
}

/** @param {Desk} desk @returns {Child[]} */
function editingNotes(desk) {
  const { edit, audit, keys } = desk;
  const stop = (/** @type {string} */ label) =>
    button(
      label,
      "Esc",
      desk.doing(() => cancel(desk)),
    );
  return [
    desk.isAtDrawn && [
      h("b", {}, `Audit ${audit.indexOf(edit.anchor) + 1} of ${audit.length}. `),
      "Enter keeps this answer. Another corrects this use only. ",
      stop("Stop"),
    ],
    edit.draft && ["Not in the table yet. Choose its answer to add it. ", stop("Cancel")],
    edit.picks && [
      "Tick each entry that it stands for. ",
      keys.button("Enter", `Save ${edit.picks.length}`),
    ],
  ];
}

/** @param {Desk} desk @param {Mention} mention @returns {Child[]} */
function stateNotes({ article, visit, edit }, mention) {
  const { state } = mention;
  /** @type {(said: State, who: Child) => Child} */
  const line = (said, who) =>
    joined([h("b", {}, article.describe(said)), who, said.note && `“${said.note}”`]);
  const theirs = (article.ranking.colleagues[mention.place] ?? []).map((said) =>
    line(said, `by ${said.curator}`),
  );
  if (state?.isRuled) return [line(state, "an admin's ruling, which stands for yours")];
  if (isOpen(mention) || edit.picks) return theirs;
  const way =
    visit.ruling && state.how === "imported" ? "as the curators decided" : WAYS[state.how];
  const isInList = state.outcome === "linked" && !way && !state.note;
  return [!isInList && line(state, way), ...theirs];
}

/** @param {Desk} desk @param {Mention} mention @returns {Child[]} */
function rankingNotes({ article }, mention) {
  const { candidates, confidence, proposal, noIdReason } = mention;
  if (!proposal) return ["Looking for candidates…"];
  if (isDecided(mention) || noIdReason === "tag or reporter") return [];
  const told = article.toldAt(mention);
  const isForeign = told.length > 0 && candidates.every(({ entry }) => !told.includes(entry.taxId));
  return [
    confidence < DOUBTFUL_SPAN && `This may be no gene: the models give it ${percent(confidence)}.`,
    candidates.length
      ? isForeign &&
        `No candidate is from ${article.organismLabel(told, " or ")}. Press / to search.`
      : !mention.family && "The knowledge base has no entry of this name. Press / to search.",
  ];
}

/** While no mention is current. @param {Desk} desk @returns {Child[]} */
export function restingPanel(desk) {
  const [title, text, ...tools] = desk.isReading ? afterLegend(desk) : afterGenes(desk);
  return [
    h("header", {}, h("h2", {}, title)),
    h(".bd-next", {}, h("p", {}, text), h(".bd-tools", {}, tools)),
  ];
}

/** @param {Desk} desk @returns {Child[]} */
function afterGenes({ article, list, keys, isDemo }) {
  const { length } = list.toCheck;
  const add = "To add a gene that was missed, select its name in a legend or in the paper.";
  if (length)
    return [
      `${count(length, "gene")} to check`,
      add,
      keys.button("Enter", "Go to the next", PRIMARY),
    ];
  const flagged = article.mentions.filter((each) => isDecided(each) && !isSettled(each)).length;
  if (article.captionIds.every((id) => article.isComplete(id)))
    return [
      flagged ? `Only ${count(flagged, "flagged use")} left` : "✓ This article is complete",
      `Its table has ${count(list.rows.length, "gene")}.`,
      keys.button("e", "Download the gene table", PRIMARY),
      !isDemo && keys.button("n", "Next article"),
    ];
  return [
    article.mentions.length ? "No gene needs checking" : "No gene or protein was found",
    add,
    keys.button(".", "Finish", PRIMARY),
    article.mentions.some(isOpen) && keys.button("Enter", "Go through the others"),
  ];
}

/** @param {Desk} desk @returns {Child[]} */
function afterLegend(desk) {
  const { article, frame, keys, served } = desk;
  const { label } = article.sources.get(frame.caption);
  const open = article.mentionsIn(frame.caption).filter(isOpen).length;
  const isLast = article.captionIds.every((id) => id === frame.caption || article.isRead(id));
  const next = served ? keys.button("n", "Next") : !isLast && keys.button("Enter", "Next legend");
  if (open)
    return [
      label,
      `${count(open, "mention")} still to decide.`,
      keys.button("Enter", "Go there", PRIMARY),
    ];
  if (article.isRead(frame.caption))
    return isLast ? afterGenes(desk) : [`✓ ${label} is complete`, "", next];
  return [
    `Is a gene unmarked in ${label}?`,
    "Select any that was missed. Then complete the legend, which teaches the models that the rest is no gene.",
    keys.button("d", "Complete the legend", PRIMARY),
    next,
  ];
}
