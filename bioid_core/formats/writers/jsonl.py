"""JSON Lines: a caption a line, with all that is known of it."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, BinaryIO

from bioid_core.formats.labels import written_details
from bioid_core.formats.writers.options import Options
from bioid_core.genes.mentions import NO_VARIANT
from bioid_core.text.captions import Annotation, Caption, Entity
from bioid_core.text.mentions import AnnotatedCaption

_CHANCES = ("score", "no_id_score", "confidence")


@dataclass(frozen=True, slots=True)
class FoundEntity(Entity):
    """One that the models found. Only this format has room to tell it from a file's."""


def write_lines(records: Iterable[Mapping[str, Any]], stream: BinaryIO) -> None:
    for record in records:
        line = json.dumps(record, ensure_ascii=False)
        # JSON allows these bare, but many line readers break at them.
        for separator in "\x85\u2028\u2029":
            line = line.replace(separator, f"\\u{ord(separator):04x}")
        stream.write(f"{line}\n".encode())


def write_jsonl(captions: Iterable[Caption], stream: BinaryIO, options: Options) -> None:
    write_lines(map(_record, captions), stream)


def _record(caption: Caption) -> dict[str, Any]:
    entities = caption.other_entities
    record = AnnotatedCaption(caption=caption, mentions=(), entities=entities).to_dict()
    record["mentions"] = [_mention(caption, annotation) for annotation in caption.annotations]
    record["complete"] = caption.complete
    if caption.complete is None:
        del record["complete"]
    for entity, written in zip(entities, record["entities"], strict=True):
        given = record.setdefault("other_entities", [])
        if isinstance(entity, FoundEntity):
            written["status"] = "suggestion"
        else:
            given.append({"start": entity.start, "end": entity.end, "label": entity.label})
    optional = {name: getattr(caption, name) for name in ("organism", "title", "abstract")}
    return record | {name: value for name, value in optional.items() if value}


def _mention(caption: Caption, annotation: Annotation) -> dict[str, Any]:
    details = written_details(annotation)
    role, family, variant = map(details.get, ("role", "family", "variant"))
    return {
        "start": annotation.start,
        "end": annotation.end,
        "text": caption.text[annotation.start : annotation.end],
        "kind": annotation.kind,
        "identifiers": list(annotation.identifiers),
        **details,
        "role": role,
        **(
            {"role_confirmed": details["role_confirmed"] == "yes"}
            if "role_confirmed" in details
            else {}
        ),
        "family": family and {"identifier": family},
        "no_id_reason": details.get("no_id_reason", ""),
        "variant": None if variant == NO_VARIANT else variant,
        **({"no_variant": True} if variant == NO_VARIANT else {}),
        **{name: float(details[name]) for name in _CHANCES if name in details},
    }
