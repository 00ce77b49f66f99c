"""An update from start to finish: read, join, index, activate."""

import hashlib
import shutil
import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path

from bioid_core.kb import files
from bioid_core.kb.active import open_version
from bioid_core.kb.entry import Entry
from bioid_core.kb.index import Contents, write_index
from bioid_core.kb.lab import read_lab
from bioid_core.kb.organisms import Organism, Organisms
from bioid_core.kb.updating.providers import Downloads
from bioid_core.kb.updating.refresh import Refresh
from bioid_core.kb.updating.retirement import Retirements
from bioid_core.kb.updating.sources import Sources
from bioid_core.kb.versions import IndexVersion, active_version, add_version, changing
from bioid_core.support.errors import BioidError, InputError
from bioid_core.support.progress import Progress, silent
from bioid_core.text.folding import fold
from bioid_core.text.identifiers import GENE


@dataclass(frozen=True)
class Change:
    organism: str
    entries: int
    added: int
    """Entries none of whose identifiers was known."""
    retired: int
    """GeneIDs and accessions that went out of use."""


@dataclass
class BuildReport:
    version: str
    """The one that is active now."""
    is_new: bool = False
    changes: list[Change] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def lines(self) -> list[str]:
        counts = [
            f"{each.organism}: {each.entries:,} entries, {each.added:,} new; "
            f"{each.retired:,} identifiers retired"
            for each in self.changes
        ]
        outcome = "is now active" if self.is_new else "has all of this already and stays active"
        return [*counts, *self.notes, f"Version {self.version} {outcome}."]


def build(
    paths: Sequence[Path], *, organisms: Sequence[str | int] = (), progress: Progress = silent
) -> BuildReport:
    """Refresh the organisms in these files, or only the named ones, and keep all the others."""
    if not paths:
        raise InputError("Give at least one gene_info or UniProt file.")
    with _job(organisms, progress) as job:
        for path in paths:
            if not job.read(path):
                wanted = ", ".join(each.label for each in job.chosen) or "any known organism"
                raise InputError(f"{path.name} has no rows for {wanted}.")
        return job.finish("from a local file")


def update(organisms: Sequence[str | int], *, progress: Progress = silent) -> BuildReport:
    """Refresh these organisms from NCBI Gene and Swiss-Prot. A new one is a taxonomy id."""
    if not organisms:
        raise InputError("Name at least one organism, such as mouse or 10090.")
    folder = files.folder() / "downloads"
    with _job(organisms, progress) as job:
        try:
            folder.mkdir(exist_ok=True)
            downloads = Downloads(folder, progress)
            for path in downloads.fetch(job.chosen):
                job.read(path)
        finally:
            shutil.rmtree(folder, ignore_errors=True)
        return job.finish(downloads.uniprot_release or _today())


class _Job:
    def __init__(self, organisms: Sequence[str | int], progress: Progress) -> None:
        self._progress = progress
        self._parent = active_version()
        self._kb = open_version(self._parent, progress)
        named = [Organism(e.tax_id, e.organism_name) for e in read_lab().entries if e.organism_name]
        self._known = Organisms([*self._kb.organisms, *named])
        tax_ids = list(dict.fromkeys(map(self._known.tax_id, organisms)))
        self._sources = Sources(self._kb, tax_ids, progress)
        self._files: list[dict[str, str]] = []
        self.chosen = [self._organism(tax_id) for tax_id in tax_ids]

    def read(self, path: Path) -> bool:
        found = self._sources.read(path)
        with path.open("rb") as file:
            checksum = hashlib.file_digest(file, "sha256").hexdigest()
        self._files.append(
            {"name": path.name.encode(errors="replace").decode(), "sha256": checksum}
        )
        return found

    def finish(self, uniprot_release: str) -> BuildReport:
        fresh = list(dict.fromkeys([*self._sources.genes, *self._sources.proteins]))
        for each in self.chosen:
            if each.tax_id not in fresh and (fresh or not self._kb.organisms.get(each.tax_id)):
                raise InputError(
                    f"Found no genes or proteins of {each.label}, so nothing was changed. Check "
                    "the taxonomy id; the providers list many microbes under a strain's."
                )
        self._progress("Joining genes and proteins", 0.0)
        before = list(self._kb.entries())
        retired_before = self._kb.retirements()
        retirements = Retirements(retired_before, self._sources.retired)
        report = BuildReport(self._parent.name, notes=self._sources.notes)
        entries = self._refreshed(before, fresh, retirements, report)
        current = {each for entry in entries for each in entry.identifiers}
        retired = list(retirements.rows(current))
        if entries == before and set(retired) == set(retired_before):
            return report
        version = self._version(uniprot_release)
        contents = Contents(
            version=version.name,
            organisms=dict.fromkeys([*self._kb.organisms, *map(self._organism, fresh)]),
            entries=entries,
            entry_count=len(entries),
            retired=retired,
        )
        write_index(contents, version.path, self._progress)
        add_version(version)
        return replace(report, version=version.name, is_new=True)

    def _refreshed(
        self, entries: list[Entry], fresh: list[int], retirements: Retirements, report: BuildReport
    ) -> list[Entry]:
        groups: dict[int, list[Entry]] = defaultdict(list)
        for entry in entries:
            groups[entry.tax_id].append(entry)
        # Lists of retired identifiers alone apply to every organism.
        wanted = fresh or [each.tax_id for each in self.chosen] or list(groups)
        for done, tax_id in enumerate(wanted, 1):
            self._progress("Joining genes and proteins", done / (len(wanted) + 1))
            before, label = groups[tax_id], self._organism(tax_id).label
            refresh = Refresh(tax_id, before, retirements)
            after = groups[tax_id] = refresh.run(self._sources)
            old, new = ({i for e in each for i in e.identifiers} for each in (before, after))
            if fresh or before != after:
                added = sum(old.isdisjoint(entry.identifiers) for entry in after)
                report.changes.append(Change(label, len(after), added, len(old - new)))
            if refresh.unlisted:
                report.notes.append(
                    f"{label}: kept {refresh.unlisted:,} genes that the files lack, since the "
                    "files are older than those genes or hold only a part of the organism."
                )
        joined = [entry for group in groups.values() for entry in group]
        current = {entry.key for entry in joined}
        return [_with_current_orthologs(entry, retirements, current) for entry in joined]

    def _organism(self, tax_id: int) -> Organism:
        names = (each.organism for each in self._sources.proteins.get(tax_id, {}).values())
        name = next(filter(fold, names), f"taxon {tax_id}")
        return self._known.get(tax_id) or Organism(tax_id, name)

    def _version(self, uniprot_release: str) -> IndexVersion:
        as_of = defaultdict(dict, {key: dict(each) for key, each in self._parent.as_of.items()})
        for tax_id in self._sources.genes:
            as_of[str(tax_id)]["NCBI Gene"] = self._sources.modified[tax_id] or "from a local file"
        for tax_id in self._sources.proteins:
            as_of[str(tax_id)]["UniProt"] = uniprot_release
        recipe = repr((self._parent.name, self._files, self.chosen)).encode()
        return IndexVersion(
            name=f"{_today()}-{hashlib.sha256(recipe).hexdigest()[:8]}",
            built=_today(),
            parent=self._parent.name,
            sources=self._files,
            as_of=dict(as_of),
        )


@contextmanager
def _job(organisms: Sequence[str | int], progress: Progress) -> Iterator[_Job]:
    with changing():
        try:
            for draft in files.folder().glob("[0-9]*.draft"):  # Left by an update that was killed.
                draft.unlink()
            yield _Job(organisms, progress)
        except (OSError, sqlite3.Error) as error:
            raise BioidError(
                f"Cannot build a knowledge base in {files.folder()}: {error}. The active one is "
                "unchanged. Check that the disk has room."
            ) from error


def _with_current_orthologs(entry: Entry, retirements: Retirements, current: set[str]) -> Entry:
    """Orthologs follow a merged human gene, or its family would fall apart."""
    keys = [GENE + each for each in entry.human_orthologs]
    if not any(key in retirements and key not in current for key in keys):
        return entry
    heirs = ([] if key in current else retirements.successors(key, current) for key in keys)
    renewed = (each for key, found in zip(keys, heirs, strict=True) for each in found or [key])
    orthologs = dict.fromkeys(each.removeprefix(GENE) for each in renewed)
    return replace(entry, human_orthologs=tuple(orthologs))


def _today() -> str:
    return datetime.now(UTC).date().isoformat()
