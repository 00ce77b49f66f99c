import pytest

from bioid_core.zhou2020.reproduction.curves import fit_curve
from bioid_core.zhou2020.reproduction.experiments import FULL_LINKER, Budget, experiments
from bioid_core.zhou2020.reproduction.results import Results

TINY = ("width=8", "context_width=8", "context_epochs=1", "recognizer_epochs=1", "linker_epochs=1")


@pytest.fixture
def reproduce(run, corpus_file, tmp_path):
    pytest.importorskip("textblob")

    def call(only, *budget, work="work", gold=corpus_file):
        options = [each for change in budget for each in ("--budget", change)]
        places = "-o", tmp_path / "results.json", "--work", tmp_path / work
        return run("reproduce", corpus_file, gold, "--only", only, *places, *options)

    return call


def test_a_run_goes_on_from_the_results_file_alone(reproduce, tmp_path):
    assert reproduce("table3/baseline", *TINY)[0] == 0
    first = Results.read(tmp_path / "results.json")
    status, out, progress = reproduce("table3", work="elsewhere")
    assert (status, "table3/baseline" in progress, "table3/baseline" in out) == (0, False, True)
    assert reproduce(FULL_LINKER)[0] == 0
    results = Results.read(tmp_path / "results.json")
    assert (len(results.runs), results.budget.width) == (6, 8)
    assert results.runs["table3/baseline"] == first.runs["table3/baseline"]
    assert results.cpu_seconds > first.cpu_seconds > 0
    assert "micro" in results.runs[FULL_LINKER].figures


def test_results_of_another_budget_or_other_data_are_not_mixed_in(reproduce, corpus_file, tmp_path):
    reproduce("table3/baseline", *TINY)
    before = (tmp_path / "results.json").read_bytes()
    (other := tmp_path / "other.jsonl").write_bytes(corpus_file.read_bytes().splitlines()[0])
    assert "another budget" in reproduce("table3", "width=16")[2]
    assert "other data" in reproduce("table3", gold=other)[2]
    assert "Its parts are: share" in reproduce("table3", "hours=6")[2]
    assert "No experiment starts with" in reproduce("table9")[2]
    assert (tmp_path / "results.json").read_bytes() == before


@pytest.mark.parametrize(
    ("content", "message"),
    [("[1", "no results file"), ('{"name": "mine"}', "no budget"), ('{"format": 9}', "Upgrade")],
)
def test_another_file_is_not_overwritten(reproduce, tmp_path, content, message):
    (tmp_path / "results.json").write_text(content)
    status, _, error = reproduce("table3")
    assert (status, message in error) == (2, True)
    assert (tmp_path / "results.json").read_text() == content


def test_no_two_experiments_are_the_same():
    listed = experiments(Budget())
    assert len({(e.settings, e.links, e.parts, e.first_candidate) for e in listed}) == len(listed)


def test_the_fit_recovers_the_papers_curve():
    curve = fit_curve({n: 0.82948 - 0.17636 * 0.75**n for n in range(1, 9)})
    assert curve == pytest.approx((0.82948, 0.17636, 0.75), abs=1e-4)


@pytest.mark.parametrize("scores", [[0.1, 0.2, 0.3, 0.4], [0.5, 0.4, 0.35, 0.33], [0.5, 0.6, 0.65]])
def test_points_that_do_not_level_off_have_no_asymptote(scores):
    assert fit_curve(dict(enumerate(scores, 1))) is None
