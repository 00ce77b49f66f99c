// The middle column's first tab: one figure, which stays in view, above its legend.

/** @import { Desk } from "../desk.js" */
import { button, fillIfChanged, h, keepFocus, link, reveal, select } from "../dom.js";
import { focusCaption, stepCaption } from "../navigation.js";
import { MarkedText, pointing } from "./text.js";

export class LegendView {
  tools = h("span.bd-tools");
  figure = h(".bd-figure");
  choice = h("span");
  /** @type {string | undefined} The key of the candidate under the mouse. */
  pointedAt;
  /** @type {MarkedText | null} */
  text = null;
  image = "";
  labels = "";
  position = "";

  /** @param {Desk} desk */
  constructor(desk) {
    this.desk = desk;
    const label = { role: "region", "aria-label": "Legend", tabindex: 0 };
    this.pane = h(".bd-scroll.bd-legend", { ...label, ...pointing(desk) });
    /** @type {(sign: string, name: string, direction: number) => Child} */
    const step = (sign, name, direction) =>
      button(
        sign,
        "",
        desk.doing(() => stepCaption(desk, direction)),
        { "aria-label": name, "data-repeats": true },
      );
    const header = h(
      "header",
      {},
      step("‹", "Previous legend", -1),
      this.choice,
      step("›", "Next legend", 1),
      this.tools,
    );
    this.element = h(".bd-tab", {}, header, this.figure, this.pane);
  }

  /** The legend shows the words behind that candidate. @param {string | undefined} key */
  pointAt(key) {
    if (key === this.pointedAt || !this.desk.article) return;
    this.pointedAt = key;
    this.draw(this.desk.chosen);
  }

  /** Says whether the current mention has moved. @param {Chosen | null} chosen */
  draw(chosen) {
    const { desk } = this;
    const { article, frame } = desk;
    const source = article.sources.get(frame.caption);
    if (this.text?.id !== source.id) {
      this.text = new MarkedText(source.id);
      this.pane.replaceChildren(this.text.element);
      this.pane.scrollTop = 0;
    }
    this.drawHead(source);
    const here = chosen?.here;
    const key = this.pointedAt ?? (here && article.leadingEntry(here)?.key);
    const cue =
      here?.caption === source.id && here.candidates.find(({ entry }) => entry.key === key)?.cue;
    this.text.draw(desk, chosen, cue ? [{ start: cue[0], end: cue[1], spec: "span.bd-cue" }] : []);
    const before = this.position;
    this.position = `${source.id} ${here?.place}`;
    return this.position !== before;
  }

  reveal() {
    reveal(this.pane, this.pane.querySelector("[aria-current]"), 16);
  }

  /** @param {Source} source */
  drawHead({ id, label, url, image, characters }) {
    const { desk } = this;
    const { article } = desk;
    /** @type {[number, string][]} */
    const labels = article.captionIds.map((each) => [
      each,
      `${article.sources.get(each).label}${article.isRead(each) ? " ✓" : ""}`,
    ]);
    if (String(labels) !== this.labels) {
      this.labels = String(labels);
      this.menu = select("Figure", labels);
      this.menu.onchange = () => desk.doing(() => focusCaption(desk, Number(this.menu.value)))();
      this.choice.replaceChildren(this.menu);
    }
    if (this.menu.value !== String(id)) this.menu.value = String(id);
    const whole = article.stretches(id).find(([start, end]) => end - start === characters.length);
    fillIfChanged(this.tools, [
      whole && h("span.bd-tag", {}, article.organismLabel(whole[2])),
      url && link("At the journal", url),
      desk.isReading && desk.keys.button("d", article.isRead(id) ? "Reopen" : "Complete"),
    ]);
    if (image === this.image) return;
    this.image = image;
    const enlarge = {
      type: "button",
      title: "Enlarge (z)",
      onmousedown: keepFocus,
      onclick: desk.doing(() => desk.keys.run("z", false)),
    };
    const src = image?.includes("?") ? image : `${image}?small`;
    const onerror = () => this.image === image && this.figure.replaceChildren();
    fillIfChanged(
      this.figure,
      image &&
        h(
          "button",
          enlarge,
          h("img", { alt: `Enlarge ${label}`, decoding: "async", src, onerror }),
        ),
    );
  }
}
