// The lists that can stand in the captions' place: the article's names, and one name's uses.

/** @import { Desk } from "../desk.js" */
import { commandButton } from "../commands.js";
import { button, h, input, keepFocus, table, tableRow } from "../dom.js";
import { tickUse } from "../editing.js";
import { confidenceOf, isDecided, needsCurator } from "../state/mentions.js";
import { count, percent } from "../wording.js";
import { inContext, looksOf, whereIs } from "./text.js";

/** @param {Desk} desk */
export function listOfNames(desk) {
  const { article, current } = desk;
  const rows = article.names().map((mentions) => {
    const isCurrent = mentions.some(({ place }) => place === current?.place);
    const shown = isCurrent ? current : (mentions.find(needsCurator) ?? mentions[0]);
    const confidence = confidenceOf(shown);
    const sureness = shown.given ? "from the file" : confidence != null && percent(confidence);
    const cells = [
      h("mark", { "data-looks": looksOf(shown).join(" ") }, shown.text),
      mentions.length,
      article.choiceOf(shown),
      isDecided(shown) ? "decided" : sureness,
    ];
    return [
      tableRow(cells, { "data-current": isCurrent, onclick: desk.doing(() => desk.focus(shown)) }),
      isCurrent && h("tr.bd-context", {}, h("td", { colspan: 4 }, inContext(article, shown, 90))),
    ];
  });
  return table(["Name", "Mentions", "Choice", "Confidence"], rows);
}

/** @param {Desk} desk */
export function listOfUses(desk) {
  const { article, current, edit } = desk;
  const uses = article.uses(current);
  const rows = uses.map((use, at) => {
    const where = whereIs(article, use);
    const checked = edit.uses.ticked.includes(use.place);
    const tick = input(`${use.text} in ${where}`, {
      type: "checkbox",
      checked,
      onmousedown: keepFocus,
    });
    const answer = isDecided(use) ? article.choiceOf(use) : `${article.choiceOf(use)}?`;
    // The list is drawn again with the ticks as they then are.
    const toggle = (/** @type {Event} */ event) => {
      event.preventDefault();
      tickUse(desk, at);
    };
    return tableRow([tick, where, inContext(article, use, 48), answer], {
      "data-current": at === edit.uses.at,
      onclick: desk.doing(toggle),
    });
  });
  return h(
    ".bd-uses",
    {},
    h(
      "header",
      {},
      h("b", {}, `${edit.uses.ticked.length} of ${count(uses.length, "use")} ticked`),
      button(
        "Untick or tick",
        "Space",
        desk.doing(() => tickUse(desk, edit.uses.at)),
      ),
      commandButton(desk, "j", "Back to the captions"),
    ),
    table(["Tick", "Where", "Context", "Now"], rows),
  );
}
