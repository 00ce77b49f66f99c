"""Between the types and identifiers that files use and our annotations."""

import re
from collections.abc import Mapping
from unicodedata import normalize

from bioid_core.formats.characters import storable
from bioid_core.support.errors import InputError
from bioid_core.text.captions import ROLES, Annotation, Entity, Kind
from bioid_core.text.identifiers import GENE, UNIPROT, parse_identifier

DETAILS = (
    *("symbol", "tax_id", "status", "curator", "time", "model", "no_id_reason", "note"),
    *("how", "role", "role_confirmed", "family", "variant", "use", "gene"),
)

_KINDS: dict[str, Kind] = {
    "gene": "gene",
    "genes": "gene",
    "geneorgeneproduct": "gene",
    "geneprotein": "gene",
    "geneprod": "gene",
    "geneproduct": "gene",
    "geneorprotein": "gene",
    "ggp": "gene",
    "protein": "protein",
    "proteins": "protein",
}
_ANSWERS = dict.fromkeys(("yes", "true", "1"), True) | dict.fromkeys(("no", "false", "0"), False)
_WITHOUT_ID = ("gene:", "protein:")
_NO_IDENTIFIER = ("", "-", "-1", "none", "null")
_TAX_ID = re.compile("[0-9]{1,9}")
_TAXON_SUFFIX = re.compile(r"\((?:Tax|Species):\d+\)$", re.IGNORECASE)


def read_label(start: int, end: int, text: str, fields: Mapping[str, str]) -> Annotation | Entity:
    """Interpret a span's `type`, `kind` and `identifier` fields, and keep its details."""
    label, identifier = (storable(fields.get(key, "").strip()) for key in ("type", "identifier"))
    stated = _kind(fields.get("kind", ""))
    details = {key: storable(fields[key]) for key in DETAILS if fields.get(key)}
    if details.get("role") not in ROLES:
        details.pop("role", None)
    if "role_confirmed" in details:
        details["role_confirmed"] = "yes" if yes_or_no(details["role_confirmed"]) else "no"
    if label.startswith((GENE, UNIPROT, *_WITHOUT_ID)) or (stated and label and not _kind(label)):
        kind = stated or ("protein" if label.startswith((UNIPROT, "protein:")) else "gene")
        # Other tools let their users edit the identifier, and leave our label as it was.
        if identifier and identifier != "|".join(_label_identifiers(label)):
            return Annotation(start, end, kind, split_identifiers(identifier), details)
        annotation = Annotation(start, end, kind, _label_identifiers(label), details)
        if bioid_label(annotation, text) != label:
            details["label"] = label
        return annotation
    identifiers = split_identifiers(identifier)
    named = stated or _kind(label)
    if not named and not label:
        if not identifiers or identifiers[0].startswith(GENE):
            named = "gene"
        elif identifiers[0].startswith(UNIPROT):
            named = "protein"
    if named:
        return Annotation(start, end, named, identifiers, details)
    if label.lower() in ("species", "organism") and identifier.isdigit():
        label = f"NCBI taxon:{identifier}"
    elif identifier.lower() not in _NO_IDENTIFIER and identifier != label:
        label = f"{label}:{identifier}" if label else identifier
    tax_id = fields.get("tax_id", "").strip()
    return Entity(start, end, label, int(tax_id) if _TAX_ID.fullmatch(tax_id) else 0)


def yes_or_no(answer: str) -> bool | None:
    return _ANSWERS.get(answer.strip().lower())


def _kind(name: str) -> Kind | None:
    return _KINDS.get(re.sub(r"[\s._/-]", "", normalize("NFKC", name).lower()))


def _label_identifiers(label: str) -> tuple[str, ...]:
    if label.startswith(_WITHOUT_ID):
        return ()
    return tuple(part for part in label.split("|") if part and not part.startswith(_WITHOUT_ID))


def split_identifiers(field: str) -> tuple[str, ...]:
    """GeneIDs and accessions get our prefixes; any other identifier stays as it is."""
    found: list[str] = []
    for part in field.split("|"):
        pieces = [_TAXON_SUFFIX.sub("", piece.strip()) for piece in re.split("[;,]", part)]
        pieces = [piece for piece in pieces if piece.lower() not in _NO_IDENTIFIER]
        if all(":" in piece or _normalised(piece) != piece for piece in pieces):
            found += map(_normalised, pieces)
        else:
            found.append(part.strip())
    return tuple(found)


def _normalised(identifier: str) -> str:
    if identifier.startswith((GENE, UNIPROT)):
        return identifier
    try:
        return parse_identifier(identifier) or identifier
    except InputError:
        return identifier


def bioid_label(annotation: Annotation, text: str) -> str:
    """`A|B`, or `protein:<text>` for a mention without an identifier."""
    original = annotation.details.get("label", "")
    still_true = annotation.identifiers or original.startswith(f"{annotation.kind}:")
    if original and still_true and _label_identifiers(original) == annotation.identifiers:
        return original
    return "|".join(annotation.identifiers) or f"{annotation.kind}:{text}"


def written_details(annotation: Annotation) -> dict[str, str]:
    return {key: value for key, value in annotation.details.items() if value and key != "label"}
