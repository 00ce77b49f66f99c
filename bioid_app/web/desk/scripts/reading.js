// The desk's left side: the article's captions, or its list of names.

class Reading {
  constructor(desk) {
    this.desk = desk;
    this.drawn = new Map();
    this.element = h(".bd-reading", {
      role: "region",
      "aria-label": "Captions",
      onmouseup: (event) => this.pointed(event),
    });
  }

  draw() {
    const { desk, element } = this;
    const sections = desk.showsNames ? [this.names()] : this.captions();
    if (
      sections.length !== element.children.length ||
      sections.some((each, at) => each !== element.children[at])
    ) {
      fill(element, sections);
    }
    const position = `${desk.showsNames} ${desk.cursor.caption} ${desk.current?.place}`;
    if (position !== this.position) this.reveal();
    this.position = position;
  }

  reveal() {
    const { element } = this;
    const frame = element.getBoundingClientRect();
    const section = element.querySelector("[data-current]");
    if (!section) return;
    // The whole caption if it fits, since the curator also reads it for missed mentions.
    const fits = section.offsetHeight < frame.height - 40;
    const box = (
      (!fits && section.querySelector("[aria-current]")) ||
      section
    ).getBoundingClientRect();
    const margin = fits ? 0 : 60;
    if (box.top < frame.top + margin || box.bottom > frame.bottom - margin) {
      element.scrollTop +=
        box.top - frame.top - Math.max(0, Math.min(70, frame.height - box.height - 10));
    }
  }

  /** Only captions that changed are drawn again, which keeps a selection and is quick. */
  captions() {
    const { article, cursor, current, offered } = this.desk;
    const following = new Set(
      this.desk.edit.alone ? [] : this.desk.followers().map((m) => m.place),
    );
    return [...article.captions.values()].map((caption) => {
      const isCurrent = caption.id === cursor.caption;
      const drafts = offered.filter((each) => each.caption === caption.id);
      const free = (span) => !drafts.some((draft) => overlap(draft, span));
      const marks = [...article.byCaption.get(caption.id).filter(free), ...drafts].map(
        (mention) => {
          const looks = looksOf(mention);
          const label = `${mention.text}: ${isDecided(mention) ? joined([article.choiceOf(mention), LOOKS[looks[1]]], ", ").join("") : "undecided"}`;
          if (mention.place === current?.place) looks.push("current");
          if (following.has(mention.place)) looks.push("following");
          return { start: mention.start, end: mention.end, place: mention.place, looks, label };
        },
      );
      for (const span of article.maybeMissed(caption.id).filter(free)) {
        marks.push({
          ...span,
          place: placeOf(span),
          looks: ["missed"],
          label: `Add “${article.textOf(span)}”, ${LOOKS.missed}`,
        });
      }
      const shaded = isCurrent ? withAttention(marks, this.desk.attention) : marks;
      return this.caption(caption, shaded, isCurrent, article.isComplete(caption.id));
    });
  }

  caption(caption, marks, isCurrent, isComplete) {
    const signature = JSON.stringify([marks, isCurrent, isComplete]);
    const old = this.drawn.get(caption.id) ?? { section: h("section.bd-caption") };
    const { section } = old;
    if (old.signature === signature) return section;
    this.drawn.set(caption.id, { section, signature });
    section.toggleAttribute("data-current", isCurrent);
    const toggle = this.desk.doing(() => this.desk.decisions.complete([caption.id]));
    const label = isComplete ? "Reopen caption" : "Complete caption";
    fill(
      section,
      h(
        "header",
        {},
        h("b", {}, caption.url ? link(caption.label, caption.url) : caption.label),
        isComplete && h("span.bd-tag", {}, "✓ Complete"),
        isCurrent && button(label, "d", toggle),
      ),
      h("p.bd-text", { "data-caption": caption.id }, markedText(caption.characters, marks)),
    );
    return section;
  }

  names() {
    const { article, current } = this.desk;
    const rows = article.names().map((mentions) => {
      const shown =
        mentions.find((each) => each.place === current?.place) ??
        mentions.find(needsCurator) ??
        mentions[0];
      const isCurrent = shown.place === current?.place;
      const confidence = isDecided(shown) ? null : confidenceOf(shown);
      const row = h(
        "tr",
        { "data-current": isCurrent, onclick: this.desk.doing(() => this.desk.focus(shown)) },
        h("td", {}, h("mark", { "data-looks": looksOf(shown).join(" ") }, shown.text)),
        h("td", {}, String(mentions.length)),
        h("td", {}, article.choiceOf(shown)),
        h(
          "td",
          {},
          isDecided(shown) ? "decided" : confidence == null ? "from the file" : percent(confidence),
        ),
      );
      return [
        row,
        isCurrent && h("tr.bd-context", {}, h("td", { colspan: 4 }, inContext(article, shown, 90))),
      ];
    });
    return h(
      "table.bd-table",
      {},
      h(
        "thead",
        {},
        h(
          "tr",
          {},
          ["Name", "Mentions", "Choice", "Confidence"].map((name) => h("th", {}, name)),
        ),
      ),
      h("tbody", {}, rows),
    );
  }

  pointed(event) {
    const { desk } = this;
    const text = event.target.closest(".bd-text");
    if (event.button || desk.showsNames) return;
    const place = event.target.closest("mark")?.dataset.place;
    // A double click on a mention selects a word, but is no wish to resize it.
    const span =
      event.detail > 2 || (place && event.detail > 1) ? null : selectedSpan(desk.article);
    if (span) getSelection().removeAllRanges();
    const [caption, start, end] = (place ?? "").split(":").map(Number);
    const choice = span ?? (place && { caption, start, end });
    if (choice) desk.doing(() => desk.select(choice))();
    else if (text && event.detail === 1 && Number(text.dataset.caption) !== desk.cursor.caption) {
      desk.doing(() => desk.focusCaption(Number(text.dataset.caption)))();
    }
  }
}

function inContext(article, { caption, start, end }, reach) {
  const { characters } = article.captions.get(caption);
  const part = (from, to) => characters.slice(Math.max(0, from), to).join("");
  const dots = (isCut) => (isCut ? "…" : "");
  return [
    dots(start > reach) + part(start - reach, start),
    h("b", {}, part(start, end)),
    part(end, end + reach) + dots(end + reach < characters.length),
  ];
}
