// The lines between the desk's head and its columns.

/** @import { Desk } from "../desk.js" */
import { button, h } from "../dom.js";
import { count } from "../wording.js";

/** @param {Child} content */
const notice = (content) => content && h("p.bd-notice", {}, content);

/** @param {Desk} desk @param {Set<number>} knownGaps @returns {Child} */
export function notices(desk, knownGaps) {
  const { article, view, visit, visits } = desk;
  if (!article) return notice(visits.news);
  const gaps = article.ranking.gaps.filter(([taxId]) => !knownGaps.has(taxId));
  return [
    notice(visits.news),
    visit.ruling &&
      notice([
        h("b", {}, "Ruling: "),
        "what you decide in this article overrides its curators. ",
        button(
          "Stop ruling",
          "",
          desk.doing(() => visits.stopRuling()),
        ),
        h("a.bd-button", { href: "adjudication" }, "Back to Adjudication"),
      ]),
    notice(view.presence),
    gaps.map(([taxId, message]) =>
      notice([
        `${message} `,
        fetching(desk, taxId),
        button(
          "Dismiss",
          "",
          desk.doing(() => knownGaps.add(taxId)),
        ),
      ]),
    ),
    visit.why && h("p.bd-hint", {}, visit.why),
    visit.uses?.length > 0 && usesElsewhere(visit.uses),
  ];
}

/** @param {Desk} desk @param {number} organism @returns {Child} */
function fetching(desk, organism) {
  const { allowed, busy, status } = desk.view.fetching;
  const fetchGenes = async () => {
    const { error } = await desk.ask({ kind: "fetch", organism });
    if (error) desk.refuse(error);
    desk.updates.soon(0);
  };
  return [
    status && `${status} `,
    !allowed && "An admin can fetch its genes on the Knowledge base page. ",
    allowed && !busy && button("Fetch its genes", "", desk.doing(fetchGenes)),
  ];
}

/** Of the name that the queue asks about. @param {Visit["uses"]} uses */
function usesElsewhere(uses) {
  const title = `Also in ${count(uses.length, "other article")}`;
  return h(
    ".bd-elsewhere",
    { tabindex: 0, role: "region", "aria-label": title },
    h("p.bd-hint", {}, `${title}, where your answer guides the proposal but decides nothing:`),
    uses.map(([article, organism, before, name, after]) =>
      h(
        "p",
        {},
        h("span.bd-section", {}, `${article} · ${organism}`),
        " ",
        before,
        h("b", {}, name),
        after,
      ),
    ),
  );
}
