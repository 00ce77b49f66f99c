"""Tokens by which programs use the API in a curator's name."""

import hashlib
import secrets
from dataclasses import replace

from bioid_app.access.revocations import remember_revoked
from bioid_app.access.users import AccessError, User, allowed_user
from bioid_core.support.errors import InputError
from db.queries.team import tokens
from db.queries.team.projects import clean_name
from db.queries.team.tokens import Token
from db.store import Store

__all__ = ["Token", "create_token", "list_tokens", "revoke_token", "token_user"]


def create_token(store: Store, user: User, curator: str, label: str, *, admin: bool = False) -> str:
    """The secret, which cannot be read again later."""
    user.require_admin("manage tokens")
    label = clean_name(label, "token")
    owner = allowed_user(store, curator)
    if admin and not owner.is_admin:
        raise InputError(f"{owner.name} is no admin, so their token cannot be an admin's.")
    secret = f"bioid_{secrets.token_urlsafe(32)}"
    with store.writing() as db:
        tokens.add_token(db, owner.id, label, _digest(secret), admin=admin)
    return secret


def list_tokens(store: Store, user: User) -> list[Token]:
    user.require_admin("manage tokens")
    with store.reading() as db:
        return tokens.tokens(db)


def revoke_token(store: Store, user: User, token_id: int) -> None:
    if token_id not in (token.id for token in list_tokens(store, user)):
        raise InputError(f"There is no token number {token_id}.")
    with store.writing() as db:
        tokens.revoke_token(db, token_id)
    remember_revoked(store)


def token_user(store: Store, secret: str) -> User:
    with store.reading() as db:
        token = tokens.find_token(db, _digest(secret))
    if token is None or token.revoked_at:
        raise AccessError("The token is unknown or has been revoked. Ask an admin for a new one.")
    owner = allowed_user(store, token.curator)
    return replace(owner, is_admin=owner.is_admin and token.admin)


def _digest(secret: str) -> str:
    """The secret holds 256 random bits, so it needs no salt and no slow hash."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
