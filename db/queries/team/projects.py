"""Projects and curators."""

from dataclasses import dataclass

from sqlalchemy import Connection, select, update

from bioid_core.support.errors import InputError
from db.dialects import upsert
from db.schema.team import About, CuratorRow, ProjectRow

DEFAULT_PROJECT = "Default"

_LONGEST_NAME = 120
_COLUMNS = ProjectRow.id, ProjectRow.name, ProjectRow.archived, ProjectRow.blind_share


@dataclass(frozen=True, slots=True)
class Project:
    id: int
    name: str
    archived: bool
    blind_share: float


def clean_name(name: str, of: str) -> str:
    name = " ".join(name.split())
    if not name or len(name) > _LONGEST_NAME or not name.isprintable():
        raise InputError(f"A {of}'s name must have 1 to {_LONGEST_NAME} printable characters.")
    return name


def projects(db: Connection) -> list[Project]:
    return [Project(*row) for row in db.execute(select(*_COLUMNS).order_by(ProjectRow.id))]


def find_project(db: Connection, name: str | None) -> Project:
    """Without a name: the only project, or else the default one."""
    known = {project.name: project for project in projects(db)}
    if name is None:
        name = next(iter(known)) if len(known) == 1 else DEFAULT_PROJECT
    if (name := clean_name(name, "project")) not in known:
        choices = f"The projects are: {', '.join(known)}." if known else "Import captions first."
        raise InputError(f'There is no project "{name}". {choices}')
    return known[name]


def ensure_project(db: Connection, name: str) -> Project:
    name = clean_name(name, "project")
    db.execute(upsert(db, ProjectRow).values(name=name).on_conflict_do_nothing())
    return find_project(db, name)


def update_project(db: Connection, project_id: int, **changes: object) -> Project:
    statement = update(ProjectRow).filter_by(id=project_id).values(changes)
    if (row := db.execute(statement.returning(*_COLUMNS)).first()) is None:
        raise InputError(f"There is no project number {project_id}.")
    return Project(*row)


def curators(db: Connection) -> dict[str, int]:
    return {row.name: row.id for row in db.execute(select(CuratorRow).order_by(CuratorRow.id))}


def find_curator(db: Connection, name: str) -> int:
    if name not in (known := curators(db)):
        raise InputError(f'There is no curator "{name}". The curators are: {", ".join(known)}.')
    return known[name]


def ensure_curator(db: Connection, name: str) -> int:
    name = clean_name(name, "curator")
    db.execute(upsert(db, CuratorRow).values(name=name).on_conflict_do_nothing())
    return db.execute(select(CuratorRow.id).filter_by(name=name)).scalar_one()


def read_about(db: Connection, key: str) -> str | None:
    return db.scalar(select(About.value).filter_by(key=key))


def write_about(db: Connection, key: str, value: str) -> None:
    statement = upsert(db, About).values(key=key, value=value)
    db.execute(statement.on_conflict_do_update(index_elements=["key"], set_={"value": value}))
