import assert from "node:assert/strict";
import { test } from "node:test";
import { Article } from "../../../../bioid_app/web/desk/scripts/state/article.js";
import * as events from "../../../../bioid_app/web/desk/scripts/state/events.js";
import { offerOf } from "../../../../bioid_app/web/desk/scripts/state/mentions.js";
import { nudged, placesToAdd } from "../../../../bioid_app/web/desk/scripts/state/spans.js";

const LINKED = { outcome: "linked", picks: [{ key: "NCBI gene:1" }] };

/** Mentions stand in brackets. `apply` lays a change over the article, as an unsaved event is. */
function articleOf(texts, spreading = { decide: { undecided: "all" } }) {
  const mentions = [];
  const captions = texts.map((marked, at) => {
    let text = "";
    for (const [part, piece] of marked.split(/[[\]]/).entries()) {
      const start = [...text].length;
      const span = { caption: at + 1, start, end: start + [...piece].length, text: piece };
      const ranked = { candidates: [["NCBI gene:1", 0.9, 0]], noId: 0.1, proposal: LINKED };
      if (part % 2) mentions.push({ ...span, ...ranked, name: piece, group: piece, kind: "gene" });
      text += piece;
    }
    return { id: at + 1, text, panels: [] };
  });
  const article = new Article();
  article.setRanking({
    article: { id: 1 },
    entries: { "NCBI gene:1": { key: "NCBI gene:1", symbol: "A1BG" } },
    reasons: [[]],
    rankedFor: [[], []],
    ...{ captions, mentions, spreading, doubtful: [], organisms: [], stated: [] },
  });
  const patches = [];
  const apply = ({ patch }) => {
    patches.push(patch);
    article.setStates({}, patches);
  };
  article.setStates({}, []);
  return { article, apply, at: (index) => article.mentions[index] };
}

const hows = ({ mentions }) =>
  mentions.map(({ state }) => state && `${state.how} ${state.outcome}`);

test("which mentions follow is the server's table, and nothing else", () => {
  const followers = (spreading, outcome) => {
    const { article, apply, at } = articleOf(["[p62] [p62] [p62] [p62] [LC3]", "[p62]"], spreading);
    apply(events.decide(at(5), LINKED, [at(0), at(1), at(2)]));
    return article.followers(at(1), outcome).map((each) => article.mentions.indexOf(each));
  };
  assert.deepEqual(followers({ decide: { undecided: "all", applied: "later" } }), [2, 3]);
  assert.deepEqual(followers({ decide: { applied: "all", direct: "later" } }), [0, 2, 5]);
  assert.deepEqual(followers({ decide: { applied: "all" }, except: {} }, "rejected"), []);
});

test("a complete caption hides its undecided suggestions until that is undone", () => {
  const { article, apply } = articleOf(["[p62]", "[LC3]"]);
  apply(events.complete([1], true));
  assert.deepEqual(
    article.mentions.map(({ text }) => text),
    ["LC3"],
  );
  apply({ patch: { "1:-1:-1": null } });
  assert.equal(article.mentions.length, 2);
});

test("a resized span has none of the old one's candidates", () => {
  const { article, apply, at } = articleOf(["[ERK]1 blots"]);
  const change = events.resize(article, at(0), article.unranked(nudged(article, at(0), "end", 1)));
  apply(change);
  assert.deepEqual([at(0).text, at(0).candidates, offerOf(at(0))], ["ERK1", [], null]);
  assert.deepEqual([article.isRanked, change.event.verdict.shown], [false, []]);
});

test("resizing keeps an answer that was chosen there, and drops one that only spread there", () => {
  const { article, apply, at } = articleOf(["[ERK]1 [ERK]2"]);
  apply(events.decide(at(0), LINKED, [at(1)]));
  for (const index of [0, 1])
    apply(
      events.resize(article, at(index), article.unranked(nudged(article, at(index), "end", 1))),
    );
  assert.deepEqual(hows(article), ["direct linked", "direct open"]);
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

test("a panel's organism outlasts a later one for its figure", () => {
  const { article, apply, at } = articleOf(["[p62] [p62]"]);
  apply(events.setOrganisms(article, [9606], { caption: 1, start: 4, end: 7 }));
  apply(events.setOrganisms(article, [10090], { caption: 1, start: 0, end: 7 }));
  assert.deepEqual([article.toldAt(at(0)), article.toldAt(at(1))], [[10090], [9606]]);
});

test("Enter on a flagged mention never offers the proposal", () => {
  const { apply, at } = articleOf(["[p62] [LC3]"]);
  const own = [{ key: "NCBI gene:2" }];
  apply(events.decide(at(0), { outcome: "flagged", picks: own }, []));
  apply(events.decide(at(1), { outcome: "flagged" }, []));
  assert.deepEqual([offerOf(at(0)).picks, offerOf(at(1))], [own, null]);
});

test("an unticked use loses the answer that had spread to it", () => {
  const { article, apply, at } = articleOf(["[p62] [p62] [p62]"]);
  apply(events.decide(at(0), LINKED, [at(1), at(2)]));
  apply(events.decide(at(0), LINKED, [at(1)], [at(2)]));
  assert.deepEqual(hows(article), ["direct linked", "listed linked", "direct open"]);
});

test("a confirmed role outlasts the answer that spreads to its mention", () => {
  const { article, apply, at } = articleOf(["[p62] [p62]"]);
  apply(events.setRole(at(1), "normalizing"));
  apply(events.decide(at(0), LINKED, article.followers(at(0))));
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
      [1, 9],
      [2, 0],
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
