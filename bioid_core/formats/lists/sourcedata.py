"""EMBO SourceData's panels: JSON records whose `entities` hold genes and all else together."""

from typing import Any

from bioid_core.formats.lists.bioc import objects, scalar


def is_panel(record: dict[str, Any]) -> bool:
    return "curated" in record and "entities" in record


def as_record(panel: dict[str, Any], where: str) -> dict[str, Any]:
    """The panel in the fields of our own JSON Lines."""
    mentions = []
    for entity in objects(panel, "entities", where):
        kind, ids = scalar(entity.get("type")), _listed(entity, "ids")
        mentions.append(
            {
                "start": entity.get("start"),
                "end": entity.get("end"),
                "type": ids or f"{kind}:",
                "kind": kind,
                "symbol": _listed(entity, "names"),
                "tax_id": _listed(entity, "tax_ids"),
                "role": entity.get("role"),
            }
        )
    rest = {key: value for key, value in panel.items() if key != "entities"}
    return rest | {"mentions": mentions, "complete": panel["curated"]}


def _listed(entity: dict[str, Any], key: str) -> str:
    values = entity.get(key)
    return "|".join(map(scalar, values if isinstance(values, list) else [values]))
