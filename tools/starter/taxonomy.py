"""The organisms, and the part of NCBI Taxonomy that papers on genes are likely to name."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from fnmatch import filter as matching
from functools import cache
from pathlib import Path

from bioid_core.kb.index.columns import as_cell, split_values
from bioid_core.kb.organisms import UNIDENTIFIED, Organism
from bioid_core.text.folding import fold
from tools.starter.tables import Sources, model_written, write_table

# The nearest of these ancestors gives the group.
_GROUPS = {
    40674: "mammal",
    7742: "vertebrate",
    33208: "invertebrate",
    33090: "plant",
    4751: "fungus",
    2759: "protist",
    2: "bacterium",
    2157: "archaeon",
    10239: "virus",
}
# The strains under which NCBI files these organisms' genes, and that this taxonomy lacks.
_STRAINS = {44689: (352472,), 623: (198214,), 301447: (160490,)}
_PHAGES = "3"
_USUAL = ("genbank acronym", "acronym", "genbank common name", "common name")
_FORMER = ("genbank synonym", "equivalent name", "synonym", "genbank anamorph", "anamorph")
_BINOMIAL = re.compile(r"[A-Z][a-z]+ [a-z]{3,}")
_CITES_AN_AUTHOR = re.compile(r"\b(1[789]|20)[0-9]{2}\)?$|[\"',&]| et al|\(.*\.")


class Taxonomy:
    def __init__(self, sources: Sources) -> None:
        self._taxa = {int(row["tax_id"]): row for row in sources.rows("more/taxonomy.tsv.xz")}
        # NCBI Gene's E. coli, which this part of the taxonomy lacks.
        self._taxa[511145] = self._taxa[83333] | {
            "parent": "83333",
            "scientific_name": "Escherichia coli str. K-12 substr. MG1655",
        }
        self._names: dict[str, dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
        for row in sources.rows("more/taxonomy_synonyms.tsv.xz"):
            self._names[row["class"]][int(row["tax_id"])].append(row["name"])
        self.lineage = cache(self._lineage)
        self.main = [
            Organism(
                int(row["tax_id"]),
                row["scientific_name"],
                row["common_name"],
                tuple(map(int, split_values(row["same_as"])))
                + _STRAINS.get(int(row["tax_id"]), ()),
            )
            for row in sources.rows("organisms.tsv")
        ]
        self.codes = {
            row["uniprot_code"]: int(row["tax_id"])
            for name in ("more/uniprot_codes.tsv", "organisms.tsv")
            for row in sources.rows(name)
        }
        """The taxon of an entry name's ending."""
        self._written: dict[int, list[str]] = {}
        by_name = {row["scientific_name"]: tax_id for tax_id, row in self._taxa.items()}
        reviewed = sources.rows("more/swissprot_2026.tsv.xz")
        in_use = {row["entry_name"].partition("_")[2] for row in reviewed}
        for row in model_written("organisms"):
            taxon = row["taxon"]
            if (tax_id := int(taxon) if taxon.isdigit() else by_name.get(taxon)) not in self._taxa:
                print(f"The taxonomy lacks {taxon}")
                continue
            self._written[tax_id] = list(split_values(row["names"]))
            for pattern in split_values(row["uniprot_codes"]):
                self.codes = dict.fromkeys(matching(in_use, pattern), tax_id) | self.codes
        same = {other: each.tax_id for each in self.main for other in each.same_as}
        self.codes = {code: same.get(tax_id, tax_id) for code, tax_id in self.codes.items()}

    def group(self, tax_id: int) -> str:
        group = next((_GROUPS[each] for each in self.lineage(tax_id) if each in _GROUPS), "")
        return "phage" if group == "virus" and self._taxa[tax_id]["division"] == _PHAGES else group

    def organisms(self, counts: Counter[int]) -> Iterator[Organism]:
        """The main ones, then the others by size. The first of a species takes its names."""
        main = {each.tax_id for each in self.main}
        rare = [
            Organism(tax_id, row["scientific_name"], row["common_name"], main=False)
            for tax_id, _ in counts.most_common()
            if tax_id not in main and (row := self._taxa.get(tax_id))
        ]
        rare.append(Organism(UNIDENTIFIED, "unidentified organism", main=False))
        taken = {each.tax_id for each in (*self.main, *rare)}
        for organism in (*self.main, *{each.tax_id: each for each in rare}.values()):
            taxa = [organism.tax_id, *organism.same_as]
            for each in self._up_to_species(organism.tax_id)[1:]:
                if each in taken:
                    break
                taxa.append(each)
            taken.update(taxa)
            # A main organism's names are cues in any caption, and NCBI's include "bantam" for hens.
            usual = (lambda t: self._written.get(t, [])) if organism.main else self._usual_names
            names = {
                fold(name): name
                for each in reversed(taxa)
                if each in self._taxa
                for name in (self._taxa[each]["scientific_name"], *usual(each))
            }
            written = self._written.get(organism.tax_id)
            if written and not organism.main and self.group(organism.tax_id) == "virus":
                organism = replace(organism, common_name=written[0])
            for own in (organism.scientific_name, organism.common_name):
                names.pop(fold(own), None)
            yield replace(
                organism,
                synonyms=tuple(names.values()),
                group=self.group(organism.tax_id),
                species=self._species(organism.tax_id),
            )

    def write(self, folder: Path, counts: Counter[int]) -> None:
        sizes: Counter[int] = Counter()
        for tax_id, count in counts.items():
            sizes.update(dict.fromkeys(self.lineage(tax_id), count))
        for organism in self.main:
            sizes.update(dict.fromkeys(self.lineage(organism.tax_id), 10**6))
        kept = {
            each
            for tax_id in self._taxa
            if tax_id in sizes or self._is_likely(tax_id, sizes)
            for each in self.lineage(tax_id)
        }
        write_table(
            folder / "taxa.tsv.xz",
            ("tax_id", "parent", "species", "group", "scientific_name", "common_name", "synonyms"),
            (
                (
                    *(tax_id, row["parent"], self._species(tax_id), self.group(tax_id)),
                    *(row["scientific_name"], row["common_name"]),
                    as_cell(tuple(n for n in self._usual_names(tax_id) if n != row["common_name"])),
                )
                for tax_id, row in self._taxa.items()
                if tax_id in kept
            ),
        )
        # Where taxa share a name, the one with more entries, then the older id, has it.
        order = sorted(kept, key=lambda tax_id: (-sizes[tax_id], tax_id))
        names: dict[str, int] = {}
        for names_of in (
            lambda each: self._written.get(each, ()),
            lambda each: [self._taxa[each]["scientific_name"]],
            self._usual_names,
            self._former_names,
            self._short_forms,
        ):
            for tax_id in order:
                for name in names_of(tax_id):
                    names.setdefault(fold(name), tax_id)
        write_table(folder / "taxon_names.tsv.xz", ("folded", "tax_id"), sorted(names.items()))
        print(f"{len(kept):,} taxa with {len(names):,} names")

    def _is_likely(self, tax_id: int, sizes: Counter[int]) -> bool:
        row = self._taxa[tax_id]
        if tax_id in self._written or self._species(tax_id) in sizes:
            return True
        group = self.group(tax_id)
        if group in ("virus", "phage"):
            return bool(self._usual_names(tax_id) or self._former_names(tax_id))
        if not _BINOMIAL.fullmatch(row["scientific_name"]):
            return False
        has_kin = int(row["parent"]) in sizes and group != "plant"
        return has_kin or group in ("protist", "invertebrate") or bool(self._usual_names(tax_id))

    def _usual_names(self, tax_id: int) -> list[str]:
        listed = (name for kind in _USUAL for name in self._names[kind].get(tax_id, ()))
        names = (*self._written.get(tax_id, ()), self._taxa[tax_id]["common_name"], *listed)
        return list(dict.fromkeys(name for name in names if len(fold(name)) > 2))

    def _former_names(self, tax_id: int) -> list[str]:
        names = (name for kind in _FORMER for name in self._names[kind].get(tax_id, ()))
        return [name for name in names if len(name) < 45 and not _CITES_AN_AUTHOR.search(name)]

    def _short_forms(self, tax_id: int) -> list[str]:
        if self.group(tax_id) in ("virus", "phage"):
            return []
        names = (self._taxa[tax_id]["scientific_name"], *self._former_names(tax_id))
        return [f"{name[0]}. {name.split()[1]}" for name in names if _BINOMIAL.fullmatch(name)]

    def _species(self, tax_id: int) -> int:
        """0 for a taxon above the species."""
        found = (each for each in self.lineage(tax_id) if self._taxa[each]["rank"] == "species")
        return next(found, 0)

    def _up_to_species(self, tax_id: int) -> tuple[int, ...]:
        lineage, species = self.lineage(tax_id), self._species(tax_id)
        return lineage[: lineage.index(species) + 1] if species else lineage[:1]

    def _lineage(self, tax_id: int) -> tuple[int, ...]:
        if tax_id == 1 or tax_id not in self._taxa:
            return ()
        return (tax_id, *self.lineage(int(self._taxa[tax_id]["parent"])))
