// Dialogs that only show something.

/** @import { Desk } from "../desk.js" */
import { button, fill, h, table, tableRow } from "../dom.js";
import { numbersOf } from "../state/mentions.js";
import { entryLines } from "../views/answers.js";
import { LOOKS } from "../views/text.js";
import { joined, percent } from "../wording.js";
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

/** @param {Desk} desk */
export function showFigure(desk) {
  const { label, image } = desk.article.sources.get(desk.frame.caption);
  if (!image)
    return desk.refuse(`${label} has no image. Add the paper as a PDF, or with its image files.`);
  const frame = h(".bd-enlarged", { tabindex: 0, autofocus: true });
  const zoom = () => frame.toggleAttribute("data-whole-size");
  fill(frame, h("img", { src: image, alt: label, onclick: zoom }));
  frame.onkeydown = (event) => {
    if (event.key === "Enter") zoom();
  };
  const hint = h("p.bd-hint", {}, "Enter or a click shows it at its own size.");
  openView(desk, label, "z", "full", frame, hint);
}

/** @param {Desk} desk */
export async function showWhy(desk) {
  const { article } = desk;
  const { lead } = desk.chosen;
  const candidates = lead.candidates.map(({ entry, score, reasons }) =>
    h(
      ".bd-why",
      {},
      h(".bd-score", {}, percent(score)),
      h("div", {}, entryLines(entry, reasons), entry.summary && h("p.bd-about", {}, entry.summary)),
    ),
  );
  const body = h(".bd-options", { tabindex: 0, autofocus: true }, candidates);
  openView(desk, `Why these for “${lead.text}”?`, "w", "wide", body);
  /** @type {{ history?: (State & { at: string, curator: string, undone: boolean })[] }} */
  const { history = [] } = await desk.ask({ kind: "history", place: numbersOf(lead) });
  const rows = history.map((step) =>
    tableRow([
      new Date(step.at).toLocaleString(),
      step.curator,
      step.text,
      joined([
        article.describe(step),
        step.roleConfirmed && step.role,
        step.use,
        step.variant,
        step.note && `“${step.note}”`,
      ]),
      step.undone ? `${step.how}, undone` : step.how,
    ]),
  );
  if (rows.length) body.append(table(["When", "Who", "Span", "Decision", "How"], rows));
}

/** Each command that has one key is a button here. @param {Desk} desk @param {Record<string, Command[]>} sections */
export function showHelp(desk, sections) {
  const line = (/** @type {Command} */ { keys: [key, ...others], shown = key, help, anywhere }) =>
    others.length
      ? h("span.bd-button", {}, h("kbd", {}, shown), help)
      : button(help, shown, () => conclude(desk, () => desk.keys.run(key, false)), {
          disabled: !(anywhere || desk.chosen),
          "aria-keyshortcuts": shown,
        });
  const columns = Object.entries(sections).map(([title, commands]) =>
    h("div", {}, h("h3", {}, title), commands.map(line)),
  );
  const looks = Object.entries(LOOKS).map(([name, label]) =>
    h("span", {}, h("mark", { "data-looks": name }, "p62"), " ", label),
  );
  const hint = h(
    "p.bd-hint",
    {},
    "Hold Shift with an answer to give it to one use alone. Esc takes back what you have begun.",
  );
  openView(desk, "Keys", "?", "wide", h(".bd-help", {}, columns), hint, h(".bd-looks", {}, looks));
}
