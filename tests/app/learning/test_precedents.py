"""A decision is evidence for the project's other articles, with no retraining."""

HUMAN_TEXT = "HeLa and HEK293 cells were blotted for p62, ATG5 and ULK1."
MOUSE_TEXT = "Livers of Atg7−/− mice and MEFs were blotted for p62."
SQSTM1, NUP62, MOUSE_SQSTM1, MOUSE_NUP62 = 8878, 23636, 18412, 18226


def first(lab, article, name="p62", user=None):
    return int(lab.suggested(article, user)[name].candidates[0].entry.gene_id)


def test_a_correction_leads_elsewhere_until_it_is_undone(any_lab):
    lab = any_lab
    taught, other = lab.add(HUMAN_TEXT), lab.add(HUMAN_TEXT)
    assert first(lab, other) == SQSTM1
    lab.decide(taught, "p62", NUP62)
    assert first(lab, other) == first(lab, other, user=lab.other) == NUP62
    assert "chosen in 1 other article" in lab.suggested(other)["p62"].candidates[0].reasons
    lab.undo(taught)
    assert first(lab, other) == SQSTM1


def test_one_slip_does_not_outvote_many_decisions_however_often_it_was_applied(lab):
    for _ in range(3):
        lab.decide(lab.add(HUMAN_TEXT), "p62", NUP62)
    lab.decide(lab.add(*[HUMAN_TEXT] * 10), "p62", SQSTM1)
    lab.decide(lab.add(HUMAN_TEXT), "p62", "rejected")
    assert first(lab, lab.add(HUMAN_TEXT)) == NUP62


def test_mouse_choices_do_not_drag_a_human_paper_into_mouse(lab):
    for _ in range(5):
        lab.decide(lab.add(MOUSE_TEXT), "p62", MOUSE_SQSTM1)
    assert first(lab, lab.add(HUMAN_TEXT)) == SQSTM1
    assert first(lab, lab.add(MOUSE_TEXT)) == MOUSE_SQSTM1


def test_a_mouse_correction_reaches_a_human_paper_as_the_ortholog(lab):
    for _ in range(2):
        lab.decide(lab.add(MOUSE_TEXT), "p62", MOUSE_NUP62)
    assert first(lab, lab.add(HUMAN_TEXT)) == NUP62


def test_a_gene_without_a_human_ortholog_does_not_drag_a_human_paper(lab):
    yeast_nsp1 = 853409
    for _ in range(5):
        lab.decide(lab.add("Yeast atg1Δ cells were blotted for p62."), "p62", yeast_nsp1)
    assert lab.suggested(lab.add(HUMAN_TEXT))["p62"].candidates[0].entry.tax_id == 9606


def test_a_new_synonym_is_found_and_linked(lab):
    text = "HeLa cells were starved, and the big one was counted."
    taught, other = lab.add(text), lab.add(text)
    assert "big one" not in lab.suggested(other)
    lab.decide(taught, "big one", SQSTM1, added=True)
    assert lab.suggested(other)["big one"].identifiers == ("Uniprot:Q13501",)


def test_a_member_of_a_list_follows_its_whole_name_and_not_its_number(lab):
    lab.decide(lab.add("Blot of Smad1/5 in HeLa cells."), "5", "rejected")
    lab.decide(lab.add("Blot of Rab5 in HeLa cells."), "Rab5", NUP62)
    assert first(lab, lab.add("Blot of Rab4/5 in HeLa cells."), "5") == NUP62


def test_a_rejected_name_is_no_longer_suggested(lab):
    taught, other = lab.add(HUMAN_TEXT), lab.add(HUMAN_TEXT)
    lab.decide(taught, "ULK1", "rejected")
    assert set(lab.suggested(other)) == {"p62", "ATG5"}
    lab.undo(taught)
    assert "ULK1" in lab.suggested(other)


def test_no_id_is_a_precedent_too(lab):
    lab.decide(lab.add(HUMAN_TEXT), "p62", "no_id")
    assert lab.suggested(lab.add(HUMAN_TEXT))["p62"].identifiers == ()


def test_a_blind_decision_is_evidence_for_its_own_curator_only(any_lab):
    lab = any_lab
    lab.decide(lab.add(HUMAN_TEXT, blind=True), "p62", NUP62)
    other = lab.add(HUMAN_TEXT)
    assert (first(lab, other), first(lab, other, user=lab.other)) == (NUP62, SQSTM1)


def test_the_adjudication_replaces_the_curators_votes(lab):
    taught = lab.add(HUMAN_TEXT)
    for user in (lab.user, lab.other):
        lab.decide(taught, "p62", SQSTM1, user=user)
    lab.decide(taught, "p62", NUP62, adjudicating=True)
    assert first(lab, lab.add(HUMAN_TEXT)) == NUP62


def test_other_projects_and_unsettled_mentions_are_no_evidence(lab):
    lab.decide(lab.add(HUMAN_TEXT, project="Elsewhere"), "p62", NUP62)
    for outcome in ("skipped", "flagged"):
        lab.decide(lab.add(HUMAN_TEXT), "p62", outcome)
    assert lab.desk(lab.add(HUMAN_TEXT)).precedents == {}
