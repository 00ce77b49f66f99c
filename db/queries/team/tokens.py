"""API tokens. Only their digests are stored."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, insert, select, update

from db.schema.base import now
from db.schema.team import CuratorRow, TokenRow

_TOKENS = select(
    TokenRow.id,
    TokenRow.curator_id,
    CuratorRow.name,
    TokenRow.label,
    TokenRow.admin,
    TokenRow.created_at,
    TokenRow.revoked_at,
).join(CuratorRow)


@dataclass(frozen=True, slots=True)
class Token:
    id: int
    curator_id: int
    curator: str
    label: str
    admin: bool
    created_at: datetime
    revoked_at: datetime | None


def add_token(db: Connection, curator_id: int, label: str, digest: str, *, admin: bool) -> None:
    values = {"curator_id": curator_id, "label": label, "digest": digest, "admin": admin}
    db.execute(insert(TokenRow), values)


def tokens(db: Connection) -> list[Token]:
    return [Token(*row) for row in db.execute(_TOKENS.order_by(TokenRow.id))]


def find_token(db: Connection, digest: str) -> Token | None:
    row = db.execute(_TOKENS.where(TokenRow.digest == digest)).first()
    return Token(*row) if row else None


def revoke_token(db: Connection, token_id: int) -> None:
    db.execute(update(TokenRow).filter_by(id=token_id, revoked_at=None).values(revoked_at=now()))


def revoked_digests(db: Connection) -> set[str]:
    return set(db.scalars(select(TokenRow.digest).where(TokenRow.revoked_at.is_not(None))))


def revoke_digests(db: Connection, digests: set[str]) -> None:
    standing = update(TokenRow).filter_by(revoked_at=None)
    db.execute(standing.where(TokenRow.digest.in_(digests)).values(revoked_at=now()))
