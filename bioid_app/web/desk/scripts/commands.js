// Every command with its keys, its button and its line of help. Streamlit itself takes r and c.
//
// `run(desk, shift, key)`. `on` says where its button stands. Most need a current mention; the
// others are marked `anywhere`. Only those marked `repeats` act again while their key is held.

const COMMANDS = [
  {
    keys: ["Enter"],
    shown: "Enter",
    label: "Accept",
    on: "bar",
    anywhere: true,
    help: "Accept the proposal, and go to the next open mention",
    run: (desk, shift) => (desk.current ? desk.decisions.accept(shift) : desk.advance()),
  },
  {
    keys: ["1", "2", "3", "4", "5"],
    shown: "1–5",
    help: "Choose that candidate",
    run: (desk, shift, key) => desk.decisions.choose(Number(key), shift),
  },
  {
    keys: ["0"],
    shown: "0",
    help: "No ID",
    run: (desk, shift) => desk.decisions.decide({ outcome: "no_id" }, shift),
  },
  {
    keys: ["t"],
    shown: "Shift or t",
    help: "Decide this mention only, not the others of its name",
    run: (desk) => (desk.edit.alone = !desk.edit.alone),
  },
  {
    keys: ["/"],
    shown: "/",
    label: "Search",
    on: "mention",
    help: "Search by name, GeneID, accession or link",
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
  {
    keys: ["i"],
    shown: "i",
    label: "No ID, because…",
    on: "mention",
    help: "No ID, with a reason",
    run: chooseReason,
  },
  {
    keys: ["m"],
    shown: "m",
    label: "Several IDs",
    on: "mention",
    help: "Several IDs: tick them, then Enter",
    pressed: (desk) => desk.edit.several,
    run: (desk) => desk.chooseSeveral(),
  },
  {
    keys: ["p"],
    shown: "p",
    label: "Isoform",
    on: "mention",
    help: "Which accession or isoform",
    run: chooseAccession,
  },
  {
    keys: ["g"],
    shown: "g",
    help: "Switch between gene and protein",
    run: (desk) => desk.decisions.switchKind(),
  },
  {
    keys: ["s"],
    shown: "s",
    label: "Skip",
    on: "mention",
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
    keys: ["w"],
    shown: "w",
    label: "Why?",
    on: "mention",
    help: "Why these candidates?",
    pressed: (desk) => desk.explains,
    run: (desk) => (desk.explains = !desk.explains),
  },
  {
    keys: ["h"],
    shown: "h",
    label: "History",
    on: "mention",
    help: "The mention's history",
    run: showHistory,
  },
  {
    keys: ["ArrowLeft", "ArrowRight"],
    shown: "← →",
    anywhere: true,
    repeats: true,
    help: "Previous or next mention",
    run: (desk, shift, key) =>
      shift
        ? desk.nudge("end", key === "ArrowLeft" ? -1 : 1)
        : desk.stepMention(key === "ArrowLeft" ? -1 : 1),
  },
  {
    keys: ["ArrowUp", "ArrowDown"],
    shown: "↑ ↓",
    anywhere: true,
    repeats: true,
    help: "Previous or next caption",
    run: (desk, shift, key) => desk.stepCaption(key === "ArrowUp" ? -1 : 1),
  },
  { keys: [], shown: "Shift ← →", help: "Move the span's end" },
  {
    keys: ["[", "]"],
    shown: "[ ]",
    help: "Move the span's start",
    run: (desk, shift, key) => desk.nudge("start", key === "[" ? -1 : 1),
  },
  {
    keys: ["a"],
    shown: "a",
    label: "Add mention",
    on: "bar",
    anywhere: true,
    help: "Add a missed mention; or select its text",
    run: addMention,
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
    label: "Redo",
    on: "bar",
    anywhere: true,
    help: "Redo",
    run: (desk) => desk.decisions.step("redo"),
  },
  {
    keys: ["o"],
    shown: "o",
    anywhere: true,
    help: "Set the article's organisms",
    run: chooseOrganisms,
  },
  {
    keys: ["b"],
    shown: "b",
    label: "Accept all…",
    on: "bar",
    anywhere: true,
    help: "Accept all above a confidence",
    run: acceptInBulk,
  },
  {
    keys: ["l"],
    shown: "l",
    label: "Names",
    on: "bar",
    anywhere: true,
    help: "Review the list of names, or the captions again",
    pressed: (desk) => desk.showsNames,
    run: (desk) => (desk.showsNames = !desk.showsNames),
  },
  {
    keys: ["e"],
    shown: "e",
    label: "Gene list",
    on: "bar",
    anywhere: true,
    help: "Download the article's gene list",
    run: downloadGeneList,
  },
  {
    keys: ["d"],
    shown: "d",
    anywhere: true,
    help: "Complete or reopen the caption",
    run: (desk, shift) =>
      desk.decisions.complete(shift ? [...desk.article.captions.keys()] : [desk.cursor.caption]),
  },
  {
    keys: [],
    shown: "Shift D",
    label: (desk) =>
      [...desk.article.captions.keys()].every((id) => desk.article.isComplete(id))
        ? "Reopen article"
        : "Complete article",
    on: "bar",
    anywhere: true,
    help: "Complete or reopen the article",
    run: (desk) => desk.decisions.complete([...desk.article.captions.keys()]),
  },
  {
    keys: ["n"],
    shown: "n",
    label: "Next",
    on: "bar",
    anywhere: true,
    help: "Next item in the queue; with Shift, back",
    run: (desk, shift) => desk.move(shift ? "back" : "next"),
  },
  {
    keys: ["?"],
    shown: "?",
    label: "Keys",
    on: "bar",
    anywhere: true,
    help: "This list",
    run: showHelp,
  },
  { keys: ["Escape"], anywhere: true, run: (desk) => desk.cancel() },
];

function commandButtons(desk, where) {
  return COMMANDS.filter(({ on }) => on === where).map(({ label, shown, run, pressed, help }) =>
    button(
      typeof label === "function" ? label(desk) : label,
      shown,
      desk.doing((event) => run(desk, event.shiftKey)),
      { title: help, "aria-pressed": pressed && String(Boolean(pressed(desk))) },
    ),
  );
}

/** The key that was meant, and whether Shift modifies it rather than being needed to type it. */
function keyOf(event) {
  const digit = /^Digit([0-5])$/.exec(event.code)?.[1];
  const isOwnKey = COMMANDS.some(({ keys }) => keys.includes(event.key));
  if (digit && event.shiftKey && !isOwnKey) return { key: digit, shift: true };
  if (event.key.length > 1) return { key: event.key, shift: event.shiftKey };
  const key = event.key.toLowerCase();
  return { key, shift: event.shiftKey && /[a-z]/.test(key) };
}

function pressKey(desk, event) {
  if (desk.dialog || isTyping(event) || event.defaultPrevented) return;
  let { key, shift } = keyOf(event);
  // Some keyboards need Alt or AltGr for brackets.
  const isShortcut =
    (event.ctrlKey || event.metaKey || event.altKey) && !(event.altKey && "[]".includes(key));
  if (isShortcut && (key !== "z" || event.altKey)) return;
  if (isShortcut) key = "u";
  if (key === "Enter" && event.target.closest?.("button, a, summary")) return;
  if (
    event.target.closest?.('[role="radiogroup"], [role="slider"], [role="listbox"], [role="menu"]')
  )
    return;
  const command = COMMANDS.find(({ keys }) => keys.includes(key));
  if (!command) return;
  if (key !== "Escape") event.preventDefault();
  if ((event.repeat && !command.repeats) || !(command.anywhere || desk.current)) return;
  desk.doing(() => command.run(desk, shift, key))();
}
