// What there is to undo and redo. The server's log is what counts; this lets it be drawn at once.

/** @import { ArticleState } from "./article.js" */
import { count } from "../wording.js";
import { spanAt } from "./mentions.js";

export class Steps {
  /** @type {Record<"undo" | "redo", Step[]> | null} Null until the server has sent them. */
  stacks = null;

  get areKnown() {
    return Boolean(this.stacks);
  }

  /** @param {string} kind @param {Patch} patch @param {Patch} states Before it. @returns {Step} */
  add(kind, patch, states) {
    const before = Object.keys(patch).map((place) => [place, states[place] ?? null]);
    const step = { kind, undo: Object.fromEntries(before), redo: patch };
    if (this.stacks) this.stacks = { undo: [...this.stacks.undo, step], redo: [] };
    return step;
  }

  /** @param {"undo" | "redo"} direction */
  take(direction) {
    const step = this.stacks[direction].pop();
    if (step) this.stacks[direction === "undo" ? "redo" : "undo"].push(step);
    return step;
  }
}

/** @param {ArticleState} article @param {Step} step */
export function inWords(article, { kind, redo }) {
  const spans = Object.entries(redo).filter(([place]) => spanAt(place).start >= 0);
  const [first, ...others] = spans.map(([, state]) => state);
  const uses = spans.length > 1 ? `, in ${spans.length} uses` : "";
  const resized = others.find(({ outcome }) => outcome === "replaced");
  const [whole] = Object.values(redo);
  if (resized) return `“${resized.text}” changed to “${first.text}”`;
  if (kind === "decide" && first) return `“${first.text}” as ${article.describe(first)}${uses}`;
  if (["edit", "role"].includes(kind) && first) return `“${first.text}” edited${uses}`;
  if (kind === "bulk") return `${count(spans.length, "use")} accepted in bulk`;
  if (kind === "take back") return `${count(spans.length, "use")} undecided again`;
  if (whole?.outcome === "organisms") return "Organism set";
  if (kind !== "complete") return `${count(spans.length, "use")} imported`;
  const captions = count(Object.keys(redo).length, "legend");
  return `${captions} ${whole?.outcome === "complete" ? "completed" : "reopened"}`;
}
