"""One piece of work: a few articles in, their mentions out, both as compressed JSON."""

import gzip
import hashlib
import json
import threading
from collections.abc import Iterable, Iterator
from dataclasses import asdict, astuple, dataclass, fields, replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import bioid_core
from bioid_core.formats.holding import as_json, from_json, joined
from bioid_core.kb.entry import Entry
from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.models import versions
from bioid_core.support.errors import BioidError
from bioid_core.text.article import Article
from bioid_core.text.captions import Caption, Entity
from bioid_core.text.mentions import AnnotatedCaption, Candidate, Mention, ProposedFamily

if TYPE_CHECKING:
    from bioid_core.pipeline import Pipeline

FORMAT_VERSION = 4

Annotated = tuple[Article, list[AnnotatedCaption]]

_PORTION = 500
"""Captions and passages."""
_LONGEST_PART = 2000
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


def portions(articles: Iterable[Article]) -> Iterator[list[Article]]:
    """What is annotated at a time, by one process as by a worker. Files may share an article."""
    portion: list[Article] = []
    size = 0
    for article in articles:
        for start in range(0, len(article.captions), _LONGEST_PART):
            if size >= (
                _LONGEST_PART if portion and portion[-1].name == article.name else _PORTION
            ):
                yield joined(portion)
                portion, size = [], 0
            portion.append(replace(article, captions=article.captions[start:][:_LONGEST_PART]))
            size += len(portion[-1].captions) + len(article.passages)
    if portion:
        yield joined(portion)


def annotate(
    pipeline: "Pipeline", portion: list[Article], organism: str | None, keep_spans: bool
) -> Iterator[Annotated]:
    done = pipeline.annotate_articles(portion, organism=organism, keep_spans=keep_spans)
    return zip(portion, done, strict=True)


def pack(portion: list[Article], options: Options) -> bytes:
    """Equal work gives equal bytes, so that their hash can name the result."""
    articles = as_json(portion).decode()
    return _compressed({"format": FORMAT_VERSION, "options": asdict(options), "articles": articles})


def annotate_packed(packed: bytes) -> bytes:
    """What a worker runs."""
    work = json.loads(gzip.decompress(packed))
    if work["format"] != FORMAT_VERSION:
        raise BioidError("A worker has another release of BioID Curator. Install the same on all.")
    options = Options(**work["options"])
    with _loading:
        pipeline = _load(options.model, options.made_with)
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

    annotated = annotate(
        pipeline, from_json(work["articles"]), options.organism, options.keep_spans
    )
    results = [
        {
            "organisms": each.organisms,
            "named_organisms": each.named_organisms,
            "entities": list(map(astuple, each.entities)),
            "mentions": list(map(packed_mention, each.mentions)),
        }
        for _, captions in annotated
        for each in captions
    ]
    return _compressed({"entries": [asdict(entry) for entry in entries], "captions": results})


def unpack(portion: list[Article], packed: bytes) -> Iterator[Annotated]:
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

    def annotated(caption: Caption, each: dict[str, Any]) -> AnnotatedCaption:
        return AnnotatedCaption(
            caption=caption,
            mentions=tuple(map(mention, each["mentions"])),
            organisms=tuple(map(tuple, each["organisms"])),
            named_organisms=tuple(each["named_organisms"]),
            entities=tuple(Entity(*entity) for entity in each["entities"]),
        )

    results = iter(result["captions"])
    for article in portion:
        yield article, [annotated(caption, next(results)) for caption in article.captions]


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
