// The desk's right side: the current mention's candidates, or what to do next.

function panel(desk) {
  return desk.current ? mentionPanel(desk) : nextStepPanel(desk);
}

function mentionPanel(desk) {
  const { current: mention, article, edit, decisions } = desk;
  const { state } = mention;
  const proposed =
    isSettled(mention) || edit.several || mention.noId == null ? null : proposal(mention);
  const picks = edit.several ? edit.picks : (state?.picks ?? []);
  const candidates = candidatesOf(desk);
  const listed = new Set(candidates.map(({ entry }) => entry.key));
  const has = (some, key) => Boolean(some?.some((pick) => pick.key === key));
  const row = (key, entry, score, reasons, action) =>
    answerRow(key, entryLines(entry, reasons), score, {
      label: `Choose ${entry.symbol}, ${entry.organism}`,
      onclick: desk.doing((event) => action(event.shiftKey)),
      isChosen: has(picks, entry.key),
      isProposed: has(proposed?.picks, entry.key),
    });
  const unlisted = [...picks, ...(proposed?.picks ?? [])].filter(
    ({ key }) => !listed.has(key) && listed.add(key),
  );
  const rows = [
    unlisted
      .map((pick) => article.entryOf(pick))
      .map((entry) =>
        row(
          "↵",
          entry,
          null,
          has(mention.given, entry.key) ? ["from the imported file"] : [],
          (alone) => decisions.pick(entry, alone),
        ),
      ),
    candidates.map(({ entry, score, reasons }, at) =>
      row(String(at + 1), entry, score, reasons, (alone) => decisions.choose(at + 1, alone)),
    ),
    !edit.several &&
      answerRow(
        "0",
        h(
          ".bd-entry",
          {},
          h(
            "div",
            {},
            h("b", {}, "No ID"),
            h("span.bd-ids", {}, "a tag, a reporter, or not in the databases"),
          ),
        ),
        mention.noId,
        {
          label: "No ID",
          onclick: desk.doing((event) => decisions.decide({ outcome: "no_id" }, event.shiftKey)),
          isChosen: state?.outcome === "no_id",
          isProposed: proposed?.outcome === "no_id",
        },
      ),
  ];
  return [
    mentionHead(desk),
    h(
      ".bd-scroll",
      {},
      mentionNotes(desk).map((note) => h("p.bd-note", {}, note)),
      h("ol.bd-answers", { "aria-label": "Candidates", "data-explained": desk.explains }, rows),
    ),
    h(".bd-tools", {}, commandButtons(desk, "mention")),
  ];
}

function mentionHead(desk) {
  const { current: mention, edit } = desk;
  const others = desk.followers().length;
  const scope = desk.draft
    ? `Also add ${count(others, "other occurrence")}`
    : `Also ${others} more in this article`;
  return h(
    "header",
    {},
    h("h2", {}, mention.text),
    button(
      desk.kind,
      "g",
      desk.doing(() => desk.decisions.switchKind()),
      { "aria-label": `A ${desk.kind}. Switch between gene and protein` },
    ),
    others > 0 &&
      button(
        `${edit.alone ? "☐" : "☑"} ${scope}`,
        "t",
        desk.doing(() => (edit.alone = !edit.alone)),
        {
          role: "checkbox",
          "aria-label": scope,
          "aria-checked": String(!edit.alone),
          title: "Hold Shift while you decide, to decide this mention only",
        },
      ),
  );
}

function mentionNotes(desk) {
  const { current: mention, article, edit } = desk;
  const { state } = mention;
  const notes = [];
  if (desk.draft)
    notes.push([
      mention.precedent
        ? "A new mention. Enter adds it with this name's answer in the article. "
        : "A new mention. Choose its entry to add it. ",
      button(
        "Cancel",
        "Esc",
        desk.doing(() => desk.cancel()),
      ),
    ]);
  if (edit.several)
    notes.push([
      "Tick each entry that the name stands for. ",
      button(
        `Save ${edit.picks.length}`,
        "Enter",
        desk.doing((event) => desk.decisions.accept(event.shiftKey)),
      ),
    ]);
  else if (isDecided(mention)) {
    const how = {
      applied: "Applied from another mention",
      bulk: "Accepted in bulk",
      imported: desk.data.adjudicating ? "As the curators decided" : "Imported",
    }[state.how];
    const identifiers = state.picks
      ?.map((pick) => pick.id)
      .filter(Boolean)
      .join(", ");
    notes.push(
      joined([
        h("b", {}, article.choiceOf(mention)),
        identifiers,
        how,
        state.note && `“${state.note}”`,
      ]),
    );
    if (state.look)
      notes.push("⚠ This mention's own context points elsewhere. Enter keeps the decision.");
  } else if (mention.confidence < 0.7)
    notes.push(
      `This may not be a gene or protein: the span has ${percent(mention.confidence)} confidence.`,
    );
  for (const theirs of article.ranking.colleagues[mention.place] ?? [])
    notes.push([
      theirs.outcome === "flagged" && "⚑ ",
      `${theirs.curator}: `,
      joined([h("b", {}, article.describe(theirs)), theirs.note && `“${theirs.note}”`]),
    ]);
  const { told } = desk;
  const isForeign = ({ entry }) => !told.includes(entry.taxId);
  if (!state && told.length && mention.candidates.length && mention.candidates.every(isForeign))
    notes.push(
      `⚠ No candidate is from ${told.map((id) => article.organismLabel(id)).join(" or ")}. ` +
        "Press / to search, or to type an ID.",
    );
  if (!mention.candidates.length)
    notes.push(
      mention.noId == null
        ? "Looking for candidates…"
        : "The knowledge base has no entry of this name. Press / to search.",
    );
  if (desk.attention?.length) {
    const words = weighedWords(article.captions.get(mention.caption).characters, desk.attention);
    notes.push(["The context words weighed most: ", h("b", {}, words)]);
  }
  return notes;
}

function nextStepPanel(desk) {
  const { article, decisions, cursor } = desk;
  const captions = desk.served ? [desk.served] : [...article.captions.keys()];
  const what = desk.served ? "caption" : "article";
  const mentions = captions.flatMap((id) => article.byCaption.get(id));
  const left = mentions.filter(needsCurator).length;
  const setAside = mentions.filter((mention) => isDecided(mention) && !isSettled(mention)).length;
  const missed = Map.groupBy(
    captions.flatMap((id) => article.maybeMissed(id)),
    (span) => article.textOf(span),
  );
  const primary = (label, key, action) =>
    button(label, key, desk.doing(action), { "data-primary": true });
  const toggle = () => decisions.complete(captions);
  const key = desk.served ? "d" : "Shift D";
  let content;
  if (captions.every((id) => article.isComplete(id))) {
    content = [
      h("h2", {}, `✓ This ${what} is complete`),
      h(
        "p",
        {},
        `${count(mentions.filter((m) => GENES.includes(m.state?.outcome)).length, "mention")} of genes and proteins.`,
      ),
      primary(`Next ${what}`, "n", () => desk.move("next")),
      button(
        "Download the gene list",
        "",
        desk.doing(() => downloadGeneList(desk)),
      ),
      button(`Reopen ${what}`, key, desk.doing(toggle)),
    ];
  } else if (left) {
    content = [
      h(
        "h2",
        {},
        article.byCaption.get(cursor.caption).length
          ? "No mention is chosen"
          : "Nothing is suggested in this caption",
      ),
      h("p", {}, "Select any text to add a mention that was missed."),
      primary(`Go to the ${count(left, "open mention")}`, "Enter", () => desk.advance()),
    ];
  } else {
    content = [
      h("h2", {}, mentions.length ? "Every suggestion is decided" : "No gene or protein was found"),
      h(
        "p",
        {},
        `Read the ${what} for missed mentions, and select any to add it. Then mark it complete: that teaches the models that the rest is no gene.`,
      ),
      missed.size > 0 && [
        h("p", {}, "The model nearly suggested the words with dotted underlines. To add one:"),
        h(".bd-tools", {}, missedButtons(desk, missed)),
      ],
      primary(`Complete ${what}`, key, toggle),
      button(
        `Next ${what}, leaving this one open`,
        "n",
        desk.doing(() => desk.move("next")),
      ),
    ];
  }
  return h(
    ".bd-next",
    {},
    content,
    setAside > 0 &&
      h("p", {}, `Skipped or flagged: ${count(setAside, "mention")}. Exports leave them out.`),
  );
}

function missedButtons(desk, missed) {
  const commonest = [...missed].toSorted(([, a], [, b]) => b.length - a.length).slice(0, 8);
  return commonest.map(([name, spans]) =>
    button(
      spans.length > 1 ? `${name} × ${spans.length}` : name,
      "",
      desk.doing(() => desk.select(spans[0])),
    ),
  );
}

function headline(desk) {
  const { article, data } = desk;
  const { ranking } = article;
  const ids = [...article.captions.keys()];
  const decided = article.mentions.filter(isDecided).length;
  const label = (taxId) => article.organismLabel(taxId);
  const inferred = ranking.inferred
    .filter(([, share], at) => !at || share >= 0.15)
    .map(([id]) => label(id));
  const organisms = desk.told.length
    ? desk.told.map(label).join(", ")
    : inferred.length
      ? `${inferred.join(", ")} (inferred)`
      : "unknown";
  const { key, title } = ranking.article;
  return [
    h(
      ".bd-title",
      { title: joined([key, title]).join("") },
      h("b", {}, ranking.url ? link(key, ranking.url) : key),
      title && ` · ${title}`,
    ),
    data.adjudicating && h("span.bd-tag", {}, "Adjudicating"),
    data.blind && !data.adjudicating && h("span.bd-tag", {}, "Blind review"),
    !data.blind &&
      data.others.length > 0 &&
      h("span.bd-tag", {}, `Also with ${data.others.join(", ")}`),
    button(
      `Organism: ${organisms} ▾`,
      "o",
      desk.doing(() => chooseOrganisms(desk)),
    ),
    h(
      "span.bd-progress",
      {},
      `Caption ${ids.indexOf(desk.cursor.caption) + 1} of ${ids.length} · ${decided} of ${article.mentions.length} decided`,
      bar(article.mentions.length ? decided / article.mentions.length : 1),
    ),
  ];
}
