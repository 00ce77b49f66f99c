import assert from "node:assert/strict";
import { test } from "node:test";
import { ArticleState } from "../../../../bioid_app/web/desk/scripts/state/article.js";
import * as events from "../../../../bioid_app/web/desk/scripts/state/events.js";
import { GeneList } from "../../../../bioid_app/web/desk/scripts/state/genes.js";
import { offerOf } from "../../../../bioid_app/web/desk/scripts/state/mentions.js";
import { nudged, placesToAdd } from "../../../../bioid_app/web/desk/scripts/state/spans.js";
import { chosenAt } from "../../../../bioid_app/web/desk/scripts/state/ticks.js";

const LINKED = { outcome: "linked", picks: [{ key: "NCBI gene:1" }] };

/** Mentions stand in brackets, all in one row. `apply` lays a change over the article, as an unsaved event is. */
function articleOf(texts) {
  const mentions = [];
  const captions = texts.map((marked, at) => {
    let text = "";
    for (const [part, piece] of marked.split(/[[\]]/).entries()) {
      const start = [...text].length;
      const span = { caption: at + 1, start, end: start + [...piece].length, text: piece };
      const ranked = { candidates: [["NCBI gene:1", 0.9, 0]], noId: 0.1, proposal: LINKED };
      if (part % 2) mentions.push({ ...span, ...ranked, name: piece, kind: "gene" });
      text += piece;
    }
    return { id: at + 1, text, panels: [] };
  });
  const article = new ArticleState();
  article.setRanking({
    article: { id: 1 },
    entries: { "NCBI gene:1": { key: "NCBI gene:1", symbol: "A1BG" } },
    reasons: [[]],
    rankedFor: [[], []],
    ...{ captions, mentions, doubtful: [], organisms: [], stated: [] },
  });
  const places = mentions.map(({ caption, start, end }) => `${caption}:${start}:${end}`);
  const genes = [{ key: "A1BG", section: "check", places, best: places[0], strays: {}, row: {} }];
  const [view, patches] = [{ states: {}, genes, offers: [] }, []];
  const apply = ({ patch }) => {
    patches.push(patch);
    article.setStates(view, patches);
  };
  article.setStates(view, []);
  const list = () => new GeneList(article, view);
  return { article, apply, list, at: (index) => article.mentions[index] };
}

const hows = ({ mentions }) =>
  mentions.map(({ state }) => state && `${state.how} ${state.outcome}`);

test("an undecided use ticks the undecided, a decided one all, and one in the text its name's", () => {
  const { article, apply, list, at } = articleOf(["[p62] [p62] [SQSTM1]", "[p62]"]);
  assert.equal(list().toCheck.length, 1);
  apply(events.decide(at(0), LINKED, []));
  const ticked = (index, edit) =>
    chosenAt(article, list(), at(index), edit).ticked.map((use) => article.mentions.indexOf(use));
  assert.deepEqual(ticked(1, { gene: "A1BG" }), [1, 2, 3]);
  assert.deepEqual(ticked(0, { gene: "A1BG" }), [0, 1, 2, 3]);
  assert.deepEqual(ticked(1, {}), [1, 3]);
});

test("a gene stays to check, at an undecided use, until all its uses have an answer", () => {
  const { apply, list, at } = articleOf(["[p62] [p62] [SQSTM1]"]);
  apply(events.decide(at(0), LINKED, []));
  assert.deepEqual(
    list().toCheck.map(({ best }) => best),
    [at(1)],
  );
  apply(events.decide(at(1), LINKED, [at(2)]));
  assert.equal(list().toCheck.length, 0);
});

test("accepting the rest completes only the legends with nothing left undecided", () => {
  const { article, apply, at } = articleOf(["[p62] [LC3]", "[p62]", "None."]);
  apply(events.acceptAll(article, new Map([0, 2].map((index) => [at(index), LINKED])), {}));
  assert.deepEqual(
    [1, 2, 3].map((id) => article.isComplete(id)),
    [false, true, true],
  );
  apply(events.takeBack(article));
  assert.deepEqual(hows(article), ["direct open", null, "direct open"]);
  assert.equal(
    [2, 3].some((id) => article.isComplete(id)),
    false,
  );
});

test("a complete caption hides its undecided suggestions until that is undone", () => {
  const { article, apply } = articleOf(["[p62]", "[LC3]"]);
  apply(events.complete(article, [1], true));
  assert.deepEqual(
    article.mentions.map(({ text }) => text),
    ["LC3"],
  );
  apply({ patch: { "1:-1:-1": null } });
  assert.equal(article.mentions.length, 2);
});

test("a resized span has neither the old one's answer nor its candidates", () => {
  const { article, apply, at } = articleOf(["[ERK]1 blots"]);
  apply(events.decide(at(0), LINKED, []));
  const change = events.resize(article, at(0), article.unranked(nudged(article, at(0), "end", 1)));
  apply(change);
  assert.deepEqual([at(0).text, at(0).candidates, offerOf(at(0))], ["ERK1", [], null]);
  assert.deepEqual([article.isRanked, change.event.verdict.shown], [false, []]);
});

test("no candidate is offered that was ranked for other organisms", () => {
  for (const span of [null, { caption: 1, start: 0, end: 3 }]) {
    const { article, apply, at } = articleOf(["[p62]"]);
    apply(events.setOrganisms(article, [10116], span));
    assert.deepEqual(
      [offerOf(at(0)), at(0).candidates, article.toldAt(at(0))],
      [null, [], [10116]],
    );
    apply(events.setOrganisms(article, [], span));
    assert.equal(offerOf(at(0)), LINKED);
  }
});

test("an organism that only an entry has is named as that names it", () => {
  const { article } = articleOf(["[lacZ]"]);
  article.entries["NCBI gene:945006"] = { taxId: 511145, organism: "E. coli" };
  assert.equal(article.organismLabel([511145, 7]), "E. coli, taxon 7");
});

test("a panel's organism outlasts a later one for its figure", () => {
  const { article, apply, at } = articleOf(["[p62] [p62]"]);
  apply(events.setOrganisms(article, [9606], { caption: 1, start: 4, end: 7 }));
  apply(events.setOrganisms(article, [10090], { caption: 1, start: 0, end: 7 }));
  assert.deepEqual([article.toldAt(at(0)), article.toldAt(at(1))], [[10090], [9606]]);
});

test("a confirmed role outlasts the answer that spreads to its mention", () => {
  const { apply, at } = articleOf(["[p62] [p62]"]);
  apply(events.edit([[at(1), { role: "normalizing" }]]));
  apply(events.decide(at(0), LINKED, [at(1)]));
  assert.deepEqual(
    [at(1).state.how, at(1).role, at(1).state.roleConfirmed],
    ["applied", "normalizing", true],
  );
});

test("adding offers whole free words first, and never a part of a mention", () => {
  const { article } = articleOf(["𝛼 [EGFR], VEGF and EGF", "EGF"]);
  const { spans, inside } = placesToAdd(article, 1, "egf");
  assert.deepEqual(
    spans.map(({ caption, start }) => [caption, start]),
    [
      [1, 17],
      [2, 0],
      [1, 9],
    ],
  );
  assert.deepEqual(
    inside.map(({ text }) => text),
    ["EGFR"],
  );
});

test("an edge moves by a whole visible character", () => {
  const { article, at } = articleOf(["𝛼 [p62] e\u0301"]);
  assert.equal(article.textOf(nudged(article, at(0), "start", -1)), "𝛼 p62");
  assert.equal(article.textOf(nudged(article, at(0), "end", 1)), "p62 e\u0301");
});
