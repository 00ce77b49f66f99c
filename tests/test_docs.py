"""What the docs show must work: their examples, commands, options, routes, names and links."""

import inspect
import os
import pkgutil
import re
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
import typer.main

import bioid_core
from bioid_app.api.application import create_api
from bioid_app.cli.main import cli
from bioid_core import formats
from bioid_core.kb import web

ROOT = Path(__file__).parents[1]
DOCS = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
COMMANDS = ROOT / "docs/commands.md"
SOURCE = "bioid_core", "bioid_app", "db", "pages", "benchmarks", "tools", "tests"
BIOID = typer.main.get_command(cli)

each_page = pytest.mark.parametrize("path", DOCS, ids=lambda path: path.name)


def blocks(path, language):
    return re.findall(rf"```{language}\n(.*?)```", path.read_text("utf-8"), re.DOTALL)


def shown(path):
    """Each line of a code block, and each piece of code in the text."""
    text = path.read_text("utf-8").replace("\\\n", "")
    fenced = re.compile("```.*?\n(.*?)```", re.DOTALL)
    inline = re.findall("`([^`]+)`", fenced.sub("", text))
    lines = [line for block in fenced.findall(text) for line in block.splitlines()]
    return [" ".join(each.split()) for each in (*lines, *inline)]


def test_the_first_commands_run(home, tmp_path):
    (script,) = blocks(COMMANDS, "sh")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    subprocess.run(["sh", "-ec", script], cwd=tmp_path, env=os.environ | {"PATH": path}, check=True)
    assert "18412\tQ64337" in (tmp_path / "genes.tsv").read_text("utf-8")
    assert "Immunoblot of p62" in (tmp_path / "decisions.xml").read_text("utf-8")


def test_the_python_example_prints_what_the_docs_say(kb, capsys):
    (code,), (printed,) = blocks(COMMANDS, "python"), blocks(COMMANDS, "text")
    exec(code, {})
    assert capsys.readouterr().out == printed


def options_of(command):
    own = {name for each in command.params for name in (*each.opts, *each.secondary_opts)}
    return own.union(["--help"], *map(options_of, getattr(command, "commands", {}).values()))


def faults_of_command(words):
    """The words after `bioid` that name no command or option. Capitals stand for any."""
    command = BIOID
    while hasattr(command, "commands") and words and re.fullmatch("[a-z][a-z-]*", words[0]):
        if (word := words.pop(0)) not in command.commands:
            return [word]
        command = command.commands[word]
    given = (found[1] for word in words if (found := re.match(r"\[?(--?[a-z][a-z-]*)", word)))
    return [each for each in given if each not in options_of(command)]


def faults_of_commands(code):
    """In a table of commands, `bioid` may be left out, where more than one word follows."""
    calls = re.findall(r"(?:^|[(|;&*] ?|=\S* |bin/)bioid ([^|;&>#)]*)", code)
    if " " in code and code.split()[0] in BIOID.commands and code.split()[0] != "import":
        calls.append(code)
    return [fault for call in calls for fault in faults_of_command(call.split())]


def test_an_unknown_command_or_option_is_noticed():
    assert faults_of_commands("X=$(bioid kb search p62 --organism mouse) | head -n 1") == []
    assert faults_of_commands("bioid kb find p62; bioid export [--too x]") == ["find", "--too"]


@each_page
def test_the_commands_and_their_options_exist(path):
    assert [(code, faults) for code in shown(path) if (faults := faults_of_commands(code))] == []


def test_options_that_stand_alone_exist():
    scripts = (
        p.read_text("utf-8") for f in ("benchmarks", "tools") for p in ROOT.glob(f"{f}/*.py")
    )
    known = options_of(BIOID).union(re.findall('"(--[a-z-]+)"', "".join(scripts)))
    pieces = (re.match("--[a-z][a-z-]*", code) for path in DOCS for code in shown(path))
    assert {found[0] for found in pieces if found} - known == set()


def test_the_routes_shown_are_those_of_the_api():
    def plain(method, route):
        return method.upper(), re.sub("{.*?}", "{}", route.removeprefix("/v1/"))

    routes = create_api().openapi()["paths"]
    offered = {plain(method, route) for route, methods in routes.items() for method in methods}
    written = r"(GET|POST|PUT|PATCH|DELETE) (?:/api/v1)?/?([^\s?]+)"
    found = (re.match(written, code) for code in shown(ROOT / "docs/api.md"))
    described = {plain(*each.groups()) for each in found if each}
    assert described == offered | {("GET", "api/openapi.json")}


def exists(code):
    """False for a module, a Python name or a path of the project that is not there."""
    packages = "|".join(SOURCE)
    if module := re.search(rf"python -m ((?:{packages})[\w.]*)", code):
        return find_spec(module[1]) is not None
    if re.fullmatch(rf"({packages})/[\w./-]*", code):
        return (ROOT / code).exists()
    if name := re.fullmatch(r"(bioid_(?:core|app)(?:\.\w+)+)(\(.*\))?", code):
        try:
            pkgutil.resolve_name(name[1])
        except (ImportError, AttributeError):
            return False
    return True


@each_page
def test_the_modules_names_and_paths_exist(path):
    assert [code for code in shown(path) if not exists(code)] == []


def test_the_variables_shown_are_read():
    sources = (path for folder in SOURCE for path in (ROOT / folder).rglob("*.py"))
    source = "".join(path.read_text("utf-8") for path in sources)
    named = {
        name for path in DOCS for name in re.findall(r"BIOID_[A-Z_]+", path.read_text("utf-8"))
    }
    mirrors = {f"BIOID_{service}_URL" for service in web.ADDRESSES}
    assert [name for name in named - mirrors if name not in source] == []


def test_the_librarys_functions_take_the_parameters_shown(pipeline):
    owners = bioid_core, formats, pipeline, pipeline.annotate("Blot of p62.")
    calls = re.findall(r"`(\w+)\((.*?)\)`", COMMANDS.read_text("utf-8"))
    checked = set()
    for name, parameters in calls:
        function = next((getattr(owner, name) for owner in owners if hasattr(owner, name)), None)
        assert function, name
        written = {each.partition("=")[0] for each in parameters.split(", ") if each}
        assert written <= inspect.signature(function).parameters.keys(), name
        checked.add(name)
    assert checked >= {"load", "annotate", "annotate_all", "read_captions", "write_captions"}


def leads_somewhere(link, page):
    name, _, anchor = link.partition("#")
    target = page.parent / (name or page.name)
    if not (anchor and target.exists()):
        return target.exists()
    headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
    return anchor in (re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings)


@each_page
def test_the_docs_links_lead_somewhere(path):
    links = re.findall(r"\]\((?!https?:)([^)]+)", path.read_text("utf-8"))
    assert [link for link in links if not leads_somewhere(link, path)] == []
