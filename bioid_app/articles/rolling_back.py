"""Puts another version of the knowledge base to use, and says what that means for decisions."""

from contextlib import suppress
from dataclasses import dataclass

from bioid_app.articles.resources import current_store
from bioid_core.kb import open_knowledge_base
from bioid_core.kb.index import versions
from bioid_core.support.errors import BioidError
from bioid_core.support.progress import Progress, silent
from db.queries.decisions.identifiers import count_naming


@dataclass(frozen=True)
class Rollback:
    left: str
    active: str
    dependent: int | None
    """Decisions with an identifier that only the version left has; None if that cannot be told."""

    @property
    def consequence(self) -> str:
        only = f"an identifier that only version {self.left} has"
        match self.dependent:
            case None:
                return f"The decisions could not be compared with version {self.left}."
            case 0:
                return f"No decision names {only}."
            case 1:
                return f"1 decision names {only}. It keeps its identifier, symbol and organism."
        return (
            f"{self.dependent:,} decisions name {only}. "
            "They keep their identifiers, symbols and organisms."
        )


def roll_back(name: str | None = None, progress: Progress = silent) -> Rollback:
    """To the previous version, or to any kept one by name."""
    left = versions.active_version().name
    before = dependent = None
    # A rollback is the way out of a damaged version, so counting must not stand in its way.
    with suppress(BioidError):
        before = open_knowledge_base(progress=progress)
    active = versions.roll_back(name).name
    if before:
        with suppress(BioidError), current_store().reading() as db:
            had, has = before.identified, open_knowledge_base(progress=progress).identified
            dependent = count_naming(db, lambda each: bool(had(each)) and not has(each))
    return Rollback(left, active, dependent)
