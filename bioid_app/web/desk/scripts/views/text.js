// Draws a legend or a passage: its panels, type styles and mentions.
// Nothing but its own characters goes in, so that a selection gives exact offsets.

/** @import { Desk } from "../desk.js" */
/** @import { ArticleState } from "../state/article.js" */
import { fill, h, setAttributes } from "../dom.js";
import { selectSpan } from "../editing.js";
import { isDecided, overlap, placeOf, spanAt } from "../state/mentions.js";
import { trimmed } from "../state/spans.js";

/** @typedef {Stretch & { place: string, looks: string, focus: string, label: string }} Mark */
/** @typedef {Stretch & { spec: string, attributes?: Record<string, unknown> }} Shade */

/** @type {Record<string, string>} */
export const LOOKS = {
  open: "suggested",
  linked: "has its ID",
  no_id: "has no ID",
  rejected: "not a gene",
  flagged: "flagged",
  missed: "perhaps missed",
};

/** @type {Record<string, string>} */
const TAGS = { italic: "i", bold: "b", sup: "sup", sub: "sub" };

/** @param {Source} source @returns {Shade[]} */
const typeStyles = ({ markup }) =>
  markup.map(([start, end, style]) => ({ start, end, spec: TAGS[style] }));

export class MarkedText {
  shape = "";
  signature = "";

  /** @param {number} id */
  constructor(id) {
    this.id = id;
    this.element = h("p.bd-text", { "data-caption": id });
  }

  /**
   * Only what changed is drawn again, which keeps a selection and is quick.
   * @param {Desk} desk @param {Chosen | null} chosen @param {Shade[]} shades
   */
  draw({ article, edit }, chosen, shades) {
    const { id, element } = this;
    const source = article.sources.get(id);
    const marks = marksIn(article, id, chosen, edit.draft);
    const organisms = article
      .stretches(id)
      .filter(([start, end]) => end - start < source.characters.length)
      .map(([start, , taxIds]) => [start, article.organismLabel(taxIds)]);
    const shape = JSON.stringify([
      marks.map(({ place }) => place),
      shades,
      organisms,
      source.entities,
    ]);
    const signature = shape + marks.map(({ looks, focus, label }) => looks + focus + label).join();
    // Text under a pressed button waits for its release, or a drag would lose where it began.
    if (signature === this.signature || element.matches(":active")) return;
    if (shape === this.shape)
      for (const [at, mark] of element.querySelectorAll("mark").entries())
        setAttributes(mark, markAttributes(marks[at]));
    else fill(element, lines(source, marks, shades, Object.fromEntries(organisms)));
    [this.shape, this.signature] = [shape, signature];
  }
}

/** In the text's order. @param {ArticleState} article @param {number} id @param {Chosen | null} chosen @param {Draft} [draft] @returns {Mark[]} */
function marksIn(article, id, chosen, draft) {
  const drafts = (draft ? [draft, ...draft.occurrences] : []).filter(
    ({ caption }) => caption === id,
  );
  const isFree = (/** @type {Span} */ span) => !drafts.some((each) => overlap(each, span));
  const ticked = new Set(chosen?.ticked.filter(({ caption }) => caption === id));
  const mentions = [...article.mentionsIn(id).filter(isFree), ...drafts].map((mention) => {
    const { start, end, place, text, state } = mention;
    const looks = state?.outcome.replace("skipped", "flagged") ?? "open";
    const focus = mention === chosen?.here ? "current" : ticked.has(mention) ? "ticked" : "";
    const said = isDecided(mention) ? article.describe(state) : LOOKS.open;
    return { start, end, place, looks, focus, label: `${text}: ${said}` };
  });
  const missed = article
    .maybeMissed(id)
    .filter(isFree)
    .map((span) => {
      const label = `Add “${article.textOf(span)}”, ${LOOKS.missed}`;
      return { ...span, place: placeOf(span), looks: "missed", focus: "", label };
    });
  return [...mentions, ...missed].sort((a, b) => a.start - b.start || b.end - a.end);
}

/**
 * A line for each panel, or for each cell of a table's row.
 * @param {Source} source @param {Mark[]} marks @param {Shade[]} shades
 * @param {Record<number, string>} organisms Those set for panels, by where the panel starts.
 */
function lines(source, marks, shades, organisms) {
  const { characters, panels, entities } = source;
  const found = entities.map(([start, end, title]) => ({
    start,
    end,
    spec: "span.bd-entity",
    attributes: { title },
  }));
  const all = [...typeStyles(source), ...found, ...shades];
  const splitsMark = (/** @type {number} */ at) => marks.some((m) => m.start < at && at < m.end);
  const starts = [0, ...panels.map(([, start]) => start).filter((at) => at && !splitsMark(at))];
  return starts.map((start, line) => {
    const end = starts[line + 1] ?? characters.length;
    let done = start;
    const upTo = (/** @type {number} */ at) => {
      const from = done;
      done = Math.max(done, at);
      return shaded(characters, { start: from, end: done }, all);
    };
    const nodes = marks
      .filter((mark) => start <= mark.start && mark.start < end)
      .map((mark) => [upTo(mark.start), h("mark", markAttributes(mark), upTo(mark.end))]);
    return h("span.bd-line", { "data-organism": organisms[start] }, nodes, upTo(end));
  });
}

/** @param {Mark} mark */
function markAttributes({ place, looks, focus, label }) {
  return {
    "data-place": place,
    "data-looks": looks,
    "data-ticked": focus === "ticked",
    role: "button",
    "aria-label": label,
    "aria-current": focus === "current" && "true",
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

/** The span among the words around it. @param {ArticleState} article @param {Span} span @param {number} before In characters. */
export function inContext(article, span, before, after = before) {
  const source = article.sources.get(span.caption);
  const { characters } = source;
  let [start, end] = [
    Math.max(0, span.start - before),
    Math.min(characters.length, span.end + after),
  ];
  while (start > 0 && start < span.start && /\S/u.test(characters[start - 1])) start++;
  while (end < characters.length && end > span.end && /\S/u.test(characters[end])) end--;
  const plain = typeStyles(source).filter(({ spec }) => spec !== "b");
  const name = { start: span.start, end: span.end, spec: "b" };
  const text = shaded(characters, { start, end }, [...plain, name]);
  return [start > 0 && "… ", text, end < characters.length && " …"];
}

/** The handlers of a pane of text, in which a click chooses a mention and a drag makes one. @param {Desk} desk */
export function pointing(desk) {
  let firstPress = 0;
  return {
    onmousedown: (/** @type {MouseEvent} */ { detail, timeStamp }) => {
      if (detail === 1) firstPress = timeStamp;
      addEventListener("mouseup", () => setTimeout(() => desk.draw()), { once: true });
    },
    onmouseup: (/** @type {MouseEvent} */ { button, detail, target, timeStamp }) => {
      if (button || !desk.article) return;
      const place = /** @type {Element} */ (target).closest("mark")?.dataset.place;
      // A double click selects a word. On a mention, or begun in a dialog, it means no new span.
      const isMeant = detail < 2 || (detail === 2 && !place && timeStamp - firstPress < 1000);
      const selected = isMeant && selectedSpan();
      const span = selected && trimmed(desk.article, selected);
      if (span) getSelection().removeAllRanges();
      if (span || (place && detail < 2))
        desk.doing(() => selectSpan(desk, span || spanAt(place)))();
    },
  };
}

/** What is selected of one text; null if nothing is. @returns {Span | null} */
function selectedSpan() {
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
