import gzip
import os
import random

import pytest

from bioid_core.kb import active_stamp, open_knowledge_base
from bioid_core.kb.lookup.identified import identified_by
from bioid_core.kb.status import coverage
from bioid_core.kb.updating import gene_files
from bioid_core.kb.updating.building import build, update
from bioid_core.support.errors import BioidError, InputError

MOUSE = "/ncbi_files/GENE_INFO/Mammalia/Mus_musculus.gene_info.gz"
ALL_SPECIES, HISTORY = "/ncbi_files/gene_info.gz", "/ncbi_files/gene_history.gz"
STREAM, SEARCH = "/uniprot/uniprotkb/stream", "/uniprot/uniprotkb/search"


def is_updated():
    return [e.symbol for e in open_knowledge_base().identified("Uniprot:Q99MQ3")] == ["Pink1"]


def test_an_update_brings_genes_proteins_and_retirements(tiny, tiny_home, mouse_release):
    steps = []
    report = update(["mouse"], progress=lambda step, share: steps.append(step))
    kb = open_knowledge_base()
    assert is_updated()
    assert report.lines()[0] == "mouse: 9 entries, 5 new; 4 identifiers retired"
    assert kb.successors("NCBI gene:50001") == ["NCBI gene:22059"]
    assert not kb.is_retired("NCBI gene:23636")  # Human was not chosen.
    assert coverage(kb)[1].data == "NCBI Gene 2026-12-03; UniProt 2026_04"
    assert {"Downloading gene_history.gz", "Indexing the knowledge base"} <= set(steps)
    assert mouse_release.asked(STREAM)[0]["query"] == "reviewed:true AND (organism_id:10090)"
    assert not (tiny_home / "kb/downloads").exists()


@pytest.mark.parametrize(
    "trouble",
    [
        lambda good: None,
        lambda good: (503, b"", {}),
        lambda good: good[:-20],
        lambda good: (200, good[:-20], {"Content-Length": len(good)}),
        lambda good: b"<html>Down for maintenance</html>",
        lambda good: b"",
    ],
    ids=["hung up", "503", "short gzip", "cut connection", "HTML", "empty"],
)
def test_passing_trouble_is_retried(tiny, mouse_release, trouble):
    answers = mouse_release.replies[MOUSE]
    answers.insert(0, trouble(answers[0]))
    update(["mouse"])
    assert (is_updated(), len(mouse_release.asked(MOUSE))) == (True, 2)


def test_retry_after_is_honoured(tiny, mouse_release, pauses):
    mouse_release.replies[STREAM].insert(0, (429, b"{}", {"Retry-After": 30}))
    update(["mouse"])
    assert pauses == [30]


@pytest.mark.parametrize(
    "broken",
    [
        lambda text: gzip.compress(b"".join(text.splitlines(keepends=True)[:3])),
        lambda text: gzip.compress(text + b"\nError encountered when streaming data."),
        lambda text: gzip.compress(text) + b"Error encountered when returning data.",
    ],
    ids=["too few rows", "error inside", "error after"],
)
def test_a_stream_that_keeps_failing_gives_way_to_pages(tiny, mouse_release, data, broken):
    text = (data / "mouse_uniprot.tsv").read_bytes()
    header, *rows = text.splitlines(keepends=True)
    link = f'<{mouse_release.url}{SEARCH}?fields=accession,id&cursor=x>; rel="next"'
    mouse_release.replies[STREAM] = [broken(text)]
    (count,) = mouse_release.replies[SEARCH]
    pages = (200, b"".join([header, *rows[:3]]), {"Link": link}), b"".join([header, *rows[3:]])
    mouse_release.replies[SEARCH] = [count, *pages, count]
    update(["mouse"])
    assert is_updated()
    assert mouse_release.asked(SEARCH)[2] == {"fields": "accession,id", "cursor": "x"}


def test_a_failed_update_changes_nothing_and_the_next_keeps_what_had_arrived(
    tiny, tiny_home, mouse_release
):
    stamp, answers = active_stamp(), mouse_release.replies["/uniprot_files/sec_ac.txt"]
    answers[:0] = [(200, answers[0][:-30], {"Content-Length": len(answers[0])})] * 4
    with pytest.raises(BioidError, match=r"sec_ac.txt: the download was cut off"):
        update(["mouse"])
    assert active_stamp() == stamp
    os.utime(tiny_home / "kb/downloads/gene_history.gz", (0, 0))
    update(["mouse"])
    asked = (len(mouse_release.asked(each)) for each in (MOUSE, STREAM, HISTORY))
    assert (is_updated(), *asked) == (True, 1, 1, 2)
    assert not (tiny_home / "kb/downloads").exists()


def test_a_server_that_stays_away_is_asked_four_times(tiny, mouse_release, pauses):
    mouse_release.replies[MOUSE] = [(503, b"", {})]
    with pytest.raises(BioidError, match=r"Mus_musculus.gene_info.gz: 127.0.0.1 answered 503"):
        update(["mouse"])
    assert pauses == [2, 4, 8]


@pytest.fixture
def large(mouse_release):
    """The mouse's genes with enough padding to arrive in many chunks."""
    padding = b"#" + random.Random(0).randbytes(600_000).hex().encode() + b"\n"
    return gzip.compress(gzip.decompress(mouse_release.replies[MOUSE][0]) + padding, 1)


def ranges(providers, content, *, at_most, tag='"v1"'):
    """An answer that honours `Range`, and hangs up after some bytes."""

    def answer(_):
        asked = providers.requests[-1][2]
        start = int(asked["Range"][6:-1]) if asked.get("If-Range") == tag else 0
        headers = {"ETag": tag, "Content-Length": len(content) - start}
        if start:
            headers["Content-Range"] = f"bytes {start}-{len(content) - 1}/{len(content)}"
        return 206 if start else 200, content[start : start + at_most], headers

    return answer


def test_a_download_goes_on_where_it_broke_off_however_often(tiny, mouse_release, large):
    mouse_release.replies[MOUSE] = [ranges(mouse_release, large, at_most=100_000)]
    update(["mouse"])
    assert (is_updated(), len(mouse_release.asked(MOUSE)) > 4) == (True, True)


@pytest.mark.parametrize(("tag", "resumed"), [('"v1"', True), ('"v2"', False)])
def test_the_next_update_goes_on_unless_the_file_has_changed(
    tiny, mouse_release, large, tag, resumed
):
    mouse_release.replies[MOUSE] = [ranges(mouse_release, large, at_most=200_000), (403, b"", {})]
    with pytest.raises(BioidError, match="goes on from here"):
        update(["mouse"])
    today = large if resumed else gzip.compress(gzip.decompress(large), 2)
    statuses, serve = [], ranges(mouse_release, today, at_most=len(today), tag=tag)
    mouse_release.replies[MOUSE] = [lambda query: statuses.append((a := serve(query))[0]) or a]
    update(["mouse"])
    assert (is_updated(), statuses) == (True, [206 if resumed else 200])


def test_unreviewed_accessions_with_a_gene_id_are_taken(tiny, mouse_release):
    row = b"Entry\tReviewed\tGene Names\tOrganism (ID)\tGeneID\n"
    row += b"Q3TL72\tunreviewed\tX\t10090\t60006;\n"
    mouse_release.replies[SEARCH].append((200, b"", {"X-Total-Results": 1}))
    mouse_release.replies[STREAM].append(gzip.compress(row))
    update(["mouse"])
    assert open_knowledge_base().identified("NCBI gene:60006")[0].trembl == ("Q3TL72",)
    query = "reviewed:false AND database:geneid AND (organism_id:10090)"
    assert mouse_release.asked(STREAM)[1]["query"] == query


def test_a_refused_query_for_unreviewed_proteins_is_told(tiny, mouse_release):
    mouse_release.replies[SEARCH].append((400, b"{}", {}))
    assert "UniProt refused to list unreviewed proteins" in " ".join(update(["mouse"]).lines())
    assert is_updated()


def test_an_update_fills_a_thin_organism_and_brings_summaries(tiny, mouse_release):
    summaries = "#tax_id\tGeneID\tSource\tSummary\n9606\t8878\tRefSeq\tNo.\n"
    summaries += "10090\t18412\tRefSeq\tBinds ubiquitin.\n"
    mouse_release.replies["/ncbi_files/gene_summary.gz"] = [gzip.compress(summaries.encode())]
    update(["mouse"])
    kb = open_knowledge_base()
    assert (tiny.coverage(10090), kb.coverage(10090)) == ("thin", "full")
    assert [kb.summary(match.entry) for match in kb.named("sqstm1")] == ["", "Binds ubiquitin."]


def test_an_absent_organism_is_fetched_by_name_from_its_groups_file(tiny, mouse_release):
    genes = gzip.compress(b"#tax_id\tGeneID\tSymbol\n8090\t1\tx\n105023\t107374000\ttert\n")
    folder = "/ncbi_files/GENE_INFO/Non-mammalian_vertebrates"
    mouse_release.replies[f"{folder}/All_Non-mammalian_vertebrates.gene_info.gz"] = [genes]
    mouse_release.replies[SEARCH] = [(200, b"", {"X-Total-Results": 0})]
    update(["turquoise killifish"])
    kb = open_knowledge_base()
    assert (tiny.coverage(105023), kb.coverage(105023)) == ("absent", "full")
    assert kb.named("tert")[0].entry.tax_id == kb.organisms.find("N. furzeri").tax_id
    assert mouse_release.asked(ALL_SPECIES) == []


def test_a_small_file_that_lacks_the_organism_gives_way_to_the_next(tiny, mouse_release):
    header = b"#tax_id\tGeneID\tSymbol\n"
    mouse_release.replies |= {
        "/ncbi_files/GENE_INFO/Fungi/Ascomycota.gene_info.gz": [header + b"4896\t1\tx\n"],
        "/ncbi_files/GENE_INFO/Fungi/All_Fungi.gene_info.gz": [header + b"5061\t2\tglaA\n"],
        SEARCH: [(200, b"", {"X-Total-Results": 0})],
    }
    update([5061])
    assert open_knowledge_base().named("glaA")[0].entry.tax_id == 5061


def serve_fungi(providers, genes, proteins):
    """`genes` are pairs of taxon and GeneID, and `proteins` have a taxon, accession and GeneID."""
    listed = "".join(f"{taxon}\t{gene}\tg{gene}\n" for taxon, gene in genes)
    fungi = f"#tax_id\tGeneID\tSymbol\n{listed}".encode()

    def rows(query):
        asked = query["query"]
        own = (p for p in proteins if f"organism_id:{p[0]}" in asked and "reviewed:true" in asked)
        return [f"{accession}\tA protein\t{taxon}\t{gene};\n" for taxon, accession, gene in own]

    header = "Entry\tProtein names\tOrganism (ID)\tGeneID\n"
    providers.replies |= {
        "/ncbi_files/GENE_INFO/Fungi/All_Fungi.gene_info.gz": [fungi],
        SEARCH: [lambda query: (200, b"", {"X-Total-Results": len(rows(query))})],
        STREAM: [lambda query: "".join([header, *rows(query)]).encode()],
    }


@pytest.mark.parametrize(
    ("strain", "proteins_under"),
    [(5062, 5062), (900001, 5061)],
    ids=["a strain in the taxonomy", "one that the species' proteins point to"],
)
def test_a_species_takes_the_genes_of_its_reference_strain(
    tiny, mouse_release, strain, proteins_under
):
    genes = [(5061, 1), (5063, 2), (5063, 3), *((strain, n) for n in (4, 5, 6))]
    genes += [(900002, n) for n in range(10, 20)]
    serve_fungi(mouse_release, genes, [(proteins_under, "Q0ZZZ5", 5)])
    assert f"took the genes of its strain with taxonomy id {strain}" in str(update([5061]).lines())
    kb = open_knowledge_base()
    assert sorted(entry.gene_id for entry in kb.entries([5061])) == ["1", "4", "5", "6"]
    assert kb.identified("Uniprot:Q0ZZZ5") == kb.identified("NCBI gene:5")
    assert (kb.coverage(5061), kb.organisms.find(strain).tax_id) == ("full", 5061)
    assert not update([5061]).is_new


def test_an_organism_that_gained_no_genes_is_not_full(tiny, mouse_release):
    serve_fungi(mouse_release, [(900002, 10)], [(5061, "Q0ZZZ5", "")])
    assert "NCBI Gene lists no genes under it" in str(update([5061]).lines())
    assert open_knowledge_base().coverage(5061) == "thin"


def test_an_organism_without_its_own_databases_identifiers_is_not_full(tiny, tmp_path):
    proteins = tmp_path / "uniprot.tsv"
    proteins.write_text(
        "Entry\tProtein names\tOrganism (ID)\tGeneID\nP38182\tAtg8\t559292\t852200;"
    )
    for references, expected in (("-", "thin"), ("SGD:S000000174", "full")):
        rows = f"559292\t852200\tATG8\t{references}\n559292\t856576\tATG7\t-\n"
        (genes := tmp_path / "genes").write_text(f"#tax_id\tGeneID\tSymbol\tdbXrefs\n{rows}")
        build([genes, proteins])
        assert open_knowledge_base().coverage(4932) == expected


def test_locus_tags_are_indexed_without_ncbis_prefixes(tiny, tmp_path):
    rows = "6239\t1\ta\tCELE_Y74C9A.3\t-\n44689\t2\tb\t-\tdictyBase:DDB_G0267178\n"
    (genes := tmp_path / "genes").write_text(f"#tax_id\tGeneID\tSymbol\tLocusTag\tdbXrefs\n{rows}")
    build([genes])
    kb = open_knowledge_base()
    assert [identified_by(kb, code)[0].symbol for code in ("Y74C9A.3b", "DDB_G0267178")] == [*"ab"]


def test_no_known_organism_takes_the_file_of_all_species(kb):
    def first_file(organism):
        likely = gene_files.likely_files(organism, kb.vocabularies.lineage(organism.tax_id))
        return [*likely, *gene_files.complete_files(organism)][0].removesuffix(".gene_info.gz")

    large = [each.label for each in kb.organisms.all() if first_file(each) == "gene_info.gz"]
    assert large == ["unidentified organism"]
    assert [
        first_file(kb.organisms.find(name)) for name in ("cow", "S. pombe", "HIV", "rabbit")
    ] == [
        "GENE_INFO/Mammalia/Bos_taurus",
        "GENE_INFO/Fungi/Ascomycota",
        "GENE_INFO/Viruses/Retroviridae",
        "GENE_INFO/Mammalia/All_Mammalia",
    ]


def test_a_moved_file_gives_way_to_that_of_all_species(tiny, mouse_release):
    mouse_release.replies[ALL_SPECIES] = mouse_release.replies.pop(MOUSE)
    update(["mouse"])
    assert is_updated()


def test_any_organism_is_picked_from_the_file_of_all_species(tiny, mouse_release):
    mouse_release.replies[ALL_SPECIES] = mouse_release.replies[MOUSE]
    mouse_release.replies[SEARCH] = [(200, b"", {"X-Total-Results": 0})]
    with pytest.raises(InputError, match="no genes or proteins of taxon 12345"):
        update([12345])
    update(["10092"])
    kb = open_knowledge_base()
    assert kb.named("COX1")[0].entry.tax_id == kb.organisms.find(10092).tax_id
    assert kb.named("Pink1") == []


def test_an_unknown_name_is_refused_before_any_download(tiny, providers):
    with pytest.raises(InputError, match=r'no organism "mose".*taxonomy id'):
        update(["mose"])
    assert providers.requests == []
