"""An article as an adjudicator sees it."""

from dataclasses import replace

from sqlalchemy import Connection

from bioid_app.articles.resolving import resolve
from db.queries.decisions import log
from db.records import ADJUDICATION, Decision, States


def adjudicators_states(db: Connection, article_id: int) -> States:
    """What the curators agree on shows as decided, so that no ruling spreads over it."""
    layers = log.read_layers(db, article_id)
    resolved = resolve(layers)
    agreed = {place: replace(d, how="imported") for place, d in resolved.decisions.items()}
    # The article may have lost a passage since, as when its title was edited.
    passages = {place: d.passage for states in layers.values() for place, d in states.items()}
    disputed = {
        place: Decision(place=place, outcome="open", passage=passages[place])
        for place in resolved.disputed
    }
    own = layers.get(ADJUDICATION, {})
    # An open span in this layer is no ruling, or one that was taken back.
    ruled = {place: decision for place, decision in own.items() if decision.outcome != "open"}
    return disputed | own | agreed | ruled
