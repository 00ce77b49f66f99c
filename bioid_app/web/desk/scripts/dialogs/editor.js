// One editor for all that is said of the ticked uses besides their answer.

import { button, fill, h, input, select } from "../dom.js";
import * as events from "../state/events.js";
/** @import { Desk } from "../desk.js" */
import { answerOf, groupBy, placeOf, variantOf } from "../state/mentions.js";
import { nudged } from "../state/spans.js";
import { inContext } from "../views/text.js";
import { count } from "../wording.js";
import { joinOrSplit } from "./answers.js";
import { conclude, forTicked, openForm } from "./picker.js";

const ACCESSION = "([OPQ]\\d[A-Z\\d]{3}\\d|[A-NR-Z]\\d([A-Z][A-Z\\d]{2}\\d){1,2})(-[1-9]\\d{0,2})?";

/** Only what the curator changes is stored. @param {Desk} desk */
export function editUses(desk) {
  const { article, decisions } = desk;
  const { gene, ticked, lead, here } = desk.chosen;
  if (desk.edit.draft) return desk.refuse("Choose its answer first.");
  if (!ticked.length) return desk.refuse("No use is ticked that you could edit.");
  const use = menu("Use", article.ranking.uses, [lead.state?.use ?? gene.row?.use]);
  const kind = menu(
    "Kind",
    ["gene", "protein"],
    ticked.map((each) => each.kind),
  );
  const role = menu(
    "Role",
    article.ranking.roles,
    ticked.map((each) => each.state?.roleConfirmed && each.role),
    lead.role,
  );
  use.autofocus = true;
  const variants = [...groupBy(ticked, variantOf)].map(([variant, uses]) => {
    const label = `Variant of ${count(uses.length, "use")}`;
    const field = input(label, {
      type: "text",
      value: variant,
      placeholder: "None",
      maxlength: 200,
    });
    return { variant, uses, label, field };
  });
  const answer = answerOf(lead);
  const pick = answer?.outcome === "linked" && answer.picks.length === 1 && answer.picks[0];
  const accession = pick && accessionField(article.entryOf(pick), pick);
  const span = spanField(desk, here);

  const save = () => {
    const common = Object.entries({ use, kind, role }).filter(
      ([, field]) => field.value !== field.dataset.before,
    );
    /** @type {[Mention, Amendment][]} */
    const amendments = variants.flatMap(({ variant, uses, field }) => {
      const typed = field.value.trim();
      const changes = common.map(([name, { value }]) => [name, value]);
      if (typed !== variant) changes.push(["variant", typed || "-"]);
      return changes.length
        ? uses.map(
            (each) => /** @type {[Mention, Amendment]} */ ([each, Object.fromEntries(changes)]),
          )
        : [];
    });
    if (amendments.length) decisions.send(events.edit(amendments));
    if (accession && accession.field.value !== accession.field.defaultValue) {
      const picks = [{ ...pick, id: accession.field.value && `Uniprot:${accession.field.value}` }];
      decisions.decide({ ...answer, picks }, false, { kind: "protein", stays: true });
    }
    if (placeOf(span.value()) !== here.place)
      decisions.resize(article.byPlace.get(here.place), span.value());
  };
  const join = button("Join or split…", "", () => conclude(desk, () => joinOrSplit(desk)));
  /** @type {[string, Child][]} */
  const rows = [
    ["Use in the paper", use],
    ...variants.map(({ label, field }) => /** @type {[string, Child]} */ ([label, field])),
    ["Role in the experiment", role],
    ["Kind", kind],
    ["Accession or isoform", accession && [accession.field, accession.list]],
    ["Span of this use", span.element],
    ["Row", h("span", {}, join)],
  ];
  const fields = rows
    .filter(([, field]) => field)
    .map(([label, field]) => [h("span.bd-faint", {}, label), field]);
  openForm(desk, forTicked(desk, "Edit"), "Save", save, h(".bd-form", {}, fields));
}

/**
 * Where the uses do not all have one value, a first option leaves them as they are.
 * @param {string} label @param {string[]} values @param {(string | false)[]} present @param {string} [proposed]
 */
function menu(label, values, present, proposed) {
  const [first, ...others] = new Set(present);
  const mixed = others.length
    ? "mixed; leave as they are"
    : proposed
      ? `${proposed}? (not confirmed)`
      : "none";
  const shared = (!others.length && first) || "";
  /** @type {[string, string][]} */
  const options = values.map((each) => [each, each]);
  const field = select(label, shared ? options : [["", mixed], ...options]);
  field.value = field.dataset.before = shared;
  return field;
}

/** @param {Entry} entry @param {Choice} pick */
function accessionField({ accessions, reviewed = [] }, { id = "" }) {
  const value = id.startsWith("Uniprot:") ? id.slice("Uniprot:".length) : "";
  const title = "An accession looks like Q13501, and an isoform like P04637-2.";
  const field = input("Accession or isoform", {
    type: "text",
    value,
    pattern: ACCESSION,
    title,
    placeholder: accessions[0],
    list: "bd-accessions",
  });
  field.oninput = () => {
    field.value = field.value.trim().toUpperCase();
  };
  const options = accessions.map((each) =>
    h("option", { value: each }, reviewed.includes(each) ? "reviewed" : "unreviewed"),
  );
  return { field, list: h("datalist", { id: "bd-accessions" }, options) };
}

/** @param {Desk} desk @param {Span} span */
function spanField({ article }, span) {
  const preview = h("span.bd-cut", { "aria-live": "polite" }, inContext(article, span, 14));
  /** @type {(sign: string, edge: "start" | "end", direction: number) => Child} */
  const nudge = (sign, edge, direction) => {
    const move = () => {
      span = nudged(article, span, edge, direction) ?? span;
      fill(preview, inContext(article, span, 14));
    };
    const name = `Move its ${edge} ${direction < 0 ? "left" : "right"}`;
    return button(sign, "", move, { "aria-label": name, title: name, "data-repeats": true });
  };
  const parts = [
    nudge("‹", "start", -1),
    nudge("›", "start", 1),
    preview,
    nudge("‹", "end", -1),
    nudge("›", "end", 1),
  ];
  return { element: h(".bd-span", {}, parts), value: () => span };
}
