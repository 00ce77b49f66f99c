"""Fits what all linkers share: the species of cell lines, and the weights after the network.

python -m tools.fit_linker_weights sourcedata/train.jsonl.xz

The inputs are articles that the shipped linker was trained on. Each is linked as if it were new:
its votes are left out of the memory, and its organism is guessed by a classifier that never saw it.
"""

import json
import random
import sys
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

import bioid_core
from bioid_core.formats import read_articles
from bioid_core.kb import open_knowledge_base
from bioid_core.linker.answers import LinkMaker
from bioid_core.linker.evidence import Evidence
from bioid_core.linker.linker import Linker
from bioid_core.linker.organisms.cues import CELL_LINES_FILE
from bioid_core.linker.panel_texts import MentionPosition
from bioid_core.linker.ranking.genes import gene_columns, no_id_columns
from bioid_core.linker.ranking.weights import FILE, shipped_weights
from bioid_core.linker.training.cell_lines import learn_cell_lines
from bioid_core.linker.training.organisms import caption_bags, train_classifiers
from bioid_core.linker.training.regression import Choice, choice_weights, fitted
from bioid_core.linker.training.remembering import left_out, only_remembered
from bioid_core.text.article import Article

_FOLDS = 3
_NOT_FITTED = ("source in the paper", "chosen", "chosen for this name")
"""The corpus has no prose and no curator. These were chosen on whole papers, and on dev."""
_TRUST = 0.8
"""The network is more often right on its training articles. Chosen on SourceData's dev."""

Labelled = tuple[LinkMaker, list[tuple[str, ...]]]
"""An article, and the identifiers of each of its mentions."""


def as_if_new(articles: list[Article], linker: Linker) -> Iterator[Labelled]:
    builder, chance = linker.builder, random.Random(1)
    folds = train_classifiers([caption_bags(each, linker.kb, chance) for each in articles], _FOLDS)
    unlisted = only_remembered(builder.memory, open_knowledge_base(), linker.kb)
    for number, article in enumerate(articles):
        builder.classifier = folds.without[number % _FOLDS]
        spans = [(at, a) for at, each in enumerate(article.captions) for a in each.annotations]
        if spans:
            gold = [a.identifiers for _, a in spans]
            positions = [MentionPosition(at, a.start, a.end) for at, a in spans]
            with left_out(article, builder, unlisted):
                yield linker.link_maker(article, positions, Evidence()), gold


def fit(labelled: Iterable[Labelled]) -> dict[str, dict[str, float]]:
    """The columns are those that have a weight now."""
    weights = {part: dict(each) for part, each in shipped_weights()._asdict().items()}
    organism_names = [name for name in weights["organism"] if name not in _NOT_FITTED]
    known_names = [name for name in weights["no_id"] if name != "network"]
    genes, organisms, known = [], [], []
    for maker, gold in labelled:
        for name in (name for name in maker.article.names if name.shortlist):
            options, size = maker.options(name)[0], len(name.mentions)
            # Fifty mentions of one name are nearer to one example than to fifty.
            weight, (entry_count, gene_count) = size**-0.6, options.members.shape
            columns, no_id = maker.organisms.columns(options, name.mentions), no_id_columns(options)
            by_entry = _table(columns, organism_names, size, entry_count)
            by_gene = _table(gene_columns(options), weights["gene"], size, gene_count)
            by_mention = _table(no_id, known_names, size)
            for row, wanted in enumerate(set(gold[mention]) for mention in name.mentions):
                if not wanted:
                    continue
                right = np.array([not wanted.isdisjoint(e.identifiers) for e in options.entries])
                gene = right @ options.members > 0
                rivals = gene[options.gene_of]
                if right.any():
                    genes.append(Choice(by_gene[row], gene, weight))
                    organisms.append(Choice(by_entry[row, rivals], right[rivals], weight))
                if "known" in no_id:
                    known.append((by_mention[row], not right.any(), weight))
    model = fitted(*map(np.array, zip(*known, strict=True)), fit_intercept=False)
    for part, names, values in (
        ("gene", list(weights["gene"]), _TRUST * choice_weights(genes)),
        ("organism", organism_names, _TRUST * choice_weights(organisms)),
        ("no_id", known_names, model.coef_[0]),
    ):
        weights[part].update(zip(names, values.round(2).tolist(), strict=True))
    return weights


def _table(columns: Mapping[str, Any], names: Iterable[str], *shape: int) -> Any:
    return np.stack([np.broadcast_to(columns.get(name, 0.0), shape) for name in names], -1)


def main() -> None:
    bioid_core.tune_process()
    articles = list(read_articles(sys.argv[1:]))
    lines = learn_cell_lines(articles, open_knowledge_base())
    CELL_LINES_FILE.write_text(json.dumps(lines, indent=0) + "\n", "utf-8")
    weights = fit(as_if_new(articles, bioid_core.load().linker))
    FILE.write_text(json.dumps(weights, indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    main()
