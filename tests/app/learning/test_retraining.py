import json
import os
import re
import signal
import subprocess
import sys
import threading
from dataclasses import replace

import pytest
from typer.testing import CliRunner

import bioid_core
from bioid_app.access.users import AccessError
from bioid_app.cli.main import cli
from bioid_app.exporting.captions import exported_captions
from bioid_app.learning import gate, jobs
from bioid_app.learning.evaluating import evaluate_first, project_gold
from bioid_app.learning.training_sets import gather
from bioid_core.models import finetuning, versions
from bioid_core.networks.fitting import TrainingMonitor
from bioid_core.support.errors import BioidError, InputError
from bioid_core.text.captions import Annotation, Caption, article_of, articles_of
from db.queries.papers.suggestions import read_suggestions

LAB_TEXT = "Levels of gatekeeper, EGFR and MDM2 in HeLa cells."
NUP62 = 23636


def bioid(*arguments):
    result = CliRunner().invoke(cli, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def found(text):
    mentions = bioid_core.load().annotate(text).mentions
    return {m.text: m.candidates[0].entry.symbol for m in mentions if m.identifiers}


def decided(lab):
    """The export, without the roles that are the model's proposal and so follow the model."""
    captions = list(exported_captions(lab.store, lab.project()))
    for each in (each for caption in captions for each in caption.annotations):
        if each.details.get("role_confirmed") == "no":
            del each.details["role"], each.details["role_confirmed"]
    return captions


def test_right_decisions_give_a_better_version_that_is_put_to_use(ready_lab):
    lab = ready_lab
    waiting = lab.add(LAB_TEXT, project="Waiting")
    decisions = decided(lab)
    assert "gatekeeper" not in found(LAB_TEXT)

    assert bioid("retrain").startswith("Version 1. Accepted")

    shipped, new = json.loads(bioid("models", "--json"))
    assert [(each["version"], each["active"]) for each in (shipped, new)] == [(0, False), (1, True)]
    assert (new["parent"], new["data"]["captions"]) == (shipped["name"], 36)
    assert new["gate"]["mentions"] == 216
    assert new["gate"]["new"]["micro"] > new["gate"]["old"]["micro"]
    assert found(LAB_TEXT)["gatekeeper"] == "SQSTM1"
    remembered = found("Atg7−/− MEFs were stained for Lamp1 and Sqstm1.")
    assert remembered == {"Atg7": "Atg7", "Lamp1": "Lamp1", "Sqstm1": "Sqstm1"}
    with lab.store.reading() as db:
        assert ("gatekeeper", "v1") in {(s.text, s.model) for s in read_suggestions(db, waiting.id)}
    assert decided(lab) == decisions
    job = jobs.latest()
    assert (job.state, job.version, set(job.losses)) == ("done", 1, {"recognizer", "linker"})
    bioid("models", "rollback", "--no-suggest")
    assert "gatekeeper" not in found(LAB_TEXT)


def answer_names(lab, answers):
    """As a lab that only answers genes, and completes no caption."""
    for held_out, number in ((False, 5), (True, 9)):
        for at, gold in enumerate(articles_of(lab.gold(number, held_out=held_out))):
            texts = [
                f"Actin, Zork9 and Zork9 in {each.text} Levels of Zork9, n = {at}."
                for each in gold.captions
            ]
            article = lab.add(*texts, name=gold.name)
            lab.decide(article, "Zork9", answers[held_out])
            lab.accept(article, "Actin")


def test_names_alone_teach_the_linker_through_the_gate(lab):
    answer_names(lab, {False: NUP62, True: NUP62})
    text = "Actin and Zork9 in HeLa cells."
    before = lab.pipeline.annotate(text).mentions
    assert re.match(
        "Version 1. Accepted.*Only the linker learned", bioid("retrain", "--no-suggest")
    )
    result = versions.versions()[1].gate
    assert (result.mentions, result.old, result.new) == (216, {"names": 0.5}, {"names": 1.0})
    actin, new = after = bioid_core.load().annotate(text).mentions
    assert (actin.family, new.entries[0].symbol) == (before[0].family, "NUP62")
    assert [m.confidence for m in after] == pytest.approx([m.confidence for m in before])


def test_the_gate_refuses_a_linker_that_learned_wrong_names(lab):
    answer_names(lab, {False: NUP62, True: "no_id"})
    assert "names right fell from 1.000 to 0.500" in bioid("retrain")
    assert versions.active_number() == 0


def test_a_family_accepted_as_proposed_is_no_error_at_the_gate_or_in_an_evaluation(lab):
    key = lab.gold(1, held_out=True)[0].article
    article = lab.add("HeLa cells were blotted for Actin, ERK and ULK1.", name=key)
    for name in ("Actin", "ERK", "ULK1"):
        lab.accept(article, name)
    lab.complete(article)
    held_out = gate.HeldOut.of(gather(lab.store).held_out, new_recognizer=True)
    scores = gate.measure(lab.pipeline, held_out)
    assert scores == dict.fromkeys((*gate.MEASURES, "top5"), 1)
    gold = project_gold(lab.store, lab.user, lab.project())
    assert evaluate_first(lab.pipeline, gold, 10, report=print).mistakes == []


def test_the_gate_refuses_a_version_trained_on_wrong_decisions(lab):
    def wrong(caption):
        words = re.finditer(r"cells|lysates|Binding|Levels|blotted", caption.text)
        marked = (Annotation(*word.span(), "gene", ("NCBI gene:60",)) for word in words)
        return replace(caption, annotations=tuple(marked))

    lab.decided([*map(wrong, lab.gold(6, held_out=False)), *lab.gold(12, held_out=True)])
    assert bioid("retrain").startswith("Version 1. Refused")
    result = versions.versions()[1].gate
    assert result.new["strict"] < result.old["strict"] - gate.TOLERANCE
    assert versions.active_number() == 0


def test_with_few_held_out_mentions_the_curator_decides_and_undone_decisions_are_forgotten(lab):
    lab.decided(lab.gold(4, held_out=False), project="Kept")
    mistake = lab.add("Blot of wibble.", project="Mistake")
    lab.decide(mistake, "wibble", 8878, added=True)
    disputed = lab.add("Blot of p62.", project="Kept")
    lab.decide(disputed, "p62", 8878)
    lab.decide(disputed, "p62", 23636, user=lab.other)
    assert re.search("Yours to decide.*Left out 1 span on which", bioid("retrain"))
    assert versions.active_number() == 0
    bioid("models", "activate", "v1", "--no-suggest")
    assert bioid_core.load().curated_names["wibble"]

    lab.undo(mistake)
    second = jobs.run(lab.store, lab.user)
    assert (second.base, second.gate.against) == (0, "v1")
    assert "wibble" not in bioid_core.load(versions.folder_of(2)).curated_names


@pytest.mark.parametrize(
    ("strict", "micro", "mentions", "outcome"),
    [
        (0.795, 0.695, 200, "accepted"),
        (0.794, 0.9, 200, "refused"),
        (0.9, 0.694, 200, "refused"),
        (0.9, 0.9, 199, "asked"),
        (0.1, 0.1, 199, "asked"),
    ],
)
def test_the_gates_thresholds(strict, micro, mentions, outcome):
    held_out = [Caption(id="", article="a", text="x", annotations=(Annotation(0, 1, "gene"),))]
    old, new = {"strict": 0.8, "micro": 0.7}, {"strict": strict, "micro": micro}
    both = gate.HeldOut([], held_out * mentions, needs_complete=True)
    assert gate.judge(old, new, both, against="v0").outcome == outcome


def test_fine_tuning_leaves_the_starting_models_as_they_were(lab):
    captions, start = lab.gold(1, held_out=False), lab.pipeline
    before = start.annotate(LAB_TEXT)
    recipe = finetuning.Recipe(recognizer_passes=1, linker_passes=1)
    tuned = finetuning.fine_tune(
        start, finetuning.Examples(captions, [article_of(captions)]), recipe, TrainingMonitor()
    )
    assert start.annotate(LAB_TEXT) == before != tuned.annotate(LAB_TEXT)


def test_too_little_data_is_refused_with_what_is_needed(lab):
    lab.decided(lab.gold(2, held_out=False) + lab.gold(3, held_out=True))
    for begin in (lambda: jobs.run(lab.store, lab.user), lambda: jobs.start(lab.store, lab.user)):
        with pytest.raises(InputError, match="needs 14 more decided mentions"):
            begin()
    assert versions.numbers() == [0]


def test_only_an_admin_retrains_or_cancels(ready_lab, member):
    for attempt in (jobs.run, jobs.start, lambda _, user: jobs.cancel(user)):
        with pytest.raises(AccessError):
            attempt(ready_lab.store, member)
    assert jobs.latest() is None


def test_one_job_at_a_time_while_review_goes_on_until_it_is_cancelled(ready_lab):
    lab, ended = ready_lab, threading.Event()
    jobs.start(lab.store, lab.user, then=ended.set)
    for begin in (lambda: jobs.run(lab.store, lab.user), lambda: jobs.start(lab.store, lab.user)):
        with pytest.raises(BioidError, match="running already"):
            begin()
    lab.decide(lab.add("Blot of p62.", project="Meanwhile"), "p62", 8878)
    assert jobs.latest().state == "running"
    jobs.cancel(lab.user)
    assert ended.wait(120)
    assert (jobs.latest().state, versions.numbers()) == ("cancelled", [0])
    with pytest.raises(InputError, match="No retraining"):
        jobs.cancel(lab.user)


def test_a_job_killed_with_its_model_written_leaves_the_one_in_use(ready_lab, copy_of_shipped):
    def files():
        paths = versions.active_model().iterdir()
        return {path.name: path.read_bytes() for path in paths}

    versions.activate(1)
    before, command = files(), [sys.executable, "-m", "bioid_app", "retrain"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        assert any("Scoring the new version" in line for line in process.stderr)
        assert jobs.latest().state == "running"
        os.kill(process.pid, signal.SIGKILL)
    job = jobs.latest()
    assert (job.state, versions.numbers(), versions.active_number()) == ("failed", [0, 1], 1)
    assert files() == before
    assert found("Blot of TP53 in HeLa cells.") == {"TP53": "TP53"}

    def interrupt(step, share):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        jobs.run(ready_lab.store, ready_lab.user, progress=interrupt)
    assert jobs.latest().state == "cancelled"
