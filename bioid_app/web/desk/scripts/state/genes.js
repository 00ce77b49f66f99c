// The list of genes. Its rows are the server's; they show a decision before the server has it.

/** @import { ArticleState } from "./article.js" */
import { groupBy, isOpen, isSettled, overlap, placeOf, spanAt } from "./mentions.js";

/** @type {Record<string, string>} In the order of the screen. */
export const SECTIONS = {
  check: "To check",
  studied: "Studied",
  tools: "Tools and controls",
  aside: "Flagged",
  offered: "Only in the title or a figure",
  missed: "Perhaps missed",
  out: "Tags, and no genes",
};

export class GeneList {
  /** @param {ArticleState} article @param {Pick<View, "genes" | "offers">} view */
  constructor(article, view) {
    const listed = new Set(view.genes.flatMap(({ places }) => places));
    const rows = view.genes.map((gene) => {
      const uses = gene.places.map((place) => article.byPlace.get(place)).filter(Boolean);
      const shown = uses.some(isOpen) ? uses.filter(isOpen) : uses;
      const best = shown.find(({ place }) => place === gene.best) ?? shown[0];
      return { ...gene, uses, best, section: sectionOf(gene, uses) };
    });
    const added = article.mentions.filter(({ place }) => !listed.has(place));
    for (const [name, uses] of groupBy(added, (mention) => mention.name)) {
      const section = uses.some(isOpen) ? "check" : "studied";
      rows.push({
        key: `new:${name}`,
        section,
        uses,
        best: uses.find(isOpen) ?? uses[0],
        places: [],
        strays: {},
      });
    }
    /** @type {Gene[]} */
    this.genes = rows.filter(({ uses }) => uses.length);
    const offers = view.offers
      .map((each) => ({ ...each, span: spanAt(each.place), key: placeOf(spanAt(each.place)) }))
      .filter(({ span }) => !article.mentionsIn(span.caption).some((m) => overlap(m, span)));
    const order = Object.keys(SECTIONS);
    /** @type {(Gene | Offer)[]} */
    this.lines = [...this.genes, ...offers].sort(
      (a, b) => order.indexOf(a.section) - order.indexOf(b.section),
    );
    this.toCheck = this.genes.filter(({ section }) => section === "check");
    /** The rows of the gene table. */
    this.rows = this.genes.filter(({ section }) => !["aside", "out"].includes(section));
  }

  /** A mention with several IDs is in several rows. @param {Mention} mention @param {string} [key] The one that is meant. */
  of(mention, key) {
    const rows = this.genes.filter(({ uses }) => uses.includes(mention));
    return rows.find((gene) => gene.key === key) ?? rows[0];
  }
}

/** A gene is checked once all its uses have an answer. @param {SentGene} gene @param {Mention[]} uses */
function sectionOf({ section, row }, uses) {
  if (section !== "check" || uses.some(isOpen)) return section;
  if (uses.every(({ state }) => state?.outcome === "rejected")) return "out";
  if (!uses.some(isSettled)) return "aside";
  return row.use === "studied" ? "studied" : "tools";
}
