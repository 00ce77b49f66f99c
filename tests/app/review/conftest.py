import itertools
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from benchmarks.harness import AppServer
from bioid_app.access.users import user_named
from bioid_app.importing.adding import add_captions
from bioid_core.text.captions import Caption
from db.queries.decisions import log
from db.store import Store
from tests.desk_page import DeskPage

_projects = itertools.count(1)


class StoredDesk(DeskPage):
    """Articles in a project of their own, in a browser tab, with the store behind it."""

    def __init__(self, server, store, kb, page, captions):
        self.store, self.errors = store, []
        self.user = user_named(store, "curator-a")
        self.project = f"Project {next(_projects)}"
        captions = [
            each if isinstance(each, Caption) else Caption(id=f"Fig. {n}", article="A", text=each)
            for n, each in enumerate(captions, 1)
        ]
        added = add_captions(store, kb, self.project, captions)
        self.project_id, self.article_ids = added.project_id, added.article_ids
        query = urlencode({"project": self.project, "curator": self.user.name})
        self.url = f"{server.url}/review?{query}"
        self.open(page)

    def open(self, page):
        self.page = page
        page.on("pageerror", lambda error: self.errors.append(error))
        page.goto(self.url)
        self.wait()

    def stored(self):
        """The mentions' decisions that hold, in reading order, once all is saved."""
        expect(self.saved).to_have_text("All saved")
        return self.on_disk()

    def on_disk(self):
        with self.store.reading() as db:
            states = [log.read_states(db, at, self.user.id) for at in self.article_ids]
        spans = [each for own in states for each in own.values() if each.place.is_span]
        return sorted((d for d in spans if d.outcome != "replaced"), key=lambda d: d.place)

    def symbols(self):
        return [(d.text, *(pick.symbol for pick in d.picks)) for d in self.stored()]


@pytest.fixture(scope="session")
def review_server(new_home):
    with AppServer(new_home()) as server:
        yield server


@pytest.fixture
def desk_server(review_server, monkeypatch):
    monkeypatch.setenv("BIOID_HOME", str(review_server.log.parent))  # Images are files in there.
    with Store() as store:
        yield review_server, store


@pytest.fixture
def open_desk(desk_server, kb, page):
    """With `reading`, it begins at the first mention, whatever the models are sure of."""
    opened = []

    def open_desk(*captions, reading=True):
        page.set_viewport_size({"width": 1280, "height": 720})
        if reading:
            page.context.add_init_script(
                "try { localStorage['bioid-order-2'] ??= 'reading' } catch {}"
            )
        opened.append(StoredDesk(*desk_server, kb, page, captions))
        return opened[-1]

    yield open_desk
    assert [error for desk in opened for error in desk.errors] == []
    assert "Traceback" not in desk_server[0].log.read_text()
