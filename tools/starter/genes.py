"""Gathers every organism's entries from the source tables."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from fnmatch import fnmatchcase

from bioid_core.kb.entry import Entry, union
from bioid_core.kb.index.columns import as_entry, split_values
from bioid_core.kb.links import parse_cross_reference
from bioid_core.kb.organisms import HUMAN, MOUSE, UNIDENTIFIED
from bioid_core.kb.updating.revising.priors import VERTEBRATES, plain_symbol
from bioid_core.text.folding import fold
from tools.starter import joining, orthologs
from tools.starter.tables import Sources, model_written, unambiguous
from tools.starter.taxonomy import Taxonomy

Entries = dict[int, list[Entry]]

_NOT_AN_ALIAS = re.compile(r"ENS[A-Z]*[0-9]{6,}|FBgn[0-9]+|WBGene[0-9]+|ZDB-.*")
_NOT_A_NAME = re.compile(r"(?i)(putative )?(uncharacterized|hypothetical|novel) (protein|gene).*")
_MIRBASE = {
    "hsa": HUMAN,
    "mmu": MOUSE,
    "rno": 10116,
    "dre": 7955,
    "dme": 7227,
    "cel": 6239,
    "ath": 3702,
    "gga": 9031,
    "bta": 9913,
    "ssc": 9823,
    "cfa": 9615,
    "mml": 9544,
    "cgr": 10029,
    "xtr": 8364,
    "xla": 8355,
    "osa": 39947,
    "zma": 4577,
    "sly": 4081,
    "ptr": 9598,
    "eca": 9796,
    "oar": 9940,
    "ola": 8090,
    "mdo": 13616,
    "oan": 9258,
    "bmo": 7091,
    "ame": 7460,
    "gma": 3847,
}


def gather_entries(sources: Sources, taxonomy: Taxonomy) -> Entries:
    entries: Entries = defaultdict(list)
    for row in sources.rows("genes.tsv.xz"):
        entries[int(row["tax_id"])].append(as_entry(row))
    reviewed = {r["accession"]: r["entry_name"] for r in sources.rows("more/swissprot_2026.tsv.xz")}
    _add_hgnc(sources, entries[HUMAN], reviewed)
    _add_swissprot(sources, taxonomy, entries, reviewed)
    _add_model_organism_ids(sources, entries)
    _add_micrornas(sources, entries)
    orthologs.add_listed(sources, entries)
    joining.join_duplicates(entries, taxonomy)
    orthologs.add_namesakes(entries, taxonomy)
    _add_full_names(sources, entries, taxonomy)
    _add_usual_names(sources, entries)
    orthologs.add_papers(entries, {each.tax_id for each in taxonomy.main})
    return entries


def _with_synonyms(entry: Entry, names: Iterable[str]) -> Entry:
    return replace(entry, synonyms=union(entry.synonyms, names, without=[entry.symbol]))


def _add_hgnc(sources: Sources, humans: list[Entry], reviewed: dict[str, str]) -> None:
    places = {entry.gene_id: at for at, entry in enumerate(humans)}
    for row in sources.rows("more/hgnc.tsv.xz"):
        if row["Status"] != "Approved" or not (gene_id := row["NCBI Gene ID(supplied by NCBI)"]):
            continue
        accessions = row["UniProt ID(supplied by UniProt)"].split(", ")
        gene = Entry(
            tax_id=HUMAN,
            gene_id=gene_id,
            symbol=row["Approved symbol"],
            name=row["Approved name"],
            synonyms=union(row["Alias symbols"].split(", "), row["Previous symbols"].split(", ")),
            swissprot=tuple(each for each in accessions if each in reviewed),
            cross_references=(row["HGNC ID"],),
        )
        if gene_id in places:
            humans[places[gene_id]] = humans[places[gene_id]].joined(gene)
        else:
            humans.append(gene)


def _add_swissprot(
    sources: Sources, taxonomy: Taxonomy, entries: Entries, reviewed: dict[str, str]
) -> None:
    """Today's accessions, with the gene names that they had in 2018."""
    former = {
        r["Entry"]: r for r in sources.rows("more/uniprot_2018.tsv.xz") if r["Entry"] in reviewed
    }
    codes = _with_renamed_codes(taxonomy.codes, former, reviewed)
    held = set()
    for group in entries.values():
        for at, entry in enumerate(group):
            promoted = [each for each in entry.trembl if each in reviewed]
            # Protein mentions get the first accession, which must be one that is in use.
            swissprot = sorted(union(entry.swissprot, promoted), key=lambda a: a not in reviewed)
            held.update(swissprot)
            group[at] = replace(
                entry,
                swissprot=tuple(swissprot),
                trembl=union(entry.trembl, without=promoted),
                entry_names=union((reviewed.get(a, "") for a in swissprot), entry.entry_names),
            )
    for accession, entry_name in reviewed.items():
        if accession in held:
            continue
        mnemonic, _, code = entry_name.partition("_")
        genes = former.get(accession, {}).get("Gene names  (primary )", "")
        symbol, *others = union(map(str.strip, re.split("[;|]", genes))) or [mnemonic]
        tax_id = codes.get(code, UNIDENTIFIED)
        entries[tax_id].append(
            Entry(
                tax_id=tax_id,
                gene_id=None,
                symbol=symbol,
                synonyms=tuple(others),
                swissprot=(accession,),
                entry_names=(entry_name,),
            )
        )


def _with_renamed_codes(
    codes: dict[str, int], former: dict[str, dict[str, str]], reviewed: dict[str, str]
) -> dict[str, int]:
    """A renamed species gets a new code, and its accessions show which one it had before."""
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for accession, row in former.items():
        votes[reviewed[accession].partition("_")[2]][row["Entry name"].partition("_")[2]] += 1
    renamed = {new: before.most_common(1)[0][0] for new, before in votes.items()}
    return {new: codes[old] for new, old in renamed.items() if old in codes} | codes


def _add_model_organism_ids(sources: Sources, entries: Entries) -> None:
    """MGI's, RGD's, WormBase's, FlyBase's and ZFIN's identifiers, symbols and aliases."""
    genes: dict[int, dict[str, tuple[str, tuple[str, ...]]]] = defaultdict(dict)
    for row in sources.rows("more/model_organism_ids.tsv.xz"):
        if reference := parse_cross_reference(row["source_id"]):
            aliases = split_values(row["alias_symbols"]) + split_values(row["prev_symbols"])
            aliases = union(each for each in aliases if not _NOT_AN_ALIAS.fullmatch(each))
            genes[int(row["tax_id"])][reference] = row["symbol"], aliases
    stated = {
        row["Entry"]: f"{database}:{cell.removeprefix('MGI:').rstrip(';')}"
        for row in sources.rows("more/uniprot_2018.tsv.xz")
        for database in ("MGI", "RGD")
        if (cell := row[f"Cross-reference ({database})"]).count(";") == 1
    }
    for tax_id, listed in genes.items():
        by_symbol = unambiguous((symbol, key) for key, (symbol, _) in listed.items())
        by_alias = unambiguous((a, key) for key, (_, aliases) in listed.items() for a in aliases)
        symbols = {entry.symbol for entry in entries[tax_id] if entry.gene_id}
        for at, entry in enumerate(entries[tax_id]):
            key = by_symbol.get(entry.symbol)
            if not entry.gene_id and (told := stated.get(entry.swissprot[0])) in listed:
                key = told
            # A mnemonic that stands in for a symbol may be any gene's alias.
            elif not key and (entry.gene_id or entry.symbol not in entry.mnemonics):
                key = by_alias.get(entry.symbol)
                if key and entry.gene_id and listed[key][0] in symbols:
                    continue  # The database's gene is another entry's.
            if key:
                symbol, aliases = listed[key]
                # NCBI's mouse symbols are as recent as MGI's.
                current = entry.symbol if tax_id == MOUSE and entry.gene_id else symbol
                renamed = replace(entry, symbol=current, cross_references=(key,))
                entries[tax_id][at] = _with_synonyms(renamed, (entry.symbol, symbol, *aliases))


def _add_micrornas(sources: Sources, entries: Entries) -> None:
    places = {e.gene_id: (e.tax_id, at) for group in entries.values() for at, e in enumerate(group)}
    for row in sources.rows("more/mirbase.tsv.xz"):
        code, _, name = row["mirbase_name"].partition("-")
        if row["database"] != "ENTREZGENE" or not row["identifier"].isdecimal():
            continue
        if (gene_id := row["identifier"]) not in places:
            if not (tax_id := _MIRBASE.get(code)):
                continue
            places[gene_id] = tax_id, len(entries[tax_id])
            symbol = row["label"] or name
            entries[tax_id].append(
                Entry(tax_id=tax_id, gene_id=gene_id, symbol=symbol, gene_type="ncRNA")
            )
        tax_id, at = places[gene_id]
        # Papers name the mature RNA, which several loci share: miR-181a for mir-181a-1.
        mature = re.sub(r"(?<=[0-9a-z])(?<!mir)(?<!let)(?<!lin)(?<!lsy)-[0-9]+$", "", name)
        names = (row["mirbase_name"], name, mature.replace("mir-", "miR-"))
        entries[tax_id][at] = _with_synonyms(entries[tax_id][at], names)


def _add_full_names(sources: Sources, entries: Entries, taxonomy: Taxonomy) -> None:
    """Ensembl's; failing that, a vertebrate's gene is named as the human one of its symbol is."""
    names = {
        (int(row["tax_id"]), row["symbol"]): row["name"]
        for row in sources.rows("more/ensembl_names.tsv.xz")
        if fold(row["name"]) != fold(row["symbol"]) and not _NOT_A_NAME.fullmatch(row["name"])
    }
    humans = {entry.gene_id: entry for entry in entries[HUMAN]}
    for organism in taxonomy.main:
        tax_id = organism.tax_id
        follows_human = taxonomy.group(tax_id) in VERTEBRATES
        for at, entry in enumerate(entries[tax_id]):
            name = names.get((tax_id, entry.symbol), "")
            human = humans.get(entry.human_orthologs[0]) if entry.human_orthologs else None
            if not (name or entry.name) and follows_human and human:
                alike = fold(plain_symbol(entry)) == fold(human.symbol)
                name = human.name if alike else ""
            if name and fold(name) not in map(fold, (entry.name, *entry.designations)):
                entries[tax_id][at] = entry.joined(replace(entry, name=name))


def _add_usual_names(sources: Sources, entries: Entries) -> None:
    """How papers spell human proteins (FamPlex), and reporters, tools and viral proteins."""
    spellings = defaultdict(list)
    for text, *groundings in sources.famplex("grounding_map"):
        if "FPLX" not in groundings and groundings[0] in ("UP", "HGNC") and "|" not in text:
            spellings[groundings[1]].append(text)
    for at, entry in enumerate(entries[HUMAN]):
        if texts := [text for key in (entry.symbol, *entry.swissprot) for text in spellings[key]]:
            known = {name.lower() for name in entry.names()}
            new = {fold(text): text for text in texts if fold(text) not in known}
            entries[HUMAN][at] = _with_synonyms(entry, new.values())

    rows = defaultdict(list)
    for row in model_written("proteins"):
        rows[row["entry_name"].partition("_")[0]].append(row)
    unused = {row["entry_name"] for each in rows.values() for row in each}
    for group in entries.values():
        for at, entry in enumerate(group):
            for row in (row for each in entry.mnemonics[:1] for row in rows.get(each, ())):
                if fnmatchcase(entry.entry_names[0], row["entry_name"]):
                    unused.discard(row["entry_name"])
                    unnamed = entry.symbol in entry.mnemonics and row["symbol"]
                    usual = replace(
                        group[at],
                        symbol=row["symbol"],
                        name=row["name"],
                        synonyms=split_values(row["synonyms"]),
                    )
                    group[at] = (usual if unnamed else group[at]).joined(usual)
    if unused:
        print(f"Swiss-Prot lacks {', '.join(sorted(unused))}")
