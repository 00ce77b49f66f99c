"""The wheel, outside the checkout, and the docs' examples."""

import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

from benchmarks.harness import AppServer

ROOT = Path(__file__).parents[1]
DOCS = [ROOT / "README.md", *ROOT.glob("docs/*.md")]


def blocks(path, language):
    return re.findall(rf"```{language}\n(.*?)```", path.read_text("utf-8"), re.DOTALL)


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
def test_the_wheel_is_whole_and_works_elsewhere(wheel, home, tmp_path, monkeypatch, page):
    assert missing_from(wheel) == []
    site = tmp_path / "site"
    run(sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "--target", site, wheel)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(site))
    where = "from bioid_app.web.server import app_script; print(app_script())"
    assert run(sys.executable, "-c", where).strip() == str(site / "bioid_app" / "app.py")
    assert "Q64337" in run(site / "bin" / "bioid", "annotate", "-", input="Blot of p62 in MEFs.")
    with AppServer(home) as server:
        page.goto(f"{server.url}/demo")
        expect(page.locator(".bd-answer").first).to_contain_text("Atg5")


def test_the_readmes_commands_run(home, tmp_path):
    (script,) = blocks(ROOT / "README.md", "sh")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    run("sh", "-ec", script, cwd=tmp_path, env=os.environ | {"PATH": path})
    assert "18412\tQ64337" in (tmp_path / "genes.tsv").read_text("utf-8")
    assert "Immunoblot of p62" in (tmp_path / "decisions.xml").read_text("utf-8")


@pytest.mark.parametrize("name", ["README.md", "docs/commands.md"])
def test_the_python_examples_print_what_the_docs_say(kb, capsys, name):
    (code,), (printed,) = blocks(ROOT / name, "python"), blocks(ROOT / name, "text")
    exec(code, {})
    assert capsys.readouterr().out == printed


def leads_somewhere(link, page):
    name, _, anchor = link.partition("#")
    target = page.parent / (name or page.name)
    if not (anchor and target.exists()):
        return target.exists()
    headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
    return anchor in (re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings)


@pytest.mark.parametrize("path", DOCS, ids=lambda path: path.name)
def test_the_docs_links_lead_somewhere(path):
    links = re.findall(r"\]\((?!https?:)([^)]+)", path.read_text("utf-8"))
    assert [link for link in links if not leads_somewhere(link, path)] == []
