import json
import uuid
from functools import partial

import pytest

from bioid_app.access.users import user_named
from bioid_app.articles.projects import project_named
from bioid_app.articles.resources import current_store
from bioid_app.exporting.captions import exported_captions
from bioid_app.importing.adding import add_captions
from bioid_app.review import recording
from bioid_app.review.events import EVENT
from bioid_core.text.captions import Caption
from db.queries.papers.articles import read_article

PUBLIC = "https://curation.example.org"
TEXT = "Blot of p62 and LC3-II in MEFs that express GFP, with p62 in red. 𝛼 <b>*x*</b>"


class Group:
    """Curators at work on one store, through the same events that the desk sends."""

    def __init__(self, store, kb, project_name=None):
        self.store, self.kb, self.project_name = store, kb, project_name
        self.a = user_named(store, "curator-a", is_admin=False)
        self.b = user_named(store, "curator-b", is_admin=False)
        self.admin = user_named(store, "admin")

    @property
    def project(self):
        return project_named(self.store, self.project_name).id

    def add(self, *sizes, text=TEXT, prefix="Article"):
        """Articles with these numbers of captions."""
        captions = [
            Caption(id=f"Figure {figure + 1}", article=f"{prefix} {number}", text=text)
            for number, size in enumerate(sizes)
            for figure in range(size)
        ]
        return add_captions(self.store, self.kb, self.project_name, captions).article_ids

    def send(self, user, article, *events):
        sent = [
            EVENT.validate_python({"number": number, "article": article, **event})
            for number, event in enumerate(events, 1)
        ]
        assert recording.record(self.store, self.kb, user, uuid.uuid4().hex, sent).refusals == {}

    def review(self, user, article, answers, *, complete=True, kind="protein"):
        """Gives each word's first place in the first caption an ID, `no_id` or `rejected`.

        A word with a + in front stands for its last place. A dict is taken as the verdict.
        """
        with self.store.reading() as db:
            at, caption = next(iter(read_article(db, article).captions.items()))
        events = []
        for word, answer in answers.items():
            start = caption.text.rindex(word[1:]) if word[0] == "+" else caption.text.index(word)
            word = word.removeprefix("+")
            span = {"caption": at, "start": start, "end": start + len(word), "text": word}
            verdict = {"outcome": "linked", "chosen": [{"key": answer}]}
            if answer in ("no_id", "rejected", "skipped"):
                verdict = {"outcome": answer}
            elif isinstance(answer, dict):
                verdict = answer
            events.append({"type": "decide", "verdict": {"span": span | {"kind": kind}, **verdict}})
        self.send(user, article, *events, *[{"type": "complete", "captions": [at]}] * complete)

    def exported(self, report=lambda message: None):
        return [
            (caption.text[each.start : each.end], *each.identifiers)
            for caption in exported_captions(self.store, self.project, report=report)
            for each in caption.annotations
        ]


@pytest.fixture
def group(any_store, kb):
    return Group(any_store, kb)


@pytest.fixture
def local_group(home, kb):
    """On the SQLite store that pages and routes in this process use."""
    store = current_store()
    yield Group(store, kb)
    store.close()


def write_access(home, admins, curators=(), url=PUBLIC, provider="http://[::1]:1"):
    (home / "access.toml").write_text(
        f'url = "{url}"\ncookie_secret = "{"s" * 32}"\n'
        f"admins = {json.dumps(admins)}\ncurators = {json.dumps(curators)}\n[provider]\n"
        f'server_metadata_url = "{provider}/metadata"\n'
        'client_id = "bioid"\nclient_secret = "not for messages"\n'
    )


@pytest.fixture
def allow(home):
    """Writes the sign-in settings."""
    return partial(write_access, home)


@pytest.fixture(scope="module")
def module_home(new_home):
    """For tests that share a server."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BIOID_HOME", str(home := new_home()))
        yield home
        current_store().close()


@pytest.fixture
def own_group(module_home, kb):
    """On the shared server's store, in a project of this test's own."""
    return Group(current_store(), kb, f"Project {uuid.uuid4().hex[:6]}")


@pytest.fixture
def new_browser(browser):
    """Opens a tab in a browser with cookies of its own."""
    contexts = []

    def open_browser():
        contexts.append(browser.new_context(viewport={"width": 1280, "height": 720}))
        contexts[-1].set_default_timeout(60_000)
        return contexts[-1].new_page()

    yield open_browser
    for context in contexts:
        context.close()


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def menu(page):
    """The button at the top right, which names the curator and the project."""
    return page.get_by_test_id("stPopoverButton").filter(has_text="person").first
