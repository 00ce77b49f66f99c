import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from typer.testing import CliRunner

from bioid_app.access.users import AccessError
from bioid_app.cli.main import cli
from bioid_app.learning import automatic, jobs
from bioid_core.models import versions
from bioid_core.support.errors import InputError
from db.queries.team.projects import update_project, write_about
from db.store import Store


def made(lab):
    return automatic.countdown(lab.store).made


def test_it_is_off_until_an_admin_turns_it_on(ready_lab, member):
    store = ready_lab.store
    with pytest.raises(AccessError):
        automatic.choose(store, member, 100)
    with pytest.raises(InputError, match="50 to 100,000"):
        automatic.choose(store, ready_lab.user, 1)
    assert not automatic.start_if_due(store)

    said = CliRunner().invoke(cli, ["retrain", "--every", "1000"]).output
    assert "324 of 1,000 new decisions" in said
    assert not automatic.start_if_due(store)
    assert "is off" in CliRunner().invoke(cli, ["retrain", "--every", "0"]).output
    assert (automatic.countdown(store), jobs.latest()) == (None, None)
    assert automatic.setting(store).number == 1000


def test_only_standing_decisions_that_were_looked_at_count(any_lab):
    lab = any_lab
    automatic.choose(lab.store, lab.user, 50)
    article = lab.add("Blot of p62, p62 and ATG5 in HeLa.")
    lab.decide(article, "p62", 8878)
    lab.decide(article, "ATG5", "skipped")
    lab.decide(article, "HeLa", "rejected")
    assert made(lab) == 2
    lab.undo(article)
    assert made(lab) == 1
    project = lab.project()
    with lab.store.writing() as db:
        update_project(db, project, archived=True)
    assert made(lab) == 0


def test_two_servers_start_one_job_and_none_again_after_it_is_cancelled(ready_lab):
    lab, ended = ready_lab, threading.Event()
    automatic.choose(lab.store, lab.user, 100)

    def look(_):
        with Store() as own:
            return automatic.start_if_due(own, then=ended.set)

    with ThreadPoolExecutor() as servers:
        assert sorted(servers.map(look, range(2))) == [False, True]
    assert jobs.latest().curator == "automatic retraining"
    jobs.cancel(lab.user)
    assert ended.wait(120)
    assert not look("after a restart")
    assert (jobs.latest().state, versions.numbers(), made(lab)) == ("cancelled", [0], 0)


def test_an_attempt_with_too_little_to_learn_from_is_not_repeated(lab):
    lab.decided(lab.gold(3, held_out=True))
    automatic.choose(lab.store, lab.user, 50)
    with pytest.raises(InputError, match="Retraining needs"):
        automatic.start_if_due(lab.store)
    assert not automatic.start_if_due(lab.store)


def test_a_retraining_by_hand_restarts_the_count(ready_lab):
    lab = ready_lab
    automatic.choose(lab.store, lab.user, 100)

    def interrupt(step, share):
        raise KeyboardInterrupt

    assert made(lab) == 100
    with pytest.raises(KeyboardInterrupt):
        jobs.run(lab.store, lab.user, progress=interrupt)
    assert made(lab) == 0


def test_a_newer_setting_is_refused(store):
    with store.writing() as db:
        write_about(db, "automatic retraining", json.dumps({"format": 2}))
    with pytest.raises(InputError, match=r"format 2.*Upgrade"):
        automatic.start_if_due(store)
