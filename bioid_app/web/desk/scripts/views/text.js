// Draws a caption's text: its panels, type styles and mentions.
// Nothing but the caption's own characters goes in, so that a selection gives exact offsets.

/** @import { Article } from "../state/article.js" */
import { h, setAttributes } from "../dom.js";
import { isDecided, isUnseen } from "../state/mentions.js";

/** @typedef {Stretch & { place: string, looks: string[], label: string }} Mark */
/** @typedef {Stretch & { spec: string, attributes?: Record<string, string> }} Shade */

/** @type {Record<string, string>} */
export const LOOKS = {
  undecided: "undecided",
  linked: "linked",
  applied: "applied from another mention",
  bulk: "accepted in bulk",
  look: "applied, but its context disagrees",
  no_id: "no ID",
  rejected: "not a gene",
  skipped: "skipped",
  flagged: "flagged",
  missed: "perhaps a missed mention",
};

/** @type {Record<string, string>} */
const TAGS = { italic: "i", bold: "b", sup: "sup", sub: "sub" };

/** The names of the styles that show a mention's state. @param {Mention} mention */
export function looksOf(mention) {
  if (!isDecided(mention)) return ["undecided"];
  const { outcome, how, look } = mention.state;
  if (look) return [outcome, "look"];
  return isUnseen(mention) ? [outcome, how] : [outcome];
}

/** @param {Caption} caption @returns {Shade[]} */
const typeStyles = ({ markup }) =>
  markup.map(([start, end, style]) => ({ start, end, spec: TAGS[style] }));

/**
 * A line for each panel.
 * @param {Caption} caption @param {Mark[]} marks @param {Shade[]} shades
 * @param {Record<number, string>} organisms Those set for panels, by where the panel starts.
 */
export function captionLines(caption, marks, shades, organisms) {
  const { characters, panels, entities } = caption;
  const found = entities.map(([start, end, title]) => ({
    start,
    end,
    spec: "span.bd-entity",
    attributes: { title },
  }));
  const all = [...typeStyles(caption), ...found, ...shades];
  const splitsMark = (/** @type {number} */ at) => marks.some((m) => m.start < at && at < m.end);
  const starts = [0, ...panels.map(([, start]) => start).filter((at) => at && !splitsMark(at))];
  const sorted = marks.toSorted((a, b) => a.start - b.start || b.end - a.end);
  return starts.map((start, line) => {
    const end = starts[line + 1] ?? characters.length;
    let done = start;
    const upTo = (/** @type {number} */ at) => {
      const from = done;
      done = Math.max(done, at);
      return shaded(characters, { start: from, end: done }, all);
    };
    const nodes = sorted
      .filter((mark) => start <= mark.start && mark.start < end)
      .map((mark) => [upTo(mark.start), h("mark", markAttributes(mark), upTo(mark.end))]);
    return h("span.bd-line", { "data-organism": organisms[start] }, nodes, upTo(end));
  });
}

/** For lines that were drawn with marks at the same places. @param {Element} lines @param {Mark[]} marks */
export function restyleMarks(lines, marks) {
  const byPlace = new Map(marks.map((mark) => [mark.place, mark]));
  for (const element of lines.querySelectorAll("mark"))
    setAttributes(element, markAttributes(byPlace.get(element.dataset.place)));
}

/** @param {Mark} mark */
function markAttributes({ place, looks, label }) {
  return {
    "data-place": place,
    "data-looks": looks.join(" "),
    role: "button",
    "aria-label": label,
    "aria-current": looks.includes("current") && "true",
    title: label,
  };
}

/**
 * The characters of a stretch, each inside an element for every shade that covers it.
 * @param {string[]} characters @param {Stretch} stretch @param {Shade[]} shades @returns {Child[]}
 */
export function shaded(characters, { start, end }, shades) {
  const here = shades.filter((each) => each.start < end && start < each.end);
  const inner = here
    .flatMap((each) => [each.start, each.end])
    .filter((at) => start < at && at < end);
  const edges = [...new Set([start, ...inner, end])].sort((a, b) => a - b);
  return edges.slice(1).map((to, at) => {
    /** @type {Child} */
    let node = characters.slice(edges[at], to).join("");
    for (const shade of here)
      if (shade.start < to && edges[at] < shade.end) node = h(shade.spec, shade.attributes, node);
    return node;
  });
}

/** The span among the words around it. @param {Article} article @param {Span} span @param {number} reach In characters. */
export function inContext(article, span, reach) {
  const caption = article.captions.get(span.caption);
  const { characters } = caption;
  let [start, end] = [
    Math.max(0, span.start - reach),
    Math.min(characters.length, span.end + reach),
  ];
  while (start > 0 && start < span.start && /\S/u.test(characters[start - 1])) start++;
  while (end < characters.length && end > span.end && /\S/u.test(characters[end])) end--;
  const plain = typeStyles(caption).filter(({ spec }) => spec !== "b");
  const text = shaded(characters, { start, end }, [...plain, { ...span, spec: "b" }]);
  return [start > 0 && "… ", text, end < characters.length && " …"];
}

/** As "Figure 2 B". @param {Article} article @param {Span} span */
export function whereIs(article, span) {
  return `${article.captions.get(span.caption).label} ${article.panelAt(span)?.[0] ?? ""}`.trim();
}

/** What is selected of one caption; null if nothing is. @returns {Span | null} */
export function selectedSpan() {
  const selection = getSelection();
  if (!selection.rangeCount || selection.isCollapsed) return null;
  const range = selection.getRangeAt(0);
  const holder = (/** @type {Node} */ node) =>
    (node instanceof Element ? node : node.parentElement).closest(".bd-text");
  const text = holder(range.startContainer);
  if (!text || text !== holder(range.endContainer)) return null;
  const offset = (/** @type {Node} */ node, /** @type {number} */ at) => {
    const before = new Range();
    before.setStart(text, 0);
    before.setEnd(node, at);
    return [...before.toString()].length;
  };
  return {
    caption: Number(text.getAttribute("data-caption")),
    start: offset(range.startContainer, range.startOffset),
    end: offset(range.endContainer, range.endOffset),
  };
}
