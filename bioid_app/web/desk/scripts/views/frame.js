// The desk's parts on the page: its head, its notices, its three columns and its foot.

/** @import { Desk } from "../desk.js" */
import { button, fill, fillIfChanged, h, link, reveal, spoken } from "../dom.js";
import { AWAY } from "../server/requests.js";
import { copyTheme, toolbarWidth } from "../streamlit.js";
import { count } from "../wording.js";
import { GenesView } from "./genes.js";
import { LegendView } from "./legend.js";
import { notices } from "./notices.js";
import { genePanel, restingPanel } from "./panel.js";
import { PaperView } from "./paper.js";
import { UsesView } from "./uses.js";

const SAID_MS = 8000;
const NOTABLE_SHARE = 0.15;

export class Frame {
  root = h(".bd", { tabindex: -1 });
  /** Dialogs stand outside Streamlit's page, where nothing that it does can close them. */
  outside = h(".bd.bd-outside");
  head = h(".bd-head");
  saved = h("span.bd-saved", { role: "status" });
  top = h(".bd-top", {}, this.head, this.saved);
  notices = h(".bd-notices", { role: "status" });
  problems = h("div", { role: "alert" });
  body = h(".bd-body");
  absence = h(".bd-absence", { role: "alert" });
  tabs = h(".bd-tabs");
  parts = [
    h("div"),
    h(".bd-scroll", { tabindex: 0, role: "group", "aria-label": "Answers" }),
    h("div"),
  ];
  panel = h(".bd-panel.bd-column", { role: "region", "aria-label": "Current gene" }, this.parts);
  bar = h(".bd-tools", { role: "toolbar", "aria-label": "Commands" });
  said = h("span.bd-said", { "aria-live": "polite" });
  /** @type {Set<number>} Organisms whose gap the curator has waved away. */
  knownGaps = new Set();
  lastCaption = 0;

  /** @param {Desk} desk */
  constructor(desk) {
    this.desk = desk;
    const { root, outside, panel } = this;
    for (const element of [root, outside]) {
      element.classList.toggle("bd-demo", desk.isDemo);
      // By the second click of a double click, another gene lies under the pointer.
      element.addEventListener("click", ignoreRepeat, { capture: true });
    }
    fill(
      root,
      this.top,
      this.notices,
      this.problems,
      this.absence,
      this.body,
      h(".bd-foot", {}, this.bar, this.said),
    );
    document.body.append(outside);
    root.addEventListener("focusin", ({ target }) => {
      this.focused = /** @type {HTMLElement} */ (target);
    });
    panel.onmousemove = panel.onmouseleave = ({ target }) => {
      const row = /** @type {Element} */ (target).closest("[data-entry]");
      this.legend.pointAt(row?.getAttribute("data-entry"));
    };
  }

  /** For another article. */
  begin() {
    const { desk } = this;
    this.genes = new GenesView(desk);
    this.legend = new LegendView(desk);
    this.paper = new PaperView(desk);
    this.uses = new UsesView(desk);
    const middle = [this.tabs, this.legend.element, this.paper.element, this.uses.element];
    fill(this.body, this.genes.element, h(".bd-middle.bd-column", {}, middle), this.panel);
    this.lastCaption = 0;
    this.say("", false);
  }

  /** After Streamlit has made the page anew. */
  restore() {
    const { desk, focused } = this;
    this.tick();
    this.draw();
    if (focused?.isConnected && !desk.dialog) focused.focus({ preventScroll: true });
    for (const pane of this.root.querySelectorAll(".bd-scroll"))
      reveal(pane, pane.querySelector("[aria-current]"));
  }

  remove() {
    this.root.remove();
    this.outside.remove();
  }

  tick() {
    const width = `${toolbarWidth()}px`;
    if (this.top.style.marginRight !== width) this.top.style.marginRight = width;
    copyTheme(this.root, this.outside);
    this.drawStatus();
  }

  /** The legend that is shown, also while the curator is in a passage. */
  get caption() {
    const { cursor, article } = this.desk;
    const known = [cursor.caption, this.lastCaption].find((id) => article.positions.has(id));
    return known ?? article.captionIds[0];
  }

  get isPaperShown() {
    return this.desk.showsPaper || this.desk.cursor.caption < 0;
  }

  /** @param {boolean} isShown */
  showPaper(isShown, isSearched = false) {
    const { desk } = this;
    desk.showsPaper = isShown;
    if (!isShown && desk.cursor.caption < 0) desk.focus({ caption: this.caption });
    if (!isSearched) return;
    this.draw();
    this.paper.search.select();
  }

  /** @param {string} text @param {boolean} isRefusal */
  say(text, isRefusal) {
    this.said.textContent = this.said.title = text;
    this.said.toggleAttribute("data-refusal", isRefusal);
    clearTimeout(this.saidTimer);
    if (text) this.saidTimer = setTimeout(() => this.say("", false), SAID_MS);
  }

  draw() {
    const { desk } = this;
    const { article, visits } = desk;
    this.root.toggleAttribute("data-empty", !article);
    this.root.toggleAttribute("data-behind", Boolean(article && desk.updates.unshown.length));
    this.body.ariaBusy = String(visits.isMoving);
    this.drawStatus();
    fillIfChanged(this.notices, notices(desk, this.knownGaps));
    fillIfChanged(this.absence, !article && absence(desk));
    if (!article) return fill(this.body);
    const { chosen } = desk;
    this.lastCaption = this.caption;
    fillIfChanged(this.head, headline(desk));
    fillIfChanged(this.tabs, this.tabButtons());
    fillIfChanged(this.bar, footButtons(desk));
    const contents = chosen ? genePanel(desk, chosen) : restingPanel(desk);
    for (const [at, part] of this.parts.entries())
      fillIfChanged(part, contents[at], [desk.visit.article, chosen?.lead.place]);
    this.legend.element.hidden = this.isPaperShown;
    this.paper.element.hidden = !this.isPaperShown;
    // All is drawn before anything is measured, so that the page is laid out once.
    const views = [this.genes, this.isPaperShown ? this.paper : this.legend, this.uses];
    const moved = views.filter((view) => view.draw(chosen));
    for (const view of moved) view.reveal();
    desk.paper.fetchMissing();
  }

  tabButtons() {
    const { desk, isPaperShown } = this;
    /** @type {(label: string, key: string, isPaper: boolean) => Child} */
    const tab = (label, key, isPaper) =>
      button(
        label,
        key,
        desk.doing(() => this.showPaper(isPaper)),
        {
          "aria-pressed": String(isPaper === isPaperShown),
        },
      );
    return [tab("Legends", "", false), tab("Paper", "q", true)];
  }

  drawStatus() {
    const { saved, desk } = this;
    const { status, refused } = desk.outbox;
    const label = desk.isDemo && status.state !== "saving" ? "Not stored" : status.label;
    if (saved.textContent !== label) saved.textContent = label;
    if (saved.dataset.state !== status.state) saved.dataset.state = status.state;
    const dismiss = () => {
      refused.length = 0;
      this.drawStatus();
    };
    // The Demo's decisions end with its server, so nothing may be promised of them.
    const unsaved = status.problem && desk.isDemo ? desk.outbox.error || AWAY : status.problem;
    const cause = unsaved || (desk.article && desk.updates.error);
    const problem = () => cause && h("p.bd-problem", {}, cause);
    fillIfChanged(this.problems, [
      problem(),
      refused.length > 0 &&
        h("p.bd-problem", {}, refused.join(" "), " ", button("Dismiss", "", dismiss)),
    ]);
    if (desk.dialog) fillIfChanged(desk.dialog.problems, problem());
  }
}

/** @param {MouseEvent} event */
function ignoreRepeat(event) {
  if (event.detail < 2 || /** @type {Element} */ (event.target).closest("[data-repeats]")) return;
  event.stopPropagation();
  event.preventDefault();
}

/** @param {Desk} desk */
function absence({ absence, visits, isDemo }) {
  if (!absence) return h("p", {}, "Opening the article…");
  const advice = "Add a paper, change the queue's filters, or open one from the Articles page.";
  const next = button("Next article", "n", () => visits.next(), { "data-primary": true });
  return [h("h2", {}, absence), !isDemo && h("p", {}, visits.isEmpty ? advice : next)];
}

/** @param {Desk} desk */
function headline(desk) {
  const { article, view, visit, list, keys } = desk;
  const { ranking, told } = article;
  const { key, title, url } = ranking.article;
  const inferred = ranking.inferred
    .filter(([, share], at) => !at || share >= NOTABLE_SHARE)
    .map(([id]) => id);
  const organisms =
    article.organismLabel(told) ||
    (inferred.length ? `${article.organismLabel(inferred)}?` : "unknown");
  const { length } = list.toCheck;
  const genes = count(list.rows.length, "gene");
  return [
    h(
      ".bd-title",
      { title: title || key },
      h("b", {}, url ? link(key, url) : key),
      title && ` · ${title}`,
    ),
    view.blind && !visit.ruling && h("span.bd-tag", {}, "Blind review"),
    keys.button("o", [spoken("Organism: "), h("span.bd-cut", {}, organisms)]),
    h(
      "span.bd-progress",
      {},
      length ? `${length} of ${genes} to check` : `${genes}, none to check`,
    ),
    keys.button(".", "Finish", { "data-primary": !length }),
  ];
}

/** @param {Desk} desk */
function footButtons({ keys, chosen, isReading, isDemo, served }) {
  return [
    keys.button("Enter", chosen ? "Accept" : "Go on"),
    keys.button("a", "Add a gene"),
    keys.button("u", "Undo"),
    keys.button("y", "Redo"),
    !served && keys.button(",", "Read in order", { "aria-pressed": String(isReading) }),
    keys.button("e", "Download"),
    !isDemo && keys.button("n", "Next"),
    keys.button("?", "Keys"),
  ];
}
