"""What the linker keeps from curated captions beside its weights."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.linker.inputs import InputBuilder
from bioid_core.linker.memory import Memory
from bioid_core.text.article import Article
from bioid_core.text.folding import fold
from bioid_core.text.identifiers import GENE, UNIPROT, without_isoform

_AGREEMENT = 0.9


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


def remember(builder: InputBuilder, articles: Sequence[Article]) -> None:
    for article in articles:
        builder.memory.add(Memory.of_article(article.captions, builder.kb))
    builder.forget()
