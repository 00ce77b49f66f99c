"""What the linker keeps from curated captions beside its weights."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence

from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.linker.inputs import InputBuilder
from bioid_core.linker.memory import Memory
from bioid_core.linker.organisms.cues import words_of
from bioid_core.text.article import Article
from bioid_core.text.folding import fold
from bioid_core.text.identifiers import GENE, UNIPROT, without_isoform

_AGREEMENT = 0.9
_LEAST_LIFT, _TOPIC_WORDS = 2.5, 12


def unknown_entries(articles: Sequence[Article], kb: KnowledgeBase) -> list[tuple[str, str, int]]:
    """The identifiers that the knowledge base lacks, where the corpus gives their organism."""
    names: dict[tuple[str, int], Counter[str]] = defaultdict(Counter)
    for caption in (caption for article in articles for caption in article.captions):
        for each in caption.annotations:
            tax_ids = set(each.details.get("tax_id", "").split("|"))
            if len(tax_ids) > 1 or not (stated := tax_ids.pop()).isdecimal():
                continue
            # Beside a known identifier, the others are mostly the same gene in a rare strain.
            if len(each.identifiers) > 1 and any(map(kb.identified, each.identifiers)):
                continue
            organism = kb.organisms.get(int(stated))
            symbols = each.details.get("symbol", "").split("|")
            if len(symbols) != len(each.identifiers):
                symbols = [""] * len(each.identifiers)
            for identifier, symbol in zip(each.identifiers, symbols, strict=True):
                if identifier.startswith((GENE, UNIPROT)):
                    key = without_isoform(identifier), organism.tax_id if organism else int(stated)
                    names[key][symbol or caption.text[each.start : each.end]] += 1
    return [
        (identifier, symbols.most_common(1)[0][0], tax_id)
        for (identifier, tax_id), symbols in sorted(names.items())
        if tax_id and not kb.identified(identifier)
    ]


def cell_lines(articles: Sequence[Article], kb: KnowledgeBase) -> dict[str, int]:
    """The names that curators tied to a cell line, with its organism."""
    found: dict[str, Counter[int]] = defaultdict(Counter)
    for article in articles:
        lines = {
            (fold(caption.text[each.start : each.end]), organism.tax_id)
            for caption in article.captions
            for each in caption.other_entities
            if each.label.startswith("CVCL") and (organism := kb.organisms.get(each.tax_id))
        }
        for name, tax_id in lines:
            found[name][tax_id] += 1
    return {
        name: tax_id
        for name, counts in sorted(found.items())
        for tax_id, count in counts.most_common(1)
        if count >= _AGREEMENT * counts.total() and _is_telling(name, count, kb)
    }


def _is_telling(name: str, articles: int, kb: KnowledgeBase) -> bool:
    """Short names, plain words, numbers and genes' names are more often something else."""
    if len(name) < 3 or name.isdigit() or kb.named(name):
        return False
    if kb.cell_line(name):
        return articles > 1 or len(name) > 3
    return articles > 1 and not name.isalpha()


def topics(articles: Sequence[Article], kb: KnowledgeBase) -> dict[str, str]:
    """For each ortholog group, the words that several of its articles used far more than others."""
    everywhere: Counter[str] = Counter()
    beside: dict[str, Counter[str]] = defaultdict(Counter)
    counts: Counter[str] = Counter()
    for article in articles:
        bags: dict[str, set[str]] = defaultdict(set)
        for caption in article.captions:
            words = {
                w.text for w in words_of(caption.text) if len(w.text) > 1 and w.text[0].isalpha()
            }
            bags[""] |= words
            for identifier in {one for each in caption.annotations for one in each.identifiers}:
                for entry in kb.identified(identifier)[:1]:
                    bags[entry.family] |= words
        everywhere.update(bags.pop("", ()))
        counts.update(bags.keys())
        for family, words in bags.items():
            beside[family].update(words)
    found = {}
    for family, used in sorted(beside.items()):
        lifts = {
            word: (number, lift)
            for word, number in used.items()
            if number > 1
            and (lift := number / counts[family] * len(articles) / everywhere[word]) >= _LEAST_LIFT
        }
        best = sorted(lifts, key=lambda word: (-lifts[word][0] * math.log(lifts[word][1]), word))
        if best:
            found[family] = " ".join(best[:_TOPIC_WORDS])
    return found


def remember(builder: InputBuilder, articles: Sequence[Article]) -> None:
    for article in articles:
        builder.memory.add(Memory.of_article(article.captions, builder.kb))
    builder.forget()
