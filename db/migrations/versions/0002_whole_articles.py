"""Whole articles with their figures; roles and families; holds and browsers."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    # Columns are only added. Making a table anew would drop the triggers that guard the log.
    for table, columns in _new_columns().items():
        for column in columns:
            op.add_column(table, column)
    op.create_index("ix_captions_image", "captions", ["image"])
    few = sa.text("audited > ''")
    op.create_index(
        "ix_decisions_audited", "decisions", ["audited"], sqlite_where=few, postgresql_where=few
    )
    op.create_table(
        "bodies",
        _article("bodies"),
        sa.Column("paragraphs", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("article_id", name="pk_bodies"),
    )
    op.create_table(
        "holds",
        _article("holds"),
        _refers("holds", "curator", nullable=False),
        sa.Column("until", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("article_id", "curator_id", name="pk_holds"),
    )
    op.create_table(
        "browsers",
        sa.Column("id", sa.Text(), nullable=False),
        _refers("browsers", "curator", nullable=True),
        _refers("browsers", "project", nullable=True),
        sa.Column("signed_in_at", sa.DateTime(), nullable=True),
        sa.PrimaryKeyConstraint("id", name="pk_browsers"),
    )
    op.create_table(
        "names",
        sa.Column("name", sa.Text(), nullable=False),
        _article("names"),
        sa.Column("layer", sa.Integer(), nullable=False),
        sa.Column("errors", sa.Double(), nullable=False),
        sa.Column("worth", sa.Double(), nullable=False),
        _refers("names", "caption", nullable=False, ondelete="CASCADE"),
        sa.Column("start", sa.Integer(), nullable=False),
        sa.Column("end", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("name", "article_id", "layer", name="pk_names"),
    )
    for indexed in ("article_id", "caption_id"):
        op.create_index(f"ix_names_{indexed}", "names", [indexed])
    op.create_table(
        "aliases",
        _article("aliases"),
        sa.Column("alias", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("article_id", "alias", name="pk_aliases"),
    )
    op.create_index("ix_aliases_alias", "aliases", ["alias"])


def _new_columns() -> dict[str, list[sa.Column[Any]]]:
    def columns(names: str, kind: Any, default: Any) -> list[sa.Column[Any]]:
        return [sa.Column(n, kind, nullable=False, server_default=default) for n in names.split()]

    text, array, flag = (sa.Text(), ""), (sa.JSON(), "[]"), (sa.Boolean(), sa.false())
    return {
        "articles": [
            *columns("assigned_blind", *flag),
            *columns("pmcid pmid", *text),
            *columns("organisms", *array),
        ],
        "captions": [*columns("markup entities found_entities", *array), *columns("image", *text)],
        "suggestions": [
            *columns("role family no_id_reason", *text),
            *columns("expected_errors", sa.Double(), "0"),
        ],
        "comparisons": columns("knowledge_base", *text),
        "decisions": [
            *columns("role family", *text),
            *columns("role_confirmed", *flag),
            *columns("stretches", *array),
            sa.Column("doubt", sa.Double()),
            *columns("audited", *text),
        ],
    }


def _article(table: str) -> sa.Column[int]:
    return _refers(table, "article", nullable=False, ondelete="CASCADE")


def _refers(table: str, to: str, *, nullable: bool, ondelete: str | None = None) -> sa.Column[int]:
    key = sa.ForeignKey(f"{to}s.id", name=f"fk_{table}_{to}_id", ondelete=ondelete)
    return sa.Column(f"{to}_id", sa.Integer(), key, nullable=nullable)
