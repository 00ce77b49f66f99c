// The article's genes by figure, and their table as a file.

/** @import { Desk } from "../desk.js" */
import { h, keepFocus, spoken } from "../dom.js";
import { advance } from "../navigation.js";
import { groupBy, isSettled, needsCurator } from "../state/mentions.js";
import { count, joined } from "../wording.js";
import { aside } from "./answers.js";

const FILE_KEPT_MS = 60000;

/** @typedef {{ row: number, column: number, mentions: Mention[] }} Cell */

const isOpen = (/** @type {Mention} */ mention) => needsCurator(mention) || !isSettled(mention);

/**
 * The server says which mentions are which gene's, as in the exported table. Null until it has.
 * @param {Desk} desk
 */
function gridOf(desk) {
  const { article, data, outbox } = desk;
  if (outbox.pending.length) return null;
  /** @type {GeneRow[] | undefined} */
  const genes = desk.lookUp({ kind: "grid" }, data.latest)?.rows;
  if (!genes) return null;
  const taken = new Set(genes.flatMap(({ places }) => places));
  const rest = article.mentions.filter(
    (each) => !taken.has(each.place) && each.state?.outcome !== "rejected",
  );
  const others = [...groupBy(rest, ({ name }) => name).values()].map((mentions) => ({
    symbol: mentions[0].text,
    organism: mentions.every(isSettled) ? "no ID" : "no gene yet",
    places: mentions.map(({ place }) => place),
  }));
  const rows = [...genes, ...others];
  const figureOf = (/** @type {number} */ caption) => article.captions.get(caption).label;
  const figures = [...new Set(article.captionIds.map(figureOf))];
  /** @type {Cell[]} */
  const cells = rows.flatMap(({ places }, row) => {
    const mentions = places.map((place) => article.byPlace.get(place)).filter(Boolean);
    const byFigure = [...groupBy(mentions, ({ caption }) => figures.indexOf(figureOf(caption)))];
    return byFigure
      .sort(([a], [b]) => a - b)
      .map(([column, mentions]) => ({ row, column, mentions }));
  });
  return { rows, figures, cells };
}

/** @param {Desk} desk */
export function geneGrid(desk) {
  const grid = gridOf(desk);
  if (!grid) return h("p.bd-hint", {}, "Gathering the genes…");
  const { rows, figures, cells } = grid;
  if (!rows.length) return null;
  const { roles } = desk.article.ranking;
  const letter = (/** @type {string} */ role) => role[0].toUpperCase();
  const indexes = new Map(cells.map(({ row, column }, at) => [`${row} ${column}`, at]));
  const cellButton = (/** @type {number} */ at) => {
    const { row, column, mentions } = cells[at];
    const open = mentions.filter(isOpen).length;
    const own = roles.filter((role) => mentions.some((mention) => mention.role === role));
    const about = [count(mentions.length, "mention"), ...own, open && `${open} open`].filter(
      Boolean,
    );
    const label = `${rows[row].symbol} in ${figures[column]}: ${about.join(", ")}`;
    const attributes = {
      type: "button",
      title: label,
      "aria-current": at === desk.edit.cell && "true",
      "data-open": open > 0,
      onmousedown: keepFocus,
      onclick: desk.doing(() => openCell(desk, at)),
    };
    return h(
      "button.bd-cell",
      attributes,
      open ? "○" : "✓",
      own.length > 0 && ` ${own.map(letter).join("")}`,
      spoken(label),
    );
  };
  const heads = figures.map((figure) =>
    h("th", { scope: "col", title: figure }, shortLabel(figure)),
  );
  const lines = rows.map(({ symbol, organism }, row) => {
    const at = figures.map((_, column) => indexes.get(`${row} ${column}`));
    const name = h("th", { scope: "row" }, h("b", {}, symbol), " ", aside(organism));
    return h(
      "tr",
      {},
      name,
      at.map((each) => h("td", {}, each != null && cellButton(each))),
    );
  });
  const used = roles.filter((role) => desk.article.mentions.some((each) => each.role === role));
  return [
    h(
      "p.bd-hint.bd-key",
      {},
      joined(["✓ decided", "○ open", ...used.map((role) => `${letter(role)} ${role}`)]),
    ),
    h(
      "table.bd-grid",
      { "aria-label": "Genes by figure" },
      h("thead", {}, h("tr", {}, h("th", { scope: "col" }, "Gene"), heads)),
      h("tbody", {}, lines),
    ),
  ];
}

/** @param {string} figure */
function shortLabel(figure) {
  return figure.replace(/\W*figure supplement\s*/i, " s").replace(/^fig(ure)?\b\.?\s*/i, "Fig. ");
}

/** @param {Desk} desk */
export function toggleGrid(desk) {
  if (desk.edit.cell != null) return advance(desk, { orStay: true });
  desk.focus({ caption: desk.cursor.caption });
  desk.edit.cell = 0;
}

/** @param {Desk} desk @param {number} direction @param {boolean} byRow */
export function stepCell(desk, direction, byRow) {
  const cells = gridOf(desk)?.cells ?? [];
  const here = cells[desk.edit.cell];
  const distance = (/** @type {Cell} */ cell) => Math.abs(cell.column - here.column);
  const inRow = here ? cells.filter(({ row }) => row === here.row + direction) : [];
  const next = byRow
    ? inRow.sort((a, b) => distance(a) - distance(b))[0]
    : cells[desk.edit.cell + direction];
  if (next) desk.edit.cell = cells.indexOf(next);
}

/** Goes to the cell's first open mention, and outlines the others. @param {Desk} desk @param {number} at */
export function openCell(desk, at) {
  const mentions = gridOf(desk)?.cells[at]?.mentions;
  if (!mentions) return;
  desk.showsNames = false;
  desk.focus(mentions.find(isOpen) ?? mentions[0]);
  desk.edit.sought = mentions.map(({ place }) => place);
}

/** @param {Desk} desk */
export async function downloadGenes(desk) {
  const { key } = desk.article.ranking.article;
  if (desk.server.isAway) desk.refuse("The table comes when the server answers again.");
  const { csv, error } = await desk.ask({ kind: "genes" });
  if (error) return desk.refuse(error);
  const href = URL.createObjectURL(new Blob([csv], { type: "text/csv" }));
  h("a", { href, download: `${key} genes.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), FILE_KEPT_MS);
}
