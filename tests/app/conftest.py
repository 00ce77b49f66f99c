import random
import re
from dataclasses import replace
from itertools import count, islice

import pytest

from bioid_app.access.users import user_named
from bioid_app.importing.adding import add_captions
from bioid_app.learning.reviewed import is_held_out
from bioid_app.review import events
from bioid_app.review.desk import Desk
from bioid_app.review.recording import record
from bioid_core.models import exchange, versions
from bioid_core.text.captions import Annotation, Caption
from db.queries.papers import articles
from db.queries.team import projects

# Model-written captions. "gatekeeper" is this lab's own word for p62.
GENES = {
    "ATG5": 9474,
    "ULK1": 8408,
    "BRCA1": 672,
    "TP53": 7157,
    "MDM2": 4193,
    "EGFR": 1956,
    "STAT3": 6774,
    "RAD51": 5888,
    "TBK1": 29110,
    "gatekeeper": 8878,
}
SENTENCES = (
    "HeLa cells lacking {} were blotted for {} and {} after {n} h.",
    "Binding of {} to {} in HEK293 cells depleted of {}, n = {n}.",
    "Levels of {}, {} and {} in U2OS lysates at day {n}.",
)
_clients = count()


def article_names(held_out):
    return (name for n in count() if is_held_out(name := f"paper-{n}") == held_out)


def gold_articles(number, *, held_out, captions=6):
    found = []
    for name in islice(article_names(held_out), number):
        chance = random.Random(name)
        for at in range(captions):
            text = chance.choice(SENTENCES).format(
                *chance.sample(list(GENES), 3), n=chance.randrange(1000)
            )
            annotations = tuple(
                Annotation(*match.span(), "gene", (f"NCBI gene:{GENES[match[0]]}",))
                for match in re.finditer("|".join(GENES), text)
            )
            found.append(
                Caption(id=f"Figure {at}", article=name, text=text, annotations=annotations)
            )
    return found


class Lab:
    """A store with curators who decide through the desk's own functions."""

    gold = staticmethod(gold_articles)

    def __init__(self, store, pipeline):
        self.store, self.pipeline, self.kb = store, pipeline, pipeline.kb
        self.user, self.other = (user_named(store, f"curator-{x}") for x in "ab")
        self._names = article_names(False)

    def decided(self, captions, project=None):
        return add_captions(self.store, self.kb, project, captions, as_decisions=self.user.name)

    def add(self, *texts, project=None, blind=False, name=None):
        """A new article; without a name, one that is not held out."""
        name = name or next(self._names)
        captions = [Caption(id=str(at), article=name, text=text) for at, text in enumerate(texts)]
        article_id = add_captions(self.store, self.kb, project, captions).article_ids[0]
        with self.store.writing() as db:
            if blind:
                db.exec_driver_sql(f"UPDATE articles SET blind = TRUE WHERE id = {article_id}")
            return articles.read_article(db, article_id)

    def project(self, name=None):
        with self.store.reading() as db:
            return projects.find_project(db, name).id

    def desk(self, article, user=None):
        return Desk(self.store, self.pipeline, article.id, (user or self.user).id)

    def suggested(self, article, user=None):
        desk = self.desk(article, user)
        return {desk.mentions[place].text: desk.mentions[place] for place in desk.shown()}

    def spans(self, article, name, **more):
        return [
            events.Span(
                caption=at, start=found.start(), end=found.end(), text=name, kind="gene", **more
            )
            for at, caption in article.captions.items()
            for found in re.finditer(re.escape(name), caption.text)
        ]

    def verdict(self, span, answer, **more):
        """`answer` is a GeneID, or an outcome."""
        if isinstance(answer, str):
            return events.Verdict(span=span, outcome=answer, **more)
        chosen = [events.SentEntry(key=f"NCBI gene:{answer}")]
        return events.Verdict(span=span, outcome="linked", chosen=chosen, **more)

    def decide(self, article, name, answer, *, added=False, shown=None, reason="", **event):
        """The name's first mention directly, and the others by applying that."""
        first, *others = self.spans(article, name, added=added)
        listed = [(f"NCBI gene:{gene}", score) for gene, score in (shown or {}).items()]
        rest = 1 - sum(score for _, score in listed) if shown else None
        verdict = self.verdict(first, answer, shown=listed, no_id_score=rest, reason=reason)
        self.send(events.Decide, article, verdict=verdict, also=others, **event)

    def accept(self, article, name, **said):
        """The proposed answer, as Enter gives it."""
        mention, (first, *others) = self.suggested(article)[name], self.spans(article, name)
        verdict = events.Verdict(
            span=first,
            outcome="linked" if mention.entries else "no_id",
            chosen=[events.SentEntry(key=entry.key) for entry in mention.entries],
            family=mention.family.identifier if mention.family else "",
            shown=[(each.entry.key, each.score) for each in mention.candidates],
            no_id_score=mention.no_id_score,
            **said,
        )
        self.send(events.Decide, article, verdict=verdict, also=others)

    def complete(self, article, captions=None, **event):
        self.send(events.Complete, article, captions=captions or list(article.captions), **event)

    def undo(self, article, step="undo"):
        self.send(events.Step, article, type=step)

    def send(self, kind, article, *, user=None, **fields):
        event = kind(number=1, article=article.id, **fields)
        receipt = record(self.store, self.kb, user or self.user, f"tab {next(_clients)}", [event])
        assert not receipt.refusals


@pytest.fixture
def lab(store, pipeline):
    return Lab(store, pipeline)


@pytest.fixture
def any_lab(any_store, pipeline):
    return Lab(any_store, pipeline)


@pytest.fixture
def ready_lab(lab):
    """Enough right decisions to retrain, and to let the gate decide."""
    lab.decided(lab.gold(6, held_out=False) + lab.gold(12, held_out=True))
    return lab


@pytest.fixture
def member(lab):
    return replace(lab.other, is_admin=False)


@pytest.fixture
def copy_of_shipped(home):
    return exchange.import_version(versions.SHIPPED_FOLDER, "a copy")
