// Dialogs for the answers that name no entry.

/** @import { Desk } from "../desk.js" */
import { button, h, input } from "../dom.js";
import { conclude, containing, openDialog, openPicker } from "./picker.js";

const REASONS = ["tag or reporter", "not in the database", "unclear", "family"];

/** @param {Desk} desk */
export function chooseReason(desk) {
  /** @type {(body: Child, why: Partial<Answer>) => PickerOption} */
  const option = (body, why) => ({
    body,
    choose: (alone) => desk.decisions.decide({ outcome: "no_id", ...why }, alone),
  });
  const find = (/** @type {string} */ text) => {
    const note = text.trim().toWellFormed();
    const options = REASONS.filter(
      (reason, at) => containing(text, reason) || note === String(at + 1),
    ).map((reason) => option([h("kbd", {}, REASONS.indexOf(reason) + 1), reason], { reason }));
    return { options: options.length ? options : [option(`With the note “${note}”`, { note })] };
  };
  const label = "A reason, its number, or a note";
  openPicker(desk, `Why has “${desk.current.text}” no ID?`, { label, find });
}

/** @param {Desk} desk */
export function flagMention(desk) {
  const { text, state } = desk.current;
  const note = input("Note", {
    type: "text",
    autofocus: true,
    placeholder: "What should be checked?",
    maxlength: 5000,
  });
  note.value = state?.note ?? "";
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    conclude(desk, () => desk.decisions.flag(note.value.toWellFormed()));
  };
  const submit = button("Flag", "Enter", null, { type: "submit", "data-primary": true });
  openDialog(desk, `Flag “${text}”`, h("form.bd-fields", { onsubmit }, note, submit));
}
