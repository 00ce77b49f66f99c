"""A curator's variant, use and joined rows, and mentions in passages."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    for column in (
        sa.Column("variant", sa.Text(), nullable=False, server_default=""),
        sa.Column("use", sa.Text(), nullable=False, server_default=""),
        sa.Column("gene", sa.Text(), nullable=False, server_default=""),
        sa.Column("passage", sa.JSON(), nullable=False, server_default="[]"),
        sa.Column("as_proposed", sa.Boolean(), nullable=True),
    ):
        op.add_column("decisions", column)
