"""What goes out and comes back means the same."""

import csv
import io
import json
from dataclasses import replace

import pytest

from bioid_app.api.stored import stored_article
from bioid_app.exporting.captions import exported_captions
from bioid_app.exporting.decision_table import DecisionFilters, decisions
from bioid_app.exporting.files import Selection, write_export
from bioid_app.importing.merging import merge
from bioid_app.review import events
from bioid_app.review.passages import passages_of
from bioid_app.review.proposing import desk_suggestions
from bioid_app.team.adjudicating import settle
from bioid_app.team.disputes import docket
from bioid_core import formats
from bioid_core.formats.writers.options import Options
from bioid_core.linker.names.nomenclature import read_name
from bioid_core.support.errors import InputError
from bioid_core.text.article import Article, Passage
from bioid_core.text.captions import Annotation, Caption, Entity
from bioid_core.text.gold import gold_only
from bioid_core.text.markup import Markup
from db.queries.papers.articles import read_article
from db.queries.papers.suggestions import Suggestion, add_suggestions, replace_entities
from db.soundness import faults

READABLE = ["jsonl", "tsv", "csv", "xlsx", "bioc", "bioc-json", "pubtator"]
PAPER = Article(pmcid="PMC11", pmid="22", doi="10.1000/a")
P62 = ("NCBI gene:8878",)


def export(lab, format, project=None, **selection):
    chosen = Selection(project_id=lab.project(project), **selection)
    write_export(lab.store, chosen, format, stream := io.BytesIO(), Options(kb=lab.kb))
    return stream.getvalue()


def read(data):
    return list(formats.read_captions([formats.Source.of_bytes("export", data)]))


def meaning(lab, project):
    names = ("status", "symbol", "role", "role_confirmed", "family", "no_id_reason")
    return [
        (
            replace(caption, annotations=()),
            caption.paper,
            [
                (
                    a.start,
                    a.end,
                    a.identifiers,
                    a.details.get("how") == "bulk",
                    *map(a.details.get, names),
                )
                for a in caption.annotations
            ],
        )
        for caption in exported_captions(lab.store, lab.project(project), suggestions=True)
    ]


@pytest.fixture
def half_done(lab):
    def caption(name, text, complete, *details, **more):
        genes = tuple(Annotation(0, 3, "gene", P62, each) for each in details)
        return Caption(
            id=name,
            article="PMC11",
            text=text,
            annotations=genes,
            complete=complete,
            paper=PAPER,
            **more,
        )

    mice = (Entity(7, 11, "NCBI taxon:10090"),)
    lab.decided(
        [
            caption(
                "read",
                "p62 in mice",
                True,
                {"role": "assayed"},
                other_entities=mice,
                markup=(Markup(0, 3, "italic"),),
            ),
            caption("no genes", "Body weights.", True),
            caption("unread", "Levels of ULK1.", False),
            caption(
                "begun",
                "p62 and LC3",
                False,
                {"how": "bulk", "role": "assayed", "role_confirmed": "no", "family": "FamPlex:X"},
            ),
            caption("suggested", "p62 again", False, {"status": "suggestion"}),
        ]
    )
    return lab


def test_an_export_taken_as_decisions_is_the_same_project(half_done):
    lab = half_done
    before = meaning(lab, "Default")
    assert [caption.complete for caption, _, _ in before] == [True, True, False, False, False]
    assert [each[3:] for _, _, found in before for each in found] == [
        (False, "decision", "SQSTM1", "assayed", "yes", None, None),
        (True, "decision", "SQSTM1", "assayed", "no", "FamPlex:X", None),
        (False, "suggestion", "SQSTM1", None, None, None, None),
    ]
    for format in READABLE:
        again = read(export(lab, format, "Default", suggestions=True))
        assert lab.decided(again, project=format).unfinished == 3
        assert meaning(lab, format) == before, format
        assert lab.decided(again, project="Default").captions == 0


def test_only_complete_captions_are_gold(half_done):
    notes = []
    gold = gold_only(read(export(half_done, "bioc", suggestions=True)), notes.append)
    assert [caption.id for caption in gold] == ["read", "no genes"]
    assert notes == ["Left out 3 captions with suggestions or not marked complete."]
    with pytest.raises(InputError, match="No caption in the file is complete"):
        gold_only([replace(gold[0], complete=False)], notes.append)


@pytest.mark.parametrize(("details", "gold"), [({}, 2), ({"status": "decision"}, 1)])
def test_an_earlier_exports_empty_captions_may_be_unread(details, gold):
    genes = (Annotation(0, 3, "gene", P62, details),)
    captions = [Caption(id="1", article="A", text="p62", annotations=each) for each in (genes, ())]
    assert len(gold_only(captions, print)) == gold


def suggest(lab, article, start, end, **more):
    (at,) = article.captions
    text = article.captions[at].text[start:end]
    row = Suggestion(
        caption_id=at,
        start=start,
        end=end,
        text=text,
        kind="gene",
        origin="model",
        identifiers=P62,
        **more,
    )
    with lab.store.writing() as db:
        add_suggestions(db, [row])


def test_a_resized_mention_does_not_come_out_as_its_old_suggestion(lab):
    article = lab.add("ERK1 and p62")
    suggest(lab, article, 0, 3)
    (old,), (new,) = lab.spans(article, "ERK"), lab.spans(article, "ERK1")
    lab.send(events.Decide, article, verdict=lab.verdict(new, "open"), replaces=old)
    (mention,) = json.loads(export(lab, "jsonl", suggestions=True))["mentions"]
    assert (mention["text"], mention["identifiers"], mention["status"]) == (
        "ERK1",
        [],
        "suggestion",
    )


def test_what_the_models_found_is_exported_as_theirs(lab):
    article = lab.add("(A) p62 in HeLa. (B) Controls.")
    suggest(lab, article, 4, 7, role="assayed")
    with lab.store.writing() as db:
        replace_entities(db, dict.fromkeys(article.captions, (Entity(11, 15, "CVCL_0030"),)))
    lab.decide(article, "p62", 8878)
    data = export(lab, "jsonl")
    line = json.loads(data)
    assert line["mentions"][0].items() >= {"role": "assayed", "role_confirmed": False}.items()
    assert [panel["label"] for panel in line["panels"]] == ["A", "B"]
    assert [(e["text"], e["type"], e["status"]) for e in line["entities"]] == [
        ("HeLa", "cell", "suggestion")
    ]
    assert read(data)[0].other_entities == ()


def test_exported_suggestions_are_those_on_the_desk(lab):
    article = lab.add("Blot of ATG5 and ULK1 in cells.")
    lab.send(events.SetOrganisms, article, organisms=[10090])
    (old,), (new,) = lab.spans(article, "of ATG5"), lab.spans(article, "ATG5")
    lab.send(events.Decide, article, verdict=lab.verdict(new, "open"), replaces=old)
    table = export(lab, "genes", suggestions=True, ranking=desk_suggestions).decode()
    rows = [row.split("\t") for row in table.splitlines()]
    assert [row[6] for row in rows] == ["symbol", "Atg5", "Ulk1"]


def test_the_cell_lines_that_the_models_find_are_stored_and_exported(lab):
    lab.desk(lab.add("Immunoblot of ATG5 in HeLa cells."))
    (entity,) = json.loads(export(lab, "jsonl"))["entities"]
    assert (entity["text"], entity["identifiers"]) == ("HeLa", ["CVCL_0030"])


def test_a_stored_suggestion_brings_its_score_to_the_gene_table(lab):
    article = lab.add("p62 blot")
    suggest(lab, article, 0, 3, confidence=0.9, candidates=[(P62[0], 0.6), ("NCBI gene:1", 0.3)])
    (mention,) = json.loads(export(lab, "jsonl", suggestions=True))["mentions"]
    assert (mention["score"], mention["confidence"], mention["variant"]) == (0.6, 0.9, None)
    headers, row = (
        line.split("\t") for line in export(lab, "genes", suggestions=True).decode().splitlines()
    )
    assert 0 < float(row[headers.index("confidence")]) < 0.9


@pytest.mark.parametrize(
    ("format", "which", "advice"),
    [
        ("genes-xlsx", {}, "no decided gene"),
        ("alliance", {}, "no decided gene"),
        ("jsonl", {"only_complete": True}, "no caption is complete"),
    ],
)
def test_an_empty_export_says_why(lab, format, which, advice):
    lab.add("p62 blot")
    notes, chosen = [], Selection(project_id=lab.project(), **which)
    assert not write_export(lab.store, chosen, format, io.BytesIO(), Options(report=notes.append))
    assert advice in notes[-1]


@pytest.mark.parametrize("format", READABLE)
def test_variants_go_out_and_a_curators_own_come_back(lab, format):
    text = "Atg5-/- and Atg7-/- and p62 cells"
    stated = ({}, {"variant": "-"}, {"variant": "K7R", "use": "tool"})
    genes = [
        Annotation(*span, "gene", P62, each)
        for span, each in zip([(0, 4), (12, 16), (24, 27)], stated, strict=True)
    ]
    lab.decided([Caption(id="1", article="A", text=text, annotations=tuple(genes), complete=False)])
    lab.decided(read(export(lab, format)), project="Again")
    mentions = json.loads(export(lab, "jsonl", "Again"))["mentions"]
    written = read_name(Caption(id="1", article="A", text=text), 0, 4).variant
    assert [each["variant"] for each in mentions] == [written, None, "K7R"]
    assert written and mentions[2]["use"] == "tool"


def test_a_gene_added_in_a_passage_reaches_the_table_once(lab):
    paper = Article(passages=(Passage("Methods", "We cloned p62 from a library."),))
    lab.decided([Caption(id="1", article="A", text="A blot.", paper=paper, complete=False)])
    with lab.store.reading() as db:
        article = read_article(db, 1)
    (at,) = passages_of(article.paper)
    span = events.Span(caption=at, start=10, end=13, text="p62", kind="gene", added=True)
    lab.send(events.Decide, article, verdict=lab.verdict(span, 8878))
    (row,) = csv.DictReader(export(lab, "genes").decode().splitlines(), delimiter="\t")
    assert (row["symbol"], row["figures"], row["mentions"]) == ("SQSTM1", "Methods", "1")
    (listed,) = decisions(lab.store, lab.user, lab.project(), DecisionFilters(text="methods"))
    (passage,) = stored_article(lab.store, lab.user, article.id).passages
    assert (listed.figure, passage.id, passage.decisions[0].text) == ("Methods", at, "p62")

    lab.send(events.Decide, article, verdict=lab.verdict(span, 18412), user=lab.other)
    shown = docket(lab.store, lab.user, article.id)
    settle(lab.store, lab.kb, lab.user, shown, shown.groups[0], lab.other.name)
    assert b"Sqstm1" in export(lab, "genes")
    lab.decided([Caption(id="2", article="B", text="Another gel.", complete=False)])
    merge(lab.store, lab.user, article.id, 2)
    (row,) = csv.DictReader(export(lab, "genes").decode().splitlines(), delimiter="\t")
    assert (row["article"], row["symbol"], row["figures"]) == ("B", "Sqstm1", "Methods")
    with lab.store.reading() as db:
        assert not list(faults(db))
