// Moves the curator within an article: between genes, their uses, and the legends.

/** @import { Desk } from "./desk.js" */
import { finish } from "./dialogs/finishing.js";
import { propose } from "./editing.js";
import { isBulk, isOpen, overlap } from "./state/mentions.js";

/** In an article that has just been opened. @param {Desk} desk */
export function begin(desk) {
  const { article, list, visit } = desk;
  const caption = article.positions.has(visit.caption) ? visit.caption : 0;
  const linked = article.mentionsIn(visit.caption).find((each) => overlap(each, visit));
  const unread = article.captionIds.find((id) => !article.isRead(id));
  desk.focus({ caption: caption || unread || article.captionIds[0] });
  if (linked) desk.focus(linked);
  // The queue of names also asks about words that were only nearly suggested.
  else if (caption && visit.strategy === "names") propose(desk, visit, { isOffered: true });
  else if (desk.isReading || visit.isLink) focusCaption(desk, desk.cursor.caption);
  else if (list.toCheck.length) choose(desk, list.toCheck[0]);
  else if (list.rows.length && !article.mentions.some((each) => each.state))
    choose(desk, list.rows[0]);
}

/** @param {Desk} desk @param {Gene | Offer} line */
export function choose(desk, line) {
  if ("span" in line) propose(desk, line.span, { isOffered: true });
  else desk.focus(line.best, line.key);
}

/** @param {Desk} desk @param {number} caption */
export function focusCaption(desk, caption) {
  desk.focus(desk.article.mentionsIn(caption).find(isOpen) ?? { caption });
}

/** On to what needs the curator next, or else to rest. @param {Desk} desk */
export function advance(desk) {
  const { article, list, cursor } = desk;
  const rest = () =>
    desk.focus({ caption: cursor.caption > 0 ? cursor.caption : desk.frame.caption });
  if (desk.audit) {
    const drawn = desk.audit.map((place) => article.byPlace.get(place)).filter(Boolean);
    const next = drawn.find((each) => isBulk(each) || isOpen(each));
    if (next) return desk.focus(next);
    desk.audit = null;
    rest();
    return finish(desk);
  }
  if (desk.isReading) {
    const open = article.mentionsIn(cursor.caption).filter(isOpen);
    const next = open.find((each) => each.start > cursor.start) ?? open[0];
    return next ? desk.focus(next) : rest();
  }
  const lesser = desk.goesOn ? list.genes.filter(({ uses }) => uses.some(isOpen)) : [];
  const waiting = [...list.toCheck, ...lesser];
  const gene = waiting.find(({ key }) => !desk.passed.has(key)) ?? waiting[0];
  if (gene) choose(desk, gene);
  else rest();
}

/** What Enter does at rest. @param {Desk} desk */
export function goOn(desk) {
  const { article, cursor } = desk;
  if (!desk.isReading) desk.goesOn ||= !desk.list.toCheck.length;
  if (!desk.isReading || article.mentionsIn(cursor.caption).some(isOpen)) return advance(desk);
  const unread = article.captionIds.filter((id) => id !== cursor.caption && !article.isRead(id));
  const after = unread.find((caption) => article.inOrder({ caption }, cursor) > 0);
  if (unread.length && !desk.served) focusCaption(desk, after ?? unread[0]);
}

/** To the gene above or below; or, while reading, to that legend. @param {Desk} desk @param {number} direction */
export function stepDown(desk, direction) {
  if (desk.isReading) return stepCaption(desk, direction);
  const { lines } = desk.list;
  const key = desk.edit.draft?.place ?? desk.chosen?.gene.key;
  const next = lines[Math.max(0, lines.findIndex((line) => line.key === key) + direction)];
  if (!next) return;
  desk.passed.add(key);
  choose(desk, next);
}

/** @param {Desk} desk @param {number} direction */
export function stepCaption(desk, direction) {
  const { captionIds, positions } = desk.article;
  const next = captionIds[positions.get(desk.frame.caption) + direction];
  if (next) focusCaption(desk, next);
}

/** To the gene's next use; or, while reading or at rest, to the next mention. @param {Desk} desk @param {number} direction */
export function stepAcross(desk, direction) {
  const { article, chosen, cursor } = desk;
  const isWithinGene = chosen && (!desk.isReading || desk.edit.draft);
  const all = isWithinGene ? chosen.uses : article.mentions;
  const from = chosen || direction > 0 ? cursor : { ...cursor, start: Infinity };
  const beyond = all.filter((each) => direction * article.inOrder(each, from) > 0);
  const next = beyond.at(direction > 0 ? 0 : -1);
  if (next && isWithinGene) desk.cursor = next;
  else if (next) desk.focus(next);
}

/** Takes back the last thing that was begun. @param {Desk} desk */
export function cancel(desk) {
  const { edit, cursor } = desk;
  if (edit.picks) edit.picks = null;
  else if (edit.draft) desk.focus(edit.before.cursor, edit.before.gene);
  else if (desk.audit) {
    desk.audit = null;
    desk.say("The audit was stopped");
    desk.focus({ caption: desk.frame.caption });
  } else if (edit.ticks) desk.focus(cursor, edit.gene);
  else desk.showsPaper = false;
}
