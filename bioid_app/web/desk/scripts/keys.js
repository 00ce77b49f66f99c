// Turns key presses into commands, and makes the buttons that do the same.

/** @import { Desk } from "./desk.js" */
import { SECTIONS } from "./commands.js";
import { button } from "./dom.js";
import { cancel } from "./navigation.js";
import { dismissConnectionError } from "./streamlit.js";

const OWN_KEYS =
  'input, textarea, select, [contenteditable], [role="dialog"], [role="radiogroup"], [role="slider"], [role="listbox"], [role="menu"]';

const COMMANDS = new Map(
  Object.values(SECTIONS).flatMap((all) => all.flatMap((each) => each.keys.map((k) => [k, each]))),
);

export class Keys {
  /** @param {Desk} desk */
  constructor(desk) {
    this.desk = desk;
    const { signal } = desk.ended;
    document.addEventListener("keydown", (event) => this.press(event), { signal });
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const { desk } = this;
    if (!desk.isShown) return;
    // Streamlit's dialog has the focus for a moment when the server goes away.
    const target = dismissConnectionError() ? null : event.composedPath()[0];
    const isIn = (/** @type {string} */ what) => target instanceof Element && target.closest(what);
    if (desk.dialog || event.defaultPrevented || isIn(OWN_KEYS)) return;
    const { key, shift } = keyOf(event);
    if (["Enter", " "].includes(key) && isIn("button, a, summary")) return;
    if (key === "Escape") {
      if (desk.visits.isMoving && desk.article) desk.visits.stay();
      return desk.doing(() => cancel(desk))();
    }
    const command = COMMANDS.get(key);
    if (!command) return;
    event.preventDefault();
    if (event.repeat && !command.repeats) return;
    if (desk.article) desk.doing(() => this.run(key, shift))();
    else if (key === "n" && !desk.isDemo && !desk.visits.isMoving) desk.visits.next();
  }

  /** @param {string} key @param {boolean} shift */
  run(key, shift) {
    const command = COMMANDS.get(key);
    if (command.anywhere || this.desk.chosen) command.run(this.desk, shift, key);
  }

  /** @param {string} key @param {Child} label @param {object} [attributes] */
  button(key, label, attributes) {
    const onclick = this.desk.doing((event) => this.run(key, event.shiftKey));
    return button(label, key, onclick, { title: COMMANDS.get(key).help, ...attributes });
  }
}

/**
 * The key that was meant, and whether Shift modifies it rather than being needed to type it.
 * @param {KeyboardEvent} event
 */
function keyOf({ key, code, shiftKey: shift, ctrlKey, metaKey, altKey }) {
  if (ctrlKey || metaKey || altKey)
    return { key: key.toLowerCase() === "z" && !altKey ? "u" : "", shift };
  const digit = /^Digit([0-6])$/.exec(code)?.[1];
  if (digit && shift && !COMMANDS.has(key)) return { key: digit, shift };
  if (key.length > 1) return { key, shift };
  return { key: key.toLowerCase(), shift: shift && /[a-z ]/i.test(key) };
}
