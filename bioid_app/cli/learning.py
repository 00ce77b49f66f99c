"""Commands that retrain on the stored decisions and manage the model versions."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bioid_app.cli.console import load_pipeline, output, print_table, progress_bar, say
from bioid_app.cli.options import AsJson, Output
from bioid_core.support.wording import count

if TYPE_CHECKING:
    from bioid_app.access.users import User

commands = typer.Typer()
models = typer.Typer(invoke_without_command=True)
commands.add_typer(models, name="models")

Which = Annotated[str, typer.Argument(metavar="VERSION", help="Its number; 0 is the shipped one.")]
Suggest = Annotated[
    bool, typer.Option(help="Refresh the suggestions now; otherwise the app does it later.")
]


@commands.command()
def retrain(
    seed: int = 1,
    suggest: Suggest = True,
    cancel: Annotated[bool, typer.Option("--cancel", help="Stop the running retraining.")] = False,
    every: Annotated[
        int | None,
        typer.Option(
            metavar="DECISIONS",
            help="Not now: have the running app retrain after so many new ones. 0 turns that off.",
        ),
    ] = None,
) -> None:
    """Fine-tune the models on the stored decisions, and use the result if it passes the gate."""
    from bioid_app.learning import jobs
    from bioid_core.models import versions
    from db.store import Store

    if cancel:
        jobs.cancel(_user())
        say("Asked the retraining to stop.")
        return
    if every is not None:
        _retrain_every(every)
        return
    jobs.leave_a_core()
    with Store() as store, progress_bar() as progress:
        version = jobs.run(store, _user(), seed=seed, progress=progress)
    print(f"Version {version.version}. {version.verdict}")
    if versions.active_number() == version.version:
        _now_in_use(version.version, suggest)
    else:
        say(f"Version {versions.active_number()} stays in use.")
        say(f"To use the new one: bioid models activate {version.version}")


@commands.command()
def training_data(
    project: Annotated[str | None, typer.Option(help="Only this project's decisions.")] = None,
    out: Output = None,
) -> None:
    """Write the decisions as JSON lines, with the candidates that were passed over."""
    from bioid_app.learning.training_data import write_training_data
    from db.queries.team.projects import find_project
    from db.store import Store

    with Store() as store:
        with store.reading() as db:
            project_id = None if project is None else find_project(db, project).id
        with output(out) as file:
            written = write_training_data(store, _user(), file, project_id=project_id)
    say(f"Wrote {count(written, 'caption')}.")


@models.callback()
def list_versions(context: typer.Context, as_json: AsJson = False) -> None:
    """List the model versions; or activate, roll back, export or import one."""
    if context.invoked_subcommand:
        return
    from bioid_app.learning import lineage
    from bioid_core.models import versions

    known, active = versions.versions(), versions.active_number()
    if as_json:
        listed = [v.model_dump(mode="json") | {"active": v.version == active} for v in known]
        print(json.dumps(listed))
        return
    print_table(
        ("version", "in use", "made", "parent", "captions", "verdict"),
        (
            (
                v.version,
                "yes" if v.version == active else "",
                f"{v.created:%Y-%m-%d}",
                v.parent,
                v.data.get("captions", ""),
                v.verdict or f"Shipped as {v.name}.",
            )
            for v in known
        ),
    )
    if advice := lineage.upgrade_advice():
        say(advice)


@models.command()
def activate(version: Which, suggest: Suggest = True) -> None:
    """Put a version to use."""
    from bioid_app.learning import models

    number = models.number_of(version)
    models.activate(_user(), number)
    _now_in_use(number, suggest)


@models.command()
def rollback(suggest: Suggest = True) -> None:
    """Go back to the version that was in use before."""
    from bioid_app.learning import models

    _now_in_use(models.roll_back(_user()), suggest)


@models.command()
def export(version: Which, path: Annotated[Path, typer.Argument(metavar="FILE")]) -> None:
    """Write a version as one file."""
    from bioid_app.learning import models

    number = models.number_of(version)
    with output(path) as file:
        models.export_version(_user(), number, file)
    say(f"Wrote version {number} to {path}.")


@models.command("import")
def import_(
    path: Annotated[Path, typer.Argument(metavar="FILE", help="Or a folder from `bioid train`.")],
) -> None:
    """Add an exported version. It is not used until it is activated."""
    from bioid_app.learning import models

    number = models.import_version(_user(), path, path.name or str(path)).version
    print(f"Imported as version {number}.")
    say(f"To use it: bioid models activate {number}")


def _retrain_every(decisions: int) -> None:
    from bioid_app.learning import automatic
    from db.store import Store

    with Store() as store:
        automatic.choose(store, _user(), decisions)
        due = automatic.countdown(store)
    say(
        f"Automatic retraining is on while the app runs. {due}"
        if due
        else "Automatic retraining is off."
    )


def _user() -> "User":
    from bioid_app.access.users import OPERATOR

    return OPERATOR


def _now_in_use(number: int, suggest: bool) -> None:
    say(f"Version {number} is now in use.")
    if suggest:
        from bioid_app.suggesting.storing import suggest_stale
        from db.store import Store

        with Store() as store, progress_bar() as progress:
            suggest_stale(store, load_pipeline(progress=progress), progress=progress)
