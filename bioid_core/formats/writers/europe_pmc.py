"""Europe PMC's annotation submission: an article a line, its mentions anchored by their context."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, BinaryIO

from bioid_core.formats.caption_fields import published_as
from bioid_core.formats.writers.jsonl import write_lines
from bioid_core.formats.writers.options import LeftOut, Options
from bioid_core.formats.writers.sentences import sentence_starts
from bioid_core.text.article import Article
from bioid_core.text.captions import Caption
from bioid_core.text.gold import status_of
from bioid_core.text.identifiers import identifier_url

_CONTEXT = 20
_MOST_LINES = 10_000
_PROVIDER = "bioid-curator"


@dataclass(slots=True)
class _Submission:
    paper: Article = field(default_factory=Article)
    sentences: int = 0
    annotations: list[dict[str, Any]] = field(default_factory=list)


def write_europe_pmc(captions: Iterable[Caption], stream: BinaryIO, options: Options) -> None:
    articles: dict[str, _Submission] = {}
    left_out, lines = LeftOut(), []
    for caption in captions:
        article, starts = (
            articles.setdefault(caption.article, _Submission()),
            sentence_starts(caption),
        )
        article.paper = article.paper.filled_from(published_as(caption))
        article.annotations += _annotations(caption, starts, article.sentences, left_out)
        article.sentences += len(starts)
    provider = options.provider.strip()
    for name, article in articles.items():
        pmcid, pmid = article.paper.pmcid, article.paper.pmid
        if not pmcid and not pmid:
            for _ in article.annotations:
                left_out.add("mention", "of articles without a PMCID or PMID", name)
        elif article.annotations:
            source = {"src": "PMC" if pmcid else "MED", "id": pmcid or pmid}
            lines.append(source | {"provider": provider or _PROVIDER, "anns": article.annotations})
    write_lines(lines, stream)
    left_out.tell(options)
    if len(lines) > _MOST_LINES:
        options.report(
            f"Europe PMC takes {_MOST_LINES:,} lines a file. Split this one to submit it."
        )
    if not provider:
        options.report(
            f'The provider is written as "{_PROVIDER}". To submit, give the name that Europe PMC '
            "assigned to you."
        )


def _annotations(
    caption: Caption, starts: list[int], before: int, left_out: LeftOut
) -> Iterator[dict[str, Any]]:
    text, chunks = caption.text, Counter[int]()
    for each in sorted(caption.annotations, key=lambda each: (each.start, each.end)):
        exact = text[each.start : each.end]
        prefix = text[max(0, each.start - _CONTEXT) : each.start]
        postfix = text[each.end : each.end + _CONTEXT]
        if not (links := dict.fromkeys(filter(None, map(identifier_url, each.identifiers)))):
            left_out.add("mention", "without a GeneID or accession", exact)
        elif not (prefix + postfix).strip():
            left_out.add("mention", "without neighbouring text", exact)
        else:
            chunks[sentence := before + bisect_right(starts, each.start)] += 1
            yield {
                "position": f"{sentence}.{chunks[sentence]}",
                "prefix": prefix,
                "exact": exact,
                "postfix": postfix,
                "section": "Figure",
                "type": "gene_proteins",
                "tags": [{"name": exact, "uri": link} for link in links],
            } | ({} if status_of(each) == "decision" else {"status": status_of(each)})
