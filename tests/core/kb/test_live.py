import json
import threading
from itertools import pairwise

import pytest

from bioid_core.kb import live
from bioid_core.kb.live import LiveResult, client, live_search, searcher

ESEARCH, ESUMMARY = "/ncbi/esearch.fcgi", "/ncbi/esummary.fcgi"
SEARCH = "/uniprot/uniprotkb/search"
OFFLINE = "NCBI Gene and UniProt cannot be reached. Search goes on with the local knowledge base."


def body(**fields):
    return json.dumps(fields).encode()


def gene(uid, symbol="SQSTM1", **more):
    about = {"description": "sequestosome 1", "otheraliases": "A170, p62", "status": ""}
    return {"uid": uid, "name": symbol, "organism": {"taxid": 9606}, **about, **more}


def summaries(*records):
    return body(result={"uids": [r["uid"] for r in records], **{r["uid"]: r for r in records}})


def protein(accession, tax_id=9606, kind="reviewed (Swiss-Prot)", gene_ids=()):
    return {
        "entryType": f"UniProtKB {kind}",
        "primaryAccession": accession,
        "organism": {"taxonId": tax_id},
        "genes": [{"geneName": {"value": "SQSTM1"}, "synonyms": [{"value": "p62"}]}],
        "uniProtKBCrossReferences": [{"database": "GeneID", "id": each} for each in gene_ids],
    }


def inactive(kind, *successors):
    reason = {"inactiveReasonType": kind, "mergeDemergeTo": successors}
    return body(entryType="Inactive", primaryAccession="Q0ZZZ1", inactiveReason=reason)


def keys(result):
    return [entry.key for entry in result.entries]


class Clock:
    """Stands in for `time`, so that waiting takes none."""

    def __init__(self):
        self.now, self.slept = 1.0, []

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.slept.append(seconds)
        self.now += seconds


@pytest.fixture
def clock(monkeypatch):
    clock = Clock()
    monkeypatch.setattr(client, "time", clock)
    monkeypatch.setattr(searcher, "time", clock)
    return clock


@pytest.fixture(autouse=True)
def online(tiny_home, providers, clock, monkeypatch):
    monkeypatch.setattr(live, "_searcher", searcher.Searcher())
    live.set_live_search(True)
    providers.replies |= {
        ESEARCH: [body(esearchresult={"count": "1", "idlist": ["8878"]})],
        ESUMMARY: [summaries(gene("8878"))],
        SEARCH: [body(results=[protein("Q13501", gene_ids=["8878"])])],
    }
    yield
    join_searches()


def join_searches():
    for thread in threading.enumerate():
        if thread.name == "live search":
            thread.join()


def test_nothing_is_sent_without_opting_in(providers, tiny_home):
    live.set_live_search(False)
    assert live_search("p62") == LiveResult()
    (tiny_home / "kb/live.json").unlink()
    assert not live.live_search_enabled()
    assert (live_search("p62"), providers.requests) == (LiveResult(), [])


def test_a_gene_and_its_protein_are_one_entry_and_are_cached(providers):
    result = live_search("p62")
    assert [e.identifiers for e in result.entries] == [("NCBI gene:8878", "Uniprot:Q13501")]
    assert (result.entries[0].name, result.notice) == ("sequestosome 1", "")
    assert (live_search(" p62 "), len(providers.requests)) == (result, 3)


def test_only_the_name_is_sent_and_it_stays_text(providers):
    live_search('a" OR [x]\\&b=*')
    term = '"a OR x \\&b="[Gene Name] AND alive[prop]'
    fixed = {"db": "gene", "retmode": "json", "tool": "bioid-curator", "sort": "relevance"}
    assert providers.asked(ESEARCH) == [fixed | {"term": term, "retmax": "20"}]
    (query,) = providers.asked(SEARCH)
    quoted = '"a\\" OR [x]\\\\&b=*"'
    assert query["query"] == f"(gene_exact:{quoted} OR protein_name:{quoted}) AND reviewed:true"
    assert query.keys() == {"query", "fields", "format", "size"}


@pytest.mark.parametrize("text", ["", "()", "a whole unpublished caption " * 5, "uniprot:?"])
def test_what_is_no_name_is_not_sent(providers, text):
    assert (live_search(text), providers.requests) == (LiveResult(), [])


def test_reviewed_entries_of_main_organisms_come_first(providers):
    unreviewed = protein("K7PPA8", kind="unreviewed (TrEMBL)")
    providers.replies[ESEARCH] = [body(esearchresult={"idlist": []})]
    providers.replies[SEARCH] = [
        body(results=[]),
        body(results=[unreviewed, protein("O08623", 10116), protein("Q13501")]),
    ]
    assert keys(live_search("p62")) == ["Uniprot:Q13501", "Uniprot:O08623", "Uniprot:K7PPA8"]


@pytest.mark.parametrize(
    ("path", "answer"),
    [
        (ESEARCH, body(esearchresult={"ERROR": "Search Backend failed"})),
        (ESEARCH, b"<html>Busy</html>"),
        (ESEARCH, (400, body(error="Invalid query"), {})),
        (ESUMMARY, body(esummaryresult=["Invalid db name"])),
        (ESUMMARY, summaries(gene("8878", organism=None))),
    ],
)
def test_an_error_inside_a_reply_is_told_and_not_cached(providers, path, answer):
    providers.replies[path].insert(0, answer)
    result = live_search("p62")
    assert result.notice.startswith("NCBI Gene gave no usable answer.")
    assert [entry.swissprot for entry in result.entries] == [("Q13501",)]
    assert live_search("p62").entries[0].name == "sequestosome 1"


def test_a_wrong_key_is_named_as_the_cause_and_not_shown(providers, monkeypatch):
    monkeypatch.setenv("BIOID_NCBI_API_KEY", " sesame\n")
    providers.replies[ESEARCH] = [(400, body(error="API key invalid", **{"api-key": "sesame"}), {})]
    result = live_search("p62")
    assert result.notice.startswith("NCBI Gene refuses the key in BIOID_NCBI_API_KEY")
    assert (providers.asked(ESEARCH)[0]["api_key"], "sesame" in result.notice) == ("sesame", False)
    assert [entry.swissprot for entry in result.entries] == [("Q13501",)]


def test_hits_for_a_dropped_phrase_are_not_taken(providers):
    dropped = {"idlist": ["1"], "errorlist": {"phrasesnotfound": ["zz"], "fieldsnotfound": []}}
    providers.replies |= {ESEARCH: [body(esearchresult=dropped)], SEARCH: [body(results=[])]}
    assert (live_search("zz"), providers.asked(ESUMMARY)) == (LiveResult(), [])


def test_a_replaced_gene_gives_its_living_successor(providers):
    providers.replies[SEARCH] = [body(results=[])]
    providers.replies[ESUMMARY] = [
        summaries(gene("1", status=1, currentid=2), {"uid": "9", "error": "cannot get summary"}),
        summaries(gene("2", status="1", currentid="8878"), gene("3", status=2)),
        summaries(gene("8878")),
    ]
    assert keys(live_search("GeneID:1")) == ["NCBI gene:8878"]


def test_merged_split_and_deleted_accessions(providers):
    entry = "/uniprot/uniprotkb/"
    providers.replies |= {
        ESEARCH: [body(esearchresult={"idlist": []})],
        SEARCH: [body(results=[])],
        entry + "Q0ZZZ1": [(303, inactive("MERGED", "Q0ZZZ2"), {"Location": "/elsewhere"})],
        entry + "Q0ZZZ2": [inactive("DEMERGED", "Q13501", "Q64337", "Q0ZZZ3", "Q0ZZZ1")],
        entry + "Q0ZZZ3": [inactive("DELETED")],
        entry + "Q13501": [body(**protein("Q13501"))],
        entry + "Q64337": [body(**protein("Q64337", 10090))],
    }
    assert keys(live_search("Q0ZZZ1")) == ["Uniprot:Q13501", "Uniprot:Q64337"]
    assert live_search("Q0ZZZ3") == LiveResult()


def test_a_symbol_that_looks_like_an_accession_is_searched_as_a_name(providers):
    assert live_search("P2RY12").entries[0].swissprot == ("Q13501",)


def test_ncbi_is_asked_at_most_three_times_a_second(providers, clock, monkeypatch):
    monkeypatch.setattr(clock, "sleep", clock.slept.append)  # As if all were asked at one moment.
    ncbi = client.Client("NCBI", interval=live.searcher.ncbi.INTERVAL)
    for _ in range(5):
        ncbi.get("esearch.fcgi", {})
    assert all(later - earlier > 1 / 3 for earlier, later in pairwise(clock.slept))
    with pytest.raises(client.UnansweredError):
        ncbi.get("esearch.fcgi", {})
    assert len(providers.requests) == 5


@pytest.mark.parametrize("status", [200, 429])
def test_a_spurious_rate_limit_is_retried(providers, status):
    providers.replies[ESEARCH].insert(0, (status, body(error="API rate limit exceeded"), {}))
    assert live_search("p62").entries[0].name == "sequestosome 1"


def test_a_long_retry_after_is_kept(providers, clock):
    providers.replies[SEARCH].insert(0, (429, b"{}", {"Retry-After": 600}))
    assert live_search("p62").notice.startswith("UniProt cannot be reached")
    clock.now += 300
    assert (keys(live_search("A170")), len(providers.asked(SEARCH))) == (["NCBI gene:8878"], 1)


def test_offline_is_said_once_and_recovery_is_found_in_the_background(providers, clock):
    cached = live_search("p62")
    for path in (ESEARCH, SEARCH):
        providers.replies[path].insert(0, None)
    assert live_search("one") == LiveResult([], OFFLINE)
    sent = len(providers.requests)
    assert (live_search("two"), live_search("p62")) == (LiveResult(), cached)
    assert len(providers.requests) == sent
    clock.now += 61
    assert live_search("three") == LiveResult()
    join_searches()
    assert keys(live_search("four")) == ["NCBI gene:8878"]


def test_a_provider_that_is_back_at_once_is_not_called_offline(providers, clock, monkeypatch):
    for path in (ESEARCH, SEARCH):
        providers.replies[path].insert(0, None)
    assert live_search("one").notice == OFFLINE
    clock.now += 61
    monkeypatch.setattr(searcher, "wait", lambda *_: join_searches())
    assert live_search("two") == LiveResult()


def test_a_silent_provider_is_not_waited_for(providers, monkeypatch):
    monkeypatch.setattr(searcher, "_DEADLINE", 0.01)
    released = threading.Event()
    providers.replies[ESEARCH] = providers.replies[SEARCH] = [lambda _: released.wait(30) and None]
    try:
        assert (live_search("p62").notice, live_search("p62").notice) == (OFFLINE, "")
    finally:
        released.set()


def test_recorded_replies(providers, shared):
    for path, name in (
        (ESEARCH, "esearch_gene_tp53.json"),
        (ESUMMARY, "esummary_gene_7157.json"),
        (SEARCH, "uniprot_search_braf.json"),
    ):
        providers.replies[path] = [(shared / "samples/replies" / name).read_bytes()]
    tp53, braf = live_search("TP53").entries
    assert (tp53.key, tp53.synonyms[0], tp53.tax_id) == ("NCBI gene:7157", "BCC7", 9606)
    assert (braf.key, braf.synonyms) == ("Uniprot:P15056", ("BRAF1", "RAFB1"))
