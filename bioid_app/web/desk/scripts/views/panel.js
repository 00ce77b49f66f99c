// The desk's right side while a mention is current.

/** @import { Desk } from "../desk.js" */
import { commandButton, commandButtons } from "../commands.js";
import { button, h, spoken } from "../dom.js";
import { isDecided, isSettled } from "../state/mentions.js";
import { count, joined, percent } from "../wording.js";
import { answerList } from "./answers.js";
import { doubtNote } from "./doubts.js";
import { inThePaper } from "./quotes.js";

const DOUBTFUL_SPAN = 0.7;

/** Its head, what scrolls, and its foot. @param {Desk} desk @returns {Child[]} */
export function mentionPanel(desk) {
  const notes = [
    doubtNote(desk),
    ...editingNotes(desk),
    ...stateNotes(desk),
    ...rankingNotes(desk),
  ].filter(Boolean);
  return [
    head(desk),
    [notes.map((note) => h("p.bd-note", {}, note)), answerList(desk)],
    [inThePaper(desk), h(".bd-tools", {}, commandButtons(desk, "mention"))],
  ];
}

/** @param {Desk} desk */
function head(desk) {
  const { current: mention, article, edit, draft, kind } = desk;
  const { role } = mention;
  const isConfirmed = mention.state?.roleConfirmed;
  const others = desk.followers().length;
  const uses = article.uses(mention).length;
  const scope = draft
    ? `Also add ${count(others, "other occurrence")}`
    : [`Also ${others} more`, spoken("in this article")];
  const tick = {
    role: "checkbox",
    "aria-checked": String(!edit.alone),
    title: "Hold Shift while you decide, to decide this mention only",
  };
  const roleLabel = role ? `Role: ${role}, ${isConfirmed ? "confirmed" : "proposed"}` : "No role";
  return h(
    "header",
    {},
    h("h2", {}, mention.text),
    commandButton(desk, "g", kind),
    !draft &&
      commandButton(desk, "k", [
        role ? `${role}${isConfirmed ? " ✓" : "?"}` : "role",
        spoken(roleLabel),
      ]),
    h(
      "span.bd-scope",
      {},
      others > 0 && !edit.uses && commandButton(desk, "t", [edit.alone ? "☐ " : "☑ ", scope], tick),
      uses > 1 && !draft && commandButton(desk, "j", ["List", spoken(`all ${uses} uses`)]),
    ),
  );
}

/** @param {Desk} desk @returns {Child[]} */
function editingNotes(desk) {
  const { draft, edit } = desk;
  const cancel = button(
    "Cancel",
    "Esc",
    desk.doing(() => desk.cancel()),
  );
  const how = draft?.hasPrecedent
    ? "Enter adds it with this name's answer in the article"
    : "Choose its entry to add it";
  return [
    draft && [`A new mention. ${how}. `, cancel],
    edit.uses &&
      `The answer that you choose goes to the ${count(edit.uses.ticked.length, "ticked use")}.`,
    edit.picks && [
      "Tick each entry that the name stands for. ",
      commandButton(desk, "Enter", `Save ${edit.picks.length}`),
    ],
  ];
}

/** @param {Desk} desk @returns {Child[]} */
function stateNotes(desk) {
  const { current: mention, article, edit } = desk;
  const { state, proposal } = mention;
  const theirs = (article.ranking.colleagues[mention.place] ?? []).map((said) => [
    said.outcome === "flagged" && "⚑ ",
    `${said.curator}: `,
    joined([h("b", {}, article.describe(said)), said.note && `“${said.note}”`]),
  ]);
  if (!isDecided(mention) || edit.picks) return theirs;
  /** @type {Record<string, string>} */
  const ways = {
    applied: "Applied from another mention",
    listed: "Ticked in the list of uses",
    bulk: "Accepted in bulk",
    imported: desk.data.adjudicating ? "As the curators decided" : "Imported",
  };
  const choice = article.choiceOf(mention);
  const identifiers =
    !state.family &&
    state.picks
      ?.map((pick) => pick.id)
      .filter(Boolean)
      .join(", ");
  const isOutgrown =
    edit.keptFrom && isSettled(mention) && proposal && article.describe(proposal) !== choice;
  return [
    joined([h("b", {}, choice), identifiers, ways[state.how], state.note && `“${state.note}”`]),
    state.look && "⚠ This mention's own context points elsewhere. Enter keeps the decision.",
    isOutgrown &&
      `⚠ That was chosen for “${edit.keptFrom}”. For “${mention.text}” the models propose ${article.describe(proposal)}.`,
    ...theirs,
  ];
}

/** @param {Desk} desk @returns {Child[]} */
function rankingNotes(desk) {
  const { current: mention, article } = desk;
  const { candidates, confidence, proposal, asTag } = mention;
  if (!proposal)
    return [
      `Looking for candidates…${desk.keys.held.length ? " Your key waits for them; Esc takes it back." : ""}`,
    ];
  const isOpen = !isDecided(mention);
  const told = article.toldAt(mention);
  const isForeign =
    told.length > 0 &&
    candidates.length > 0 &&
    candidates.every(({ entry }) => !told.includes(entry.taxId));
  const tags = article.mentions.filter((each) => each.asTag && !isDecided(each));
  return [
    isOpen &&
      confidence < DOUBTFUL_SPAN &&
      `This may not be a gene or protein: the span has ${percent(confidence)} confidence.`,
    isOpen &&
      isForeign &&
      !asTag &&
      `⚠ No candidate is from ${article.organismLabel(told, " or ")}. Press / to search, or to type an ID.`,
    isOpen &&
      asTag &&
      tags.some(({ group }) => group !== mention.group) && [
        "A tag or reporter. ",
        commandButton(desk, "Shift B", `Settle all ${tags.length} in the article`),
      ],
    !candidates.length &&
      !asTag &&
      !mention.family &&
      "The knowledge base has no entry of this name. Press / to search.",
  ];
}
