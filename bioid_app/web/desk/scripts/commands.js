// Every command with its keys and its line of help. Streamlit itself takes r and c.

import { chooseReason, flagUses } from "./dialogs/answers.js";
import { editUses } from "./dialogs/editor.js";
import { searchEntries } from "./dialogs/entries.js";
import { downloadTable, finish } from "./dialogs/finishing.js";
import { showFigure, showHelp, showWhy } from "./dialogs/looking.js";
import { addMention } from "./dialogs/mentions.js";
import { chooseOrganisms } from "./dialogs/organisms.js";
import { toggleAlone, toggleSeveral, toggleTick } from "./editing.js";
import { advance, focusCaption, stepAcross, stepDown } from "./navigation.js";

/** @type {Record<string, Command[]>} Under the help's headings. */
export const SECTIONS = {
  "Answer for the ticked uses": [
    {
      keys: ["Enter"],
      help: "Accept the framed answer",
      anywhere: true,
      run: (desk, shift) => desk.decisions.accept(shift),
    },
    {
      keys: [..."0123456"],
      shown: "0–6",
      help: "That candidate; 0 is no ID, 6 a family",
      run: (desk, shift, key) => desk.decisions.choose(Number(key), shift),
    },
    { keys: ["/"], help: "Search, or another organism's gene", run: (desk) => searchEntries(desk) },
    { keys: ["m"], help: "Several IDs, or some of a family", run: toggleSeveral },
    { keys: ["i"], help: "A new gene, or why it has no ID", run: chooseReason },
    { keys: ["x"], help: "Not a gene", run: (desk, shift) => desk.decisions.reject(shift) },
    { keys: ["f"], help: "Flag for later, with a note", run: flagUses },
    {
      keys: [" "],
      shown: "Space",
      help: "Tick this use; with Shift, only it or all",
      run: (desk, shift) => (shift ? toggleAlone(desk) : toggleTick(desk, desk.chosen.here.place)),
    },
  ],
  Change: [
    { keys: ["g"], help: "Edit use, variants, role, span; join or split", run: editUses },
    { keys: ["a"], help: "Add a gene; or select its text", anywhere: true, run: addMention },
    {
      keys: ["o"],
      help: "The organism; with Shift, a panel's",
      anywhere: true,
      run: chooseOrganisms,
    },
    {
      keys: ["u", "y"],
      shown: "u y",
      help: "Undo, redo",
      anywhere: true,
      run: (desk, shift, key) => desk.decisions.step(shift || key === "y" ? "redo" : "undo"),
    },
    {
      keys: ["d"],
      help: "Complete the legend; with Shift, all",
      anywhere: true,
      run: ({ decisions, article, frame }, shift) =>
        decisions.complete(shift ? article.captionIds : [frame.caption]),
    },
    { keys: ["."], help: "Finish: accept the rest", anywhere: true, run: finish },
    { keys: ["e"], help: "Download the gene table", anywhere: true, run: downloadTable },
  ],
  "Look and move": [
    {
      keys: ["ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight"],
      shown: "↑↓ ←→",
      help: "Between genes; between their uses",
      anywhere: true,
      repeats: true,
      run: (desk, _, key) =>
        (/Up|Down/.test(key) ? stepDown : stepAcross)(desk, /Up|Left/.test(key) ? -1 : 1),
    },
    {
      keys: [","],
      help: "Read the legends in order, or go by gene",
      anywhere: true,
      run: (desk) => {
        if (desk.served) return desk.refuse("This queue serves single legends.");
        desk.switchOrder();
        const { article } = desk;
        const unread = article.captionIds.find((id) => !article.isRead(id));
        if (desk.isReading) focusCaption(desk, unread ?? desk.frame.caption);
        else advance(desk);
      },
    },
    {
      keys: ["q"],
      help: "The paper's text; with Shift, search it",
      anywhere: true,
      run: (desk, shift) => desk.frame.showPaper(shift || !desk.frame.isPaperShown, shift),
    },
    { keys: ["z"], help: "Enlarge the figure", anywhere: true, run: showFigure },
    { keys: ["w"], help: "Why these candidates, and the history", run: showWhy },
    {
      keys: ["n"],
      help: "Next in the queue; with Shift, back",
      anywhere: true,
      run: ({ visits, isDemo }, shift) => isDemo || (shift ? visits.back() : visits.next()),
    },
    { keys: ["?"], help: "This list", anywhere: true, run: (desk) => showHelp(desk, SECTIONS) },
  ],
};
