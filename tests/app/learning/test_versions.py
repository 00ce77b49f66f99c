import io
import json
import shutil
import zipfile

import pytest
from typer.testing import CliRunner

import bioid_core
from bioid_app.access.users import OPERATOR, AccessError
from bioid_app.cli.main import cli
from bioid_app.learning import models
from bioid_core.models import exchange, versions
from bioid_core.networks.weights import read_weights, write_weights
from bioid_core.support.errors import InputError

TEXT = "Immunoblot of p62 in Atg5−/− MEFs."
SHIPPED_NAME = versions.read_version(versions.SHIPPED_FOLDER).name


def exported(**replaced):
    """The shipped model's file, with other contents, or none, for some of its members."""
    exchange.export_version(0, original := io.BytesIO())
    changed = io.BytesIO()
    with zipfile.ZipFile(original) as source, zipfile.ZipFile(changed, "w") as target:
        for name in source.namelist():
            if (content := replaced.get(name.partition(".")[0], source.read(name))) is not None:
                target.writestr(name, content)
    return changed.getvalue()


def test_a_version_travels_to_another_installation_as_one_file(
    copy_of_shipped, new_home, pipeline, tmp_path, monkeypatch
):
    file = str(tmp_path / "model.zip")
    assert CliRunner().invoke(cli, ["models", "export", "1", file]).exit_code == 0
    monkeypatch.setenv("BIOID_HOME", str(new_home()))
    assert "version 1" in CliRunner().invoke(cli, ["models", "import", file]).stdout
    assert versions.active_number() == 0
    models.activate(OPERATOR, 1)
    imported = bioid_core.load()
    assert (imported.version, imported.annotate(TEXT)) == ("v1", pipeline.annotate(TEXT))
    assert "Imported from model.zip" in CliRunner().invoke(cli, ["models", "--json"]).stdout


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: b"", "damaged or is no exported model"),
        (lambda: exported()[:100_000], "damaged or is no exported model"),
        (lambda: (b := exported())[:900_000] + b"x" * 9 + b[900_009:], "Bad CRC"),
        (lambda: exported(model=None), "holds no model"),
        (lambda: exported(model=b"{"), "damaged"),
        (lambda: exported(model=json.dumps({"format": 2})), "format 2.*Upgrade"),
        (lambda: exported(linker=None), "linker.safetensors is missing"),
        (lambda: exported(recognizer=b"not weights"), "damaged"),
    ],
)
def test_a_damaged_or_newer_file_is_refused_by_name_and_leaves_nothing(home, make, message):
    with pytest.raises(InputError, match=message) as error:
        models.import_version(OPERATOR, io.BytesIO(make()), "theirs.zip")
    assert "theirs.zip" in str(error.value)
    assert str(home) not in str(error.value)
    assert not [path for path in versions.models_folder().iterdir() if path.is_dir()]


def test_a_missing_file_is_refused(home):
    with pytest.raises(InputError, match=r"Cannot read none\.zip"):
        models.import_version(OPERATOR, home / "none.zip", "none.zip")


def test_a_version_with_broken_weights_is_not_put_to_use(copy_of_shipped):
    path = versions.folder_of(1) / "recognizer.safetensors"
    tensors, about = read_weights(path)
    write_weights(path, {name: each * float("nan") for name, each in tensors.items()}, about)
    with pytest.raises(InputError, match="not finite"):
        models.activate(OPERATOR, 1)
    assert versions.active_number() == 0


def test_rolling_back_retraces_the_activations(copy_of_shipped):
    exchange.import_version(versions.SHIPPED_FOLDER, "another")
    for number in (2, 1, 1):
        versions.activate(number)
    assert [versions.roll_back(), versions.roll_back()] == [2, 0]
    with pytest.raises(InputError, match="no earlier version"):
        models.roll_back(OPERATOR)
    with pytest.raises(InputError, match="The versions are: 0, 1, 2"):
        models.number_of("7")


def test_the_gate_does_not_override_a_choice_made_while_it_ran(copy_of_shipped):
    assert not versions.activate(1, instead_of=5)
    assert versions.active_number() == 0


def test_a_damaged_or_deleted_version_can_be_left(copy_of_shipped):
    versions.activate(1)
    (versions.folder_of(1) / versions.CARD).write_text("")
    assert "damaged" in versions.versions()[1].verdict
    shutil.rmtree(versions.folder_of(1))
    assert exchange.import_version(versions.SHIPPED_FOLDER, "another").version == 2
    assert models.roll_back(OPERATOR) == 0


def test_only_an_admin_changes_imports_or_exports_models(member):
    for attempt in (
        lambda: models.activate(member, 0),
        lambda: models.roll_back(member),
        lambda: models.export_version(member, 0, io.BytesIO()),
        lambda: models.import_version(member, versions.SHIPPED_FOLDER, "copy"),
    ):
        with pytest.raises(AccessError):
            attempt()


@pytest.mark.parametrize(
    ("cards", "advice"),
    [
        ([{"base": 0, "parent": "shipped-1"}], "or retrain to have it learn"),
        ([{"parent": "shipped-1"}], "and then retrain"),
        ([{"parent": "shipped-1"}, {"base": 1, "parent": "v1"}], "and then retrain"),
        ([{"base": 0, "parent": "shipped-1"}, {"base": 0, "parent": SHIPPED_NAME}], None),
        ([{"parent": ""}], None),
    ],
)
def test_a_version_that_builds_on_an_earlier_shipped_model_says_so(home, cards, advice):
    for card in cards:
        with versions.draft() as folder:
            versions.activate(versions.add(folder, versions.ModelVersion(name="", **card)).version)
    said = CliRunner().invoke(cli, ["models"]).stderr
    assert advice in said if advice else not said
