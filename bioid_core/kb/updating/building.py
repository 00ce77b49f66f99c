"""An update from start to finish: read, join, index, activate."""

import hashlib
import shutil
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path

from bioid_core.kb.active import open_version
from bioid_core.kb.index import files
from bioid_core.kb.index.versions import IndexVersion, active_version, add_version, changing
from bioid_core.kb.lookup.lab import read_lab
from bioid_core.kb.organisms import Organism, unnamed
from bioid_core.kb.updating import uniprot
from bioid_core.kb.updating.providers import Downloads
from bioid_core.kb.updating.revising.fullness import has_identifiers
from bioid_core.kb.updating.revising.priors import with_priors
from bioid_core.kb.updating.revising.refresh import Refresh
from bioid_core.kb.updating.revising.retirement import Retirements
from bioid_core.kb.updating.revising.revision import Revision
from bioid_core.kb.updating.revising.spool import Spool
from bioid_core.kb.updating.sources import Sources
from bioid_core.kb.updating.strains import reference_strains
from bioid_core.support.errors import InputError
from bioid_core.support.files import scratch, writing
from bioid_core.support.progress import Progress, silent
from bioid_core.text.folding import fold

_JOINING = "Joining genes and proteins"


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
        job.find_strains(paths)
        for path in job.read(paths):
            wanted = ", ".join(each.label for each in job.chosen) or "any known organism"
            raise InputError(f"{path.name} has no rows for {wanted}.")
        return job.finish("from a local file")


def update(organisms: Sequence[str | int], *, progress: Progress = silent) -> BuildReport:
    """Refresh these organisms from NCBI Gene and UniProt, or add them."""
    if not organisms:
        raise InputError("Name at least one organism, such as mouse or 10090.")
    folder = files.folder() / "downloads"
    with _job(organisms, progress) as job:
        downloads = Downloads(folder, job.kb.vocabularies, progress)
        paths = downloads.fetch(job.chosen)
        try:
            for strain in job.find_strains(paths):
                paths += downloads.proteins(strain)
            job.read(paths)
        except InputError:
            shutil.rmtree(folder, ignore_errors=True)  # Or each further try would fail on them too.
            raise
        report = job.finish(downloads.uniprot_release or _today(), whole=True)
        shutil.rmtree(folder, ignore_errors=True)
        return replace(report, notes=report.notes + downloads.notes)


class _Job:
    def __init__(self, organisms: Sequence[str | int], spool: Spool, progress: Progress) -> None:
        self._spool, self._progress = spool, progress
        self._parent = active_version()
        self.kb = open_version(self._parent, progress)
        known = self.kb.organisms
        named = [Organism(e.tax_id, e.organism_name) for e in read_lab().entries if e.organism_name]
        self._known = known.amended(each for each in named if not known.described(each.tax_id))
        tax_ids = list(dict.fromkeys(map(self._known.tax_id, organisms)))
        self._sources = Sources(self.kb, tax_ids, spool, progress)
        self._files: list[dict[str, str]] = []
        self._strains: dict[int, int] = {}
        self.chosen = [self._organism(tax_id) for tax_id in tax_ids]

    def find_strains(self, paths: Sequence[Path]) -> list[Organism]:
        """The strains under which the files list the genes of the organisms wanted."""
        self._progress("Looking for the organisms' genes", 0.0)
        wanted = self.chosen or self._known.all()
        found, named = reference_strains(self.kb, wanted, paths), {each.tax_id for each in wanted}
        self._strains = {tax_id: each for tax_id, each in found.items() if each not in named}
        return list(map(unnamed, self._strains.values()))

    def read(self, paths: Sequence[Path]) -> list[Path]:
        """Gives those that hold nothing for the organisms wanted."""
        useless = self._sources.read(paths, self._strains)
        for path in paths:
            with path.open("rb") as file:
                checksum = hashlib.file_digest(file, "sha256").hexdigest()
            name = path.name.encode(errors="replace").decode()
            self._files.append({"name": name, "sha256": checksum})
        return useless

    def finish(self, uniprot_release: str, *, whole: bool = False) -> BuildReport:
        """`whole` says that the files hold all that the providers have."""
        kb, sources, fresh = self.kb, self._sources, self._sources.fresh
        for each in self.chosen:
            if each.tax_id not in fresh and (fresh or not kb.organisms.exactly(each.tax_id)):
                raise InputError(
                    f"Found no genes or proteins of {each.label}, so nothing was changed. Check "
                    "the taxonomy id; the providers list many microbes under a strain's."
                )
        self._progress(_JOINING, 0.0)
        retired_before = kb.retirements()
        retirements = Retirements(retired_before, sources.retired)
        revision = Revision(kb, retirements, self._spool)
        report = BuildReport(self._parent.name, notes=sources.notes)
        # Lists of retired identifiers alone apply to every organism.
        wanted = fresh or [each.tax_id for each in self.chosen] or revision.holding_retired()
        organisms = []
        for done, tax_id in enumerate(wanted, 1):
            self._progress(_JOINING, done / (len(wanted) + 1))
            organism = self._organism(tax_id)
            is_full = self._refresh(organism, retirements, revision, report, whole=whole)
            if tax_id in fresh:
                organisms.append(replace(organism, main=True, full=is_full))
        retired = list(retirements.rows(revision))
        if (
            not revision.revised
            and set(retired) == set(retired_before)
            and all(kb.organisms.exactly(each.tax_id) == each for each in organisms)
            and all(kb.summary_of(gene) == text for gene, text in dict(sources.summaries()).items())
        ):
            return report
        version = self._version(uniprot_release)
        revision.write(
            version.name,
            version.path,
            organisms=organisms,
            retired=retired,
            summaries=sources.summaries(),
            progress=self._progress,
        )
        add_version(version)
        return replace(report, version=version.name, is_new=True)

    def _refresh(
        self,
        organism: Organism,
        retirements: Retirements,
        revision: Revision,
        report: BuildReport,
        *,
        whole: bool,
    ) -> bool:
        """Gives whether the organism is full afterwards."""
        tax_id, label = organism.tax_id, organism.label
        before, news = list(self.kb.entries([tax_id])), self._sources.news(tax_id)
        refresh = Refresh(tax_id, before, retirements)
        after = refresh.run(news)
        if news.genes or news.proteins:
            after = [with_priors(entry, organism, self.kb) for entry in after]
        revision.revise(tax_id, before, after)
        old, new = ({i for e in each for i in e.identifiers} for each in (before, after))
        if news.genes or news.proteins or before != after:
            added = sum(old.isdisjoint(entry.identifiers) for entry in after)
            report.changes.append(Change(label, len(after), added, len(old - new)))
        if refresh.unlisted:
            report.notes.append(
                f"{label}: kept {refresh.unlisted:,} genes that the files lack, since the "
                "files are older than those genes or hold only a part of the organism."
            )
        has_proteins = news.proteins or "UniProt" in self._parent.as_of.get(str(tax_id), ())
        if tax_id in self._strains:
            strain = self._strains[tax_id]
            report.notes.append(f"{label}: took the genes of its strain with taxonomy id {strain}.")
        if whole and not news.genes:
            report.notes.append(
                f"{label}: NCBI Gene lists no genes under it. If they are filed under a strain, "
                "update that strain by its taxonomy id."
            )
        has_most = len(news.genes) > refresh.unlisted and bool(has_proteins or whole)
        return (organism.full or has_most) and has_identifiers(tax_id, after)

    def _organism(self, tax_id: int) -> Organism:
        known = self._known.described(tax_id) or unnamed(tax_id)
        cell = self._sources.organism_name(tax_id)
        if known.scientific_name == unnamed(tax_id).label and fold(cell):
            known = replace(uniprot.as_organism(tax_id, cell), same_as=known.same_as)
        strain = self._strains.get(tax_id)
        return replace(known, same_as=(*known.same_as, strain)) if strain else known

    def _version(self, uniprot_release: str) -> IndexVersion:
        as_of = defaultdict(dict, {key: dict(each) for key, each in self._parent.as_of.items()})
        for tax_id, modified in self._sources.with_genes.items():
            as_of[str(tax_id)]["NCBI Gene"] = modified or "from a local file"
        for tax_id in self._sources.with_proteins:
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
    with (
        changing(),
        writing(f"a new knowledge base in {files.folder()}"),
        scratch(files.folder()) as folder,
        closing(Spool(folder / "spool")) as spool,
    ):
        yield _Job(organisms, spool, progress)


def _today() -> str:
    return datetime.now(UTC).date().isoformat()
