"""Europe PMC's annotation submission: an article a line, its mentions anchored by their context."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO
from urllib.parse import quote

from bioid_core.formats.writers.jsonl import write_lines
from bioid_core.formats.writers.options import LeftOut, Options
from bioid_core.formats.writers.submitting import NAME_THE_ARTICLE, submitted
from bioid_core.text.article import Article, Passage
from bioid_core.text.captions import Annotation, Caption
from bioid_core.text.gold import status_of
from bioid_core.text.identifiers import identifier_url
from bioid_core.text.sentences import sentence_starts

_CONTEXT = 20
_MOST_LINES = 10_000
_PROVIDER = "bioid-curator"
_SECTIONS = ("Title", "Abstract", "Introduction", "Methods", "Results", "Discussion", "Conclusion")


def write_europe_pmc(articles: Iterable[Article], stream: BinaryIO, options: Options) -> None:
    left_out, provider = LeftOut(), options.provider.strip()
    lines = [
        {"src": "PMC", "id": article.pmcid, "provider": provider or _PROVIDER, "anns": found}
        for article in submitted(articles, options, left_out)
        if (found := list(_annotations(article, left_out)))
    ]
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


def _annotations(article: Article, left_out: LeftOut) -> Iterator[dict[str, Any]]:
    parts: list[Caption | Passage] = [*article.captions, *article.passages]
    before, chunks = 0, Counter[int]()
    for part in parts:
        text, starts = part.text, sentence_starts(part.text)
        for each in sorted(part.annotations, key=lambda each: (each.start, each.end)):
            exact = text[each.start : each.end]
            prefix = text[max(0, each.start - _CONTEXT) : each.start]
            postfix = text[each.end : each.end + _CONTEXT]
            if not article.pmcid:  # Under a PMID it has only the abstract to anchor them in.
                cause = "of articles without a PMCID"
                left_out.add("mention", cause, article.name, NAME_THE_ARTICLE)
            elif not (links := _links(each)):
                left_out.add("mention", "without a GeneID or accession", exact)
            elif not (section := _section(part)):
                left_out.add("mention", "in a figure's lettering or a supplement", exact)
            elif not (prefix + postfix).strip():
                left_out.add("mention", "without neighbouring text", exact)
            else:
                chunks[sentence := before + bisect_right(starts, each.start)] += 1
                yield {
                    "position": f"{sentence}.{chunks[sentence]}",
                    "prefix": prefix,
                    "exact": exact,
                    "postfix": postfix,
                    "section": section,
                    "type": "gene_proteins",
                    "tags": [{"name": exact, "uri": link} for link in links],
                } | ({} if status_of(each) == "decision" else {"status": status_of(each)})
        before += len(starts)


def _links(annotation: Annotation) -> list[str]:
    """A family has its own: a link to each member would say that the name means every one."""
    source, _, family = annotation.details.get("family", "").partition(":")
    if source == "FamPlex" and annotation.identifiers:
        return [f"https://identifiers.org/fplx:{quote(family, safe='')}"]
    return list(dict.fromkeys(filter(None, map(identifier_url, annotation.identifiers))))


def _section(part: Caption | Passage) -> str:
    """Empty where Europe PMC has no text to anchor a mention in."""
    if isinstance(part, Caption):
        return "Figure"
    if part.kind == "row":
        return "Table"
    if part.label or part.kind == "lettering":
        return ""
    return next((each for each in _SECTIONS if each.lower() in part.section.lower()), "Article")
