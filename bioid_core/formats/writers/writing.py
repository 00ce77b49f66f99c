"""The output formats, and what each is given to write."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, BinaryIO

from bioid_core.formats.writers.alliance import write_alliance
from bioid_core.formats.writers.bioc import write_bioc_json, write_bioc_xml
from bioid_core.formats.writers.conll import write_conll, write_iob
from bioid_core.formats.writers.europe_pmc import write_europe_pmc
from bioid_core.formats.writers.genes import write_genes
from bioid_core.formats.writers.jsonl import write_jsonl, write_lines
from bioid_core.formats.writers.mention_table import write_annotation_table, write_suggestion_table
from bioid_core.formats.writers.options import Options
from bioid_core.formats.writers.pubtator import write_pubtator
from bioid_core.formats.writers.table import TABLE_FORMATS
from bioid_core.support.errors import InputError
from bioid_core.text.captions import Caption

if TYPE_CHECKING:
    from bioid_core.text.mentions import AnnotatedCaption


@dataclass(frozen=True, slots=True)
class Format:
    label: str
    suffix: str
    media_type: str
    write: Callable[[Iterable[Caption], BinaryIO, Options], None]


def find_format(name: str) -> Format:
    if name not in FORMATS:
        raise InputError(f'"{name}" is not an output format. Choose from {", ".join(FORMATS)}.')
    return FORMATS[name]


def write_captions(
    captions: Iterable[Caption], format: str, stream: BinaryIO, *, options: Options | None = None
) -> None:
    """Write captions with their annotations: decisions, gold, or marked suggestions."""
    find_format(format).write(captions, stream, options or Options())


def write_suggestions(
    annotated: Iterable["AnnotatedCaption"],
    format: str,
    stream: BinaryIO,
    *,
    options: Options | None = None,
) -> None:
    """Write what the models propose, with scores and candidates where there is room."""
    chosen = find_format(format)
    if format == "jsonl":
        write_lines((each.to_dict() for each in annotated), stream)
    elif format in TABLE_FORMATS:
        write_suggestion_table(format, ((a.suggested(), a.mentions) for a in annotated), stream)
    else:
        chosen.write(
            (a.suggested() for a in annotated),
            stream,
            replace(options or Options(), suggestions=True),
        )


_TSV, _LINES = "text/tab-separated-values", "application/x-ndjson"
_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

FORMATS: Mapping[str, Format] = {
    "jsonl": Format("JSON Lines", ".jsonl", _LINES, write_jsonl),
    "tsv": Format("Mentions, TSV", ".tsv", _TSV, partial(write_annotation_table, "tsv")),
    "csv": Format("Mentions, CSV", ".csv", "text/csv", partial(write_annotation_table, "csv")),
    "xlsx": Format("Mentions, Excel", ".xlsx", _XLSX, partial(write_annotation_table, "xlsx")),
    "bioc": Format("BioC XML", ".xml", "application/xml", write_bioc_xml),
    "bioc-json": Format("BioC JSON", ".json", "application/json", write_bioc_json),
    "pubtator": Format("PubTator", ".pubtator", "text/plain", write_pubtator),
    "conll": Format("CoNLL", ".conll", "text/plain", write_conll),
    "iob": Format("IOB for spaCy", ".iob", "text/plain", write_iob),
    "genes": Format("Gene table, TSV", ".genes.tsv", _TSV, partial(write_genes, "tsv")),
    "genes-xlsx": Format("Gene table, Excel", ".genes.xlsx", _XLSX, partial(write_genes, "xlsx")),
    "europepmc": Format("Europe PMC annotations", ".europepmc.jsonl", _LINES, write_europe_pmc),
    "alliance": Format("Alliance tags", ".alliance.jsonl", _LINES, write_alliance),
}
