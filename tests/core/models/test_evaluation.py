import json
import lzma
import subprocess
import sys
from dataclasses import replace
from itertools import product

import pytest

from bioid_core import InputError
from bioid_core.evaluation import tables
from bioid_core.evaluation.classes import Classes
from bioid_core.evaluation.matching import pair_up, tally_identifiers
from bioid_core.evaluation.report import evaluate, summarize
from bioid_core.evaluation.scoring import ArticleScore, Scorer, count_entities, likeliest_identifier
from bioid_core.evaluation.statistics import name_statistics
from bioid_core.formats import read_captions, write_captions
from bioid_core.recognizer.spans import FoundSpan
from bioid_core.text.captions import Annotation, Entity, by_article
from bioid_core.text.mentions import Candidate, Mention


@pytest.fixture
def case(pipeline, kb, marked):
    """A caption with one of each outcome, and what was said of each span."""
    caption = marked("[p62=8878] [Atg5=11793] [p53=7157] [Keap1=9817] [GFP] [Nrf2=4780] DAPI")

    def said(start, end, *candidates):
        listed = tuple(Candidate(kb.identified(f"NCBI gene:{n}")[0], p) for n, p in candidates)
        rest = 1 - sum(p for _, p in candidates)
        text = caption.text[start:end]
        return Mention(
            start=start, end=end, text=text, kind="protein", candidates=listed, no_id_score=rest
        )

    mentions = {
        "right": said(0, 3, (8878, 0.95)),
        "second": said(4, 8, (9474, 0.65), (11793, 0.3)),
        "absent": said(9, 12, (22059, 0.65)),
        "short": said(13, 17, (9817, 0.95)),
        "whole": said(13, 18, (9817, 0.95)),
        "tag": said(19, 22),
        "missed": said(23, 27, (4780, 0.15)),
        "spurious": said(28, 32, (60, 0.9)),
    }
    scorer, score = Scorer(pipeline, Classes(kb=kb)), ArticleScore()
    scorer.end_to_end(
        score, caption, [m for k, m in mentions.items() if k not in ("whole", "missed")]
    )
    scorer.on_gold_spans(score, caption, list(mentions.values()))
    return score


def test_spans_and_identifiers_are_counted_as_the_shared_task_does(case):
    figures = summarize([case])
    assert figures["strict"] == pytest.approx({"p": 4 / 6, "r": 4 / 6, "f1": 4 / 6})
    assert figures["overlap"]["f1"] == pytest.approx(5 / 6)
    assert figures["micro"] == figures["macro"] == pytest.approx({"p": 0.4, "r": 0.4, "f1": 0.4})
    assert (figures["no_id"]["p"], figures["no_id"]["r"]) == (0.5, 1)


def test_candidates_are_scored_on_the_gold_spans(case):
    figures = summarize([case])
    assert [figures[name] for name in ("top1", "top2", "top5")] == [0.6, 0.8, 0.8]
    assert figures["by_organism"] == {
        "human": {"with_id": 4, "top1": 0.75, "top5": 0.75},
        "mouse": {"with_id": 1, "top1": 0, "top5": 1},
    }
    assert figures["calibration_error"] == pytest.approx((0.1 + 1.3 + 0.85) / 6)
    assert [each["count"] for each in figures["reliability"]] == [1, 1, 2, 2]


def test_each_error_falls_into_its_class(case):
    assert {each.kind: (each.text, each.gold, each.predicted) for each in case.mistakes} == {
        "spurious": ("DAPI", "", "ACTB (human)"),
        "missed": ("Nrf2", "NFE2L2 (human)", ""),
        "boundary": ("Keap1", "Keap1", "Keap"),
        "missed_id": ("p53", "TP53 (human)", "Trp53 (mouse)"),
        "incorrect_id": ("Atg5", "Atg5 (mouse)", "ATG5 (human)"),
    }


def test_human_and_mouse_are_scored_apart_from_the_rest(pipeline, kb, marked):
    caption = marked("Immunoblot of [ATG5=9474], [Qzx1=1999999998] and [Qzx2=1999999999] in HeLa.")
    known, mouse, other = caption.annotations
    gold = replace(caption, annotations=(known, replace(mouse, details={"tax_id": "10090"}), other))
    figures = evaluate(pipeline, [gold], Classes(kb=kb)).figures
    assert figures["human_and_mouse"] == {"with_id": 2, "top1": 0.5, "top5": 0.5}
    assert figures["other_organisms"] == {"with_id": 1, "top1": 0, "top5": 0}


def bare(caption, name, **fields):
    start = caption.text.index(name)
    return Mention(start=start, end=start + len(name), text=name, kind="protein", **fields)


def test_false_and_missed_spans_are_listed_though_they_have_no_id(pipeline, kb, marked):
    caption, score = marked("[GFP] and DAPI"), ArticleScore()
    Scorer(pipeline, Classes(kb=kb)).end_to_end(score, caption, [bare(caption, "DAPI")])
    assert [(each.kind, each.text) for each in score.mistakes] == [
        ("spurious", "DAPI"),
        ("missed", "GFP"),
    ]


def test_roles_and_entities_are_scored_where_the_gold_has_them(pipeline, kb, marked, case):
    assert (summarize([case])["roles"], summarize([case])["entities"]) == (None, {})
    caption, score = marked("[GFP] [LC3] [p62] [Myc] HeLa cells, MEFs"), ArticleScore()
    roles = [{"role": "reporter"}, {"role": "assayed"}, {"role": "assayed"}, {}]
    gold = (replace(a, details=d) for a, d in zip(caption.annotations, roles, strict=True))
    said = {"GFP": "reporter", "LC3": "assayed", "p62": "reporter", "Myc": "component"}
    found = [bare(caption, name, role=role) for name, role in said.items()]
    scorer = Scorer(pipeline, Classes(kb=kb))
    scorer.end_to_end(score, replace(caption, annotations=tuple(gold)), found)
    cells = [Entity(16, 20, "CVCL_0030"), Entity(28, 32, "cell:MEFs")]
    count_entities(score, cells, [Entity(16, 26, "CVCL_0030"), Entity(28, 32, "CL:0000057")])
    assert tables.others(summarize([score])).rows == [
        ("Roles, accuracy", 3, pytest.approx(2 / 3)),
        ("Roles, macro F1", 3, pytest.approx(2 / 3)),
        ("Cells, strict F1", 2, 0.5),
        ("Cells, span and known ID F1", 2, 1),
    ]


def test_suggestions_and_unread_captions_are_no_gold(pipeline, kb, marked):
    read, unread, half, suggested = (
        marked(f"Immunoblot of {names} in HeLa cells.", id=names)
        for names in ("[ATG5=9474]", "ATG7", "[ULK1=8408] and ATG7", "[ATG7=7157]")
    )
    guess = replace(suggested.annotations[0], details={"status": "suggestion"})
    others = [replace(each, complete=False) for each in (unread, half)]
    others.append(replace(suggested, annotations=(guess,)))
    report = evaluate(pipeline, [replace(read, complete=True), *others], Classes(kb=kb))
    assert [report.figures[name] for name in ("captions", "incomplete_captions")] == [1, 3]
    assert (report.figures["strict"]["f1"], report.mistakes) == (1, [])
    assert report.figures["human_and_mouse"] == {"with_id": 2, "top1": 1, "top5": 1}
    with pytest.raises(InputError, match="No caption in the file is complete"):
        evaluate(pipeline, others, Classes(kb=kb))


def test_an_interval_resamples_articles_and_one_article_has_none():
    good, bad = ArticleScore(), ArticleScore()
    good.add("strict", 50, 50, 50)
    bad.add("strict", 0, 50, 50)
    assert summarize([good])["intervals"] == {}
    assert summarize([good, bad])["intervals"]["strict"] == [0, 1]
    assert summarize([good, bad] * 50)["intervals"]["strict"] == pytest.approx([0.4, 0.6], abs=0.02)


def test_a_prediction_meets_one_gold_mention_the_closest():
    assert pair_up(
        [FoundSpan(0, 3, "gene"), FoundSpan(4, 10, "gene")], [FoundSpan(0, 10, "gene")]
    ) == {1: 0}


@pytest.mark.parametrize(
    ("gold", "predicted", "tally"),
    [(["ab"], "b", (1, 1, 1)), (["ab"], "c", (0, 1, 1)), (["a", "a", "ab", ""], "", (0, 0, 1))],
)
def test_any_one_gold_alternative_will_do(gold, predicted, tally):
    assert tally_identifiers(list(map(frozenset, gold)), frozenset(predicted)) == tally


def test_seen_and_unseen_names_are_scored_apart(pipeline, kb, marked):
    caption = marked("Immunoblot of [p62=8878], [p53=7157] and [TMEM260=54916] in HeLa cells.")
    figures = evaluate(pipeline, [caption], Classes(kb=kb)).figures
    assert (figures["seen"]["with_id"], figures["unseen"]["with_id"]) == (2, 1)


def test_the_gold_identifiers_never_reach_the_model(pipeline, kb, marked):
    caption = marked("Immunoblot of [p62=113894] in HeLa cells.")
    figures = evaluate(pipeline, [caption], Classes(kb=kb)).figures
    assert (figures["top1"], figures["micro"]["f1"]) == (0, 0)


def test_ambiguity_and_synonymy(marked):
    caption = marked("[p62=1] [p62=2] [p62=1|2] [SQSTM1=1] [SQSTM1=1] [GFP]")
    assert name_statistics([caption]) == {
        "ambiguity": {"distinct": 2, "with_one": 1, "with_several": 1, "rate": 3},
        "synonymy": {"distinct": 3, "with_one": 2, "with_several": 1, "rate": 2},
    }


@pytest.mark.parametrize("content", [b"", b"{}", b'["a"]', b"\xff"])
def test_a_wrong_classes_file_is_named(content):
    with pytest.raises(InputError, match=r"same\.json is no classes file"):
        Classes.parse("same.json", content)


def test_the_command_prints_tables_and_writes_the_errors(run, marked, tmp_path):
    with (gold := tmp_path / "gold.jsonl").open("wb") as file:
        write_captions([marked("Immunoblot of p62 in HeLa cells with [GFP].")], "jsonl", file)
    status, out, _ = run("evaluate", gold, "--errors", tmp_path / "errors.jsonl")
    assert (status, "on 1 mention in 1 caption" in out, "None" in out) == (0, True, False)
    error = json.loads((tmp_path / "errors.jsonl").read_text())
    assert (error["kind"], error["article"], error["text"]) == ("spurious", "A", "p62")


def test_the_command_counts_an_article_once_that_two_files_hold(run, marked, tmp_path):
    caption = replace(marked("Immunoblot of [ATG5=9474] in HeLa cells."), doi="10.1000/one")
    for name in ("one", "other"):
        with (tmp_path / f"{name}.jsonl").open("wb") as file:
            write_captions([replace(caption, article=name)], "jsonl", file)
    status, out, _ = run("evaluate", *tmp_path.glob("*.jsonl"), "--json")
    assert (status, json.loads(out)["mentions"]) == (0, 1)


def test_the_command_refuses_gold_without_annotations(run, tmp_path):
    (tmp_path / "plain.txt").write_text("Immunoblot of p62.")
    status, _, error = run("evaluate", tmp_path / "plain.txt")
    assert (status, "no gene or protein annotations" in error) == (2, True)


@pytest.fixture(scope="module")
def dev(shared):
    return list(read_captions([shared / "bioid/dev.tar.gz"]))


def test_the_papers_tables_1_and_2(shared, dev):
    found = name_statistics([*read_captions([shared / "bioid/train.tar.gz"]), *dev])
    assert list(found["ambiguity"].values()) == pytest.approx([4440, 3031, 1409, 2.79], abs=0.005)
    assert list(found["synonymy"].values()) == pytest.approx([5282, 4133, 1149, 2.46], abs=0.005)


def test_the_scores_are_those_of_the_reference_scorer(shared, dev, pipeline, kb, tmp_path):
    gold = [replace(c, other_entities=()) for each in by_article(dev)[::15] for c in each]
    annotated, path = list(pipeline.annotate_all(gold)), shared / "bioid/train-dev.classes.json"
    classes = Classes.read(path, kb)

    def judged(choose):
        """The reference takes one identifier for a mention, so one of a family's is chosen."""
        predicted = [
            replace(
                each.caption,
                annotations=tuple(
                    Annotation(m.start, m.end, m.kind, choose(m, each.caption))
                    for m in each.mentions
                ),
            )
            for each in annotated
        ]
        for name, captions in (("gold.xml", gold), ("predicted.xml", predicted)):
            with (tmp_path / name).open("wb") as file:
                write_captions(captions, "bioc", file)
        command = [sys.executable, shared / "tools/score.py", "gold.xml", "predicted.xml", "--json"]
        return json.loads(subprocess.check_output([*command, "--classes", path], cwd=tmp_path))

    def right_member(mention, caption):
        met = (a for a in caption.annotations if a.start < mention.end and mention.start < a.end)
        wanted = classes.of(each for a in met for each in a.identifiers)
        return (*sorted(mention.identifiers, key=lambda i: not classes.of([i]) & wanted)[:1],)

    figures = evaluate(pipeline, gold, classes, thorough=False).figures
    expected = judged(lambda mention, _: likeliest_identifier(mention))
    assert 0.5 < expected["micro"]["f1"] < 1
    for name in ("strict", "overlap", "micro", "macro"):
        assert figures[name] == pytest.approx(expected[name])
    assert figures["linked"] == pytest.approx(judged(right_member)["linked"])


def test_the_scores_are_those_of_the_sourcedata_judge(shared, run, tmp_path):
    lines = lzma.decompress((shared / "sourcedata/dev.jsonl.xz").read_bytes()).splitlines()
    gold, blind, answers = (tmp_path / f"{name}.jsonl" for name in ("gold", "blind", "answers"))
    gold.write_bytes(b"\n".join(lines[-150:]))

    def judge(*arguments):
        script = shared / "tools/score_sourcedata.py"
        return subprocess.check_output([sys.executable, "-B", script, *arguments])

    blind.write_bytes(judge("blind", gold))
    assert run("annotate", blind, "-o", answers)[0] == 0
    expected = json.loads(judge("score", gold, answers))
    figures = json.loads(run("evaluate", gold, "--json")[1])
    assert figures["incomplete_captions"]
    assert 0.5 < expected["genes"]["strict"] < 1
    for name, ours in (("strict", "strict"), ("overlap", "overlap"), ("linked", "linked_known")):
        assert figures[ours]["f1"] == pytest.approx(expected["genes"][name])
    assert figures["roles"]["accuracy"] == pytest.approx(expected["roles"]["accuracy"])
    for kind, name in product(("cell", "organism"), ("strict", "linked")):
        ours = figures["entities"][kind][name]["f1"]
        assert ours == pytest.approx(expected["entities"][kind][name])
