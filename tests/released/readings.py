"""What the commands and a model say. Runs in any release."""

import json

from typer.testing import CliRunner

import bioid_core
from bioid_app.cli.main import cli
from bioid_core.formats import read_captions


def bioid(*arguments):
    """Runs a command in this process, and gives its standard output."""
    result = CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def lines(*arguments):
    return [json.loads(line) for line in bioid(*arguments).splitlines()]


def spans(model, path):
    annotated = bioid_core.load(model).annotate_all(read_captions([str(path)]))
    return [[[m.start, m.end, m.kind, m.confidence] for m in each.mentions] for each in annotated]


def scores(model, path):
    """Of the file's own spans, so that a close call of the recognizer's cannot change them."""
    annotated = bioid_core.load(model).annotate_all(read_captions([str(path)]), keep_spans=True)
    return [
        {"no ID": m.no_id_score}
        | {each.entry.identifier("gene"): each.score for each in m.candidates}
        for caption in annotated
        for m in caption.mentions
    ]
