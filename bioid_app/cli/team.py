"""Commands for a group and its server: projects, agreement, tokens, backups and the database."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bioid_app.cli.console import print_table, progress_bar, say
from bioid_app.cli.options import AsJson, Project
from bioid_core.support.errors import BioidError
from bioid_core.support.wording import count

if TYPE_CHECKING:
    from bioid_app.access.users import User
    from db.store import Store

commands = typer.Typer()
project = typer.Typer(help="List, create and change projects.", no_args_is_help=True)
token = typer.Typer(help="Create and revoke tokens for the REST API.", no_args_is_help=True)
database = typer.Typer(help="Check the store, or move it to PostgreSQL.", no_args_is_help=True)
commands.add_typer(project, name="project")
commands.add_typer(token, name="token")
commands.add_typer(database, name="database")


@contextmanager
def _operating() -> Iterator[tuple["Store", "User"]]:
    from bioid_app.access.users import OPERATOR
    from db.store import Store

    with Store() as store:
        yield store, OPERATOR


@commands.command()
def backup(file: Path) -> None:
    """Write one archive of the decisions, figures, models and knowledge base. The app may run."""
    from bioid_app.backups.saving import back_up

    with progress_bar() as progress:
        back_up(file, progress)
    say(f"Wrote {file} ({file.stat().st_size / 1e6:,.1f} MB).")


@commands.command()
def restore(
    file: Path,
    force: Annotated[
        bool, typer.Option("--force", help="Set aside the data that are there now.")
    ] = False,
) -> None:
    """Put a backup's contents in place. Stop the app first."""
    from bioid_app.backups import saving

    notes: list[str] = []
    with progress_bar() as progress:
        aside = saving.restore(file, overwrite=force, progress=progress, report=notes.append)
    say(f"Restored {file}." + (f" What was there before is in {aside}." if aside else ""))
    for note in notes:
        say(note)


@commands.command()
def agreement(project: Project = None, as_json: AsJson = False) -> None:
    """Span F1 and Cohen's kappa on IDs, for each pair of curators."""
    from bioid_app.articles.projects import project_named
    from bioid_app.team import agreement

    with _operating() as (store, _):
        found = agreement.agreement(store, project_named(store, project).id)
    names = "curators", "articles", "captions", "span_f1", "common", "same_id", "kappa"
    pairs = [{name: getattr(pair, name) for name in names} for pair in found.pairs]
    if as_json:
        print(json.dumps({"pairs": pairs, "disputed_spans": found.disputes}))
        return
    if pairs:
        print_table(
            ("curators", "articles", "captions", "span F1", "common spans", "same ID", "kappa"),
            (
                [", ".join(pair["curators"])]
                + ["-" if pair[name] is None else pair[name] for name in names[1:]]
                for pair in pairs
            ),
        )
    else:
        say("No caption has been completed by two curators yet.")
    say(f"To adjudicate: {count(found.disputes, 'span')}.")


@project.command("list")
def list_projects() -> None:
    """Show the projects."""
    from bioid_app.articles.projects import all_projects

    with _operating() as (store, _):
        print_table(
            ("project", "blind share", "state"),
            (
                (each.name, f"{each.blind_share:.0%}", "archived" if each.archived else "open")
                for each in all_projects(store)
            ),
        )


@project.command("create")
def create_project(name: str) -> None:
    """Make an empty project."""
    from bioid_app.articles import projects

    with _operating() as (store, user):
        say(f'Created "{projects.create_project(store, user, name).name}".')


@project.command()
def rename(name: str, new_name: str) -> None:
    """Give a project another name."""
    from bioid_app.articles.projects import project_named, rename_project

    with _operating() as (store, user):
        renamed = rename_project(store, user, project_named(store, name).id, new_name)
    say(f'"{name}" is now "{renamed.name}".')


@project.command()
def archive(
    name: str, undo: Annotated[bool, typer.Option("--undo", help="Open it again.")] = False
) -> None:
    """Take a project out of the menus. Its decisions stay."""
    from bioid_app.articles.projects import archive_project, project_named

    with _operating() as (store, user):
        archive_project(store, user, project_named(store, name).id, archived=not undo)
    say(f'"{name}" is {"open" if undo else "archived"}.')


@project.command()
def blind(name: str, percent: Annotated[float, typer.Argument(min=0, max=100)]) -> None:
    """Send this share of a project's articles to two curators, blind to each other."""
    from bioid_app.articles.projects import project_named, set_blind_share

    with _operating() as (store, user):
        set_blind_share(store, user, project_named(store, name).id, percent / 100)
    say(f'About {percent:g}% of the articles in "{name}" go to two curators.')


@token.command("create")
def create_token(
    curator: Annotated[str, typer.Argument(help="In whose name; with sign-in, an email address.")],
    label: Annotated[str, typer.Option(help="What it is for.")] = "API",
    admin: Annotated[bool, typer.Option("--admin", help="Let it adjudicate too.")] = False,
) -> None:
    """Print a new token. It cannot be shown again."""
    from bioid_app.access import tokens

    with _operating() as (store, user):
        print(tokens.create_token(store, user, curator, label, admin=admin))


@token.command("list")
def list_tokens() -> None:
    """Show the tokens, without their secrets."""
    from bioid_app.access import tokens

    with _operating() as (store, user):
        print_table(
            ("number", "curator", "label", "role", "created", "revoked"),
            (
                (
                    each.id,
                    each.curator,
                    each.label,
                    "admin" if each.admin else "curator",
                    each.created_at.date(),
                    each.revoked_at.date() if each.revoked_at else "",
                )
                for each in tokens.list_tokens(store, user)
            ),
        )


@token.command()
def revoke(number: int) -> None:
    """End a token at once."""
    from bioid_app.access.tokens import revoke_token

    with _operating() as (store, user):
        revoke_token(store, user, number)
    say(f"Revoked token {number}.")


@database.command()
def check() -> None:
    """Check the store's file and references, and replay the log against the present state."""
    from db.soundness import faults
    from db.store import RESTORE, database_url, sqlite_file

    if (file := sqlite_file(database_url())) and not file.exists():
        say(f"There is no store at {file} yet. If there was one, run `bioid restore`.")
        return
    with _operating() as (store, _), store.reading() as db:
        if found := list(faults(db)):
            raise BioidError(" ".join([f"{store.place} is damaged.", *found[:10], RESTORE]))
    say(f"{store.place} is sound.")


@database.command()
def move(
    url: Annotated[
        str | None, typer.Argument(help="An empty database; BIOID_DATABASE_URL if not given.")
    ] = None,
) -> None:
    """Copy the SQLite store into PostgreSQL, and compare every row. Stop the app first."""
    from bioid_app.backups.moving import move_to_postgresql

    with progress_bar() as progress:
        sizes = move_to_postgresql(url, progress)
    say(
        f"Moved {count(sizes['captions'], 'caption')} and {count(sizes['decisions'], 'decision')}. "
        "From now on, set BIOID_DATABASE_URL for the app and for every command. The SQLite file "
        "is kept, but nothing will use it."
    )
