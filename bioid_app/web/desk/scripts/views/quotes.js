// What the paper's own sentences say of the current name.

/** @import { Desk } from "../desk.js" */
import { commandButton } from "../commands.js";
import { h } from "../dom.js";
import { shaded } from "./text.js";

/** @type {Record<string, string>} */
const SPECS = { name: "b", organism: "span.bd-entity", accession: "code" };

/** @param {Quote} quote */
export function quoteLine({ section, text, marks }) {
  const characters = [...text];
  const shades = marks.map(([start, end, what]) => ({ start, end, spec: SPECS[what] }));
  const sentence = shaded(characters, { start: 0, end: characters.length }, shades);
  return h("p.bd-quote", {}, h("span.bd-section", {}, section), " ", sentence);
}

/** @param {Desk} desk */
export function inThePaper(desk) {
  if (!desk.article.ranking.article.paragraphs) return null;
  const quotes = quotesOf(desk);
  if (!quotes?.total)
    return h(
      ".bd-paper",
      {},
      h("p.bd-hint", {}, quotes ? "The paper's text does not use this name." : "In the paper …"),
    );
  return h(
    ".bd-paper",
    {},
    h("header", {}, h("b", {}, "In the paper"), commandButton(desk, "q", `All ${quotes.total}`)),
    h(
      ".bd-quotes",
      { tabindex: 0, role: "region", "aria-label": "In the paper" },
      quotes.best.map(quoteLine),
    ),
  );
}

/** The first question brings those of all names, so that no later key waits for them. @param {Desk} desk */
function quotesOf(desk) {
  const { article, current } = desk;
  if (!article.quotes.has(current.name) && current.proposal) {
    const text = article.quotes.size ? current.text : "";
    const { quotes = {} } =
      desk.lookUp({ kind: "paper", text }, article.ranking.article.paragraphs) ?? {};
    for (const [name, found] of Object.entries(quotes)) article.quotes.set(name, found);
  }
  return article.quotes.get(current.name);
}
