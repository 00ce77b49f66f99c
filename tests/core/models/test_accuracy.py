"""Floors just under the shipped models' scores, so that a worse model or a broken feature shows."""

import json
import lzma
import re
from functools import reduce
from pathlib import Path

import pytest

from bioid_core.evaluation.classes import Classes
from bioid_core.evaluation.report import evaluate
from bioid_core.formats import Source, read_captions
from bioid_core.text.captions import ROLES, Annotation, Caption, Entity, by_article

SETS = ("model-written", "Bio-ID", "SourceData")
FLOORS = {
    "strict f1": (0.94, 0.91, 0.89),
    "overlap f1": (0.94, 0.935, 0.92),
    "roles accuracy": (0.88, None, 0.82),
    "entities cell strict f1": (0.83, 0.84, 0.9),
    "entities organism strict f1": (0.88, 0.64, 0.83),
    "linked_known f1": (0.91, 0.82, 0.735),
    "top1": (0.95, 0.87, 0.725),
    "top5": (0.98, 0.935, 0.88),
    "other_organisms top1": (0.95, 0.58, 0.49),
}
"""The keys of a figure of `bioid evaluate --json`, and its floor on each of SETS."""
EVERY = 8
"""Of the corpora's dev articles, every so many are scored."""

LABELLED = re.compile(r"\[(?P<role>\w):(?P<gene>[^]]+)\]|\{(?P<cell>[^}]+)\}|<(?P<organism>[^>]+)>")


def identifiers(kb, symbol, tax_id):
    """Frogs have two copies of a gene, and either will do."""
    names = (symbol, f"{symbol}.L", f"{symbol}.S")
    entries = (m.entry for name in names for m in kb.named(name, organisms=[tax_id]))
    found = tuple(each for entry in entries if entry.symbol in names for each in entry.identifiers)
    assert found, f"{symbol} is no symbol of taxon {tax_id}"
    return found


def written_caption(kb, line, article, tax_id):
    text, done, genes, entities = "", 0, [], []
    for match in LABELLED.finditer(line):
        name, stated, symbol = match[match.lastgroup].partition("=")
        text += line[done : match.start()] + name
        done, place = match.end(), (len(text) - len(name), len(text))
        if match["gene"]:
            symbol, _, other = (symbol if stated else name).partition("@")
            gold = identifiers(kb, symbol, int(other or tax_id)) if symbol else ()
            role = next(role for role in ROLES if role[0] == match["role"])
            genes.append(Annotation(*place, "protein", gold, {"role": role}))
        else:
            entities.append(Entity(*place, f"{match.lastgroup}:{name}"))
    labels = {"annotations": tuple(genes), "other_entities": tuple(entities)}
    return Caption(id=line[:3], article=article, text=text + line[done:], **labels)


def model_written(kb):
    blocks = Path(__file__).with_name("model_written.txt").read_text("utf-8").split("\n\n")[1:]
    return [
        written_caption(kb, line, str(at), tax_id)
        for at, (tax_id, *lines) in enumerate(map(str.splitlines, blocks))
        for line in lines
    ]


def bioid(shared):
    articles = by_article(read_captions([shared / "bioid/dev.tar.gz"]))
    return [caption for article in articles[::EVERY] for caption in article]


def sourcedata(shared):
    articles = {}
    for line in lzma.decompress((shared / "sourcedata/dev.jsonl.xz").read_bytes()).splitlines():
        if not (panel := json.loads(line))["in_bioid"]:
            articles.setdefault(panel["article"], []).append(line)
    lines = (line for article in list(articles.values())[::EVERY] for line in article)
    return list(read_captions([Source.of_bytes("dev.jsonl", b"\n".join(lines))]))


@pytest.mark.parametrize("name", SETS)
def test_the_shipped_models_stay_above_their_floors(name, pipeline, kb, request):
    if name == "model-written":
        gold = model_written(kb)
    else:
        gold = {"Bio-ID": bioid, "SourceData": sourcedata}[name](request.getfixturevalue("shared"))
    figures = evaluate(pipeline, gold, Classes(kb=kb), thorough=False).figures
    floors = {key: row[SETS.index(name)] for key, row in FLOORS.items()}
    scores = {k: reduce(dict.get, k.split(), figures) for k in floors if floors[k] is not None}
    assert {key: score for key, score in scores.items() if score < floors[key]} == {}
