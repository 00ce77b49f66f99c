// Under the legend: the gene's uses, each with its tick.

/** @import { Desk } from "../desk.js" */
import { joinOrSplit } from "../dialogs/answers.js";
import { button, fillIfChanged, fillKeyed, h, keepFocus, reveal } from "../dom.js";
import { toggleAlone, toggleTick } from "../editing.js";
import { answerOf, isDecided, meaningOf, spanAt } from "../state/mentions.js";
import { count } from "../wording.js";
import { inContext } from "./text.js";

// A gene may have hundreds of uses, so only those near the middle of the pane are drawn.
const reach = () => Math.ceil(innerHeight / 130);

export class UsesView {
  header = h("header");
  lines = h("div");
  pane = h(".bd-scroll", { role: "group", "aria-label": "Uses", tabindex: 0 }, this.lines);
  element = h(".bd-uses", {}, this.header, this.pane);
  position = "";
  /** The line in the middle of the pane. */
  middle = 0;

  /** @param {Desk} desk */
  constructor(desk) {
    this.desk = desk;
    this.pane.onscroll = () => {
      const { scrollTop, clientHeight, scrollHeight } = this.pane;
      const { chosen } = desk;
      this.middle = Math.round(
        (chosen?.uses.length * (scrollTop + clientHeight / 2)) / scrollHeight,
      );
      this.draw(chosen);
    };
  }

  /** Says whether the current use has moved. @param {Chosen | null} chosen */
  draw(chosen) {
    const { desk } = this;
    this.element.hidden = !chosen;
    if (!chosen) return false;
    const { uses, ticked, here, lead, gene } = chosen;
    const hasMoved = here.place !== this.position;
    this.position = here.place;
    if (hasMoved) this.middle = uses.indexOf(here);
    const isAlone = ticked.length === 1 && ticked[0] === here;
    fillIfChanged(this.header, [
      h("b", {}, `${ticked.length} of ${count(uses.length, "use")} ticked`),
      h("span.bd-faint.bd-cut", {}, "Every answer and edit goes to these"),
      uses.length > 1 &&
        button(
          isAlone ? "All" : "Only this",
          "",
          desk.doing(() => toggleAlone(desk)),
        ),
      gene &&
        button(
          "Join or split",
          "",
          desk.doing(() => joinOrSplit(desk)),
        ),
    ]);
    const [meaning, ticks] = [meaningOf(answerOf(lead)), new Set(ticked)];
    const first = Math.max(0, Math.min(this.middle - reach(), uses.length - 2 * reach()) || 0);
    const shown = uses.slice(first, first + 2 * reach());
    const after = uses.length - first - shown.length;
    this.lines.style.paddingBlock = `calc(${first} * var(--use)) calc(${after} * var(--use))`;
    const lines = shown.map((use) => {
      const answer = answerOf(use);
      const other = meaningOf(answer) === meaning ? "" : desk.article.describe(answer);
      const state = isDecided(use) ? `✓ ${other}` : other && `${other}?`;
      return this.line(use, ticks.has(use), use === here, state);
    });
    fillKeyed(this.lines, lines);
    return hasMoved;
  }

  reveal() {
    reveal(this.pane, this.pane.querySelector("[aria-current]"));
  }

  /** @param {Mention} use @param {boolean} isTicked @param {boolean} isHere @param {string} state @returns {Keyed} */
  line(use, isTicked, isHere, state) {
    const { desk } = this;
    const { place } = use;
    const make = () => {
      const where = desk.article.whereIs(use);
      const common = { type: "button", tabindex: -1, onmousedown: keepFocus };
      const tick = {
        role: "checkbox",
        "aria-checked": String(isTicked),
        "aria-label": `${use.text} in ${where}`,
        onclick: desk.doing(() => toggleTick(desk, place)),
      };
      const onclick = desk.doing(() => Object.assign(desk, { cursor: spanAt(place) }));
      return h(
        ".bd-use",
        { "aria-current": isHere && "true" },
        h("button.bd-tick", { ...common, ...tick }),
        h(
          "button",
          { ...common, onclick },
          h("span.bd-where.bd-cut", {}, where.replace(/^Fig(ure|\.)? /, "")),
          h("span.bd-cut", {}, inContext(desk.article, use, 26, 70)),
          h("span.bd-faint", {}, state),
        ),
      );
    };
    return [place, `${isTicked} ${isHere} ${state}`, make];
  }
}
