// Moves the curator: between mentions, captions and the queue's items.

/** @import { Desk } from "./desk.js" */
import { inReadingOrder, needsCurator } from "./state/mentions.js";

/** @param {Desk} desk @param {number} caption */
export function focusCaption(desk, caption) {
  const mentions = desk.article.byCaption.get(caption);
  desk.focus(mentions.find(needsCurator) ?? mentions[0] ?? { caption });
}

/** On to the next mention that needs the curator, from the start again after the last. @param {Desk} desk */
export function advance(desk, { orStay = false } = {}) {
  const { article, current, cursor, served } = desk;
  if (orStay && current && needsCurator(current)) return;
  if (desk.doubts.advance()) return;
  const mentions = served === cursor.caption ? article.byCaption.get(served) : article.mentions;
  const open = mentions.filter(needsCurator);
  const next = open.find((mention) => inReadingOrder(mention, cursor) > 0) ?? open[0];
  desk.focus(next ?? { caption: cursor.caption });
}

/** @param {Desk} desk @param {number} direction */
export function stepMention(desk, direction) {
  if (desk.showsNames) return stepCaption(desk, direction);
  const { article, current, cursor } = desk;
  const beyond = article.mentions.filter((each) => direction * inReadingOrder(each, cursor) > 0);
  const last = !current && direction < 0 && article.byCaption.get(cursor.caption).at(-1);
  const next = last || beyond.at(direction > 0 ? 0 : -1);
  if (next) desk.focus(next);
}

/** Or to the next row of the list of names. @param {Desk} desk @param {number} direction */
export function stepCaption(desk, direction) {
  const { article, current, cursor } = desk;
  if (desk.showsNames) {
    const rows = article.names();
    const at = rows.findIndex((each) => each.some(({ place }) => place === current?.place));
    const row = rows[at + direction];
    if (row) desk.focus(row.find(needsCurator) ?? row[0]);
    return;
  }
  const next = article.captionIds[article.captionIds.indexOf(cursor.caption) + direction];
  if (next) focusCaption(desk, next);
}

export function move(desk, kind) {
  return desk.visits[kind === "stop ruling" ? "stopRuling" : kind]();
}
