"""One piece of work: some hundred captions in, their mentions out, both as compressed JSON."""

import gzip
import hashlib
import json
import threading
from collections.abc import Iterator, Sequence
from dataclasses import asdict, astuple, dataclass, fields, replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import bioid_core
from bioid_core.kb.entry import Entry
from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.models import versions
from bioid_core.support.errors import BioidError
from bioid_core.support.numbering import number
from bioid_core.text.article import Article, Passage
from bioid_core.text.captions import Annotation, Caption, Entity
from bioid_core.text.markup import Markup
from bioid_core.text.mentions import AnnotatedCaption, Candidate, Mention, ProposedFamily

if TYPE_CHECKING:
    from bioid_core.pipeline import Pipeline

FORMAT_VERSION = 3

_loading = threading.Lock()


@dataclass(frozen=True, slots=True, kw_only=True)
class Options:
    model: str | None
    """A folder that every worker has; without one, each uses its active model."""
    made_with: str
    """The `identity` of the models and the knowledge base that every worker must have."""
    organism: str | None
    keep_spans: bool


def identity(model: str | Path | None, kb: KnowledgeBase) -> str:
    """Version numbers are an installation's own, so the weights themselves are compared."""
    folder = versions.active_model() if model is None else Path(model)
    versions.read_version(folder)
    digest = hashlib.sha256()
    for path in sorted(folder.glob("*.safetensors")):
        digest.update(path.read_bytes())
    return f"model {digest.hexdigest()[:12]} and knowledge base {kb.version}"


def pack(captions: Sequence[Caption], options: Options) -> bytes:
    """Equal work gives equal bytes, so that their hash can name the result."""
    papers, paper_of = number(replace(caption.paper, figures=()) for caption in captions)
    rows = [
        {
            name: getattr(caption, name)
            for name in ("article", "text", "figure", "organism", "markup")
        }
        | {"spans": [(a.start, a.end, a.kind) for a in caption.annotations if options.keep_spans]}
        | {"paper": paper}
        for caption, paper in zip(captions, paper_of.tolist(), strict=True)
    ]
    work = {"options": asdict(options), "papers": list(map(asdict, papers)), "captions": rows}
    return _compressed({"format": FORMAT_VERSION, **work})


def annotate_packed(packed: bytes) -> bytes:
    """What a worker runs."""
    work = json.loads(gzip.decompress(packed))
    if work["format"] != FORMAT_VERSION:
        raise BioidError("A worker has another release of BioID Curator. Install the same on all.")
    options = Options(**work["options"])
    with _loading:
        pipeline = _load(options.model, options.made_with)
    papers = [
        Article(
            **_with_tuples(
                each | {"passages": [Passage(**_with_tuples(p)) for p in each["passages"]]}
            )
        )
        for each in work["papers"]
    ]
    captions = [
        Caption(
            id="",
            annotations=tuple(Annotation(*span) for span in row.pop("spans")),
            markup=tuple(Markup(*each) for each in row.pop("markup")),
            paper=papers[row.pop("paper")],
            **row,
        )
        for row in work["captions"]
    ]
    entries: dict[Entry, int] = {}

    def numbered(entry: Entry) -> int:
        return entries.setdefault(entry, len(entries))

    def packed_mention(m: Mention) -> dict[str, Any]:
        family = m.family and (
            m.family.identifier,
            m.family.name,
            list(map(numbered, m.family.members)),
        )
        candidates = [(numbered(c.entry), c.score, c.reasons, c.cue) for c in m.candidates]
        plain = {field.name: getattr(m, field.name) for field in fields(m)}
        return plain | {"candidates": candidates, "family": family}

    annotated = pipeline.annotate_all(
        captions, organism=options.organism, keep_spans=options.keep_spans
    )
    results = [
        {
            "organisms": each.organisms,
            "named_organisms": each.named_organisms,
            "entities": list(map(astuple, each.entities)),
            "mentions": list(map(packed_mention, each.mentions)),
        }
        for each in annotated
    ]
    return _compressed({"entries": [asdict(entry) for entry in entries], "captions": results})


def unpack(captions: Sequence[Caption], packed: bytes) -> Iterator[AnnotatedCaption]:
    result = json.loads(gzip.decompress(packed))
    entries = [Entry(**_with_tuples(each)) for each in result["entries"]]

    def mention(values: dict[str, Any]) -> Mention:
        values["candidates"] = tuple(
            Candidate(entries[at], score, tuple(reasons), cue=cue and tuple(cue))
            for at, score, reasons, cue in values["candidates"]
        )
        if values["family"]:
            identifier, name, members = values["family"]
            values["family"] = ProposedFamily(
                identifier, name, tuple(entries[at] for at in members)
            )
        return Mention(**values)

    for caption, each in zip(captions, result["captions"], strict=True):
        yield AnnotatedCaption(
            caption=caption,
            mentions=tuple(map(mention, each["mentions"])),
            organisms=tuple(map(tuple, each["organisms"])),
            named_organisms=tuple(each["named_organisms"]),
            entities=tuple(Entity(*entity) for entity in each["entities"]),
        )


def _with_tuples(values: dict[str, Any]) -> dict[str, Any]:
    return {name: tuple(each) if isinstance(each, list) else each for name, each in values.items()}


@lru_cache(maxsize=1)
def _load(model: str | None, made_with: str) -> "Pipeline":
    bioid_core.tune_process()
    pipeline = bioid_core.load(model)
    if (found := identity(model, pipeline.kb)) != made_with:
        raise BioidError(
            f"A worker has {found}, but this run uses {made_with}. Give every worker the same."
        )
    return pipeline


def _compressed(value: object) -> bytes:
    return gzip.compress(json.dumps(value).encode(), compresslevel=3, mtime=0)
