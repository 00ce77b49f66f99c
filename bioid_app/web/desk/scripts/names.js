// The queue of names across the project: one answer, and on to the next name in any article.

/** @import { Desk } from "./desk.js" */
import { h } from "./dom.js";
import { selectSpan } from "./editing.js";
import { move } from "./navigation.js";
import { isDecided, overlap } from "./state/mentions.js";
import { count } from "./wording.js";

/** @param {Desk} desk */
export const asksName = (desk) => desk.data.item.strategy === "names";

/** The name's span may have been resized meanwhile. @param {Desk} desk */
function mentionsAsked({ article, data: { item } }) {
  return article.byCaption.get(item.caption).filter((each) => overlap(each, item));
}

/** @param {Desk} desk */
const isAnswered = (desk) => mentionsAsked(desk).some(isDecided);

/** A name that was only nearly suggested is put as a new mention. @param {Desk} desk */
export function putName(desk) {
  if (mentionsAsked(desk).length) return;
  const { caption, start, end } = desk.data.item;
  selectSpan(desk, { caption, start, end });
  desk.edit.doubt = { kind: "missed", place: [caption, start, end], errors: 1, worthwhile: true };
}

/** False if the name still waits, or the queue cannot move. @param {Desk} desk */
export function leaveName(desk) {
  const leaves = asksName(desk) && isAnswered(desk) && !desk.server.isAway;
  if (leaves) move(desk, "next");
  return leaves;
}

/** The last answer was given at another item, and is undone there. @param {Desk} desk */
export function undoesElsewhere(desk) {
  return asksName(desk) && !isAnswered(desk) && !desk.decisions.stacks.undo.length;
}

/** @param {Desk} desk */
export async function undoLastName(desk) {
  const left = desk.visit;
  await move(desk, "back");
  if (desk.visit !== left && asksName(desk) && isAnswered(desk))
    desk.doing(() => desk.decisions.step("undo"))();
}

/** @param {Desk} desk */
export function usesElsewhere({ data: { uses } }) {
  if (!uses?.length) return null;
  const title = `Also in ${count(uses.length, "other article")}`;
  return h(
    ".bd-elsewhere",
    { tabindex: 0, role: "region", "aria-label": title },
    h("p.bd-hint", {}, `${title}, where your answer guides the proposal but decides nothing:`),
    uses.map(([article, organism, before, name, after]) =>
      h(
        "p",
        {},
        h("span.bd-section", {}, `${article} · ${organism}`),
        " ",
        before,
        h("b", {}, name),
        after,
      ),
    ),
  );
}
