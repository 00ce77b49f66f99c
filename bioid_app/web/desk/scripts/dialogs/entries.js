// Dialogs that choose an entry of the knowledge base.

/** @import { Desk } from "../desk.js" */
import { mouseLink, select } from "../dom.js";
import { searchLive } from "../live.js";
import { answerLines, aside, entryLines } from "../views/answers.js";
import { containing, openPicker } from "./picker.js";

const ACCESSION = /^([OPQ]\d[A-Z\d]{3}\d|[A-NR-Z]\d([A-Z][A-Z\d]{2}\d){1,2})(-[1-9]\d{0,2})?$/;
const NOTHING =
  "Nothing matches. Try the start of the name, or paste a GeneID, an accession or a link.";

/** @param {Desk} desk @param {Entry[]} entries @returns {PickerOption[]} */
function entryOptions(desk, entries) {
  return entries.map((entry) => ({
    body: entryLines(
      entry,
      [entry.accession, entry.live && "found live"].filter(Boolean),
      "",
      mouseLink,
    ),
    choose: (alone) => desk.decisions.pick(entry, alone),
  }));
}

/** @param {Desk} desk */
export function searchEntries(desk) {
  const { article, current } = desk;
  /** @type {[number, string][]} */
  const organisms = [...article.organisms.values()].map(([id, label]) => [id, label]);
  const filter = select("Organism", [[0, "All organisms"], ...organisms]);
  const place = [current.caption, current.start, current.end];
  /** @type {(text: string) => Promise<Found>} */
  const find = async (text) => {
    /** @type {{ found?: Entry[], notice?: string, error?: string }} */
    const {
      found = [],
      notice,
      error,
    } = await desk.ask({ kind: "search", text, place, organism: Number(filter.value) });
    const nothing = text.trim() && !found.length ? NOTHING : "";
    const local = { options: entryOptions(desk, found), notice: error || notice || nothing };
    /** @type {Found["more"]} */
    const more = async (isCurrent) => {
      const live = await searchLive(desk, text, isCurrent);
      if (!live) return local;
      const added = live.found.filter((entry) => !found.some(({ key }) => key === entry.key));
      const options = entryOptions(desk, [...found, ...added]);
      return { options, notice: live.notice || (added.length ? notice : local.notice) };
    };
    return desk.data.live && text.trim() && !error ? { ...local, more } : local;
  };
  const label = "Symbol, name, GeneID, accession or link";
  openPicker(desk, `Search for “${current.text}”`, {
    label,
    text: current.text,
    find,
    beside: filter,
  });
}

/** @param {Desk} desk */
export function chooseOrtholog(desk) {
  const { article, current } = desk;
  const entry = article.leadingEntry(current);
  if (!entry) return searchEntries(desk);
  const place = [current.caption, current.start, current.end];
  /** @type {Promise<{ found?: Entry[] }>} */
  const asked = desk.ask({ kind: "orthologs", text: entry.key, place });
  const find = async (/** @type {string} */ text) => {
    const typed = text.trim().toLowerCase();
    const isNamed = (/** @type {Entry} */ each) => Number(each.organism.toLowerCase() === typed);
    // The entry's own organism may be typed too: a new ranking can have got there first.
    const found = ((await asked).found ?? [])
      .filter(({ key, organism }) => (typed ? containing(text, organism) : key !== entry.key))
      .sort((one, other) => isNamed(other) - isNamed(one));
    const notice = "The knowledge base knows no such ortholog. Close this and press / to search.";
    return { options: entryOptions(desk, found), notice: found.length ? "" : notice };
  };
  openPicker(desk, `${entry.symbol} in another organism`, { label: "Organism", find });
}

/** @param {Desk} desk */
export function chooseAccession(desk) {
  const entry = desk.article.leadingEntry(desk.current);
  if (!entry) return desk.refuse("Choose an entry first.");
  const others = (desk.current.state?.picks ?? []).slice(1);
  /** @type {(accession: string, about: string) => PickerOption} */
  const option = (accession, about) => ({
    body: answerLines(accession, [aside(about)]),
    choose: (alone) => {
      desk.edit.kind = "protein";
      const picks = [{ key: entry.key, id: `Uniprot:${accession}` }, ...others];
      desk.decisions.decide({ outcome: "linked", picks }, alone);
    },
  });
  const find = (/** @type {string} */ text) => {
    const typed = text.trim().toUpperCase();
    const options = entry.accessions
      .filter((each) => each.startsWith(typed))
      .map((each) =>
        option(each, entry.reviewed?.includes(each) ? "reviewed, Swiss-Prot" : "unreviewed"),
      );
    const isOwn = entry.accessions.includes(typed.split("-")[0]);
    if (ACCESSION.test(typed) && !entry.accessions.includes(typed))
      options.unshift(option(typed, isOwn ? "isoform" : `not listed for ${entry.symbol}`));
    const notice = "An accession looks like Q13501, and an isoform like P04637-2.";
    return { options, notice: options.length ? "" : notice };
  };
  const label = `For example ${entry.accessions[0] ?? "P04637"}-2`;
  openPicker(desk, `Accession or isoform of ${entry.symbol}`, { label, find });
}
