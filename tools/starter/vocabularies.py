"""Cell lines, and families and complexes."""

from collections import defaultdict
from fnmatch import filter as matching
from pathlib import Path

from bioid_core.kb.entry import Entry
from bioid_core.kb.index.columns import as_cell, split_values
from bioid_core.kb.organisms import HUMAN
from bioid_core.text.folding import fold
from tools.starter.tables import Sources, model_written, unambiguous, write_table


def write_cell_lines(sources: Sources, folder: Path) -> None:
    """The likeliest line of a name comes first: Cellosaurus began with the best known ones."""
    lines = sorted((row["id"], row["name"]) for row in sources.rows("more/cell_lines.tsv.xz"))
    by_name = unambiguous((name, accession) for accession, name in lines)
    usual = [
        (by_name[row["name"]], name)
        for row in model_written("cell_lines")
        for name in split_values(row["synonyms"])
    ]
    accessions: dict[str, dict[str, None]] = defaultdict(dict)
    for accession, name in usual + lines:
        # Homonyms are told apart by a remark, as in `PC-3 [Human lung carcinoma]`.
        accessions[fold(name.partition(" [")[0])][accession] = None
    rows = ((name, "|".join(each)) for name, each in sorted(accessions.items()) if name)
    write_table(folder / "cell_lines.tsv.xz", ("folded", "accessions"), rows)


def write_families(sources: Sources, folder: Path, entries: dict[int, list[Entry]]) -> None:
    humans = [entry for entry in entries[HUMAN] if entry.gene_id]
    genes = unambiguous((name, e.gene_id) for e in humans for name in e.synonyms)
    genes |= {name: e.gene_id for e in humans for name in (e.symbol, *e.swissprot)}
    parts = defaultdict(list)
    for database, part, _, _, family in sources.famplex("relations"):
        parts[family].append((database, part))

    spellings: dict[str, list[str]] = defaultdict(list)
    symbols = [entry.symbol for entry in humans if entry.gene_type == "protein-coding"]
    # FamPlex lists few of the histones' genes, and none of some other families'.
    for row in model_written("families"):
        spellings[row["family"]] += split_values(row["synonyms"])
        for pattern in split_values(row["symbols"]):
            parts[row["family"]] += [("HGNC", symbol) for symbol in matching(symbols, pattern)]

    def members(family: str) -> set[str]:
        nested = (members(part) for database, part in parts[family] if database == "FPLX")
        own = (genes.get(part) for database, part in parts[family] if database != "FPLX")
        return set(filter(None, own)).union(*nested)

    for text, *groundings in sources.famplex("grounding_map"):
        if meant := dict(zip(groundings[::2], groundings[1::2], strict=False)).get("FPLX"):
            spellings[meant].append(text)
    rows = []
    for (family,) in sources.famplex("entities"):
        plain = family.replace("_", " ")
        # An identifier has no hyphens and cannot begin with a digit, so 14-3-3 is `p14_3_3`.
        alike = (s for s in spellings[family] if fold(family) in (fold(s), f"p{fold(s)}"))
        name = next(alike, plain) if "_" in family else family
        synonyms = {fold(each): each for each in (plain, *spellings[family])}
        synonyms.pop(fold(name), None)
        listed = tuple(sorted(members(family), key=int))
        rows.append((f"FamPlex:{family}", name, as_cell(listed), "|".join(synonyms.values())))
    write_table(folder / "families.tsv.xz", ("identifier", "name", "members", "synonyms"), rows)
