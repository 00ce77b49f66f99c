// Setting the organisms of the article, of a figure or of a panel.

/** @import { Desk } from "../desk.js" */
import { h, select } from "../dom.js";
import { answerLines, aside } from "../views/answers.js";
import { joined, percent } from "../wording.js";
import { conclude, containing, openPicker } from "./picker.js";

/** @typedef {{ label: string, span: Span | null, told: number[] }} Scope */

/** The article, the current figure, and each of its panels. @param {Desk} desk @returns {Scope[]} */
function scopesOf({ article, frame: { caption } }) {
  const { label, panels, characters } = article.sources.get(caption);
  /** @type {(label: string, start: number, end: number) => Scope} */
  const scope = (label, start, end) => {
    const own = article.stretches(caption).find(([from, to]) => from === start && to === end);
    return { label, span: { caption, start, end }, told: own?.[2] ?? [] };
  };
  return [
    { label: "the article", span: null, told: article.told },
    scope(label, 0, characters.length),
    ...panels.map(([panel, start, end]) => scope(`${label} ${panel}`, start, end)),
  ];
}

/** @param {Desk} desk @param {boolean} isLocal Begins with the panel or figure that the curator is at. */
export function chooseOrganisms(desk, isLocal) {
  const { article, cursor } = desk;
  const scopes = scopesOf(desk);
  const where = select(
    "For",
    scopes.map(({ label }, at) => [at, `For ${label}`]),
  );
  const here = scopes.findLastIndex(
    ({ span }) =>
      span?.caption === cursor.caption && span.start <= cursor.start && cursor.start < span.end,
  );
  where.selectedIndex = isLocal ? Math.max(1, here) : 0;
  const shares = new Map(article.ranking.inferred);

  /** @type {(organisms: number[]) => void} */
  const set = (organisms) => {
    const { span, label } = scopes[where.selectedIndex];
    desk.decisions.setOrganisms(organisms, span, label);
  };
  /** @type {(organism: Organism) => PickerOption} */
  const option = (organism) => {
    const [id, label, scientific] = organism;
    const { told } = scopes[where.selectedIndex];
    const isTold = told.includes(id);
    const choose = (/** @type {boolean} */ toggles) => {
      article.organisms.set(id, organism);
      if (toggles) set(isTold ? told.filter((each) => each !== id) : [...told, id]);
      else set([id]);
    };
    const onclick = (/** @type {Event} */ event) => {
      event.stopPropagation();
      conclude(desk, () => choose(true));
    };
    const about = joined([
      scientific !== label && scientific,
      shares.get(id) && `${percent(shares.get(id))} of the links`,
    ]);
    // For the mouse; Shift Enter does the same, and an option may hold nothing that takes the focus.
    const toggle = told.length > 0 && h("span.bd-button", { onclick }, isTold ? "Remove" : "Add");
    return { body: [answerLines([isTold && "✓ ", label], [aside(about)]), toggle], choose };
  };
  /** @type {(text: string, found: Organism[]) => Found} */
  const offer = (text, found) => {
    const { span, told } = scopes[where.selectedIndex];
    const unset = span ? "As in the article" : "Infer it from the paper";
    const options = found.map(option);
    if (told.length && containing(text, unset))
      options.splice(text ? options.length : 0, 0, { body: unset, choose: () => set([]) });
    return {
      options,
      notice: options.length
        ? ""
        : "No organism has this name. Try its scientific name or taxonomy ID.",
    };
  };
  const find = (/** @type {string} */ text) => {
    if (text.trim() && !desk.server.isAway)
      return desk.ask({ kind: "organisms", text }).then(({ found = [] }) => offer(text, found));
    return offer(
      text,
      [...article.organisms.values()].filter((each) => containing(text, each.join(" "))),
    );
  };
  const hint =
    "Enter sets the organism · Shift Enter adds or removes one · Tab chooses what it is for";
  openPicker(desk, "Organism", { label: "Name or taxonomy ID", find, beside: where, hint });
}
