"""Captions' order and fingerprints, awaited images, and what a curator says of a gene."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    for name in ("variant", "use", "gene"):
        op.add_column("decisions", sa.Column(name, sa.Text, nullable=False, server_default=""))
    op.add_column("decisions", sa.Column("passage", sa.JSON, nullable=False, server_default="[]"))
    op.add_column("decisions", sa.Column("as_proposed", sa.Boolean))
    op.add_column("captions", sa.Column("position", sa.Integer, nullable=False, server_default="0"))
    op.add_column("captions", sa.Column("as_read", sa.JSON, nullable=False, server_default="[]"))
    op.create_table(
        "fingerprints",
        _caption("fingerprints"),
        sa.Column("value", sa.Integer, nullable=False),
        sa.PrimaryKeyConstraint("caption_id", "value", name="pk_fingerprints"),
    )
    op.create_index("ix_fingerprints_value", "fingerprints", ["value"])
    op.create_table(
        "awaited_images",
        _caption("awaited_images"),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("pmcid", "figure", "failure")),
        sa.Column("image", sa.LargeBinary),
        sa.PrimaryKeyConstraint("caption_id", name="pk_awaited_images"),
    )


def _caption(table: str) -> sa.Column[int]:
    key = sa.ForeignKey("captions.id", name=f"fk_{table}_caption_id", ondelete="CASCADE")
    return sa.Column("caption_id", sa.Integer, key, nullable=False)
