"""Models, the knowledge base, and the lists of who may sign in."""

import json
import shutil
import statistics

import pytest

from bioid_app.access.sign_in import read_sign_in
from bioid_core.kb import open_knowledge_base
from tests.released import readings
from tests.released.comparing import as_released
from tests.released.readings import bioid

CLEAR_LEAD = 0.2


def shares(scores):
    """Among the candidates. How much goes to "no ID" is a rule's to say, not the weights'."""
    scores = {key: score for key, score in scores.items() if key != "no ID"}
    return {key: score / sum(scores.values()) for key, score in scores.items()}


def assert_same_readings(model, name, frozen, said):
    """Today's rules may move a close call, and half precision a confidence. The rest must hold."""
    spans = [span for caption in readings.spans(model, frozen / "gold.jsonl") for span in caption]
    released = [span for caption in said["spans"][name] for span in caption]
    assert [span[:3] for span in spans] == [span[:3] for span in released]
    assert [span[3] for span in spans] == pytest.approx([span[3] for span in released], abs=0.03)
    moves = []
    scores = readings.scores(model, frozen / "probes.jsonl")
    for now, then in zip(map(shares, scores), map(shares, said["scores"][name]), strict=True):
        best, second, *_ = *sorted(then.values(), reverse=True), 0, 0
        if best - second > CLEAR_LEAD:
            assert max(now, key=now.get) == max(then, key=then.get), (now, then)
        if second:
            moves.append(max(abs(now.get(key, 0) - share) for key, share in then.items()))
    assert statistics.median(moves) < 0.01


def test_a_trained_model_says_what_it_said(released_home, frozen, said):
    for folder in {frozen / "trained-paper", *frozen.glob("trained")}:
        assert_same_readings(folder, folder.name, frozen, said)


def test_the_retrained_model_is_in_use_and_its_history_is_kept(released_home, frozen, said):
    assert as_released(json.loads(bioid("models", "--json"))[1:], said["models"]) == said["models"]
    assert_same_readings(None, "retrained", frozen, said)
    bioid("models", "rollback", "--no-suggest")
    assert_same_readings(None, "trained", frozen, said)


def test_an_exported_model_is_imported(released_home, frozen, said):
    assert bioid("models", "import", frozen / "exported-model.zip") == "Imported as version 3.\n"
    assert_same_readings(released_home / "models/3", "retrained", frozen, said)


def found(name):
    return [(each["symbol"], each["tax_id"]) for each in search(name)]


def search(name):
    return json.loads(bioid("kb", "search", name, "--json"))


def test_the_updates_of_the_knowledge_base_and_the_labs_names_are_kept(released_home, frozen, said):
    status = json.loads(bioid("kb", "status", "--json"))
    assert status["live_search"] is True
    updates = said["status"]["versions"][1:]
    assert as_released(status["versions"][1:], updates) == updates
    assert as_released(json.loads(bioid("kb", "lab", "--json")), said["lab"]) == said["lab"]

    assert found("Paddy")[0] == found("MGI:1277186")[0] == ("Atg5", 10090)
    assert found("Rgrw1")[0] == ("Rgrw1", 8296)
    assert found("gatekeeper")[0] == ("SQSTM1", 9606)
    assert found("Q0ZZY2") == [("Labgene1", 999001)]
    kb = open_knowledge_base()
    assert list(kb.successors("NCBI gene:50001")) == ["NCBI gene:22059"]
    assert kb.is_retired("NCBI gene:50002")
    if frozen.name != "0.1.0":
        assert kb.summary_of("11793") == "An invented one."

    bioid("kb", "rollback")
    assert found("Paddy")[0] == ("Atg5", 10090) and ("Rgrw1", 8296) not in found("Rgrw1")


def test_the_access_file_lets_the_same_people_in(home, frozen):
    shutil.copy(frozen / "access.toml", home)
    sign_in = read_sign_in()
    assert (sign_in.admins, sign_in.curators) == (["first@example.org"], ["second@example.org"])
    assert sign_in.origin == "https://curation.example.org"
    assert sign_in.cookie_secret == "invented-for-the-tests-and-no-secret"
    assert sign_in.provider.client_secret == "invented-client-secret"
    assert sign_in.provider.trust_unverified_email
