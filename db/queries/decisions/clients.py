"""How far each program's events have come."""

from sqlalchemy import Connection, select

from db.schema.decisions import ClientRow


def last_applied(db: Connection, client: str, curator_id: int) -> int:
    """Unlike `log.last_number`, this takes no lock."""
    return db.scalar(select(ClientRow.last_number).filter_by(id=client, curator_id=curator_id)) or 0
