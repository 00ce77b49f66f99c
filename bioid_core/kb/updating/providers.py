"""Which files NCBI and UniProt have for some organisms, and how to tell that they came whole."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path

from bioid_core.kb import web
from bioid_core.kb.organisms import Organism
from bioid_core.kb.updating import ncbi, uniprot
from bioid_core.kb.updating.download import (
    DownloadError,
    NotFoundError,
    PassingError,
    reply,
    save,
    with_retries,
)
from bioid_core.kb.updating.tables import HEAD_LINES, Table, lines
from bioid_core.support.progress import Progress

OWN_FILES = {
    9606: "Mammalia/Homo_sapiens",
    10090: "Mammalia/Mus_musculus",
    10116: "Mammalia/Rattus_norvegicus",
    7955: "Non-mammalian_vertebrates/Danio_rerio",
    9031: "Non-mammalian_vertebrates/Gallus_gallus",
    8355: "Non-mammalian_vertebrates/Xenopus_laevis",
    7227: "Invertebrates/Drosophila_melanogaster",
    6239: "Invertebrates/Caenorhabditis_elegans",
    3702: "Plants/Arabidopsis_thaliana",
    559292: "Fungi/Saccharomyces_cerevisiae",
    4896: "Fungi/All_Fungi",
    511145: "Archaea_Bacteria/Escherichia_coli_str._K-12_substr._MG1655",
}
"""Any other organism is picked out of NCBI's file for all species."""

_FIELDS = (
    "accession,id,reviewed,protein_name,gene_primary,gene_synonym,gene_oln,gene_orf,"
    "organism_id,organism_name,xref_geneid"
)
_PAGE = 500


class Downloads:
    def __init__(self, folder: Path, progress: Progress) -> None:
        self._folder, self._progress = folder, progress
        self.uniprot_release = ""

    def fetch(self, organisms: Sequence[Organism]) -> Iterator[Path]:
        yield from self._genes(organisms)
        yield self._file("NCBI_FILES", "gene_history.gz", ncbi.is_gene_history)
        yield from filter(None, map(self._proteins, organisms))
        yield self._file("UNIPROT_FILES", "sec_ac.txt")
        yield self._file("UNIPROT_FILES", "delac_sp.txt")

    def _genes(self, organisms: Sequence[Organism]) -> list[Path]:
        if all(each.tax_id in OWN_FILES for each in organisms):
            names = [f"GENE_INFO/{OWN_FILES[each.tax_id]}.gene_info.gz" for each in organisms]
            try:
                return [self._file("NCBI_FILES", name, ncbi.is_gene_info) for name in names]
            except NotFoundError:
                self._progress("An organism's file has moved; taking that of all species", 0.0)
        return [self._file("NCBI_FILES", "gene_info.gz", ncbi.is_gene_info)]

    def _file(
        self, service: str, name: str, fits: Callable[[set[str]], bool] | None = None
    ) -> Path:
        path = self._folder / name.rpartition("/")[2]

        def attempt() -> Path:
            save(web.url(service, name), path, self._progress)
            head = list(islice(lines(path), HEAD_LINES))
            if not (Table.find(path, head, fits) if fits else uniprot.is_retired_list(head)):
                raise PassingError("the server sent something else")
            # Only reading to the end shows that a gzip file is whole.
            deque(lines(path, lambda _, share: self._progress(f"Checking {path.name}", share)), 0)
            return path

        return with_retries(path.name, attempt, self._progress)

    def _proteins(self, organism: Organism) -> Path | None:
        taxa = " OR ".join(f"organism_id:{each}" for each in (organism.tax_id, *organism.same_as))
        params = {"query": f"reviewed:true AND ({taxa})", "format": "tsv", "fields": _FIELDS}
        path = self._folder / f"swissprot_{organism.tax_id}.tsv"
        total = with_retries(path.name, partial(self._count, params), self._progress)
        if not total:
            return None

        def stream() -> None:
            url = web.url("UNIPROT", "uniprotkb/stream")
            save(url, path, self._progress, params=params | {"compressed": "true"})
            _check_rows(path, total)

        def pages() -> None:
            self._save_pages(params, path, total)
            _check_rows(path, total)

        try:
            with_retries(path.name, stream, self._progress)
        except DownloadError:
            with_retries(path.name, pages, self._progress)
        return path

    def _count(self, params: dict[str, str]) -> int:
        with reply(web.url("UNIPROT", "uniprotkb/search"), params | {"size": "0"}) as response:
            self.uniprot_release = response.headers.get("X-UniProt-Release", "")
            total = response.headers.get("X-Total-Results", "")
        if not total.isdecimal():
            raise PassingError("UniProt did not say how many entries it has")
        return int(total)

    def _save_pages(self, params: dict[str, str], path: Path, total: int) -> None:
        def page(url: str, params: dict[str, str] | None) -> tuple[bytes, str]:
            with reply(url, params) as response:
                return response.content, response.links.get("next", {}).get("url", "")

        url = web.url("UNIPROT", "uniprotkb/search")
        first = params | {"size": str(_PAGE)}
        with path.open("wb") as file:
            for count in range(total):
                self._progress(f"Downloading {path.name} by pages", min(1.0, count * _PAGE / total))
                fetch = partial(page, url, None if count else first)
                body, url = with_retries(path.name, fetch, self._progress)
                file.write(body.rstrip(b"\n") + b"\n")
                if not url.startswith(web.url("UNIPROT", "")):
                    break


def _check_rows(path: Path, total: int) -> None:
    """A stream that fails on the way still has status 200."""
    table = Table.find(path, list(islice(lines(path), HEAD_LINES)), uniprot.is_export)
    if (count := sum(1 for _ in table.rows()) if table else 0) != total:
        raise PassingError(f"it has {count:,} of {total:,} entries")
