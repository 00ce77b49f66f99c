"""`bioid kb`: look into the knowledge base, keep it current, and add the lab's own names."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bioid_app.cli.console import progress_bar, say
from bioid_app.cli.options import AsJson
from bioid_core.support.errors import InputError

if TYPE_CHECKING:
    from bioid_core.kb.live import LiveResult
    from bioid_core.kb.lookup.base import KnowledgeBase

commands = typer.Typer()
kb_commands = typer.Typer(help="Inspect, update and extend the knowledge base.")
commands.add_typer(kb_commands, name="kb", no_args_is_help=True)

Organisms = Annotated[
    list[str] | None,
    typer.Option("--organism", metavar="NAME|TAXID", help="Only this organism; may be repeated."),
]
Identifier = Annotated[str, typer.Argument(help="A GeneID or a UniProt accession.")]


@kb_commands.command()
def status(as_json: AsJson = False) -> None:
    """Show the active version, how recent each organism is, and the versions kept."""
    from bioid_core.kb.index.versions import active_version, kept_versions
    from bioid_core.kb.live import live_search_enabled
    from bioid_core.kb.lookup.lab import read_lab
    from bioid_core.kb.status import coverage, describe, size

    kb, active, lab, live = _open(), active_version(), read_lab(), live_search_enabled()
    rows = coverage(kb)
    if as_json:
        facts = {
            "version": kb.version,
            "versions": [asdict(each) | {"active": each == active} for each in kept_versions()],
            "organisms": [asdict(row) for row in rows],
            "lab": {"synonyms": len(lab.synonyms), "entries": len(lab.entries)},
            "live_search": live,
        }
        print(json.dumps(facts, indent=2))
        return
    print(f"Version {kb.version}: {size(kb)}")
    for each in reversed(kept_versions()):
        print(f"  {'active' if each == active else 'kept  '}  {each.name}: {describe(each)}")
    print(f"The lab's synonyms: {len(lab.synonyms)}; the lab's entries: {len(lab.entries)}")
    print(f"Live search is {'on' if live else 'off'}. `bioid kb update ORGANISM` fetches new data.")
    print(f"\n{'Organism':40}{'Taxon':>8}{'Entries':>10}  Genes  Data")
    for row in rows:
        genes = "full" if row.full else "thin"
        print(f"{row.organism:40}{row.tax_id:>8}{row.entries:>10,}  {genes:5}  {row.data}")
    if rare := len(kb.organisms.all()) - len(rows):
        print(f"{rare:,} rarer organisms have little but their reviewed proteins until updated.")


@kb_commands.command()
def search(
    query: Annotated[list[str], typer.Argument(help="A name, its start, a locus code or an ID.")],
    organisms: Organisms = None,
    limit: Annotated[int, typer.Option(min=1, max=1000)] = 10,
    live: Annotated[
        bool, typer.Option("--live", help="Also ask UniProt and NCBI, if live search is on.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Find entries by name or identifier."""
    from bioid_core.kb.lookup.search import search as search_locally
    from bioid_core.text.identifiers import parse_identifier

    kb, text = _open(), " ".join(query)
    tax_ids = [kb.organisms.find(each).tax_id for each in organisms or ()]
    entries = search_locally(kb, text, organisms=tax_ids, limit=limit)
    if (identifier := parse_identifier(text)) and kb.is_retired(identifier):
        successors = ", ".join(kb.successors(identifier))
        say(f"{identifier} was {f'replaced by {successors}' if successors else 'withdrawn'}.")
    if live:
        entries += _live(text).beyond(entries, tax_ids)[:limit]
    if as_json:
        print(json.dumps([asdict(entry) for entry in entries], indent=2))
        return
    for entry in entries:
        identifiers = " ".join((*entry.identifiers[:4], *entry.cross_references))
        print(entry.symbol, kb.organisms.label(entry.tax_id), identifiers, entry.name, sep="\t")
    if not entries:
        say(f'Nothing matches "{text}".')


@kb_commands.command()
def update(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="ORGANISM...", help="Names, or taxonomy ids of any organisms."),
    ] = None,
    organisms: Organisms = None,
) -> None:
    """Download current NCBI Gene and UniProt data for some organisms, keeping the others."""
    from bioid_core.kb.updating import building

    with progress_bar() as progress:
        report = building.update([*(names or ()), *(organisms or ())], progress=progress)
    print(*report.lines(), sep="\n")


@kb_commands.command()
def build(
    files: Annotated[
        list[Path],
        typer.Argument(
            help="gene_info, gene_history, gene_summary, UniProt TSV, sec_ac.txt or delac_sp.txt."
        ),
    ],
    organisms: Organisms = None,
) -> None:
    """Refresh the organisms in local NCBI Gene and UniProt files, keeping the others."""
    from bioid_core.kb.updating import building

    with progress_bar() as progress:
        report = building.build(files, organisms=organisms or (), progress=progress)
    print(*report.lines(), sep="\n")


@kb_commands.command()
def rollback(
    version: Annotated[str | None, typer.Argument(help="Any version that `status` lists.")] = None,
) -> None:
    """Go back to the version before the last update, or to a named one."""
    from bioid_app.articles.rolling_back import roll_back

    with progress_bar() as progress:
        done = roll_back(version, progress)
    print(f"Version {done.active} is now active.")
    if done.left != done.active:
        print(done.consequence, f"`bioid kb rollback {done.left}` takes this back.", sep="\n")


@kb_commands.command()
def add_synonym(name: str, identifier: Identifier) -> None:
    """Give an entry one of the lab's own names."""
    from bioid_core.kb.lookup import lab

    kb = _open()
    for entry in lab.add_synonym(kb, name, identifier):
        print(f'"{name}" now finds {entry.symbol} ({kb.organisms.label(entry.tax_id)}).')


@kb_commands.command()
def remove_synonym(name: str, identifier: Annotated[str | None, typer.Argument()] = None) -> None:
    """Remove one of the lab's synonyms, from one entry or from all that have it."""
    from bioid_core.kb.lookup import lab

    for each in lab.remove_synonym(name, identifier):
        print(f'Removed "{each.name}" from {each.identifier}.')


@kb_commands.command()
def add_entry(
    symbol: str,
    identifiers: Annotated[list[str], typer.Argument(help="A GeneID, accessions, or both.")],
    organism: Annotated[str, typer.Option(metavar="NAME|TAXID")],
    name: Annotated[str, typer.Option(help="The full name.")] = "",
    organism_name: Annotated[str, typer.Option(help="A new organism's scientific name.")] = "",
) -> None:
    """Add a gene or protein that the knowledge base lacks."""
    from bioid_core.kb.lookup import lab

    entry = lab.add_entry(
        _open(), symbol, identifiers, organism=organism, name=name, organism_name=organism_name
    )
    print(f"Added {entry.symbol} ({', '.join(entry.identifiers)}).")


@kb_commands.command()
def remove_entry(identifier: Identifier) -> None:
    """Remove one of the lab's entries."""
    from bioid_core.kb.lookup import lab

    print(f"Removed {lab.remove_entry(identifier).symbol}.")


@kb_commands.command("lab")
def list_lab(as_json: AsJson = False) -> None:
    """List the lab's synonyms and entries."""
    from bioid_core.kb.lookup.lab import read_lab
    from bioid_core.kb.status import meaning

    lab = read_lab()
    if as_json:
        print(json.dumps(asdict(lab), indent=2))
    elif not lab.synonyms and not lab.entries:
        say("The lab has added nothing yet. See `bioid kb add-synonym --help`.")
    else:
        kb = _open()
        for each in lab.synonyms:
            print("synonym", each.name, each.identifier, meaning(kb, each.identifier), sep="\t")
        for entry in lab.entries:
            organism = kb.organisms.label(entry.tax_id)
            print("entry", entry.symbol, " ".join(entry.identifiers), organism, sep="\t")


@kb_commands.command("live")
def switch_live(state: Annotated[str, typer.Argument(metavar="on|off")]) -> None:
    """Allow or forbid sending searched names to UniProt and NCBI."""
    from bioid_core.kb.live import set_live_search

    if state not in ("on", "off"):
        raise InputError(f'Live search is "on" or "off", not "{state}".')
    set_live_search(state == "on")
    print(f"Live search is {state}.")


def _open() -> "KnowledgeBase":
    from bioid_core.kb import open_knowledge_base

    with progress_bar() as progress:
        return open_knowledge_base(progress=progress)


def _live(text: str) -> "LiveResult":
    from bioid_core.kb.live import live_search, live_search_enabled

    if not live_search_enabled():
        raise InputError("Live search is off. `bioid kb live on` allows it.")
    result = live_search(text)
    if result.notice:
        say(result.notice)
    return result
