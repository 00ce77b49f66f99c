import gzip

import pytest

from bioid_core.kb import active_stamp, open_knowledge_base
from bioid_core.kb.status import coverage
from bioid_core.kb.updating import update
from bioid_core.support.errors import BioidError, InputError

MOUSE = "/ncbi_files/GENE_INFO/Mammalia/Mus_musculus.gene_info.gz"
ALL_SPECIES = "/ncbi_files/gene_info.gz"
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
def test_passing_trouble_is_retried(tiny, mouse_release, pauses, trouble):
    answers = mouse_release.replies[MOUSE]
    answers.insert(0, trouble(answers[0]))
    update(["mouse"])
    assert (is_updated(), pauses) == (True, [1])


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
    mouse_release.replies[SEARCH] += [
        (200, b"".join([header, *rows[:3]]), {"Link": link}),
        b"".join([header, *rows[3:]]),
    ]
    update(["mouse"])
    assert is_updated()
    assert mouse_release.asked(SEARCH)[-1] == {"fields": "accession,id", "cursor": "x"}


def test_a_download_that_stays_cut_off_changes_nothing(tiny, tiny_home, mouse_release, pauses):
    stamp, answers = active_stamp(), mouse_release.replies["/uniprot_files/sec_ac.txt"]
    answers[0] = (200, answers[0][:-30], {"Content-Length": len(answers[0])})
    with pytest.raises(BioidError, match=r"sec_ac.txt: the download was cut off \(4 attempts\)"):
        update(["mouse"])
    assert (active_stamp(), pauses) == (stamp, [1, 4, 15])
    assert not (tiny_home / "kb/downloads").exists()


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
