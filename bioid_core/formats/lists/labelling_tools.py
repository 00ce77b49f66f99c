"""The exports of doccano, Label Studio and Prodigy, in the fields of our own JSON Lines."""

from collections.abc import Iterator, Mapping
from typing import Any

from bioid_core.formats.lists.bioc import objects, scalar
from bioid_core.formats.lists.table_columns import named_columns
from bioid_core.formats.spans import Notice

Record = dict[str, Any]

_SPAN_KEYS = ("label", "labels", "spans", "entities")
_NOT_LOST = ("mentions", "annotations", "other_entities", "markup", "panels", "tokens", "unchecked")
_STARTS = ("start", "start_offset", "begin", "span")


def as_record(record: Record, where: str, report: Notice) -> Record:
    """With the tool's spans under `spans`, and none there if the record is from no tool."""
    if isinstance(record.get("data"), dict) and "caption" not in named_columns(tuple(record)):
        return _label_studio(record, where, report)
    if isinstance(record.get("data"), str) and "caption" not in named_columns(tuple(record)):
        record = record | {"text": record["data"]}
    # Our own exports list the file's entities apart from those that the models found.
    keys = _SPAN_KEYS[:-1] if "other_entities" in record else _SPAN_KEYS
    spans = [_span(item) for key in keys if _holds_spans(record.get(key)) for item in record[key]]
    for key, value in record.items():
        if key == "relations" and value:
            report(f"{where}: left out its relations.")
        elif key not in _SPAN_KEYS and key not in _NOT_LOST and _holds_spans(value):
            report(f'{where}: left out the spans under "{key}". Name that key "mentions".')
    if record.get("answer") in ("reject", "ignore"):
        if spans:
            report(f'{where}: left out its spans, as the answer is "{record["answer"]}".')
        return _with_meta(record) | {"spans": [], "complete": False}
    return _with_meta(record) | {"spans": [s for s in spans if s.get("status") != "suggestion"]}


def _with_meta(record: Record) -> Record:
    meta = record.get("meta") or record.get("metadata")
    if not isinstance(meta, dict):
        return record
    taken = named_columns(tuple(key for key, value in record.items() if scalar(value)))
    named = named_columns(tuple(meta)).items()
    return {keys[0]: meta[keys[0]] for role, keys in named if role not in taken} | record


def _holds_spans(value: object) -> bool:
    if not isinstance(value, list) or not value:
        return False
    first = value[0]
    if isinstance(first, dict):
        return any(key in first for key in _STARTS)
    return isinstance(first, list) and len(first) >= 3 and isinstance(first[2], str)


def _span(item: object) -> Record:
    if isinstance(item, list):
        return dict(zip(("start", "end", "label"), item, strict=False))
    if not isinstance(item, dict):
        return {}
    span = {"start": item.get("start_offset"), "end": item.get("end_offset")} | item
    if isinstance(labels := item.get("labels"), list) and labels:
        span["label"] = labels[0]
    if item.get("identifiers") and item.get("type") not in ("gene", "protein"):
        # Another entity's label is its identifiers alone.
        span["type"] = ""
    return span


def _label_studio(task: Record, where: str, report: Notice) -> Record:
    record: Record = dict(task["data"])
    named = named_columns(tuple(record))
    others = [k for k, v in record.items() if isinstance(v, str) and (k,) not in named.values()]
    if "caption" not in named and len(others) == 1:
        record["text"] = record.pop(others[0])
    if "id" not in named and "figure" not in named:
        record["id"] = task.get("id")
    given = objects(task, "annotations" if "annotations" in task else "completions", where)
    done = [each for each in given if not each.get("was_cancelled")]
    if any(each.get("result") for each in given if each.get("was_cancelled")):
        report(f"{where}: left out a cancelled annotation.")
    if len(done) > 1:
        report(f"{where}: it was annotated {len(done)} times; left out all but one.")
    if done:
        chosen = max(done, key=lambda each: bool(each.get("ground_truth")))
        return record | {"spans": list(_results(chosen, where, report))}
    # A full export holds the predictions, and a brief one only their numbers.
    listed = task.get("predictions")
    predictions = [p for p in listed if isinstance(p, dict)] if isinstance(listed, list) else []
    spans = [span for each in predictions[-1:] for span in _results(each, where, report)]
    return record | {"spans": [s | {"status": "suggestion"} for s in spans], "complete": False}


def _results(annotation: Mapping[str, Any], where: str, report: Notice) -> Iterator[Record]:
    for result in objects(annotation, "result", where):
        if result.get("type") == "labels":
            yield _span(result.get("value"))
        else:
            report(f'{where}: left out a result of the type "{scalar(result.get("type"))}".')
