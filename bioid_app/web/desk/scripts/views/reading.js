// The desk's left side: the article's captions, or one of its lists.

/** @import { Desk } from "../desk.js" */
/** @import { Mark, Shade } from "./text.js" */
import { commandButton } from "../commands.js";
import { showFigure } from "../dialogs/looking.js";
import { fill, fillIfChanged, h, keepFocus, link } from "../dom.js";
import { selectSpan } from "../editing.js";
import { focusCaption } from "../navigation.js";
import { isDecided, overlap, placeOf, spanAt } from "../state/mentions.js";
import { trimmed } from "../state/spans.js";
import { listOfNames, listOfUses } from "./lists.js";
import {
  captionLines,
  LOOKS,
  looksOf,
  restyleMarks,
  selectedSpan,
} from "./text.js";

export class Reading {
  /** @type {Map<number, { section: HTMLElement, header: HTMLElement, text: HTMLElement, image: string, shape: string, signature: string }>} */
  drawn = new Map();
  /** @type {string | null} The key of the candidate under the mouse. */
  pointedAt = null;
  list = h("div");
  position = "";

  /** @param {Desk} desk */
  constructor(desk) {
    this.desk = desk;
    this.element = h(".bd-reading", {
      role: "region",
      "aria-label": "Captions",
      tabindex: 0,
      onmousedown: () =>
        addEventListener("mouseup", () => setTimeout(() => desk.draw()), { once: true }),
      onmouseup: (/** @type {MouseEvent} */ event) => this.pointed(event),
    });
  }

  draw() {
    const { desk, element } = this;
    const uses = desk.current && desk.edit.uses;
    if (uses || desk.showsNames)
      fillIfChanged(this.list, uses ? listOfUses(desk) : listOfNames(desk), desk.current?.place);
    const sections = uses || desk.showsNames ? [this.list] : this.captions();
    const { children } = element;
    if (sections.length !== children.length || sections.some((each, at) => each !== children[at]))
      fill(element, sections);
    const position = [
      desk.showsNames,
      desk.cursor.caption,
      desk.current?.place,
      uses?.at,
      desk.edit.cell == null,
    ].join();
    if (position !== this.position) this.reveal();
    this.position = position;
  }

  reveal() {
    const { element } = this;
    const section = element.querySelector("[data-current]");
    if (!section) return;
    const frame = element.getBoundingClientRect();
    // The whole caption if it fits, since the curator also reads it for missed mentions.
    const fits = section.clientHeight < frame.height - 10;
    const box = (
      (!fits && section.querySelector("[aria-current]")) ||
      section
    ).getBoundingClientRect();
    const margin = fits ? 0 : 60;
    if (box.top < frame.top + margin || box.bottom > frame.bottom - margin) {
      const above = Math.max(0, Math.min(fits ? 70 : 130, frame.height - box.height - 10));
      element.scrollTop += box.top - frame.top - above;
    }
  }

  captions() {
    const { desk } = this;
    const { article, current, draft, edit } = desk;
    const following = edit.alone ? [] : desk.followers();
    const outlined = new Set(edit.sought ?? following.map(({ place }) => place));
    const drafts = draft ? [draft, ...(edit.alone ? [] : draft.occurrences)] : [];
    const isFree = (/** @type {Span} */ span) => !drafts.some((each) => overlap(each, span));
    /** @type {(mention: Mention) => Mark} */
    const markOf = (mention) => {
      const { start, end, place, text } = mention;
      const looks = looksOf(mention);
      const said = isDecided(mention)
        ? [article.choiceOf(mention), LOOKS[looks[1]]]
        : [LOOKS.undecided];
      if (place === current?.place) looks.push("current");
      else if (outlined.has(place)) looks.push("following");
      return { start, end, place, looks, label: `${text}: ${said.filter(Boolean).join(", ")}` };
    };
    /** @type {(span: Span) => Mark} */
    const missedMark = (span) => {
      const label = `Add “${article.textOf(span)}”, ${LOOKS.missed}`;
      return { ...span, place: placeOf(span), looks: ["missed"], label };
    };
    return [...article.captions.values()].map((caption) =>
      this.caption(caption, [
        ...article.byCaption.get(caption.id).filter(isFree).map(markOf),
        ...drafts.filter((each) => each.caption === caption.id).map(markOf),
        ...article.maybeMissed(caption.id).filter(isFree).map(missedMark),
      ]),
    );
  }

  /** The words that speak for the leading candidate, or for the one under the mouse. @returns {Shade[]} */
  evidence() {
    const { article, current } = this.desk;
    const key = this.pointedAt ?? (current && article.leadingEntry(current)?.key);
    const cue = current?.candidates.find(({ entry }) => entry.key === key)?.cue;
    const cues = cue ? [{ start: cue[0], end: cue[1], spec: "span.bd-cue" }] : [];
    return cues;
  }

  /**
   * Only a caption that changed is drawn again, which keeps a selection and is quick.
   * @param {Caption} caption @param {Mark[]} marks
   */
  caption(caption, marks) {
    const { desk } = this;
    const { article } = desk;
    const { id, label, url, characters } = caption;
    const [isCurrent, isComplete] = [id === desk.cursor.caption, article.isComplete(id)];
    const shades = isCurrent ? this.evidence() : [];
    const stretches = article.stretches(id);
    // An image may come some time after its caption.
    const old = this.drawn.get(id);
    const drawn = old?.image === caption.image ? old : this.section(caption);
    const places = marks.map(({ place }) => place).sort();
    const shape = JSON.stringify([places, shades, stretches, caption.entities, caption.markup]);
    const signature = shape + JSON.stringify([marks, isCurrent, isComplete]);
    // Text under a pressed button waits for its release, or a drag would lose where it began.
    if (drawn.signature === signature || drawn.text.matches(":active")) return drawn.section;
    this.drawn.set(id, { ...drawn, shape, signature });
    const whole = stretches.find(([start, end]) => end - start === characters.length);
    const ofPanels = stretches
      .filter((each) => each !== whole)
      .map(([start, , taxIds]) => [start, article.organismLabel(taxIds)]);
    drawn.section.toggleAttribute("data-current", isCurrent);
    fill(
      drawn.header,
      h("b", {}, url ? link(label, url) : label),
      whole && h("span.bd-tag", {}, article.organismLabel(whole[2])),
      isComplete && h("span.bd-tag", {}, "✓ Complete"),
      isCurrent && commandButton(desk, "d", isComplete ? "Reopen caption" : "Complete caption"),
    );
    if (shape === drawn.shape) restyleMarks(drawn.text, marks);
    else fill(drawn.text, captionLines(caption, marks, shades, Object.fromEntries(ofPanels)));
    return drawn.section;
  }

  /** What stays of a caption while its marks change. @param {Caption} caption */
  section({ id, label, image }) {
    const [header, text] = [h("header"), h("p.bd-text", { "data-caption": id })];
    const onclick = this.desk.doing(() => showFigure(this.desk, id));
    const figure =
      image &&
      h(
        "button.bd-figure",
        { type: "button", title: "Enlarge (z)", onclick, onmousedown: keepFocus },
        h("img", {
          alt: `Enlarge ${label}`,
          loading: "lazy",
          decoding: "async",
          src: image.startsWith("data:") ? image : `${image}?small`,
          onerror: () => figure.remove(),
        }),
      );
    return {
      section: h("section.bd-caption", {}, header, figure, text),
      header,
      text,
      image,
      shape: "",
      signature: "",
    };
  }

  /** @param {MouseEvent} event */
  pointed(event) {
    const { desk } = this;
    if (event.button || this.list.isConnected || !(event.target instanceof Element)) return;
    const place = event.target.closest("mark")?.dataset.place;
    const caption = Number(event.target.closest(".bd-text")?.getAttribute("data-caption"));
    // A double click on a mention selects a word, but is no wish to resize it.
    const selected = event.detail > 2 || (place && event.detail > 1) ? null : selectedSpan();
    const span = selected && trimmed(desk.article, selected);
    if (span) getSelection().removeAllRanges();
    if (span || place) desk.doing(() => selectSpan(desk, span ?? spanAt(place)))();
    else if (caption && event.detail === 1 && caption !== desk.cursor.caption)
      desk.doing(() => focusCaption(desk, caption))();
  }
}
