import csv
import gzip
import io
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bioid_core.kb import open_knowledge_base
from bioid_core.kb.updating.building import build
from bioid_core.kb.updating.revising.spool import Spool
from bioid_core.kb.updating.sources import Sources
from bioid_core.kb.updating.uniprot import protein_names
from bioid_core.support.errors import InputError
from bioid_core.support.files import scratch
from bioid_core.support.progress import silent


def resaved(text, separator):
    out = io.StringIO()
    csv.writer(out, delimiter=separator).writerows(line.split("\t") for line in text.splitlines())
    return out.getvalue().encode()


FORMS = {
    "gzip under any name": lambda text: gzip.compress(text.encode()),
    "byte order mark": lambda text: text.encode("utf-8-sig"),
    "decomposed accents": lambda text: text.replace("ä", "a\u0308").encode(),
    "UTF-16": lambda text: text.encode("utf-16"),
    "Windows-1252": lambda text: text.encode("cp1252"),
    "no-break spaces": lambda text: text.replace(" ", "\xa0").encode(),
    "old Mac line ends": lambda text: text.replace("\n", "\r").encode(),
    "title and blank rows": lambda text: ("My genes\n\n" + text.replace("\n", "\n\t\n")).encode(),
    "joined to itself": lambda text: (text + text).encode(),
    "quoted by a spreadsheet": lambda text: resaved(text, "\t"),
    "commas": lambda text: resaved(text, ","),
    "semicolons": lambda text: resaved(text, ";"),
}


@pytest.fixture
def read(tiny, tmp_path):
    def run(content):
        (path := tmp_path / "table.txt").write_bytes(content)
        with scratch(tmp_path) as folder, closing(Spool(folder / "spool")) as spool:
            sources = Sources(tiny, [10090], spool, silent)
            sources.read([path], {})
            news = sources.news(10090)
        return [*news.genes.values(), *news.proteins.values()]

    return run


@pytest.mark.parametrize("form", FORMS)
def test_other_forms_of_a_file_read_the_same(read, data, form):
    for name, count in (("mouse.gene_info", 9), ("mouse_uniprot.tsv", 5)):
        text = (data / name).read_text().replace("kinase", "kinäse")
        assert read(FORMS[form](text)) == read(text.encode())
        assert len(read(text.encode())) == count


def test_gene_info_of_2015(read):
    header = b"#Format: tax_id GeneID Symbol LocusTag (tab is used as a separator, pound sign)\n"
    assert [gene.symbol for gene in read(header + b"10090\t11793\tAtg5\t-\n")] == ["Atg5"]


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda good: b"", "is empty"),
        (lambda good: gzip.compress(good)[:-30], "cut off or damaged"),
        (lambda good: good[:-40], "line 12 has 9 columns, and the header has 16"),
        (lambda good: good.partition(b"\n")[2], "no header of a known kind"),
        (lambda good: good.partition(b"\n")[0], "has no rows"),
        (lambda good: good.replace(b"18412", b"1.8E4"), 'line 3: "1.8E4" is not a GeneID'),
        (lambda good: good.replace(b"10092", b"mouse"), '"mouse" is not a taxonomy id'),
        (lambda good: good.replace(b"Sqstm1", b""), "gene 18412 has no symbol"),
        (lambda good: b"PK\x03\x04\0\0" + good, "not a text table"),
        (lambda good: b"Entry\tGene names\nTP53\tTP53\n", '"TP53" is not a UniProt accession'),
        (lambda good: b"Entry\tGene names\nError encountered when streaming data.", "broke"),
    ],
)
def test_a_bad_file_is_named_and_changes_nothing(tiny, data, tmp_path, damage, message):
    (path := tmp_path / "bad").write_bytes(damage((data / "mouse.gene_info").read_bytes()))
    with pytest.raises(InputError, match=f"^bad.*{message}"):
        build([data / "mouse_uniprot.tsv", path])
    assert open_knowledge_base().version == tiny.version


@pytest.mark.parametrize(
    ("cell", "names"),
    [
        ("Kinase (K1) (EC 2.7.11.1) (EC 1.1.-.-, EC 3.1.1.n2)", ("Kinase", "K1")),
        ("Pump (Na(+)/K(+) ATPase) (CD antigen CD298)", ("Pump", "Na(+)/K(+) ATPase", "CD298")),
        ("Superoxide dismutase [Cu-Zn] (Fragment)", ("Superoxide dismutase [Cu-Zn]",)),
        ("tRNA (guanine-N(7)-)-methylase (Trm8)", ("tRNA (guanine-N(7)-)-methylase", "Trm8")),
        (
            "Caspase-3 [Cleaved into: p17 (large); p12] [Includes: Ligase (EC 6.1.1.1)]",
            ("Caspase-3", "p17", "large", "p12", "Ligase"),
        ),
        ("Unclosed (bracket", ("Unclosed (bracket",)),
        ("", ()),
    ],
)
def test_protein_names(cell, names):
    assert protein_names(cell) == names


@given(st.text("ab ()[];"))
def test_protein_names_come_from_the_cell(cell):
    assert all(name and name in cell for name in protein_names(cell))
