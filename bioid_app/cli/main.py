"""The entry point: gathers the commands and turns a user's error into exit status 2."""

import os
import sys

import typer

from bioid_app.cli import files, knowledge, learning, modelling, review, team
from bioid_app.cli.console import say
from bioid_core.support.errors import BioidError

cli = typer.Typer(
    help="Link the genes and proteins in figure captions to NCBI Gene and UniProt.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for module in (review, files, modelling, learning, knowledge, team):
    cli.add_typer(module.commands)


def main() -> None:
    try:
        cli(prog_name="bioid")
    except BioidError as error:
        say(f"bioid: {error}")
        sys.exit(2)
    except BrokenPipeError:
        # The reader of our output left, as `head` does; stop Python from flushing to it at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
