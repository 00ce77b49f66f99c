// Every command with its keys, its button and its line of help. Streamlit itself takes r and c.

/** @import { Desk } from "./desk.js" */
import { chooseReason, flagMention } from "./dialogs/answers.js";
import { acceptInBulk, acceptRest, settleTags } from "./dialogs/bulk.js";
import { chooseAccession, chooseOrtholog, searchEntries } from "./dialogs/entries.js";
import { showFigure, showHelp, showHistory, showQuotes } from "./dialogs/looking.js";
import { addMention } from "./dialogs/mentions.js";
import { chooseOrganisms } from "./dialogs/organisms.js";
import { button } from "./dom.js";
import { nudge, stepUse, tickUse, toggleSeveral, toggleUses } from "./editing.js";
import { advance, move, stepCaption, stepMention } from "./navigation.js";
import { isDecided, isSettled } from "./state/mentions.js";
import { answerOrganism } from "./views/doubts.js";
import { downloadGenes, openCell, stepCell, toggleGrid } from "./views/genes.js";

/**
 * @typedef {object} Command
 * @property {string[]} keys
 * @property {(desk: Desk, shift: boolean, key: string) => unknown} [run]
 * @property {string} [shown] Its key, as the help and its button print it.
 * @property {string} [help]
 * @property {string} [label] Its button's.
 * @property {"bar" | "mention"} [on] Where its button always stands. Rarer ones are in the help.
 * @property {boolean} [anywhere] It needs no current mention.
 * @property {boolean} [repeats] It acts again while its key is held.
 * @property {(desk: Desk) => unknown} [when] Otherwise its keys go to a later command.
 * @property {(desk: Desk) => boolean} [waits] For a ranking that is on its way.
 * @property {(desk: Desk) => unknown} [pressed]
 */

const sign = (/** @type {string} */ key) => (["ArrowLeft", "ArrowUp", "["].includes(key) ? -1 : 1);
const inUses = (/** @type {Desk} */ desk) => desk.current && desk.edit.uses;
const inGrid = (/** @type {Desk} */ desk) => desk.edit.cell != null;
const unranked = (/** @type {Desk} */ desk) => !desk.article.isRanked;
const unestimated = (/** @type {Desk} */ desk) =>
  unranked(desk) || (desk.doubts.isOutdated && !desk.server.isAway);
const asksOrganism = (/** @type {Desk} */ desk) => desk.edit.doubt?.kind === "organism";
const [ACROSS, DOWN] = [
  ["ArrowLeft", "ArrowRight"],
  ["ArrowUp", "ArrowDown"],
];

/** @type {Record<string, Command[]>} Under the help's headings. */
const SECTIONS = {
  "": [
    { keys: [" "], when: inUses, run: (desk) => tickUse(desk, desk.edit.uses.at) },
    { keys: DOWN, when: inUses, repeats: true, run: (desk, _, key) => stepUse(desk, sign(key)) },
    {
      keys: ["Enter"],
      when: inGrid,
      anywhere: true,
      run: (desk) => openCell(desk, desk.edit.cell),
    },
    {
      keys: [...ACROSS, ...DOWN],
      when: inGrid,
      anywhere: true,
      repeats: true,
      run: (desk, _, key) => stepCell(desk, sign(key), DOWN.includes(key)),
    },
    {
      keys: ["Enter", "1", "2", "3", "4", "5"],
      when: asksOrganism,
      anywhere: true,
      run: (desk, _, key) => answerOrganism(desk, Number(key) || 1),
    },
    { keys: ["Escape"], anywhere: true, run: (desk) => desk.cancel() },
  ],
  Decide: [
    {
      keys: ["Enter"],
      shown: "Enter",
      label: "Accept",
      on: "bar",
      anywhere: true,
      help: "Accept the framed answer",
      waits: ({ current, edit }) =>
        Boolean(current) && !current.proposal && !isSettled(current) && !edit.picks,
      run: (desk, shift) => {
        desk.doubts.goesOn ||= Boolean(desk.edit.resting);
        if (desk.current && !desk.edit.seeking) desk.decisions.accept(shift);
        else advance(desk);
      },
    },
    {
      keys: ["1", "2", "3", "4", "5"],
      shown: "1–5",
      help: "Choose that candidate",
      run: (desk, shift, key) => desk.decisions.choose(Number(key), shift),
    },
    {
      keys: ["6"],
      shown: "6",
      help: "The family or complex",
      run: (desk, shift) => desk.decisions.chooseFamily(shift),
    },
    {
      keys: ["0"],
      shown: "0",
      help: "No ID",
      run: (desk, shift) => desk.decisions.chooseNoId(shift),
    },
    { keys: ["i"], shown: "i", help: "No ID, with a reason", run: chooseReason },
    {
      keys: ["/"],
      shown: "/",
      label: "Search",
      on: "mention",
      help: "Search by name or ID",
      run: searchEntries,
    },
    {
      keys: ["v"],
      shown: "v",
      label: "Other organism",
      on: "mention",
      help: "This gene in another organism",
      run: chooseOrtholog,
    },
    {
      keys: ["x"],
      shown: "x",
      label: "Not a gene",
      on: "mention",
      help: "Not a gene or protein",
      run: (desk, shift) => desk.decisions.reject(shift),
    },
    { keys: ["m"], shown: "m", help: "Several IDs, or some members", run: toggleSeveral },
    { keys: ["p"], shown: "p", help: "Which accession or isoform", run: chooseAccession },
    {
      keys: ["s"],
      shown: "s",
      help: "Skip for now",
      run: (desk, shift) => desk.decisions.decide({ outcome: "skipped" }, shift),
    },
    {
      keys: ["f"],
      shown: "f",
      label: "Flag",
      on: "mention",
      help: "Flag with a note",
      run: flagMention,
    },
    {
      keys: ["t"],
      shown: "t",
      help: "This mention only; or hold Shift",
      when: (desk) => !inUses(desk),
      run: ({ edit }) => Object.assign(edit, { alone: !edit.alone }),
    },
    { keys: ["j"], shown: "j", help: "Tick this name's uses in a list", run: toggleUses },
  ],
  Change: [
    {
      keys: ["g"],
      shown: "g",
      help: "Gene or protein",
      run: (desk) => desk.decisions.switchKind(),
    },
    {
      keys: ["k"],
      shown: "k",
      help: "Next role; Shift confirms it",
      run: (desk, shift) => desk.decisions.changeRole(shift),
    },
    {
      keys: ["a"],
      shown: "a",
      label: "Add mention",
      on: "bar",
      anywhere: true,
      help: "Add a mention; or select its text",
      run: (desk, shift) => (shift ? desk.keys.run(shownAs("Shift A"), false) : addMention(desk)),
    },
    {
      keys: ["[", "]"],
      shown: "[ ]",
      help: "Move the span's start",
      run: (desk, _, key) => nudge(desk, "start", sign(key)),
    },
    { keys: [], shown: "Shift ← →", help: "Move the span's end" },
    {
      keys: ["o"],
      shown: "o",
      anywhere: true,
      help: "The article's organisms",
      run: chooseOrganisms,
    },
    {
      keys: [],
      shown: "Shift O",
      anywhere: true,
      help: "This panel's or figure's organisms",
      run: (desk) => chooseOrganisms(desk, true),
    },
    {
      keys: ["b"],
      shown: "b",
      anywhere: true,
      help: "Accept all above a confidence",
      waits: unranked,
      run: (desk, shift) => (shift ? settleTags(desk) : acceptInBulk(desk)),
    },
    {
      keys: [],
      shown: "Shift B",
      anywhere: true,
      help: "Settle all tags and reporters",
      waits: unranked,
      run: settleTags,
    },
    {
      keys: [],
      shown: "Shift A",
      label: "Accept the rest",
      on: "bar",
      anywhere: true,
      help: "Accept all that is undecided",
      when: (desk) => desk.doubts.isOn && !desk.article.mentions.every(isDecided),
      waits: unestimated,
      run: acceptRest,
    },
    {
      keys: [],
      shown: "Shift E",
      anywhere: true,
      help: "Audit what was accepted in bulk",
      waits: (desk) => desk.updates.unshown.length > 0,
      run: (desk) => desk.doubts.startAudit(),
    },
    {
      keys: ["u"],
      shown: "u",
      label: "Undo",
      on: "bar",
      anywhere: true,
      help: "Undo; Ctrl Z too",
      run: (desk, shift) => desk.decisions.step(shift ? "redo" : "undo"),
    },
    {
      keys: ["y"],
      shown: "y",
      anywhere: true,
      help: "Redo",
      run: (desk) => desk.decisions.step("redo"),
    },
    {
      keys: ["d"],
      shown: "d",
      anywhere: true,
      help: "Complete or reopen the caption",
      run: ({ decisions, article, cursor }, shift) =>
        decisions.complete(shift ? article.captionIds : [cursor.caption]),
    },
    {
      keys: [],
      shown: "Shift D",
      anywhere: true,
      help: "Complete or reopen the article",
      run: ({ decisions, article }) => decisions.complete(article.captionIds),
    },
  ],
  "Look and move": [
    {
      keys: ACROSS,
      shown: "← →",
      anywhere: true,
      repeats: true,
      help: "Previous or next mention",
      run: (desk, shift, key) =>
        shift ? nudge(desk, "end", sign(key)) : stepMention(desk, sign(key)),
    },
    {
      keys: DOWN,
      shown: "↑ ↓",
      anywhere: true,
      repeats: true,
      help: "Previous or next caption",
      run: (desk, _, key) => stepCaption(desk, sign(key)),
    },
    {
      keys: ["z"],
      shown: "z",
      anywhere: true,
      help: "Enlarge the figure",
      run: (desk) => showFigure(desk, desk.cursor.caption),
    },
    { keys: ["q"], shown: "q", help: "All that the paper says of this name", run: showQuotes },
    {
      keys: ["w"],
      shown: "w",
      label: "Why?",
      on: "mention",
      help: "Why these candidates?",
      pressed: (desk) => desk.explains,
      run: (desk) => Object.assign(desk, { explains: !desk.explains }),
    },
    { keys: ["h"], shown: "h", help: "The mention's history", run: showHistory },
    {
      keys: ["l"],
      shown: "l",
      label: "Names",
      on: "bar",
      anywhere: true,
      help: "The list of names, or the captions",
      pressed: (desk) => desk.showsNames,
      run: (desk) => Object.assign(desk, { showsNames: !desk.showsNames }),
    },
    {
      keys: ["."],
      shown: ".",
      label: "Finish",
      on: "bar",
      anywhere: true,
      help: "Finish: the genes by figure",
      pressed: inGrid,
      run: toggleGrid,
    },
    {
      keys: ["e"],
      shown: "e",
      anywhere: true,
      help: "Download the gene table",
      run: (desk, shift) =>
        shift ? desk.keys.run(shownAs("Shift E"), false) : downloadGenes(desk),
    },
    {
      keys: [","],
      shown: ",",
      anywhere: true,
      help: "Doubtful names first, or reading order",
      when: (desk) => !desk.served,
      run: (desk) => {
        desk.doubts.toggle();
        desk.focus({ caption: desk.cursor.caption });
        advance(desk);
      },
    },
    {
      keys: ["n"],
      shown: "n",
      label: "Next",
      on: "bar",
      anywhere: true,
      help: "Next in the queue; with Shift, back",
      when: (desk) => !desk.data.demo && !desk.visits.isMoving,
      run: (desk, shift) => move(desk, shift ? "back" : "next"),
    },
    {
      keys: ["?"],
      shown: "?",
      label: "All commands",
      on: "bar",
      anywhere: true,
      help: "This list",
      run: (desk) => showHelp(desk, SECTIONS),
    },
  ],
};

export const COMMANDS = Object.values(SECTIONS).flat();

/** @param {string} shown @returns {Command} */
function shownAs(shown) {
  return COMMANDS.find((each) => each.shown === shown);
}

/**
 * A button that does what a key does.
 * @param {Desk} desk @param {string} shown @param {Child} [label] @param {object} [attributes]
 */
export function commandButton(desk, shown, label, attributes) {
  const command = shownAs(shown);
  const pressed = command.pressed && String(Boolean(command.pressed(desk)));
  const onclick = desk.doing((event) => desk.keys.run(command, event.shiftKey));
  const more = { title: command.help, "aria-pressed": pressed, ...attributes };
  return button(label ?? command.label, shown, onclick, more);
}

/** @param {Desk} desk @param {Command["on"]} where */
export function commandButtons(desk, where) {
  const here = COMMANDS.filter(({ on, when }) => on === where && (!when || when(desk)));
  return here.map(({ shown }) => commandButton(desk, shown));
}
