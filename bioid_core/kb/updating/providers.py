"""What to fetch from NCBI and UniProt for some organisms, and how to tell that it came whole."""

from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from bioid_core.kb import web
from bioid_core.kb.organisms import Organism, Taxonomy
from bioid_core.kb.updating import gene_files, ncbi, uniprot
from bioid_core.kb.updating.download import (
    BrokenError,
    DownloadError,
    Folder,
    RefusedError,
    reply,
    until_whole,
)
from bioid_core.kb.updating.tables import Table, head, lines
from bioid_core.support.progress import Progress

_FIELDS = (
    "accession,id,reviewed,protein_name,gene_primary,gene_synonym,gene_oln,gene_orf,"
    "organism_id,organism_name,xref_geneid"
)
_PAGE = 500

Fits = Callable[[set[str]], bool]


class Downloads:
    def __init__(self, folder: Path, taxonomy: Taxonomy, progress: Progress) -> None:
        self._folder, self._taxonomy, self._progress = Folder(folder, progress), taxonomy, progress
        self.uniprot_release = ""
        self.notes: list[str] = []

    def fetch(self, organisms: Sequence[Organism]) -> list[Path]:
        paths = self._genes(organisms)
        paths.append(self._file("NCBI_FILES", "gene_history.gz", ncbi.is_gene_history))
        paths += (path for organism in organisms for path in self.proteins(organism))
        paths += [self._file("UNIPROT_FILES", name) for name in ("sec_ac.txt", "delac_sp.txt")]
        with suppress(RefusedError):  # A mirror may lack it, and entries are whole without it.
            paths.append(self._file("NCBI_FILES", "gene_summary.gz", ncbi.is_gene_summary))
        return paths

    def proteins(self, organism: Organism) -> list[Path]:
        paths = [self._proteins(organism, "swissprot", "reviewed:true")]
        # Many genes outside human and mouse have no other accession than an unreviewed one.
        try:
            paths.append(self._proteins(organism, "trembl", "reviewed:false AND database:geneid"))
        except RefusedError:
            self.notes.append(f"{organism.label}: UniProt refused to list unreviewed proteins.")
        return list(filter(None, paths))

    def _genes(self, organisms: Sequence[Organism]) -> list[Path]:
        paths: dict[Path, None] = {}
        # The file of all species, once it is needed, serves the other organisms too.
        for organism in sorted(organisms, key=lambda each: bool(each.group)):
            paths[path := self._genes_of(organism)] = None
            if path.name == gene_files.ALL_SPECIES:
                return [path]
        return list(paths)

    def _genes_of(self, organism: Organism) -> Path:
        fetch = partial(self._file, "NCBI_FILES", fits=ncbi.is_gene_info)
        starts = tuple(f"{each}\t" for each in (organism.tax_id, *organism.same_as))
        for name in gene_files.likely_files(organism, self._taxonomy.lineage(organism.tax_id)):
            with suppress(RefusedError):
                path = fetch(name)
                if any(line.startswith(starts) for line in lines(path)):
                    return path
        *smaller, largest = gene_files.complete_files(organism)
        for name in smaller:
            with suppress(RefusedError):
                return fetch(name)
        return fetch(largest)

    def _file(self, service: str, name: str, fits: Fits | None = None) -> Path:
        def check(path: Path) -> None:
            if not (Table.find(path, fits) if fits else uniprot.is_retired_list(head(path))):
                raise BrokenError("the server sent something else")
            # Only reading to the end shows that a gzip file is whole.
            deque(lines(path, lambda _, share: self._progress(f"Checking {path.stem}", share)), 0)

        save = partial(self._folder.save, web.url(service, name))
        return self._folder.file(name.rpartition("/")[2], save, check)

    def _proteins(self, organism: Organism, kind: str, condition: str) -> Path | None:
        taxa = " OR ".join(f"organism_id:{each}" for each in (organism.tax_id, *organism.same_as))
        params = {"query": f"{condition} AND ({taxa})", "format": "tsv", "fields": _FIELDS}
        name = f"{kind}_{organism.tax_id}.tsv"
        if not (total := until_whole(name, partial(self._count, params))):
            return None
        url, check = web.url("UNIPROT", "uniprotkb/stream"), partial(_check_rows, total)
        try:
            stream = partial(self._folder.save, url, params=params | {"compressed": "true"})
            return self._folder.file(name, stream, check)
        except DownloadError:
            return self._folder.file(name, partial(self._save_pages, params, total), check)

    def _count(self, params: dict[str, str]) -> int:
        with reply(web.url("UNIPROT", "uniprotkb/search"), params | {"size": "0"}) as response:
            self.uniprot_release = response.headers.get("X-UniProt-Release", "")
            total = response.headers.get("X-Total-Results", "")
        if not total.isdecimal():
            raise BrokenError("UniProt did not say how many entries it has")
        return int(total)

    def _save_pages(self, params: dict[str, str], total: int, path: Path) -> None:
        def page(url: str, params: dict[str, str] | None) -> tuple[bytes, str]:
            with reply(url, params) as response:
                return response.content, response.links.get("next", {}).get("url", "")

        url = web.url("UNIPROT", "uniprotkb/search")
        first = params | {"size": str(_PAGE)}
        path.with_suffix(".validator").unlink(missing_ok=True)  # It is the stream's.
        with path.open("wb") as file:
            for count in range(total):
                self._progress(f"Downloading {path.stem} by pages", min(1.0, count * _PAGE / total))
                body, url = until_whole(path.stem, partial(page, url, None if count else first))
                file.write(body.rstrip(b"\n") + b"\n")
                if not url.startswith(web.url("UNIPROT", "")):
                    break


def _check_rows(total: int, path: Path) -> None:
    """A stream that fails on the way still has status 200."""
    table = Table.find(path, uniprot.is_export)
    if (count := sum(1 for _ in table.rows()) if table else 0) != total:
        raise BrokenError(f"it has {count:,} of {total:,} entries")
