// Makes and changes spans. The browser counts UTF-16 units; everything else counts code points.

const isSpace = (character) => /\s/u.test(character);

/** The selected part of one caption, without the spaces around it; null if there is none. */
function selectedSpan(article) {
  const selection = getSelection();
  if (!selection.rangeCount || selection.isCollapsed) return null;
  const range = selection.getRangeAt(0);
  const holder = (node) =>
    (node.nodeType === Node.TEXT_NODE ? node.parentElement : node).closest(".bd-text");
  const text = holder(range.startContainer);
  if (!text || text !== holder(range.endContainer)) return null;
  const offset = (node, at) => {
    const before = new Range();
    before.setStart(text, 0);
    before.setEnd(node, at);
    return [...before.toString()].length;
  };
  const caption = Number(text.dataset.caption);
  const { characters } = article.captions.get(caption);
  let start = offset(range.startContainer, range.startOffset);
  let end = offset(range.endContainer, range.endOffset);
  while (start < end && isSpace(characters[start])) start++;
  while (start < end && isSpace(characters[end - 1])) end--;
  return start < end ? { caption, start, end } : null;
}

/** The span with one edge moved by one visible character; null if it cannot move. */
function nudged(article, { caption, start, end }, edge, direction) {
  const stops = [];
  let at = 0;
  for (const { segment } of new Intl.Segmenter().segment(article.captions.get(caption).text)) {
    const next = at + [...segment].length;
    if (!isSpace(segment)) stops.push(edge === "start" ? at : next);
    at = next;
  }
  const span = { caption, start, end };
  span[edge] =
    direction > 0
      ? stops.find((stop) => stop > span[edge])
      : stops.findLast((stop) => stop < span[edge]);
  return span.start < span.end ? span : null;
}

/** What the curator may mean by the typed text, or else the caption's free words. */
function spansToAdd(article, caption, typed) {
  const { text } = article.captions.get(caption);
  const literal = typed.trim().replace(/[.*+?^${}()|[\]\\/]/g, "\\$&");
  const pattern = literal ? new RegExp(literal, "giu") : /[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu;
  const found = [...text.matchAll(pattern)].slice(0, 200).map(({ 0: match, index }) => {
    const start = [...text.slice(0, index)].length;
    return { caption, start, end: start + [...match].length };
  });
  const isMarked = (span) => article.byPlace.has(placeOf(span));
  if (literal) return found.toSorted((a, b) => isMarked(a) - isMarked(b));
  const taken = [...article.byCaption.get(caption), ...article.maybeMissed(caption)];
  return [
    ...article.maybeMissed(caption),
    ...found.filter((span) => !taken.some((m) => overlap(m, span))),
  ];
}
