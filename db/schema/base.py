"""What the tables share."""

from datetime import UTC, datetime
from typing import Annotated, Any

from sqlalchemy import (
    JSON,
    DateTime,
    Dialect,
    ForeignKey,
    MetaData,
    Text,
    TypeDecorator,
    false,
)
from sqlalchemy.orm import DeclarativeBase, mapped_column

Id = Annotated[int, mapped_column(primary_key=True)]
# A column that a migration added has a default in the database, for the rows that were there.
LaterText = Annotated[str, mapped_column(server_default="")]
LaterList = Annotated[list[Any], mapped_column(server_default="[]")]
LaterFlag = Annotated[bool, mapped_column(server_default=false())]
# A deleted row's id is never given out again, so a late event cannot land on another article.
FRESH_IDS = {"sqlite_autoincrement": True}
LONGEST_NAME = 500


def now() -> datetime:
    """Times are stored in UTC, without a zone."""
    return datetime.now(UTC).replace(tzinfo=None)


def part_of(table: str, **options: Any) -> Any:
    return mapped_column(ForeignKey(f"{table}.id", ondelete="CASCADE"), **options)


class NameText(TypeDecorator[str]):
    """A text too long for PostgreSQL's B-tree is no gene's name, and is stored as NULL."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value if value is not None and len(value) <= LONGEST_NAME else None


class Base(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "pk": "pk_%(table_name)s",
        }
    )
    type_annotation_map = {str: Text, datetime: DateTime, list[Any]: JSON}  # noqa: RUF012
