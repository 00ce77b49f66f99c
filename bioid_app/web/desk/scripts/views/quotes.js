// What the paper's own sentences say of the current name.

/** @import { Desk } from "../desk.js" */
import { searchEntries } from "../dialogs/entries.js";
import { h, keepFocus } from "../dom.js";
import { shaded } from "./text.js";

/** @param {Desk} desk @param {Mention} mention */
export function inThePaper(desk, { name }) {
  const { best = [], places = [] } = desk.paper.quotes[name] ?? {};
  if (!best.length) return null;
  return h(
    ".bd-paper",
    {},
    h(
      "header",
      {},
      h("b", {}, "In the paper"),
      places.length > 0 && desk.keys.button("q", `All ${places.length}`),
    ),
    best.map((quote) => quoteLine(desk, quote)),
  );
}

/** @param {Desk} desk @param {Quote} quote */
function quoteLine(desk, { section, text, marks, entries }) {
  const characters = [...text];
  const shades = marks.map(([start, end, what]) => {
    if (what !== "identifier")
      return { start, end, spec: what === "name" ? "b" : "span.bd-entity" };
    const written = characters.slice(start, end).join("");
    return {
      start,
      end,
      spec: "button.bd-identifier",
      attributes: choosing(desk, written, entries[written]),
    };
  });
  // An identifier is one button, whatever else marks a part of it.
  const ids = shades.filter(({ attributes }) => attributes);
  const others = shades.filter(
    (each) => !ids.some((id) => id.start < each.end && each.start < id.end),
  );
  const sentence = shaded(characters, { start: 0, end: characters.length }, [...others, ...ids]);
  return h("p.bd-quote", {}, h("span.bd-section", {}, section), " ", sentence);
}

/** One that the knowledge base lacks is searched for, which says more. @param {Desk} desk @param {string} written @param {Entry} [entry] */
function choosing(desk, written, entry) {
  const choose = (/** @type {MouseEvent} */ { shiftKey }) =>
    entry ? desk.decisions.pick(entry, shiftKey) : searchEntries(desk, written);
  const title = entry ? `Choose ${entry.symbol}, ${entry.organism}` : `Search for ${written}`;
  return { type: "button", title, onmousedown: keepFocus, onclick: desk.doing(choose) };
}
