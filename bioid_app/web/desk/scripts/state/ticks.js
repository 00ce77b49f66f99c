// The uses that a command acts on.

/** @import { ArticleState } from "./article.js" */
/** @import { GeneList } from "./genes.js" */
import { isDecided, isOpen } from "./mentions.js";

/**
 * The gene's uses, and the same name's in other rows. At first the ticks are as in
 * review/gene_list.py: an undecided use brings the undecided ones, and a decided use all. One that
 * the curator came upon in the text brings only those of its own name.
 * @param {ArticleState} article @param {GeneList} list @param {Mention | Draft} here @param {Edit} edit
 * @returns {Chosen}
 */
export function chosenAt(article, list, here, edit) {
  const anchor = edit.draft ?? article.byPlace.get(edit.anchor) ?? here;
  const gene = edit.draft ? null : list.of(anchor, edit.gene);
  const own = new Set(edit.draft ? [edit.draft, ...edit.draft.occurrences] : gene.uses);
  const ticks = edit.ticks ?? {};
  const others = [
    here,
    ...(article.byName.get(anchor.name) ?? []),
    ...Object.keys(ticks).map((place) => article.byPlace.get(place)),
  ];
  const uses = [...new Set([...own, ...others.filter(Boolean)])].sort(article.inOrder);
  const isTickedAtFirst = (/** @type {Mention} */ use) =>
    own.has(use) &&
    (isDecided(anchor) || isOpen(use)) &&
    (Boolean(edit.gene) || use.name === anchor.name);
  const ticked = uses.filter(
    (use) => !use.state?.isRuled && (edit.ticks ? ticks[use.place] : isTickedAtFirst(use)),
  );
  // The candidates on the screen are always those of a use that will get the answer.
  const lead = [here, anchor].find((use) => ticked.includes(use)) ?? ticked[0] ?? here;
  return { gene, uses, ticked, here, lead };
}

/** From here on, a new ranking changes no tick. @param {Mention[]} ticked */
export const ticksOn = (ticked) => Object.fromEntries(ticked.map(({ place }) => [place, true]));
