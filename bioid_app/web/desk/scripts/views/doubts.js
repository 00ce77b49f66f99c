// What the desk says of errors: how many are left, why it asks, and what an audit found.

/** @import { Desk } from "../desk.js" */
import { commandButton } from "../commands.js";
import { button, h, keepFocus, spoken } from "../dom.js";
import { isDecided } from "../state/mentions.js";
import { count, percent } from "../wording.js";
import { answerLines, aside } from "./answers.js";

const PRIMARY = { "data-primary": true };

/** @param {number} errors */
export const aboutErrors = (errors) =>
  errors < 0.5 ? "under 1 error" : `about ${count(Math.round(errors), "error")}`;

/** For the head. @param {Desk} desk */
export function orderAndErrors(desk) {
  const { doubts, served } = desk;
  const title = "An estimate, for all that nobody has looked at in this article";
  return [
    !served && commandButton(desk, ",", doubts.isOn ? "Doubtful first" : "Reading order"),
    doubts.known && h("span.bd-errors", { title }, `${aboutErrors(doubts.known.left)} left`),
  ];
}

/** Why the current mention is shown. @param {Desk} desk @returns {Child} */
export function doubtNote(desk) {
  const { doubts, edit, current } = desk;
  if (doubts.isAuditing && doubts.isAtDrawn) {
    const at = `${doubts.drawn.indexOf(current.place) + 1} of ${doubts.drawn.length}`;
    return [
      h("b", {}, `Audit ${at}. `),
      "Enter keeps this answer. Another corrects this mention only.",
    ];
  }
  if (edit.doubt?.kind === "missed") return "This was nearly suggested. Press x if it is no gene.";
  return edit.doubt?.kind === "use" && "The name's answer may not hold here. Enter keeps it.";
}

/** The likeliest first. @param {Desk} desk */
export function offeredOrganisms({ article }) {
  const { inferred, organisms } = article.ranking;
  const ids = [...inferred.map(([id]) => id), ...organisms.map(([id]) => id)];
  return [...new Set(ids)].filter((id) => article.organisms.has(id)).slice(0, 5);
}

/** @param {Desk} desk @param {number} rank */
export function answerOrganism(desk, rank) {
  desk.decisions.setOrganisms([offeredOrganisms(desk)[rank - 1]], null, "the article");
}

/** Its head, what scrolls, and its foot; null if it has nothing to put. @param {Desk} desk @returns {Child[] | null} */
export function doubtPanel(desk) {
  const { edit } = desk;
  if (edit.doubt?.kind === "organism") return organismPanel(desk);
  if (edit.seeking) return [h("header", {}, h("h2", {}, "Looking for the next doubt…"))];
  return edit.resting ? restingPanel(desk) : null;
}

/** @param {Desk} desk */
function organismPanel(desk) {
  const { article, edit } = desk;
  const shares = new Map(article.ranking.inferred);
  const rows = offeredOrganisms(desk).map((id, at) => {
    const [, label, scientific] = article.organisms.get(id);
    return h(
      "li.bd-answer",
      { "data-proposed": !at, onclick: desk.doing(() => answerOrganism(desk, at + 1)) },
      h("button.bd-rank", { type: "button", onmousedown: keepFocus }, at + 1, spoken(label)),
      answerLines(label, [aside(scientific !== label && scientific)]),
      shares.get(id) && h(".bd-score", {}, percent(shares.get(id))),
    );
  });
  const why = `The models are unsure, and one answer may mend ${aboutErrors(edit.doubt.errors)}.`;
  const notSure = desk.doing(() => desk.cancel());
  return [
    h("header", {}, h("h2", {}, "Whose genes does this paper study?")),
    [h("p.bd-note", {}, why), h("ol.bd-answers", {}, rows)],
    h(
      ".bd-tools",
      {},
      commandButton(desk, "o", "Another, or several"),
      button("Not sure", "Esc", notSure),
    ),
  ];
}

/** @param {Desk} desk */
function restingPanel(desk) {
  const { article, doubts } = desk;
  const open = article.mentions.filter((mention) => !isDecided(mention)).length;
  const errors =
    doubts.known && ` The article has ${aboutErrors(doubts.known.left)} left, spread thinly.`;
  return [
    h("header", {}, h("h2", {}, "No single answer is likely to mend an error")),
    h(".bd-next", {}, h("p", {}, `Undecided: ${count(open, "mention")}.`, errors)),
    h(
      ".bd-tools",
      {},
      commandButton(desk, "Shift A", "Accept the rest…", PRIMARY),
      commandButton(desk, "Enter", "Go on to the lesser doubts"),
    ),
  ];
}

/** For the finishing panel. @param {Desk} desk @returns {Child} */
export function auditLine(desk) {
  const { found } = desk.data.audit;
  const accepted = desk.article.mentions.filter(({ state }) => state?.how === "bulk").length;
  const share = (/** @type {number} */ rate) => `${Math.round(100 * rate)}%`;
  const words = [
    accepted > 0 && `Accepted in bulk, unseen: ${count(accepted, "mention")}. `,
    found &&
      `The audit found ${found.wrong} of ${found.checked} wrong: ${share(found.rate)}, with a 95% interval of ${share(found.low)} to ${share(found.high)}.`,
  ];
  const audit =
    accepted > 0 && commandButton(desk, "Shift E", found ? "Audit more" : "Audit a random few");
  return (accepted > 0 || found) && h(".bd-tools", {}, h("p", {}, words), audit);
}
