import json

import pytest

from bioid_core.kb import active_stamp, open_knowledge_base
from bioid_core.kb.index.versions import changing, kept_versions, roll_back
from bioid_core.kb.updating.building import build
from bioid_core.support.errors import BioidError, InputError


@pytest.fixture
def add_gene(tiny, tmp_path):
    def run(number, **options):
        path = tmp_path / "gene_info"
        path.write_text(f"#tax_id\tGeneID\tSymbol\n10090\t{70000 + number}\tNew{number}\n")
        return build([path], **options).version

    return run


def test_a_reader_keeps_its_version_while_the_next_is_swapped_in(tiny, add_gene):
    stamp, seen = active_stamp(), set()
    version = add_gene(1, progress=lambda step, share: seen.add(open_knowledge_base().version))
    assert seen == {tiny.version}
    assert (tiny.named("New1"), len(tiny.named("p62"))) == ([], 3)
    assert open_knowledge_base().version == version != tiny.version
    assert active_stamp() != stamp


def test_an_interrupted_build_leaves_no_trace(tiny, tiny_home, add_gene):
    def interrupt(step, share):
        if step.startswith("Indexing") and share > 0:
            raise KeyboardInterrupt

    (tiny_home / "kb/.bioid-killed.draft").mkdir()
    with pytest.raises(KeyboardInterrupt):
        add_gene(1, progress=interrupt)
    assert [path.name for path in (tiny_home / "kb").glob("*.[sd]*")] == [tiny.path.name]
    assert add_gene(1) == open_knowledge_base().version


def test_rollback_goes_back_step_by_step_and_can_be_undone(add_gene):
    first, second = add_gene(1), add_gene(2)
    stamp = active_stamp()
    assert roll_back().name == first == open_knowledge_base().version
    assert (open_knowledge_base().named("New2"), active_stamp() == stamp) == ([], False)
    assert roll_back().name == "starter-3"
    with pytest.raises(InputError, match="none before it"):
        roll_back()
    roll_back(second)
    assert open_knowledge_base().named("New2")
    with pytest.raises(InputError, match=f'No version "x".*{second}'):
        roll_back("x")


def test_three_versions_are_kept_and_the_parent_is_one(tiny_home, add_gene):
    first, _, third = map(add_gene, (1, 2, 3))
    roll_back(first)
    fourth = add_gene(4)
    assert [each.name for each in kept_versions()] == ["starter-3", third, first, fourth]
    assert set((tiny_home / "kb").glob("*.sqlite")) == {each.path for each in kept_versions()}


def test_an_index_that_could_not_be_removed_goes_with_the_next_update(add_gene, monkeypatch):
    def refuse(path, missing_ok=False):
        raise PermissionError("Windows has it mapped")

    for number in (1, 2, 3):
        add_gene(number)
    oldest = kept_versions()[1].path
    with monkeypatch.context() as patch:
        patch.setattr(type(oldest), "unlink", refuse)
        add_gene(4)
    assert oldest.exists()
    add_gene(5)
    assert not oldest.exists()


def test_one_change_at_a_time(add_gene):
    with changing():
        for change in (lambda: add_gene(1), roll_back):
            with pytest.raises(BioidError, match="being updated already"):
                change()


def test_rollback_mends_a_lost_index(add_gene):
    version = add_gene(1)
    kept_versions()[-1].path.unlink()
    with pytest.raises(BioidError, match="bioid kb rollback"):
        open_knowledge_base()
    roll_back()
    assert open_knowledge_base().version == "starter-3"
    with pytest.raises(InputError, match="is missing"):
        roll_back(version)


@pytest.mark.parametrize("name", ["active.json", "lab.json"])
@pytest.mark.parametrize(
    ("content", "message"),
    [
        (json.dumps({"format": 2}), "has format 2.*Upgrade"),
        ("", r"is damaged \(it is empty\).*put back a copy"),
        ("{", "is damaged"),
        (json.dumps({"format": 1, "versions": 5, "synonyms": [5]}), "is damaged"),
        ("[]", "is damaged"),
        (json.dumps({"format": 1, "versions": [{"name": "../x"}], "entries": [{}]}), "is damaged"),
    ],
)
def test_newer_and_damaged_files_are_refused_and_left_alone(
    tiny_home, add_gene, name, content, message
):
    (path := tiny_home / "kb" / name).write_text(content)
    for use in (open_knowledge_base, lambda: add_gene(1)):
        with pytest.raises(BioidError, match=f"{name} {message}"):
            use()
    assert path.read_text() == content
