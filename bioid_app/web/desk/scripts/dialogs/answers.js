// Dialogs for the answers that name no entry, and for joining and splitting rows.

/** @import { Desk } from "../desk.js" */
import { h, input } from "../dom.js";
import { answerOf, GENES, isDecided } from "../state/mentions.js";
import { answerLines, aside } from "../views/answers.js";
import { containing, forTicked, openForm, openPicker } from "./picker.js";

const NEW_GENE = "new gene";
const REASONS = [NEW_GENE, "not in the database", "tag or reporter", "unclear", "family"];

/** @param {Desk} desk */
export function chooseReason(desk) {
  const { state } = desk.chosen.lead;
  const find = (/** @type {string} */ text) => ({
    options: REASONS.map((reason) => ({
      body: reason === NEW_GENE ? "A new gene, which has no ID yet" : `No ID: ${reason}`,
      choose: (/** @type {boolean} */ alone) =>
        desk.decisions.decide(
          { outcome: "no_id", reason, note: text.trim(), gene: state?.gene },
          alone,
        ),
    })),
    keepsPlace: true,
  });
  openPicker(desk, forTicked(desk, "No ID for"), {
    label: "A note, if you like",
    text: state?.note,
    find,
  });
}

/** @param {Desk} desk */
export function flagUses(desk) {
  const { state } = desk.chosen.lead;
  const note = input("Note", {
    type: "text",
    autofocus: true,
    placeholder: "What should be checked?",
    maxlength: 5000,
  });
  note.value = state?.note ?? "";
  const flag = () =>
    desk.decisions.decide({ ...state, outcome: "flagged", note: note.value }, false);
  openForm(desk, forTicked(desk, "Flag"), "Flag", flag, note);
}

/** The ticked uses join another row by getting its answer. @param {Desk} desk */
export function joinOrSplit(desk) {
  const { article, list, decisions } = desk;
  const { gene, lead, ticked } = desk.chosen;
  const targets = list.rows.flatMap(({ key, uses, best, row }) => {
    const shown = uses.find(isDecided) ?? best;
    const answer = answerOf(shown);
    if (key === gene.key || !GENES.includes(answer?.outcome)) return [];
    const name = article.symbolOf(answer) || answer.gene || row?.symbol || shown.text;
    const names = [...new Set(uses.map(({ text }) => text))].join(", ");
    return [
      { name, names, answer: { ...answer, note: "", gene: answer.picks?.length ? "" : name } },
    ];
  });
  const isWhole = gene.uses.every((use) => ticked.includes(use));
  const find = (/** @type {string} */ text) => {
    const name = text.trim();
    /** @type {PickerOption[]} */
    const options = targets
      .filter((each) => containing(text, `${each.name} ${each.names}`))
      .map(({ name, names, answer }) => ({
        body: answerLines(
          `Join ${name}`,
          [aside(article.describe(answer))],
          h(".bd-about", {}, names),
        ),
        choose: (alone) => decisions.decide(answer, alone),
      }));
    const { reason = NEW_GENE, note } = lead.state?.outcome === "no_id" ? lead.state : {};
    if (name)
      options.push({
        body: answerLines(`Make them the row “${name}”`, [aside(`no ID: ${reason}`)]),
        choose: (alone) => decisions.decide({ outcome: "no_id", reason, note, gene: name }, alone),
      });
    return { options };
  };
  const hint = isWhole
    ? "To split a row, first untick the uses that stay in it."
    : "To split these off as another known gene, close this and choose its candidate.";
  openPicker(desk, forTicked(desk, "Join or split"), {
    label: "A gene of this paper, or a new row's name",
    find,
    hint,
  });
}
