"""The output formats, and what each is given to write."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any, BinaryIO

from bioid_core.formats.holding import joined
from bioid_core.formats.writers.alliance import write_alliance
from bioid_core.formats.writers.bioc import write_bioc_json, write_bioc_xml
from bioid_core.formats.writers.conll import write_conll, write_iob
from bioid_core.formats.writers.europe_pmc import write_europe_pmc
from bioid_core.formats.writers.gene_table import write_gene_table
from bioid_core.formats.writers.jsonl import write_jsonl, write_lines
from bioid_core.formats.writers.mention_table import write_annotation_table, write_suggestion_table
from bioid_core.formats.writers.options import LeftOut, Options
from bioid_core.formats.writers.pubtator import write_pubtator
from bioid_core.formats.writers.table import TABLE_FORMATS
from bioid_core.linker.names.nomenclature import read_name
from bioid_core.support.errors import InputError
from bioid_core.text.article import Article
from bioid_core.text.captions import Annotation, Caption, articles_of

if TYPE_CHECKING:
    from bioid_core.text.mentions import AnnotatedCaption


@dataclass(frozen=True, slots=True)
class Format:
    label: str
    suffix: str
    media_type: str
    write: Callable[[Iterable[Any], BinaryIO, Options], None]
    takes_articles: bool = False
    """Whether it describes whole papers. The others are given one caption after another."""


def find_format(name: str) -> Format:
    if name not in FORMATS:
        raise InputError(
            f'"{name}" is not an output format. The formats are: {", ".join(FORMATS)}.'
        )
    return FORMATS[name]


def write_articles(
    articles: Iterable[Article], format: str, stream: BinaryIO, options: Options
) -> None:
    """Write articles with the annotations of their captions and passages."""
    left_out = LeftOut()

    def captions() -> Iterator[Caption]:
        for article in articles:
            yield from article.captions
            for passage in article.passages:
                for each in passage.annotations:
                    name = passage.text[each.start : each.end]
                    left_out.add("mention", "outside the legends", name, "See the gene table.")

    if (chosen := find_format(format)).takes_articles:
        chosen.write(articles, stream, options)
    else:
        write_captions(captions(), format, stream, options=options)
        left_out.tell(options)


def write_captions(
    captions: Iterable[Caption], format: str, stream: BinaryIO, *, options: Options | None = None
) -> None:
    """Write captions with their annotations: decisions, gold, or marked suggestions."""
    chosen = find_format(format)
    given = articles_of(captions) if chosen.takes_articles else map(_with_variants, captions)
    chosen.write(given, stream, options or Options())


def write_annotated(
    annotated: Iterable[tuple[Article, list["AnnotatedCaption"]]],
    format: str,
    stream: BinaryIO,
    options: Options,
) -> None:
    """Write articles with what the models propose in their captions."""
    if (chosen := find_format(format)).takes_articles:
        parts = (replace(a, captions=tuple(c.suggested() for c in own)) for a, own in annotated)
        chosen.write(joined(parts), stream, replace(options, suggestions=True))
    else:
        write_suggestions((c for _, own in annotated for c in own), format, stream, options=options)


def write_suggestions(
    annotated: Iterable["AnnotatedCaption"],
    format: str,
    stream: BinaryIO,
    *,
    options: Options | None = None,
) -> None:
    """Write what the models propose, with scores and candidates where there is room."""
    if format == "jsonl":
        write_lines((each.to_dict() for each in annotated), stream)
    elif format in TABLE_FORMATS:
        write_suggestion_table(format, ((a.suggested(), a.mentions) for a in annotated), stream)
    else:
        options = replace(options or Options(), suggestions=True)
        write_captions((each.suggested() for each in annotated), format, stream, options=options)


def _with_variants(caption: Caption) -> Caption:
    """Where nobody has stated one, the variant is what the nomenclature reads."""

    def filled(each: Annotation) -> Annotation:
        variant = each.details.get("variant") or read_name(caption, each.start, each.end).variant
        return replace(each, details={**each.details, "variant": variant}) if variant else each

    return replace(caption, annotations=tuple(map(filled, caption.annotations)))


def _write_genes(
    format: str, articles: Iterable[Article], stream: BinaryIO, options: Options
) -> None:
    write_gene_table(articles, format, stream, options.knowledge_base())


_TSV, _LINES = "text/tab-separated-values", "application/x-ndjson"
XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

FORMATS: Mapping[str, Format] = {
    "genes-xlsx": Format(
        "Gene table, Excel", ".genes.xlsx", XLSX, partial(_write_genes, "xlsx"), takes_articles=True
    ),
    "genes": Format(
        "Gene table, TSV", ".genes.tsv", _TSV, partial(_write_genes, "tsv"), takes_articles=True
    ),
    "jsonl": Format("JSON Lines", ".jsonl", _LINES, write_jsonl),
    "tsv": Format("Mentions, TSV", ".tsv", _TSV, partial(write_annotation_table, "tsv")),
    "csv": Format("Mentions, CSV", ".csv", "text/csv", partial(write_annotation_table, "csv")),
    "xlsx": Format("Mentions, Excel", ".xlsx", XLSX, partial(write_annotation_table, "xlsx")),
    "bioc": Format("BioC XML", ".xml", "application/xml", write_bioc_xml),
    "bioc-json": Format("BioC JSON", ".json", "application/json", write_bioc_json),
    "pubtator": Format("PubTator", ".pubtator", "text/plain", write_pubtator),
    "conll": Format("CoNLL", ".conll", "text/plain", write_conll),
    "iob": Format("IOB for spaCy", ".iob", "text/plain", write_iob),
    "europepmc": Format(
        "Europe PMC annotations", ".europepmc.jsonl", _LINES, write_europe_pmc, takes_articles=True
    ),
    "alliance": Format(
        "Alliance tags", ".alliance.jsonl", _LINES, write_alliance, takes_articles=True
    ),
}
