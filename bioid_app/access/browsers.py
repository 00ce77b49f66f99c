"""Who works at a browser, and in which project. A browser is known by a random cookie."""

import hmac
import secrets
from contextlib import suppress

from bioid_app.access.sign_in import SignIn
from bioid_app.access.users import AccessError, User, allowed_user
from db.queries.team import browsers, holds
from db.queries.team.browsers import Browser
from db.store import Store, StoreError

__all__ = ["Browser"]


def new_cookie() -> str:
    return secrets.token_urlsafe(32)


def browser_id(cookie: str, sign_in: SignIn | None) -> str:
    """The store holds no cookie, and a new `cookie_secret` makes every browser a stranger."""
    key = sign_in.cookie_secret if sign_in else ""
    return hmac.new(key.encode(), cookie.encode(), "sha256").hexdigest() if cookie else ""


def read_browser(store: Store, browser_id: str) -> Browser:
    with store.reading() as db:
        return browsers.read_browser(db, browser_id)


def remember(store: Store, browser: Browser, **ids: int) -> None:
    """What a page found out by itself. Behind a large import it does not wait: it comes again."""
    if browser.id and any(getattr(browser, name) != value for name, value in ids.items()):
        with suppress(StoreError), store.writing(wait=1) as db:
            browsers.update_browser(db, browser.id, **ids)


def work_in(store: Store, browser: Browser, project_id: int) -> None:
    if browser.id and browser.project_id != project_id:
        with store.writing() as db:
            browsers.update_browser(db, browser.id, project_id=project_id)


def work_as(store: Store, browser: Browser, user: User, before: User) -> None:
    """Without sign-in. What the browser held under its former name is free again."""
    if browser.id and browser.curator_id != user.id:
        with store.writing() as db:
            browsers.update_browser(db, browser.id, curator_id=user.id)
            if before != user:
                holds.let_go(db, before.id)


def renew(store: Store, old_id: str, new_id: str, *, signed_in: bool) -> None:
    """Signing in or out gives a browser a new cookie, so a copy of the old one is worth nothing."""
    with store.writing() as db:
        old = browsers.read_browser(db, old_id)
        browsers.replace_browser(db, old, new_id, signed_in=signed_in)
        if old.curator_id:
            holds.let_go(db, old.curator_id)


def signed_in_user(store: Store, browser_id: str) -> User:
    """For a request beside the pages. A page has checked the address and noted the curator."""
    browser = read_browser(store, browser_id)
    if not (browser.is_signed_in and browser.curator):
        raise AccessError("Sign in first.")
    return allowed_user(store, browser.curator)
