from dataclasses import replace

import pytest

from bioid_app.exporting.decision_table import DecisionFilters, decisions, hidden_decisions
from bioid_app.importing.adding import add_captions
from bioid_core.text.captions import Annotation, Caption


def listed(lab, user=None, limit=None, **filters):
    found = decisions(lab.store, user or lab.user, lab.project(), DecisionFilters(**filters), limit)
    return [each.decision.text for each in found]


def test_find_looks_in_what_the_table_shows(any_lab):
    lab = any_lab
    genes = (
        Annotation(0, 3, "protein", ("Uniprot:Q13501",), {"note": "Ask  Émile, 50% sure"}),
        Annotation(4, 7, "protein", (), {"no_id_reason": "tag or reporter"}),
        Annotation(8, 12, "gene", ("NCBI gene:999999999",)),
    )
    lab.decided([Caption(id="1", article="A", text="p62 GFP TNFα", annotations=genes)])
    expected = {
        "  sqstm1 ": ["p62"],
        "human": ["p62"],
        "ask émile": ["p62"],
        "%": ["p62"],
        "reporter": ["GFP"],
        "unverified": ["TNFα"],
        "TNFΑ": ["TNFα"],
        "8878": [],
        "9606": [],
        '"': [],
        "[": [],
    }
    assert {text: listed(lab, text=text) for text in expected} == expected
    assert listed(lab, text="1", limit=2) == ["TNFα", "GFP"]


@pytest.fixture
def retired(kb):
    return next(old for old, new in kb.retirements() if new == "Uniprot:P04637")


def test_retired_ids_in_blind_articles_are_listed_or_counted(any_lab, retired):
    lab = any_lab
    article, test = lab.add("p53 blot", blind=True), lab.kb.is_retired
    (caption,) = article.captions.values()
    given = replace(caption, annotations=(Annotation(0, 3, "protein", (retired,)),))
    add_captions(lab.store, lab.kb, None, [given], as_decisions=lab.other.name)

    def seen(user):
        return listed(lab, user, identifier_test=test), hidden_decisions(
            lab.store, user, lab.project(), test
        )

    assert listed(lab) == []
    assert seen(lab.user) == ([], 1), "its second place is free, and may go to this admin"
    assert seen(replace(lab.user, is_admin=False)) == ([], 1)
    lab.complete(article)
    assert seen(lab.user) == (["p53"], 0)
