// The desk's parts on the page: its head, its notices, its two sides and its foot.

/** @import { Desk } from "../desk.js" */
import { commandButton, commandButtons } from "../commands.js";
import { bar, button, fill, fillIfChanged, h, link } from "../dom.js";
import { usesElsewhere } from "../names.js";
import { move } from "../navigation.js";
import { isDecided } from "../state/mentions.js";
import { doubtPanel, orderAndErrors } from "./doubts.js";
import { finishingPanel } from "./finishing.js";
import { mentionPanel } from "./panel.js";
import { Reading } from "./reading.js";

const SAID_MS = 6000;
const NOTABLE_SHARE = 0.15;

export class Frame {
  head = h(".bd-head");
  saved = h("span.bd-saved", { role: "status" });
  notices = h(".bd-notices", { role: "status" });
  problems = h("div", { role: "alert" });
  body = h(".bd-body");
  sides = [
    h("div"),
    h(".bd-scroll", { tabindex: 0, role: "group", "aria-label": "Answers" }),
    h(".bd-below"),
  ];
  panel = h(".bd-panel", { role: "region", "aria-label": "Current mention" }, this.sides);
  bar = h(".bd-tools", { role: "toolbar", "aria-label": "Commands" });
  said = h("span.bd-said", { "aria-live": "polite" });
  /** @type {number | undefined} */
  cell;
  /** @type {Set<number>} Organisms whose gap the curator has waved away. */
  knownGaps = new Set();

  /** @param {Desk} desk @param {boolean} isDemo */
  constructor(desk, isDemo) {
    this.desk = desk;
    const { root } = desk;
    root.tabIndex = -1;
    root.classList.toggle("bd-demo", isDemo);
    const [top, foot] = [
      h(".bd-top", {}, this.head, this.saved),
      h(".bd-foot", {}, this.bar, this.said),
    ];
    fill(root, top, this.notices, this.problems, this.body, foot);
    this.panel.onmousemove = this.panel.onmouseleave = (event) => this.point(event);
  }

  /** For another article. */
  begin() {
    this.reading = new Reading(this.desk);
    fill(this.body, this.reading.element, this.panel);
    this.say("", false);
  }

  /** The caption shows the words behind the candidate under the mouse. @param {MouseEvent} event */
  point({ target }) {
    const row = target instanceof Element ? target.closest("[data-entry]") : null;
    const key = row?.getAttribute("data-entry") ?? null;
    if (!this.desk.article || key === this.reading.pointedAt) return;
    this.reading.pointedAt = key;
    this.reading.draw();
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
    desk.root.toggleAttribute("data-empty", !desk.article);
    this.drawStatus();
    fillIfChanged(this.notices, [notice(desk.visits.news), desk.article && this.articleNotices()]);
    if (!desk.article) {
      const advice =
        "Add captions, change the queue's filters, or open an article from the Articles page.";
      return fill(
        this.body,
        h(".bd-next", {}, h("h2", {}, "Nothing waits in the queue"), h("p", {}, advice)),
      );
    }
    const { current, edit } = desk;
    const hasMoved = current?.place !== this.place;
    this.place = current?.place;
    if (hasMoved) this.reading.pointedAt = null;
    this.body.toggleAttribute("data-finishing", edit.cell != null);
    fillIfChanged(this.head, headline(desk));
    const contents = current ? mentionPanel(desk) : (doubtPanel(desk) ?? finishingPanel(desk));
    for (const [at, side] of this.sides.entries())
      fillIfChanged(side, contents[at], [current?.place, desk.rankingId, edit]);
    fillIfChanged(this.bar, commandButtons(desk, "bar"));
    // These measure the page, and so come last.
    this.reading.draw();
    if (hasMoved) this.sides[1].scrollTop = 0;
    if (edit.cell !== this.cell)
      this.panel.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
    this.cell = edit.cell;
  }

  drawStatus() {
    const { saved, desk } = this;
    const { status, refused } = desk.outbox;
    const label = desk.data?.demo && status.state === "saved" ? "Not stored" : status.label;
    saved.dataset.state = status.state;
    if (saved.textContent !== label) saved.textContent = label;
    const dismiss = () => {
      refused.length = 0;
      this.drawStatus();
    };
    const problem = () => status.problem && h("p.bd-problem", {}, status.problem);
    fillIfChanged(this.problems, [
      problem(),
      refused.length > 0 &&
        h("p.bd-problem", {}, [...refused.values()].join(" "), " ", button("Dismiss", "", dismiss)),
    ]);
    if (desk.dialog) fillIfChanged(desk.dialog.problems, problem());
  }

  articleNotices() {
    const { desk } = this;
    const { adjudicating, presence, why, fetching } = desk.data;
    const gaps = desk.article.ranking.gaps.filter(({ taxId }) => !this.knownGaps.has(taxId));
    const fetchGenes = async (/** @type {number} */ organism) => {
      const { error } = await desk.ask({ kind: "fetch", organism });
      if (error) desk.refuse(error);
    };
    return [
      adjudicating &&
        notice([
          h("b", {}, "Ruling: "),
          "what you decide in this article overrides its curators. ",
          button(
            "Stop ruling",
            "",
            desk.doing(() => move(desk, "stop ruling")),
          ),
          h("a.bd-button", { href: "adjudication" }, "Back to Adjudication"),
        ]),
      notice(presence),
      gaps.map(({ taxId, message }) =>
        notice([
          `${message} `,
          fetching.status && `${fetching.status} `,
          !fetching.allowed && "An admin can fetch its genes on the Knowledge base page. ",
          fetching.allowed &&
            !fetching.busy &&
            button(
              "Fetch its genes",
              "",
              desk.doing(() => fetchGenes(taxId)),
            ),
          button(
            "Dismiss",
            "",
            desk.doing(() => this.knownGaps.add(taxId)),
          ),
        ]),
      ),
      why && h("p.bd-hint", {}, why),
      usesElsewhere(desk),
    ];
  }
}

/** @param {Child} content */
const notice = (content) => content && h("p.bd-notice", {}, content);

/** @param {Desk} desk */
function headline(desk) {
  const { article, data, cursor } = desk;
  const { ranking, mentions, captionIds, told } = article;
  const { key, title, url } = ranking.article;
  const decided = mentions.filter(isDecided).length;
  const inferred = ranking.inferred
    .filter(([, share], at) => !at || share >= NOTABLE_SHARE)
    .map(([id]) => id);
  const organisms =
    article.organismLabel(told) ||
    (inferred.length ? `${article.organismLabel(inferred)} (inferred)` : "unknown");
  const position = `Caption ${captionIds.indexOf(cursor.caption) + 1} of ${captionIds.length}`;
  return [
    h(
      ".bd-title",
      { title: title || key },
      h("b", {}, url ? link(key, url) : key),
      title && ` · ${title}`,
    ),
    data.blind && !data.adjudicating && h("span.bd-tag", {}, "Blind review"),
    commandButton(desk, "o", `Organism: ${organisms} ▾`),
    orderAndErrors(desk),
    h(
      "span.bd-progress",
      {},
      !desk.doubts.isOn && `${position} · `,
      `${decided} of ${mentions.length} decided`,
      bar(mentions.length ? decided / mentions.length : 1),
    ),
  ];
}
