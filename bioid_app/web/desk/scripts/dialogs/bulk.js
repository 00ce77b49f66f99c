// Deciding many mentions in one step, after a preview.

/** @import { Desk } from "../desk.js" */
import { button, fill, h, input, table, tableRow } from "../dom.js";
import { confidenceOf, groupBy, isDecided } from "../state/mentions.js";
import { aboutErrors } from "../views/doubts.js";
import { inContext } from "../views/text.js";
import { count, percent } from "../wording.js";
import { conclude, openDialog } from "./picker.js";

const ONE_UNDO = "The log marks these as bulk, and one undo takes them all back.";

/**
 * Enter accepts what `chosen` gives. Call the result when that changes.
 * @param {Desk} desk @param {string} title @param {() => [Mention, Answer][]} chosen
 * @param {{ fields?: Child, preview: HTMLElement, hint: string }} parts
 */
function openBulk(desk, title, chosen, { fields, preview, hint }) {
  const action = h("span");
  const accept = () => chosen().length && conclude(desk, () => desk.decisions.acceptAll(chosen()));
  const { element } = openDialog(
    desk,
    title,
    h(".bd-fields", {}, fields, action),
    preview,
    h("p.bd-hint", {}, `${hint} ${ONE_UNDO}`),
  );
  element.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.target instanceof HTMLButtonElement) return;
    event.preventDefault();
    accept();
  });
  return () => {
    const { length } = chosen();
    fill(
      action,
      button(`Accept ${count(length, "mention")}`, "Enter", accept, {
        "data-primary": true,
        disabled: !length,
      }),
    );
  };
}

/** @param {Desk} desk */
export function acceptInBulk(desk) {
  const { article } = desk;
  // What is previewed is what is stored, even if another ranking comes meanwhile.
  const open = article.mentions.filter((mention) => !isDecided(mention));
  const slider = input("Least confidence", {
    type: "range",
    min: 50,
    max: 99,
    value: 90,
    autofocus: true,
  });
  const [least, preview] = [h("b"), h(".bd-options", { tabindex: 0 })];
  const sure = () => open.filter((mention) => confidenceOf(mention) >= slider.valueAsNumber / 100);
  const drawAction = openBulk(
    desk,
    "Accept all above a confidence",
    () => sure().map((each) => [each, each.proposal]),
    {
      fields: [least, slider],
      preview,
      hint: "← → change the confidence.",
    },
  );
  const draw = () => {
    const groups = groupBy(sure(), (mention) =>
      JSON.stringify([mention.text, article.choiceOf(mention)]),
    );
    const rows = [...groups].map(([key, mentions]) =>
      tableRow([
        ...JSON.parse(key),
        mentions.length,
        percent(Math.min(...mentions.map(confidenceOf))),
      ]),
    );
    least.textContent = `${slider.value}%`;
    fill(
      preview,
      rows.length
        ? table(["Name", "Choice", "Mentions", "Confidence"], rows)
        : h("p.bd-note", {}, "No undecided mention is that sure."),
    );
    drawAction();
  };
  slider.oninput = draw;
  draw();
}

/** The likeliest errors stand at the top, for a last look. @param {Desk} desk */
export function acceptRest(desk) {
  const { article, doubts } = desk;
  const open = article.mentions.filter((mention) => !isDecided(mention));
  if (!open.length) return desk.refuse("Every mention is decided.");
  const errorsIn = (/** @type {Mention[]} */ mentions) =>
    mentions.reduce((sum, each) => sum + (doubts.chanceAt(each) ?? 0), 0);
  const names = groupBy(open, (each) => JSON.stringify([each.text, article.choiceOf(each)]));
  const rows = [...names]
    .sort(([, a], [, b]) => errorsIn(b) - errorsIn(a))
    .map(([key, each]) => tableRow([...JSON.parse(key), each.length, errorsIn(each).toFixed(2)]));
  const headers = ["Name", "Choice", "Mentions", "Expected errors"];
  openBulk(desk, "Accept the rest", () => open.map((each) => [each, each.proposal]), {
    fields: h("span", {}, `They hold ${aboutErrors(errorsIn(open))}.`),
    preview: h(".bd-options", { tabindex: 0, autofocus: true }, table(headers, rows)),
    hint: "Exports say that nobody looked at them.",
  })();
}

/** @param {Desk} desk */
export function settleTags(desk) {
  const { article } = desk;
  const tags = article.mentions.filter((mention) => mention.asTag && !isDecided(mention));
  if (!tags.length) return desk.refuse("No tag or reporter is left to decide.");
  const names = [
    ...groupBy(tags, (each) => JSON.stringify([each.name, article.describe(each.asTag)])).values(),
  ];
  const ticks = names.map(([{ text }], at) =>
    input(text, { type: "checkbox", checked: true, autofocus: !at }),
  );
  const rows = names.map((mentions, at) => {
    const [first] = mentions;
    return tableRow([
      ticks[at],
      inContext(article, first, 24),
      mentions.length,
      article.describe(first.asTag),
    ]);
  });
  const ticked = () => names.filter((_, at) => ticks[at].checked).flat();
  const preview = h(".bd-options", {}, table(["Tick", "Name", "Mentions", "Answer"], rows));
  const drawAction = openBulk(
    desk,
    "Tags and reporters",
    () => ticked().map((each) => [each, each.asTag]),
    {
      preview,
      hint: "Tab and Space untick a name.",
    },
  );
  preview.onchange = drawAction;
  drawAction();
}
