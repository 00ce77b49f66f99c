"""Installing: the wheel outside the checkout, the tested versions, and what `make` says."""

import re
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from playwright.sync_api import expect

from benchmarks.harness import AppServer
from tests.desk_page import DeskPage
from tools.why_no_torch import cause

ROOT = Path(__file__).parents[1]
PAPER = ROOT / "tests/core/formats/failing/pmc-manuscript.pdf"


def run(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


def missing_from(wheel):
    with zipfile.ZipFile(wheel) as packed:
        held = {name.removeprefix("bioid_app/") for name in packed.namelist()}
    folders = "bioid_core", "bioid_app", "db", "pages", ".streamlit"
    paths = (path for folder in folders for path in (ROOT / folder).rglob("*"))
    names = (path.relative_to(ROOT).as_posix() for path in paths if path.is_file())
    return [n for n in names if n.removeprefix("bioid_app/") not in held and "__pycache__" not in n]


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder, cwd=ROOT)
    return next(folder.glob("*.whl"))


@pytest.mark.browser
def test_the_wheel_is_whole_and_takes_a_pdf_to_a_gene_table(
    wheel, home, tmp_path, monkeypatch, page
):
    assert missing_from(wheel) == []
    site = tmp_path / "site"
    run(sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "--target", site, wheel)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(site))
    where = "from bioid_app.web.server import app_script; print(app_script())"
    assert run(sys.executable, "-c", where).strip() == str(site / "bioid_app" / "app.py")
    assert run(site / "bin" / "bioid", "--version").startswith("BioID Curator")
    with AppServer(home) as server:
        page.goto(f"{server.url}/?curator=Ada")
        page.get_by_role("tab", name="Upload files").click()
        page.locator("input[type=file]").first.set_input_files(PAPER)
        page.get_by_role("button", name="Add and review").click()
        desk = DeskPage(page).wait()
        expect(desk.gene("Atg7")).to_be_visible()
        rows = desk.finish()
    atg7 = next(row for row in rows if row["symbol"] == "Atg7")
    assert (str(atg7["gene_id"]), atg7["organism"], atg7["curators"]) == ("74244", "mouse", "Ada")


def test_each_direct_dependency_is_held_to_a_version_that_the_project_allows():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    allowed = {each.name: each.specifier for each in map(Requirement, project["dependencies"])}
    held = dict(re.findall("^(.+)==(.+)", (ROOT / "requirements.txt").read_text(), re.MULTILINE))
    assert held.keys() == allowed.keys()
    assert [name for name, version in held.items() if version not in allowed[name]] == []


@pytest.mark.parametrize(
    ("build", "mac_version", "index", "said"),
    [
        ("macosx-11.0-arm64", "13.6.1", "", "needs macOS 14 or later, and this is macOS 13.6.1"),
        ("macosx-10.9-x86_64", "14.2", "", "Intel Macs"),
        ("macosx-11.0-arm64", "15.1", "", "pip's message is above"),
        ("win-arm64", "", "", "Windows on ARM"),
        ("win32", "", "", "64-bit"),
        ("linux-x86_64", "", "", "pip's message is above"),
        ("linux-x86_64", "", "file:///nowhere", "TORCH_INDEX gave no PyTorch"),
    ],
)
def test_make_names_the_real_cause_when_pytorch_cannot_be_had(build, mac_version, index, said):
    assert said in cause(build, mac_version, "3.12.1", index)
