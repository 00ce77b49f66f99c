// Adding a gene by typing its name, from a legend or from any passage.

/** @import { Desk } from "../desk.js" */
import { h } from "../dom.js";
import { selectSpan } from "../editing.js";
import { placeOf } from "../state/mentions.js";
import { freeWords, mentionsUnder, placesToAdd } from "../state/spans.js";
import { aside } from "../views/answers.js";
import { inContext } from "../views/text.js";
import { openPicker } from "./picker.js";

/** @param {Desk} desk */
export function addMention(desk) {
  const { article } = desk;
  const { caption } = desk.frame;
  /** @type {(span: Span) => PickerOption} */
  const option = (span) => {
    const under = mentionsUnder(article, span).map(({ text }) => `“${text}”`);
    const isMarked = article.byPlace.has(placeOf(span));
    const effect = isMarked ? "marked already" : under.length > 0 && `replaces ${under.join(", ")}`;
    const where = span.caption !== caption && article.whereIs(span);
    const body = [h("span", {}, inContext(article, span, 36)), aside(where), aside(effect)];
    return { body, choose: () => selectSpan(desk, span) };
  };
  const find = (/** @type {string} */ text) => {
    const typed = text.trim();
    if (!typed) return { options: freeWords(article, caption).map(option) };
    const { spans, inside } = placesToAdd(article, caption, typed);
    const notice = inside.length
      ? `“${typed}” is only found in “${inside[0].text}”. To change that span, go to it and press g.`
      : desk.paper.passages
        ? "Neither the legends nor the paper's text have this."
        : "No legend has this, and the paper's text has not come yet.";
    return { options: spans.map(option), notice: spans.length ? "" : notice };
  };
  openPicker(desk, "Add a gene", { label: "Type the name as it is written", find });
}
