"""Projects and curators."""

from collections.abc import Iterable
from dataclasses import dataclass
from unicodedata import normalize

from sqlalchemy import Connection, select, update

from bioid_core.support.errors import InputError
from db.dialects import add_new, put
from db.schema.team import EXAMPLES_PROJECT, About, CuratorRow, ProjectRow

DEFAULT_PROJECT = "Default"

_LONGEST_NAME = 120
_FORMER_NAME = "former name of a project: "
_COLUMNS = ProjectRow.id, ProjectRow.name, ProjectRow.archived, ProjectRow.blind_share


@dataclass(frozen=True, slots=True)
class Project:
    id: int
    name: str
    archived: bool
    blind_share: float

    @property
    def is_for_practice(self) -> bool:
        return self.name == EXAMPLES_PROJECT


def clean_name(name: str, of: str) -> str:
    name = " ".join(name.split())
    if not name or len(name) > _LONGEST_NAME or not name.isprintable():
        raise InputError(f"A {of}'s name must have 1 to {_LONGEST_NAME} printable characters.")
    return name


def known_spelling(name: str, known: Iterable[str]) -> str | None:
    """Capitals make no other name. Earlier stores may hold both spellings, and each stays apart."""
    alike = (each for each in known if _folded(each) == _folded(name))
    return min(alike, key=lambda each: each != name, default=None)


def projects(db: Connection) -> list[Project]:
    return [Project(*row) for row in db.execute(select(*_COLUMNS).order_by(ProjectRow.id))]


def project_called(db: Connection, name: str) -> Project | None:
    """By its present name, or else by one that it had, so that programs and links follow it."""
    name, known = " ".join(name.split()), {each.name: each for each in projects(db)}
    if spelling := known_spelling(name, known):
        return known[spelling]
    renamed = read_about(db, _FORMER_NAME + _folded(name)) if name.isprintable() else None
    return next((each for each in known.values() if str(each.id) == renamed), None)


def find_project(db: Connection, name: str | None) -> Project:
    """Without a name: the only project, or else the default one."""
    known = [project.name for project in projects(db)]
    if name is None:
        own = [each for each in known if each != EXAMPLES_PROJECT] or known
        name = own[0] if len(own) == 1 else DEFAULT_PROJECT
    if (found := project_called(db, clean_name(name, "project"))) is None:
        choices = f"The projects are: {', '.join(known)}." if known else "Import captions first."
        raise InputError(f'There is no project "{name}". {choices}')
    return found


def ensure_project(db: Connection, name: str) -> Project:
    return project_called(db, name) or _insert_project(db, clean_name(name, "project"))


def add_project(db: Connection, name: str) -> Project:
    return _insert_project(db, _free_name(db, name))


def rename_project(db: Connection, project_id: int, name: str) -> Project:
    name = _free_name(db, name, project_id)
    if former := db.scalar(select(ProjectRow.name).filter_by(id=project_id)):
        write_about(db, _FORMER_NAME + _folded(former), str(project_id))
    return update_project(db, project_id, name=name)


def update_project(db: Connection, project_id: int, **changes: object) -> Project:
    statement = update(ProjectRow).filter_by(id=project_id).values(changes)
    if (row := db.execute(statement.returning(*_COLUMNS)).first()) is None:
        raise InputError(f"There is no project number {project_id}.")
    return Project(*row)


def curators(db: Connection) -> dict[str, int]:
    return {row.name: row.id for row in db.execute(select(CuratorRow).order_by(CuratorRow.id))}


def find_curator(db: Connection, name: str) -> int:
    if (spelling := known_spelling(name, known := curators(db))) is None:
        raise InputError(f'There is no curator "{name}". The curators are: {", ".join(known)}.')
    return known[spelling]


def ensure_curator(db: Connection, name: str, *, exactly: bool = False) -> int:
    name = clean_name(name, "curator")
    name = name if exactly else known_spelling(name, curators(db)) or name
    add_new(db, CuratorRow, [{"name": name}])
    return db.execute(select(CuratorRow.id).filter_by(name=name)).scalar_one()


def read_about(db: Connection, key: str) -> str | None:
    return db.scalar(select(About.value).filter_by(key=key))


def write_about(db: Connection, key: str, value: str) -> None:
    put(db, About, [{"key": key, "value": value}])


def _insert_project(db: Connection, name: str) -> Project:
    add_new(db, ProjectRow, [{"name": name}])
    return Project(*db.execute(select(*_COLUMNS).filter_by(name=name)).one())


def _free_name(db: Connection, name: str, own_id: int = 0) -> str:
    name = clean_name(name, "project")
    for other in projects(db):
        if _folded(other.name) == _folded(name) and other.id != own_id:
            kind = "an archived" if other.archived else "a"
            raise InputError(
                f'There is {kind} project "{other.name}" already. Choose another name.'
            )
    return name


def _folded(name: str) -> str:
    return normalize("NFKC", name).casefold()
