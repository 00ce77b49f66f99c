// Dialogs, and the type-and-choose list that most of them are.

/** @import { Desk } from "../desk.js" */
import { button, fill, h, input } from "../dom.js";
import { ticksOn } from "../state/ticks.js";
import { count } from "../wording.js";

/** @typedef {{ element: HTMLDialogElement, problems: HTMLElement, dismiss(): void }} Dialog */

/** @param {Desk} desk @param {string} title @param {Child[]} content @returns {Dialog} */
export function openDialog(desk, title, ...content) {
  const dismiss = () => {
    element.close();
    element.remove();
    if (desk.dialog !== dialog) return;
    desk.dialog = null;
    desk.takeFocus();
  };
  const problems = h("div", { role: "alert" });
  const header = h("header", {}, h("h2", {}, title), button("Close", "Esc", dismiss));
  const element = /** @type {HTMLDialogElement} */ (
    h(
      "dialog.bd-dialog",
      { "aria-label": title, onclose: dismiss },
      h("div", {}, header, problems, content),
    )
  );
  element.onmousedown = (event) => {
    // What was typed into a form is not dropped by a stray click.
    if (event.target === element && !element.querySelector("form")) dismiss();
  };
  // The close event comes a frame late, and a quick typist's next key must not be lost.
  element.addEventListener("keydown", (event) => {
    event.stopPropagation();
    if (event.key !== "Escape") return;
    event.preventDefault();
    dismiss();
  });
  const dialog = { element, problems, dismiss };
  desk.dialog?.dismiss();
  desk.dialog = dialog;
  desk.frame.outside.append(element);
  element.showModal();
  /** @type {HTMLElement} */ (element.querySelector("[autofocus]") ?? element).focus();
  return dialog;
}

/** The title of a dialog that acts on the ticked uses, which stay as they are meanwhile. @param {Desk} desk @param {string} verb */
export function forTicked(desk, verb) {
  const { lead, ticked } = desk.chosen;
  desk.edit.ticks = ticksOn(ticked);
  return `${verb} “${lead.text}”, in ${count(ticked.length, "ticked use")}`;
}

/** @param {Desk} desk @param {string} title @param {string} label @param {() => unknown} action @param {Child} fields */
export function openForm(desk, title, label, action, fields) {
  const submit = button(label, "Enter", null, { type: "submit", "data-primary": true });
  const form = /** @type {HTMLFormElement} */ (h("form", {}, fields, h(".bd-fields", {}, submit)));
  form.onsubmit = (event) => {
    event.preventDefault();
    conclude(desk, action);
  };
  // A closed menu would open on Enter.
  form.onkeydown = (event) => {
    if (event.key !== "Enter" || !(event.target instanceof HTMLSelectElement)) return;
    event.preventDefault();
    form.requestSubmit();
  };
  openDialog(desk, title, form);
}

/** Closes the dialog, and does what was chosen in it. @param {Desk} desk @param {() => unknown} action */
export function conclude(desk, action) {
  desk.dialog?.dismiss();
  desk.doing(action)();
}

/**
 * Enter waits for the options that belong to the typed text.
 * @param {Desk} desk @param {string} title
 * @param {{ label: string, find(text: string): Found | Promise<Found>, text?: string, beside?: HTMLElement, hint?: string }} picker
 */
export function openPicker(
  desk,
  title,
  { label, find, text = "", beside, hint = "↑ ↓ move · Enter chooses" },
) {
  const field = input(label, {
    type: "text",
    autofocus: true,
    placeholder: label,
    maxlength: 500,
    spellcheck: "false",
    autocomplete: "off",
    role: "combobox",
    "aria-expanded": "true",
    "aria-controls": "bd-options",
  });
  const list = h("ul.bd-options", { role: "listbox", id: "bd-options", "aria-label": title });
  const notice = h("p.bd-note", { role: "status", hidden: true });
  const { element } = openDialog(
    desk,
    title,
    h(".bd-fields", {}, field, beside),
    notice,
    list,
    h("p.bd-hint", {}, hint),
  );
  /** @type {PickerOption[]} */
  let options = [];
  /** @type {KeyboardEvent | null} */
  let waitingEnter = null;
  let [active, asked, answered] = [0, 0, 0];

  /** @type {(at: number, shift: boolean) => void} */
  const choose = (at, shift) => options[at] && conclude(desk, () => options[at].choose(shift));
  const draw = () => {
    const rows = options.map(({ body }, at) => {
      const onclick = (/** @type {MouseEvent} */ event) => choose(at, event.shiftKey);
      return h(
        "li",
        { role: "option", id: `bd-option-${at}`, "aria-selected": String(at === active), onclick },
        body,
      );
    });
    fill(list, rows);
    field.setAttribute("aria-activedescendant", rows[active]?.id ?? "");
    rows[active]?.scrollIntoView({ block: "nearest" });
  };
  const show = (/** @type {Found} */ found) => {
    options = found.options;
    notice.textContent = found.notice ?? "";
    notice.hidden = !found.notice;
    draw();
  };
  const refresh = () => {
    const mine = ++asked;
    const isCurrent = () => mine === asked && element.open;
    const take = (/** @type {Found} */ found) => {
      if (!isCurrent()) return;
      [answered, active] = [mine, found.keepsPlace ? active : 0];
      show(found);
      if (waitingEnter) choose(0, waitingEnter.shiftKey);
      waitingEnter = null;
      found.more?.(isCurrent).then((more) => isCurrent() && show(more));
    };
    const found = find(field.value);
    if (!(found instanceof Promise)) return take(found);
    if (!options.length || desk.server.isAway) show({ options: [], notice: "Searching…" });
    found.then(take);
  };
  field.oninput = () => {
    waitingEnter = null;
    refresh();
  };
  field.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing || (!step && event.key !== "Enter")) return;
    event.preventDefault();
    if (step) {
      active = Math.max(0, Math.min(options.length - 1, active + step));
      draw();
    } else if (answered === asked) choose(active, event.shiftKey);
    else waitingEnter = event;
  };
  // The arrow keys change a closed menu at every step, so only Enter or the mouse ends that.
  let isStepping = false;
  beside?.addEventListener("keydown", (event) => {
    isStepping = event.key !== "Enter";
    if (isStepping) return;
    event.preventDefault();
    field.focus();
  });
  beside?.addEventListener("change", () => {
    refresh();
    if (!isStepping) field.focus();
  });
  field.value = text;
  field.select();
  refresh();
}

/** @param {string} text @param {string} label */
export const containing = (text, label) => label.toLowerCase().includes(text.trim().toLowerCase());
