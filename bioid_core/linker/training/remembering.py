"""What the linker keeps from curated captions beside its weights."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.linker.inputs import InputBuilder
from bioid_core.linker.memory import Memory
from bioid_core.text.article import Article
from bioid_core.text.identifiers import GENE, UNIPROT, without_isoform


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


def only_remembered(
    memory: Memory, tables: KnowledgeBase, extended: KnowledgeBase
) -> frozenset[str]:
    """The keys of the entries that the tables alone do not have."""
    entries = (
        entry for identifier, _, _ in memory.entries for entry in extended.identified(identifier)
    )
    return frozenset(e.key for e in entries if not any(map(tables.identified, e.identifiers)))


@contextmanager
def left_out(article: Article, builder: InputBuilder, unlisted: frozenset[str]) -> Iterator[None]:
    """As if the builder had never seen the article. `unlisted` is from `only_remembered`."""
    own = Memory.of_article(article.captions, builder.kb)
    builder.memory.add(own, -1)
    builder.hidden = (unlisted & own.articles.keys()) - builder.memory.articles.keys()
    builder.forget()
    yield
    builder.memory.add(own)
    builder.hidden = frozenset()
    builder.forget()


def remember(builder: InputBuilder, articles: Sequence[Article]) -> None:
    for article in articles:
        builder.memory.add(Memory.of_article(article.captions, builder.kb))
    builder.forget()
