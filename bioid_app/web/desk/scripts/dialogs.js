// The desk's dialogs.

const ACCESSION = /^([OPQ]\d[A-Z\d]{3}\d|[A-NR-Z]\d([A-Z][A-Z\d]{2}\d){1,2})(-[1-9]\d{0,2})?$/;

function entryOptions(desk, entries) {
  return entries.map((entry) => ({
    body: entryLines(entry, [entry.accession, entry.live && "found live"].filter(Boolean)),
    choose: (alone) => desk.decisions.pick(entry, alone),
  }));
}

function searchEntries(desk) {
  const organisms = desk.article.ranking.organisms.map(([id, label]) =>
    h("option", { value: id }, label),
  );
  const filter = h(
    "select",
    { "aria-label": "Organism" },
    h("option", { value: 0 }, "All organisms"),
    organisms,
  );
  const find = async (text) => {
    const {
      found = [],
      notice,
      error,
    } = await desk.outbox.ask({ kind: "search", text, organism: Number(filter.value) });
    const nothing =
      text.trim() &&
      !found.length &&
      "Nothing matches. Try the start of the name, or paste a GeneID, an accession or a link.";
    const local = { options: entryOptions(desk, found), notice: error || notice || nothing || "" };
    const more = async (isCurrent) => {
      const live = await searchLive(desk, text, isCurrent);
      if (!live) return local;
      const added = live.found.filter((entry) => !found.some(({ key }) => key === entry.key));
      return {
        options: entryOptions(desk, [...found, ...added]),
        notice: live.notice || (added.length ? notice : local.notice),
      };
    };
    return desk.data.live && text.trim() && !error ? { ...local, more } : local;
  };
  openPicker(desk, `Search for “${desk.current.text}”`, {
    label: "Symbol, name, GeneID, accession or link",
    text: desk.current.text,
    find,
    beside: filter,
  });
}

/** The entry that is chosen, or else the one that leads. */
function leadingEntry({ current, article }) {
  const pick = current.state?.picks?.[0] ?? current.given?.[0];
  return pick ? article.entryOf(pick) : current.candidates[0]?.entry;
}

function chooseOrtholog(desk) {
  const entry = leadingEntry(desk);
  if (!entry) return searchEntries(desk);
  const asked = desk.outbox.ask({ kind: "orthologs", text: entry.key });
  const find = async (text) => {
    const found = ((await asked).found ?? []).filter(({ organism }) => containing(text, organism));
    return {
      options: entryOptions(desk, found),
      notice: found.length
        ? ""
        : "The knowledge base knows no such ortholog. Close this and press / to search.",
    };
  };
  openPicker(desk, `${entry.symbol} in another organism`, { label: "Organism", find });
}

function chooseAccession(desk) {
  const entry = leadingEntry(desk);
  if (!entry) return desk.refuse("Choose an entry first.");
  const others = (desk.current.state?.picks ?? []).slice(1);
  const option = (accession, about) => ({
    body: h(".bd-entry", {}, h("div", {}, h("b", {}, accession), h("span.bd-ids", {}, about))),
    choose: (alone) => {
      desk.edit.kind = "protein";
      desk.decisions.decide(
        { outcome: "linked", picks: [{ key: entry.key, id: `Uniprot:${accession}` }, ...others] },
        alone,
      );
    },
  });
  const find = (text) => {
    const typed = text.trim().toUpperCase();
    const options = entry.accessions
      .filter((each) => each.startsWith(typed))
      .map((each) =>
        option(each, entry.reviewed?.includes(each) ? "reviewed, Swiss-Prot" : "unreviewed"),
      );
    const isOwn = entry.accessions.includes(typed.split("-")[0]);
    if (ACCESSION.test(typed) && !entry.accessions.includes(typed))
      options.unshift(option(typed, isOwn ? "isoform" : `not listed for ${entry.symbol}`));
    return {
      options,
      notice: options.length ? "" : "An accession looks like Q13501, and an isoform like P04637-2.",
    };
  };
  openPicker(desk, `Accession or isoform of ${entry.symbol}`, {
    label: `For example ${entry.accessions[0] ?? "P04637"}-2`,
    find,
  });
}

function chooseReason(desk) {
  const option = (body, verdict) => ({
    body,
    choose: (alone) => desk.decisions.decide({ outcome: "no_id", ...verdict }, alone),
  });
  const find = (text) => {
    const options = ["tag or reporter", "not in the database", "unclear"].flatMap((reason, at) =>
      containing(text, reason) || text.trim() === String(at + 1)
        ? [option([h("kbd", {}, String(at + 1)), " ", reason], { reason })]
        : [],
    );
    const note = text.trim().toWellFormed();
    return { options: options.length ? options : [option(`With the note “${note}”`, { note })] };
  };
  openPicker(desk, `Why has “${desk.current.text}” no ID?`, {
    label: "A reason, its number, or a note",
    find,
  });
}

function chooseOrganisms(desk) {
  const { organisms, inferred } = desk.article.ranking;
  const { told, decisions } = desk;
  const shares = new Map(inferred);
  const weight = ([id]) => (told.includes(id) ? 2 : (shares.get(id) ?? 0));
  const option = ([id, label, scientific]) => {
    const isTold = told.includes(id);
    const toggle = () =>
      decisions.setOrganisms(isTold ? told.filter((each) => each !== id) : [...told, id]);
    const onclick = (event) => {
      event.stopPropagation();
      desk.dialog.dismiss();
      desk.doing(toggle)();
    };
    return {
      body: [
        h(
          ".bd-entry",
          {},
          h(
            "div",
            {},
            h("b", {}, isTold && "✓ ", label),
            h(
              "span.bd-ids",
              {},
              joined([scientific, shares.get(id) && `${percent(shares.get(id))} of the links`]),
            ),
          ),
        ),
        told.length > 0 &&
          button(isTold ? "Remove" : "Add", "", onclick, {
            "aria-label": `${isTold ? "Remove" : "Add"} ${label}`,
          }),
      ],
      choose: (shift) => (shift ? toggle() : decisions.setOrganisms([id])),
    };
  };
  const find = (text) => {
    const starts = ([, label]) => label.toLowerCase().startsWith(text.trim().toLowerCase());
    const found = organisms.filter((each) => containing(text, each.join(" ")));
    const options = found
      .toSorted((a, b) => starts(b) - starts(a) || weight(b) - weight(a))
      .map(option);
    if (told.length && containing(text, "infer"))
      options.unshift({
        body: "Infer it from the captions",
        choose: () => decisions.setOrganisms([]),
      });
    return { options };
  };
  openPicker(desk, "The article's organisms", {
    label: "Organism",
    find,
    hint: "Enter sets the organism · Shift Enter adds or removes one",
  });
}

function addMention(desk) {
  const { article, cursor } = desk;
  const find = (text) => {
    const options = spansToAdd(article, cursor.caption, text).map((span) => ({
      body: h("span", {}, inContext(article, span, 36)),
      choose: () => desk.select(span),
    }));
    return {
      options,
      notice: options.length ? "" : "The current caption does not have this text.",
    };
  };
  openPicker(desk, "Add a mention in this caption", {
    label: "Type the name as it is written",
    find,
  });
}

function flagMention(desk) {
  const note = h("input", {
    type: "text",
    autofocus: true,
    "aria-label": "Note",
    placeholder: "What should be checked?",
    maxlength: 5000,
  });
  note.value = desk.current.state?.note ?? "";
  const onsubmit = (event) => {
    event.preventDefault();
    desk.dialog.dismiss();
    desk.doing(() => desk.decisions.flag(note.value.toWellFormed()))();
  };
  openDialog(
    desk,
    `Flag “${desk.current.text}”`,
    h(
      "form.bd-fields",
      { onsubmit },
      note,
      button("Flag", "Enter", null, { type: "submit", "data-primary": true }),
    ),
  );
}

function acceptInBulk(desk) {
  const { article } = desk;
  const slider = h("input", {
    type: "range",
    min: 50,
    max: 99,
    value: 90,
    autofocus: true,
    "aria-label": "Least confidence",
  });
  const [least, preview, action] = [h("b"), h(".bd-options"), h("span")];
  let chosen = [];
  const accept = () => {
    if (!chosen.length) return;
    desk.dialog.dismiss();
    desk.doing(() => desk.decisions.acceptAll(chosen))();
  };
  slider.oninput = () => {
    chosen = article.mentions.filter(
      (mention) => !mention.state && confidenceOf(mention) >= slider.value / 100,
    );
    const rows = new Map();
    for (const mention of chosen) {
      const key = JSON.stringify([mention.text, article.choiceOf(mention)]);
      rows.set(key, [...(rows.get(key) ?? []), confidenceOf(mention)]);
    }
    const cells = ([key, scores]) => [
      ...JSON.parse(key),
      String(scores.length),
      percent(Math.min(...scores)),
    ];
    least.textContent = `${slider.value}%`;
    fill(
      preview,
      chosen.length
        ? table(["Name", "Choice", "Mentions", "Confidence"], [...rows].map(cells))
        : h("p.bd-note", {}, "No undecided mention is that sure."),
    );
    fill(
      action,
      button(`Accept ${count(chosen.length, "mention")}`, "Enter", accept, {
        "data-primary": true,
        disabled: !chosen.length,
      }),
    );
  };
  slider.onkeydown = (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    accept();
  };
  openDialog(
    desk,
    "Accept all above a confidence",
    h(".bd-fields", {}, least, slider, action),
    preview,
    h(
      "p.bd-hint",
      {},
      "← → change the confidence. The log marks these as bulk, and one undo takes them all back.",
    ),
  );
  slider.oninput();
}

async function showHistory(desk) {
  const { text, caption, start, end } = desk.current;
  const body = h(".bd-options");
  openDialog(desk, `History of “${text}”`, body);
  const { history = [] } = await desk.outbox.ask({ kind: "history", place: [caption, start, end] });
  const rows = history.map((step) => [
    new Date(step.at).toLocaleString(),
    step.curator,
    step.text,
    joined([desk.article.describe(step), step.note && `“${step.note}”`]),
    step.undone ? `${step.how}, undone` : step.how,
  ]);
  fill(
    body,
    rows.length
      ? table(["When", "Who", "Span", "Decision", "How"], rows)
      : h("p.bd-note", {}, "Nothing has been decided here yet."),
  );
}

function showHelp(desk) {
  const keys = COMMANDS.filter(({ help }) => help).map(({ shown, help }) =>
    h("div", {}, h("span", {}, h("kbd", {}, shown)), help),
  );
  const sample = (looks) =>
    ["applied", "bulk", "look"].includes(looks) ? `linked ${looks}` : looks;
  const legend = Object.entries(LOOKS).map(([looks, label]) =>
    h("span", {}, h("mark", { "data-looks": sample(looks) }, "p62"), " ", label),
  );
  openDialog(desk, "Keys", h(".bd-help", {}, keys), h(".bd-legend", {}, legend)).classList.add(
    "bd-wide",
  );
}

async function downloadGeneList(desk) {
  const { csv } = await desk.outbox.ask({ kind: "genes" });
  const href = URL.createObjectURL(new Blob([csv], { type: "text/csv" }));
  h("a", { href, download: `${desk.article.ranking.article.key} genes.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

function table(headers, rows) {
  const line = (tag, cells) =>
    h(
      "tr",
      {},
      cells.map((cell) => h(tag, {}, cell)),
    );
  return h(
    "table.bd-table",
    {},
    h("thead", {}, line("th", headers)),
    h(
      "tbody",
      {},
      rows.map((row) => line("td", row)),
    ),
  );
}
