"""Alembic runs this with the connection that `db.store.Store` hands it."""

from alembic import context

from db.schema.base import Base

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=Base.metadata,
    render_as_batch=True,
)
context.run_migrations()
