// Turns key presses into commands, and holds them back while what they would act on is not there yet.

/** @import { Desk } from "./desk.js" */
/** @import { Command } from "./commands.js" */
import { COMMANDS } from "./commands.js";
import { AWAY } from "./server/requests.js";

const OWN_KEYS =
  'input, textarea, select, [contenteditable], [role="radiogroup"], [role="slider"], [role="listbox"], [role="menu"]';

export class Keys {
  /** @type {{ key: string, shift: boolean, command?: Command }[]} The first waits for a ranking. */
  held = [];

  /** @param {Desk} desk */
  constructor(desk) {
    this.desk = desk;
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const { desk } = this;
    const target = event.composedPath()[0];
    const isIn = (/** @type {string} */ what) => target instanceof Element && target.closest(what);
    if (!desk.article || desk.dialog || event.defaultPrevented || isIn(OWN_KEYS)) return;
    const { key, shift } = keyOf(event);
    if (["Enter", " "].includes(key) && isIn("button, a, summary")) return;
    const command = this.commandFor(key);
    if (!command) return;
    if (key !== "Escape") event.preventDefault();
    if (event.repeat && !command.repeats) return;
    // Keys that follow a waiting one keep their order, unless the wait may never end.
    if (this.held.length && key !== "Escape" && !desk.server.isAway) this.held.push({ key, shift });
    else desk.doing(() => this.run(command, shift, key))();
  }

  /** @param {string} key */
  commandFor(key) {
    return COMMANDS.find(({ keys, when }) => keys.includes(key) && (!when || when(this.desk)));
  }

  /** @param {Command} command @param {boolean} shift @param {string} key */
  run(command, shift, key = "") {
    const { desk } = this;
    // A key that was typed ahead must answer neither the last question again, nor one not yet seen.
    if (!command.anywhere && (!desk.current || desk.edit.seeking)) return;
    if (!command.waits?.(desk)) command.run(desk, shift, key);
    else if (desk.server.isAway) desk.refuse(`${AWAY} The new candidates come when it does.`);
    else this.held = [{ key, shift, command }];
  }

  /** Call when a ranking has come. */
  resume() {
    const { desk } = this;
    const waiting = this.held.splice(0);
    // What was typed after a key that opens a dialog was not meant as commands.
    while (waiting.length && !this.held.length && !desk.dialog && !desk.visits.isMoving) {
      const { key, shift, command = this.commandFor(key) } = waiting.shift();
      if (command) this.run(command, shift, key);
    }
    if (this.held.length) this.held.push(...waiting);
  }
}

/**
 * The key that was meant, and whether Shift modifies it rather than being needed to type it.
 * @param {KeyboardEvent} event
 */
function keyOf(event) {
  const { key, code, shiftKey: shift, altKey } = event;
  // Some keyboards need Alt or AltGr for brackets.
  if ((event.ctrlKey || event.metaKey || altKey) && !(altKey && "[]".includes(key)))
    return { key: key.toLowerCase() === "z" && !altKey ? "u" : "", shift };
  const digit = /^Digit([0-6])$/.exec(code)?.[1];
  if (digit && shift && !COMMANDS.some(({ keys }) => keys.includes(key)))
    return { key: digit, shift };
  if (key.length > 1) return { key, shift };
  return { key: key.toLowerCase(), shift: shift && /[a-z]/i.test(key) };
}
