// Searching the knowledge base for the ticked uses' entry.

/** @import { Desk } from "../desk.js" */
import { mouseLink, select } from "../dom.js";
import { searchLive } from "../server/live.js";
import { numbersOf } from "../state/mentions.js";
import { entryLines } from "../views/answers.js";
import { containing, forTicked, openPicker } from "./picker.js";

const NOTHING =
  "Nothing matches. Try the start of the name, or paste a GeneID, an accession, a locus or a link.";

/** Before anything is typed, and for an organism's name, it lists the gene's orthologs. @param {Desk} desk @param {string} [text] */
export function searchEntries(desk, text) {
  const { article } = desk;
  const { lead } = desk.chosen;
  const [entry, place] = [article.leadingEntry(lead), numbersOf(lead)];
  /** @type {[number, string][]} */
  const organisms = [...article.organisms.values()].map(([id, label]) => [id, label]);
  const filter = select("Organism", [[0, "All organisms"], ...organisms]);
  /** @type {Promise<{ found?: Entry[] }> | undefined} */
  const orthologs = entry && desk.ask({ kind: "orthologs", text: entry.key, place });

  /** @type {(entries: Entry[]) => PickerOption[]} */
  const optionsOf = (entries) =>
    [...new Map(entries.map((each) => [each.key, each])).values()].map((each) => ({
      body: entryLines(
        each,
        [each.accession, each.live && "found live"].filter(Boolean),
        mouseLink,
      ),
      choose: (alone) => desk.decisions.pick(each, alone),
    }));
  /** @type {(text: string) => Promise<Found>} */
  const find = async (text) => {
    const [typed, organism] = [text.trim().toLowerCase(), Number(filter.value)];
    const sought = typed ? text : lead.text.slice(0, 500);
    /** @type {{ found?: Entry[], notice?: string, error?: string }} */
    const {
      found = [],
      notice,
      error,
    } = await desk.ask({ kind: "search", text: sought, place, organism });
    const others = ((await orthologs)?.found ?? []).filter(
      ({ taxId }) => !organism || taxId === organism,
    );
    // "rat" means the rat's gene. A part of an organism's name comes after the genes of that name.
    const first = others.filter((each) =>
      typed ? each.organism.toLowerCase() === typed : each.key !== entry.key,
    );
    const last = others.filter((each) => typed.length > 2 && containing(text, each.organism));
    const entries = [...first, ...found, ...last];
    const local = {
      options: optionsOf(entries),
      notice: error || notice || (entries.length ? "" : NOTHING),
    };
    /** @type {Found["more"]} */
    const more = async (isCurrent) => {
      const live = await searchLive(desk, sought, isCurrent);
      const added =
        live?.found.filter(({ key }) => !entries.some((each) => each.key === key)) ?? [];
      return {
        options: optionsOf([...entries, ...added]),
        notice: live?.notice || (added.length ? notice : local.notice),
      };
    };
    return desk.view.live && !error && !first.length ? { ...local, more } : local;
  };
  const label = "Name, ID, locus or link; or an organism, for this gene there";
  openPicker(desk, forTicked(desk, "Search for"), {
    label,
    text: text ?? (entry ? "" : lead.text),
    find,
    beside: filter,
  });
}
