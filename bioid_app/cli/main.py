"""The entry point: gathers the commands and turns a user's error into exit status 2."""

import io
import os
import sys
from typing import Annotated

import typer

from bioid_app.cli import files, knowledge, learning, modelling, review, team
from bioid_app.cli.console import say
from bioid_core.support.errors import BioidError, explain, is_disk_full
from bioid_core.support.home import PENDING_RESTORE, home_path
from bioid_core.support.process import collect_rarely

cli = typer.Typer(
    context_settings={"max_content_width": 120},
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for module in (review, files, modelling, learning, knowledge, team):
    cli.add_typer(module.commands)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"BioID Curator {version('bioid-curator')}")
        raise typer.Exit


@cli.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the release and exit.")
    ] = False,
) -> None:
    """Link the genes and proteins in figure captions to NCBI Gene and UniProt."""


def main() -> None:
    collect_rarely()
    _write_utf8()
    try:
        try:
            _finish_restore()
            cli(prog_name="bioid")
        finally:
            sys.stdout.flush()  # At exit it would be too late to explain a failure.
    except BrokenPipeError:  # The reader of our output left, as `head` does.
        _drop_output()
        sys.exit(1)
    except Exception as error:
        if is_disk_full(error):
            _drop_output()
            # What was being written fails again as it is cleared away.
            sys.unraisablehook = lambda _: None
        elif not isinstance(error, BioidError):
            raise
        say(f"bioid: {explain('The command', error)}")
        sys.exit(2)


def _write_utf8() -> None:
    """Redirected, Windows would write cp1252, which has no Greek letters."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")


def _finish_restore() -> None:
    if os.path.isdir(home_path() / PENDING_RESTORE):  # noqa: PTH112  Path's may raise.
        from bioid_app.backups.running import finish_restore

        finish_restore()


def _drop_output() -> None:
    """Stops Python from flushing it once more at exit."""
    if sys.stdout is sys.__stdout__:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
