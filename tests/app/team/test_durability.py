"""A small run of benchmarks/durability.py."""

from sqlalchemy import delete

from benchmarks import durability
from bioid_app.access.tokens import token_user
from db.schema.decisions import DecisionRow


def test_many_curators_lose_nothing_during_an_import_and_a_retraining(any_store):
    result = durability.crowd(any_store, curators=20, decisions=200, taught=40)
    assert durability.is_clean(result), result
    assert (result["acknowledged"], result["unacknowledged"]) == (200, 0)


def test_a_killed_server_loses_nothing_that_it_acknowledged(any_store):
    result = durability.kills(any_store, times=2)
    assert durability.is_clean(result), result


def test_the_audit_sees_a_lost_and_a_doubled_decision(local_group):
    group = local_group
    (curator,) = durability.make_curators(group.store, 1, 1)
    user = token_user(group.store, curator.token)
    for number in (1, 1, 2):
        event = curator.event(number)
        group.send(user, event.pop("article"), event)
    curator.acknowledged = 2
    with group.store.writing() as db:
        db.execute(delete(DecisionRow).filter_by(note=curator.serial(2)))
    result = durability.audit(group.store, [curator])
    assert (result["lost"], result["doubled"], result["faults"]) == (1, 1, 1)
