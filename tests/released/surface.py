"""The public surface as lines of text, such as `bioid annotate > --to`. Runs in any release."""

import dataclasses
import inspect
import json
import re

import typer.main
from typer.testing import CliRunner

import bioid_core
from bioid_app.api.application import create_api
from bioid_app.cli.main import cli
from bioid_core import formats

REQUIRED = "(required)"
CAPTION = "Immunoblot of p62 in HeLa cells."


def bioid(*arguments):
    """Runs a command in this process, and gives its standard output."""
    result = CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def surface(gold):
    """BIOID_HOME must hold the released data folder, on which the commands are run."""
    paths = [*_commands(typer.main.get_command(cli), "bioid"), *_routes(), *_python()]
    paths += _outputs(gold)
    return {" > ".join(path[:end]) for path in paths for end in range(1, len(path) + 1)}


def breaks(released, today):
    """What is gone, and what a caller of the release would now have to add."""
    demanded = []
    for line in today - released:
        *owner, _, last = ["", *line.split(" > ")]
        if last == REQUIRED and " > ".join(owner[1:]) in released:
            demanded.append(f"new: {line}")
    # A field that no longer lists its values takes any.
    free = today - {line.partition(" > = ")[0] for line in today if " > = " in line}
    gone = (
        f"gone: {line}"
        for line in released - today
        if not line.endswith(REQUIRED) and line.partition(" > = ")[0] not in free
    )
    return sorted([*gone, *demanded])


def _commands(command, name):
    yield (name,)
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    for each in command.params:
        if each in arguments:
            spellings = [f"argument {arguments.index(each) + 1}"]
        else:
            spellings = [*each.opts, *each.secondary_opts]
        for spelling in spellings:
            yield name, spelling, "alone" if getattr(each, "is_flag", False) else "with a value"
            if each.multiple or each.nargs == -1:
                yield name, spelling, "repeated"
        if each.required:
            yield name, spellings[0], REQUIRED
    for word, each in getattr(command, "commands", {}).items():
        yield from _commands(each, f"{name} {word}")


def _routes():
    description = create_api().openapi()
    schemas = description["components"]["schemas"]

    def fields(schema, path, *, sent):
        schema = schemas[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema
        yield path
        for value in schema.get("enum", ()):
            yield *path, f"= {value}"
        for each in (*schema.get("anyOf", ()), *schema.get("oneOf", ())):
            yield from fields(each, path, sent=sent)
        if "items" in schema:
            yield from fields(schema["items"], path, sent=sent)
        properties = schema.get("properties", {})
        kind = properties.get("type", {})
        for tag in [kind["const"]] if "const" in kind else kind.get("enum", [None]):
            here = (*path, f"type {tag}") if tag else path
            for name, each in properties.items():
                yield from fields(each, (*here, name), sent=sent)
                if sent and name in schema.get("required", ()):
                    yield *here, name, REQUIRED

    for url, operations in description["paths"].items():
        for method, operation in operations.items():
            name = f"{method.upper()} /api{url}"
            for each in operation.get("parameters", ()):
                yield from fields(each["schema"], (name, each["name"]), sent=True)
                if each.get("required"):
                    yield name, each["name"], REQUIRED
            parts = {"body": operation.get("requestBody", {})}
            parts |= {status: r for status, r in operation["responses"].items() if status < "300"}
            for part, content in parts.items():
                schema = content.get("content", {}).get("application/json", {}).get("schema", {})
                yield from fields(schema, (name, part), sent=part == "body")
                if content.get("required"):
                    yield name, part, REQUIRED


def _python():
    pipeline = bioid_core.load()
    callables = {
        "bioid_core.load": bioid_core.load,
        "bioid_core.Caption": bioid_core.Caption,
        "pipeline.annotate": pipeline.annotate,
        "pipeline.annotate_all": pipeline.annotate_all,
    }
    for name in ("read_captions", "write_captions", "write_suggestions"):
        callables[f"bioid_core.formats.{name}"] = getattr(formats, name)
    for name, function in callables.items():
        for at, each in enumerate(inspect.signature(function).parameters.values(), 1):
            yield name, each.name
            if each.kind is each.POSITIONAL_OR_KEYWORD:
                yield name, each.name, f"position {at}"
            if each.default is each.empty:
                yield name, each.name, REQUIRED
    for error in (bioid_core.BioidError, bioid_core.InputError):
        yield from ((f"bioid_core.{error.__name__}", base.__name__) for base in error.__mro__[1:])
    for module in (bioid_core, formats):
        yield from ((f"{module.__name__}.{n}",) for n in module.__all__ if hasattr(module, n))
    yield from (("format", name) for name in formats.FORMATS)
    annotated = pipeline.annotate(CAPTION)
    mention = annotated.mentions[0]
    candidate = mention.candidates[0]
    given = {
        "annotated": (annotated, "caption mentions to_dict"),
        "caption": (
            annotated.caption,
            " ".join(f.name for f in dataclasses.fields(annotated.caption)),
        ),
        "mention": (mention, " ".join(mention.to_dict())),
        "candidate": (candidate, "score reasons entry"),
        "entry": (candidate.entry, "gene_id accessions symbol name tax_id"),
    }
    for name, (value, attributes) in given.items():
        yield from ((name, each) for each in attributes.split() if hasattr(value, each))


def _outputs(gold):
    for command in (
        "annotate GOLD",
        "evaluate GOLD --json",
        "simulate GOLD --json",
        "export --project Autophagy --suggestions",
        "training-data",
        "agreement --project Blind --json",
        "models --json",
        "kb status --json",
        "kb search p62 --json",
        "kb lab --json",
    ):
        written = bioid(*(gold if word == "GOLD" else word for word in command.split()))
        for each in re.split(r"\n(?=\{)", written):
            yield from _keys(json.loads(each), (f"output of bioid {command}",))
    for command in ("annotate GOLD --to tsv", "export --project Autophagy --to tsv"):
        written = bioid(*(gold if word == "GOLD" else word for word in command.split()))
        header = written.lstrip("\ufeff").splitlines()[0].split("\t")
        yield from ((f"output of bioid {command}", column) for column in header)


def _keys(value, path):
    yield path
    if isinstance(value, list):
        for each in value:
            yield from _keys(each, path)
    # What a model's card says of its training, and which organisms are fresh, are data.
    elif isinstance(value, dict) and path[-1] not in ("data", "settings", "scores", "as_of"):
        for key, each in value.items():
            yield from _keys(each, (*path, key))
