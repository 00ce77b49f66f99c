// Dialogs that only show something.

/** @import { Desk } from "../desk.js" */
/** @import { Command } from "../commands.js" */
import { button, fill, h, table, tableRow } from "../dom.js";
import { quoteLine } from "../views/quotes.js";
import { LOOKS } from "../views/text.js";
import { joined } from "../wording.js";
import { conclude, openDialog } from "./picker.js";

/**
 * The key that opened it closes it too.
 * @param {Desk} desk @param {string} title @param {string} key @param {string} size @param {Child[]} content
 */
function openView(desk, title, key, size, ...content) {
  const { element, dismiss } = openDialog(desk, title, content);
  element.dataset.size = size;
  element.addEventListener("keydown", (event) => {
    if (event.key === key && !event.repeat) dismiss();
  });
}

const scrolling = (spec = ".bd-options") => h(spec, { tabindex: 0, autofocus: true });

/** @param {Desk} desk @param {number} caption */
export function showFigure(desk, caption) {
  const { label, image } = desk.article.captions.get(caption);
  if (!image)
    return desk.refuse(`${label} has no image. Add the paper as a PDF, or with its image files.`);
  const frame = scrolling(".bd-enlarged");
  const zoom = () => frame.toggleAttribute("data-whole-size");
  fill(frame, h("img", { src: image, alt: label, onclick: zoom }));
  frame.onkeydown = (event) => {
    if (event.key === "Enter") zoom();
  };
  openView(
    desk,
    label,
    "z",
    "full",
    frame,
    h("p.bd-hint", {}, "Enter or a click shows it at its own size."),
  );
}

/** @param {Desk} desk */
export async function showQuotes(desk) {
  if (!desk.article.ranking.article.paragraphs)
    return desk.refuse("Only the captions are here. Add the whole paper, as a PDF or as JATS.");
  const { text } = desk.current;
  const body = scrolling();
  openView(desk, `“${text}” in the paper`, "q", "wide", body);
  /** @type {{ quotes?: Quote[] }} */
  const { quotes = [] } = await desk.ask({ kind: "quotes", text });
  fill(
    body,
    quotes.length
      ? quotes.map(quoteLine)
      : h("p.bd-note", {}, "The paper's text does not use this name."),
  );
}

/** @param {Desk} desk */
export async function showHistory(desk) {
  const { article } = desk;
  const { text, caption, start, end } = desk.current;
  const body = scrolling();
  openView(desk, `History of “${text}”`, "h", "", body);
  /** @type {{ history?: (State & { at: string, curator: string, undone: boolean })[] }} */
  const { history = [] } = await desk.ask({ kind: "history", place: [caption, start, end] });
  const rows = history.map((step) =>
    tableRow([
      new Date(step.at).toLocaleString(),
      step.curator,
      step.text,
      joined([
        article.describe(step),
        step.roleConfirmed && step.role,
        step.note && `“${step.note}”`,
      ]),
      step.undone ? `${step.how}, undone` : step.how,
    ]),
  );
  fill(
    body,
    rows.length
      ? table(["When", "Who", "Span", "Decision", "How"], rows)
      : h("p.bd-note", {}, "Nothing has been decided here yet."),
  );
}

/** Each command that has one key is a button here. @param {Desk} desk @param {Record<string, Command[]>} sections */
export function showHelp(desk, sections) {
  const line = (/** @type {Command} */ command) => {
    const { shown, help, keys, run, anywhere, when } = command;
    if (!run || keys.length > 1) return h("span.bd-button", {}, h("kbd", {}, shown), help);
    const disabled = !(anywhere || desk.current) || (when && !when(desk));
    return button(help, shown, () => conclude(desk, () => desk.keys.run(command, false)), {
      disabled: Boolean(disabled),
      "aria-keyshortcuts": shown.replace(" ", "+"),
    });
  };
  const columns = Object.entries(sections).map(
    ([title, commands]) => title && h("div", {}, h("h3", {}, title), commands.map(line)),
  );
  const sample = (/** @type {string} */ looks) =>
    ["applied", "bulk", "look"].includes(looks) ? `linked ${looks}` : looks;
  const legend = [
    ...Object.entries(LOOKS).map(([looks, label]) => [
      h("mark", { "data-looks": sample(looks) }, "p62"),
      label,
    ]),
    [h("span.bd-entity", {}, "MEFs"), "a cell line or organism"],
    [h("span.bd-cue", {}, "MEFs"), "quoted by a reason"],
  ].map(([example, label]) => h("span", {}, example, " ", label));
  openView(
    desk,
    "Commands and keys",
    "?",
    "wide",
    h(".bd-help", {}, columns),
    h(".bd-legend", {}, legend),
  );
}
