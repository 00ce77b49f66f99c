// The answers that are offered for the ticked uses.

/** @import { Desk } from "../desk.js" */
import { bar, button, h, keepFocus, link, spoken } from "../dom.js";
import { toggleSeveral } from "../editing.js";
import { candidatesOf } from "../server/live.js";
import { offerOf } from "../state/mentions.js";
import { joined, percent } from "../wording.js";

// Less likely candidates give their reasons when the curator asks why.
const EXPLAINED_SCORE = 0.15;

/** @param {Child} title @param {Child[]} beside @param {Child[]} below */
export function answerLines(title, beside, ...below) {
  return h(".bd-entry", {}, h("div", {}, h("b", {}, title), beside), below);
}

/** @param {Child} text */
export const aside = (text) => text && h("span.bd-ids", {}, text);

/** Its identifiers tell it from any entry of the same symbol. @param {Entry} entry @param {string[]} reasons */
export function entryLines(entry, reasons = [], linkTo = link) {
  const links = entry.links.map(([label, url]) => linkTo(label, url));
  return answerLines(
    entry.symbol,
    [h("span.bd-organism", {}, entry.organism), aside(joined(links))],
    entry.name && h(".bd-about.bd-name", {}, entry.name),
    reasons.length > 0 && h(".bd-about.bd-reasons", {}, reasons.join("; ")),
  );
}

/** @param {Desk} desk @param {Mention} mention */
export function answerList(desk, mention) {
  const { article, edit, decisions } = desk;
  const { state, family } = mention;
  const offer = edit.picks ? null : offerOf(mention);
  const chosen = edit.picks ? { outcome: "linked", picks: edit.picks } : state;
  const candidates = candidatesOf(desk, mention);
  const leading = article.leadingEntry(mention);
  const isFamily = (/** @type {Answer} */ answer) =>
    Boolean(family) && answer?.family === family.id;
  const picksOf = (/** @type {Answer} */ answer) => (isFamily(answer) ? [] : (answer?.picks ?? []));
  const isNoId = (/** @type {Answer} */ answer) => answer?.outcome === "no_id" && !isFamily(answer);

  /** @type {(key: string, body: Child, score: number | null, label: string, is: (answer: Answer) => boolean, act: (alone: boolean) => void, entry?: Entry) => Child} */
  const row = (key, body, score, label, is, act, entry) =>
    h(
      "li.bd-answer",
      {
        "data-chosen": is(chosen),
        "data-proposed": is(offer),
        "data-entry": entry?.key,
        onclick: desk.doing((event) => act(event.shiftKey)),
      },
      h(
        "button.bd-rank",
        {
          type: "button",
          "aria-pressed": String(is(chosen)),
          onmousedown: keepFocus,
        },
        is(chosen) ? "✓" : key,
        spoken(label),
      ),
      body,
      score != null && h(".bd-score", {}, percent(score), bar(score)),
    );

  /** @type {(key: string, candidate: Candidate) => Child} */
  const entryRow = (key, { entry, score, reasons }) => {
    const isExplained = entry.key === leading?.key || score == null || score >= EXPLAINED_SCORE;
    const body = entryLines(entry, isExplained ? reasons : []);
    const is = (/** @type {Answer} */ answer) =>
      picksOf(answer).some((pick) => pick.key === entry.key);
    const label = `Choose ${entry.symbol}, ${entry.organism}`;
    return row(key, body, score, label, is, (alone) => decisions.pick(entry, alone), entry);
  };

  const listed = new Set(candidates.map(({ entry }) => entry.key));
  /** @type {(key: string, picks: Choice[], reasons: string[]) => Child} */
  const unlisted = (key, picks, reasons) =>
    picks
      .filter((pick) => !listed.has(pick.key) && listed.add(pick.key))
      .map((pick) => entryRow(key, { entry: article.entryOf(pick), score: null, reasons }));
  const members = family?.members.map((key) => ({ key })) ?? [];
  const familyRow = () => {
    const entries = members.map((member) => article.entryOf(member));
    const symbols = entries.map(({ symbol }) => symbol).join(", ");
    const onclick = (/** @type {MouseEvent} */ event) => {
      event.stopPropagation();
      desk.doing(() => toggleSeveral(desk))();
    };
    const some = members.length > 1 && button("Some", "m", onclick);
    const body = answerLines(
      family.name,
      [h("span.bd-organism", {}, entries[0]?.organism), aside("family or complex"), some],
      h(".bd-about.bd-name", {}, symbols || "No member is known in this organism."),
    );
    return row("6", body, null, `Choose the family ${family.name}`, isFamily, (alone) =>
      decisions.choose(6, alone),
    );
  };
  const noId = answerLines("No ID", [aside(mention.noIdReason)]);
  const noIdRow = () =>
    row("0", noId, mention.noId, "No ID", isNoId, (alone) => decisions.choose(0, alone));
  const familyLeads = isFamily(offer) || isFamily(chosen);
  return h(
    "ol.bd-answers",
    { "aria-label": "Candidates" },
    familyLeads && familyRow(),
    unlisted(
      "↵",
      picksOf(offer),
      mention.score == null && offer === mention.proposal ? ["from the imported file"] : [],
    ),
    !edit.picks && unlisted("✓", picksOf(chosen), []),
    candidates.map((candidate, at) => entryRow(String(at + 1), candidate)),
    edit.picks
      ? [unlisted("+", members, [`member of ${family?.name}`]), unlisted("+", edit.picks, [])]
      : [family && !familyLeads && familyRow(), noIdRow()],
  );
}
