// The middle column's second tab: the paper's text, tables and lettering, with search.

import { button, fill, h, input, reveal, select } from "../dom.js";
/** @import { Desk } from "../desk.js" */
import { groupBy, spanAt } from "../state/mentions.js";
import { literally, matches } from "../state/spans.js";
import { MarkedText, pointing } from "./text.js";

const NO_TEXT = "Only the legends are here. Add the whole paper, as a PDF, JATS or Word file.";
const HEADING_PX = 24;

export class PaperView {
  search = input("Search the paper", { type: "search", placeholder: "Search", maxlength: 200 });
  found = h("span.bd-faint", { role: "status" });
  sections = h("span");
  /** @type {MarkedText[]} */
  texts = [];
  /** @type {Span[]} Of the search, or else of the current gene. */
  hits = [];
  /** @type {Map<number, string>} By the passage that each stands above. */
  headings = new Map();
  at = 0;
  sought = "";
  /** The current place, if that is in a passage. */
  inPassage = "";
  /** Whether a match is to be in view, rather than that place. */
  isStepped = false;
  position = "";

  /** @param {Desk} desk */
  constructor(desk) {
    this.desk = desk;
    const label = { role: "region", "aria-label": "Paper", tabindex: 0 };
    this.pane = h(".bd-scroll.bd-prose", { ...label, ...pointing(desk) });
    /** @type {(sign: string, name: string, direction: number) => Child} */
    const step = (sign, name, direction) =>
      button(sign, "", () => this.step(direction), { "aria-label": name, "data-repeats": true });
    this.search.oninput = () => desk.draw();
    this.search.onkeydown = (event) => {
      if (event.key === "Enter") this.step(event.shiftKey ? -1 : 1);
      if (event.key === "Escape") desk.takeFocus();
    };
    const header = h(
      "header",
      {},
      this.sections,
      this.search,
      step("‹", "Previous match", -1),
      step("›", "Next match", 1),
      this.found,
    );
    this.element = h(".bd-tab", {}, header, this.pane);
  }

  /** @param {number} direction */
  step(direction) {
    this.at = (this.at + direction + this.hits.length) % (this.hits.length || 1);
    this.isStepped = true;
    this.desk.draw();
  }

  /** Says whether the place of interest has moved. @param {Chosen | null} chosen */
  draw(chosen) {
    const { desk } = this;
    const { article, paper } = desk;
    if (this.passages !== paper.passages) this.build(paper.passages);
    const typed = this.search.value.trim();
    const names = [...new Set(chosen?.gene?.uses.map(({ name }) => name) ?? [chosen?.lead.name])];
    const places = names.flatMap((name) => paper.quotes[name]?.places ?? []);
    const sought = JSON.stringify([typed || [names, places.length], this.texts.length]);
    if (sought !== this.sought) {
      [this.sought, this.at, this.isStepped] = [sought, 0, Boolean(typed)];
      const order = new Map(this.texts.map(({ id }, at) => [id, at]));
      this.hits = typed
        ? this.texts.flatMap(({ id }) => [
            ...this.underHeading(id, typed),
            ...matches(article, id, literally(typed)),
          ])
        : places
            .map(spanAt)
            .sort((a, b) => order.get(a.caption) - order.get(b.caption) || a.start - b.start);
    }
    const { hits, at } = this;
    const bySource = groupBy(hits, ({ caption }) => caption);
    for (const text of this.texts) {
      const shades = (bySource.get(text.id) ?? []).map((hit) => ({
        ...hit,
        spec: hit === hits[at] ? "span.bd-hit.bd-this-hit" : "span.bd-hit",
      }));
      text.draw(desk, chosen, shades);
    }
    const name = typed || chosen?.lead.text;
    this.found.textContent = name
      ? `${name}: ${hits.length ? `${at + 1} of ${hits.length}` : "not found"}`
      : "";
    const before = this.position;
    const inPassage = chosen?.here.caption < 0 ? chosen.here.place : "";
    if (inPassage && inPassage !== this.inPassage) this.isStepped = false;
    this.inPassage = inPassage;
    this.position = `${sought} ${at} ${inPassage}`;
    return this.position !== before;
  }

  /** A heading that matches leads to the first words under it. @param {number} id @param {string} typed */
  underHeading(id, typed) {
    const isFound = literally(typed).test(this.headings.get(id) ?? "");
    return isFound ? matches(this.desk.article, id, /^\s*\S+/gu) : [];
  }

  reveal() {
    const own = !this.isStepped && this.pane.querySelector("[aria-current]");
    reveal(this.pane, own || this.pane.querySelector(".bd-this-hit"), 40);
  }

  /** A heading wherever the section or the table changes. @param {number[] | null} passages */
  build(passages) {
    this.passages = passages;
    this.texts = (passages ?? []).map((id) => new MarkedText(id));
    /** @type {HTMLElement[]} */
    const blocks = [];
    let last = "";
    for (const { id, element } of this.texts) {
      const { label, kind } = this.desk.article.sources.get(id);
      const heading = kind === "lettering" ? `${label}: the words in the picture` : label;
      if (heading + kind !== last)
        blocks.push(h("h3", {}, heading), h("div", { "data-kind": kind }));
      if (heading + kind !== last) this.headings.set(id, heading);
      last = heading + kind;
      blocks.at(-1).append(element);
    }
    const note = passages ? passages.length < 3 && NO_TEXT : "The text is on its way…";
    fill(this.pane, blocks, note && h("p.bd-note", {}, note));
    this.listSections([...this.pane.querySelectorAll("h3")]);
  }

  /** The menu names the section at the top of the pane, and goes to another. @param {HTMLElement[]} headings */
  listSections(headings) {
    const { pane } = this;
    const menu = select(
      "Section",
      headings.map(({ textContent }, at) => [at, textContent]),
    );
    const depthOf = (/** @type {Element} */ heading) =>
      heading.getBoundingClientRect().top - pane.getBoundingClientRect().top;
    const go = this.desk.doing(() => pane.scrollBy(0, depthOf(headings[menu.selectedIndex])));
    menu.onchange = () => go();
    pane.onscroll = () => {
      menu.selectedIndex = Math.max(
        0,
        headings.findLastIndex((each) => depthOf(each) < HEADING_PX),
      );
    };
    fill(this.sections, headings.length > 1 && menu);
  }
}
