"""One piece of work: some hundred captions in, their mentions out, both as compressed JSON."""

import gzip
import hashlib
import json
import threading
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import bioid_core
from bioid_core.kb.base import KnowledgeBase
from bioid_core.kb.entry import Entry
from bioid_core.models import versions
from bioid_core.support.errors import BioidError
from bioid_core.text.captions import Annotation, Caption
from bioid_core.text.mentions import AnnotatedCaption, Candidate, Mention

if TYPE_CHECKING:
    from bioid_core.pipeline import Pipeline

FORMAT_VERSION = 1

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
    rows = [
        {
            name: getattr(caption, name)
            for name in ("article", "text", "organism", "title", "abstract")
        }
        | {"spans": [(a.start, a.end, a.kind) for a in caption.annotations if options.keep_spans]}
        for caption in captions
    ]
    return _compressed({"format": FORMAT_VERSION, "options": asdict(options), "captions": rows})


def annotate_packed(packed: bytes) -> bytes:
    """What a worker runs."""
    work = json.loads(gzip.decompress(packed))
    if work["format"] != FORMAT_VERSION:
        raise BioidError("A worker has another release of BioID Curator. Install the same on all.")
    options = Options(**work["options"])
    with _loading:
        pipeline = _load(options.model, options.made_with)
    captions = [
        Caption(id="", annotations=tuple(Annotation(*span) for span in row.pop("spans")), **row)
        for row in work["captions"]
    ]
    entries: dict[Entry, int] = {}
    results = [
        (
            each.organisms,
            [
                (
                    (m.start, m.end, m.kind, m.confidence, m.no_id_score),
                    [
                        (entries.setdefault(c.entry, len(entries)), c.score, c.reasons)
                        for c in m.candidates
                    ],
                )
                for m in each.mentions
            ],
        )
        for each in pipeline.annotate_all(
            captions, organism=options.organism, keep_spans=options.keep_spans
        )
    ]
    return _compressed({"entries": [asdict(entry) for entry in entries], "captions": results})


def unpack(captions: Sequence[Caption], packed: bytes) -> Iterator[AnnotatedCaption]:
    """Candidates come without their attention, which no file format holds."""
    result = json.loads(gzip.decompress(packed))
    entries = [
        Entry(**{name: tuple(v) if isinstance(v, list) else v for name, v in fields.items()})  # type: ignore[arg-type]
        for fields in result["entries"]
    ]
    for caption, (organisms, rows) in zip(captions, result["captions"], strict=True):
        mentions = tuple(
            Mention(
                start=start,
                end=end,
                text=caption.text[start:end],
                kind=kind,
                confidence=confidence,
                no_id_score=no_id,
                candidates=tuple(Candidate(entries[at], p, tuple(why)) for at, p, why in ranked),
            )
            for (start, end, kind, confidence, no_id), ranked in rows
        )
        yield AnnotatedCaption(
            caption=caption, mentions=mentions, organisms=tuple(map(tuple, organisms))
        )


@lru_cache(maxsize=1)
def _load(model: str | None, made_with: str) -> "Pipeline":
    pipeline = bioid_core.load(model)
    if (found := identity(model, pipeline.kb)) != made_with:
        raise BioidError(
            f"A worker has {found}, but this run uses {made_with}. Give every worker the same."
        )
    return pipeline


def _compressed(value: object) -> bytes:
    return gzip.compress(json.dumps(value).encode(), compresslevel=3, mtime=0)
