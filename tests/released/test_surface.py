from tests.released.surface import breaks, surface


def test_what_the_release_offered_is_still_offered(same_entries, frozen):
    released = set((frozen / "surface.txt").read_text("utf-8").splitlines())
    assert breaks(released, surface(frozen / "gold.jsonl")) == []


def test_additions_pass_and_removals_and_new_demands_do_not():
    released = {"run", "run > -a", "run > -a > (required)", "run > -b"}
    freer = {"run", "run > -a", "run > -b", "run > -c", "new", "new > -a", "new > -a > (required)"}
    assert breaks(released, freer) == []
    stricter = {"run", "run > -b", "run > -b > (required)", "run > -c", "run > -c > (required)"}
    assert breaks(released, stricter) == [
        "gone: run > -a",
        "new: run > -b > (required)",
        "new: run > -c > (required)",
    ]


def test_a_choice_may_become_free_but_not_smaller():
    released = {"to", "to > = a", "to > = b"}
    assert breaks(released, {"to"}) == []
    assert breaks(released, {"to", "to > = a"}) == ["gone: to > = b"]
