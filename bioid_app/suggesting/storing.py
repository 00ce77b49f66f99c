"""Runs the models over stored articles, and stores what they suggest."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Literal

from bioid_app.suggesting.answers import stored_answer
from bioid_app.suggesting.errors import error_chances
from bioid_app.suggesting.names_to_ask import doubtful_names
from bioid_core.linker.evidence import Evidence
from bioid_core.support.progress import Progress, silent
from bioid_core.text.mentions import Mention
from db.queries.papers import articles, name_errors, suggestions
from db.queries.papers.articles import StoredArticle
from db.queries.papers.suggestions import Priority, Suggestion
from db.records import Place
from db.store import Store

if TYPE_CHECKING:
    from bioid_core.pipeline import Pipeline


def made_with(pipeline: "Pipeline") -> str:
    return f"{pipeline.version} {pipeline.kb.version}"


def suggest_stale(
    store: Store,
    pipeline: "Pipeline",
    *,
    project_id: int | None = None,
    progress: Progress = silent,
    go_on: Callable[[], bool] = lambda: True,
) -> None:
    """Each article is stored as it is done, so an interrupted run loses nothing."""
    with store.reading() as db:
        stale = suggestions.stale_articles(db, made_with(pipeline), project_id=project_id)
    for done, article_id in enumerate(stale):
        if not go_on():
            break
        progress("Finding genes and proteins", done / len(stale))
        suggest(store, pipeline, article_id)


def suggest(store: Store, pipeline: "Pipeline", article_id: int) -> None:
    """Bring an article's suggestions up to this model and knowledge base."""
    while True:
        with store.reading() as db:
            article = articles.read_article(db, article_id)
        if article is None or article.suggested_with == made_with(pipeline):
            return
        if _suggest(store, pipeline, article):
            return


def _suggest(store: Store, pipeline: "Pipeline", article: StoredArticle) -> bool:
    """False, with nothing stored, if the article changed while the models ran."""
    paper = article.paper
    found = pipeline.find(paper)
    evidence = Evidence(organisms=pipeline.stated_organisms(paper))
    linked = pipeline.link(paper, [each.spans for each in found], evidence)
    mentions = {
        Place(at, mention.start, mention.end): mention
        for at, each in zip(article.captions, linked, strict=True)
        for mention in each.mentions
    }
    chances = error_chances(pipeline, list(mentions.values()), evidence)
    errors = dict(zip(mentions, chances, strict=True))
    rows, priorities = [], []
    for caption_id, spans, each in zip(article.captions, found, linked, strict=True):
        text, suggested = each.caption.text, each.mentions
        missed = [
            Mention(text=text[span.start : span.end], **span._asdict())
            for span in spans.doubtful
            if all(span.end <= m.start or m.end <= span.start for m in suggested)
        ]
        own = [
            _row(pipeline, caption_id, m, "model", errors[Place(caption_id, m.start, m.end)])
            for m in suggested
        ]
        own += [_row(pipeline, caption_id, m, "doubtful", m.confidence) for m in missed]
        lot = articles.draw("queue", article.key, each.caption.id, text)
        priorities.append(priority(caption_id, lot, own))
        rows += own
    tax_id = next((tax_id for tax_id, _ in linked[0].organisms), 0)
    with store.writing() as db:
        now = articles.lock_article(db, article.id) and articles.read_article(db, article.id)
        if not now or (now.captions, now.paper) != (article.captions, article.paper):
            return False
        suggestions.replace_suggestions(
            db, article.id, rows, priorities, made_with=made_with(pipeline), tax_id=tax_id
        )
        name_errors.replace_names(db, article.id, doubtful_names(mentions, errors))
        entities = (each.entities for each in found)
        suggestions.replace_entities(db, dict(zip(article.captions, entities, strict=True)))
    return True


def priority(caption_id: int, lot: float, rows: Sequence[Suggestion]) -> Priority:
    """Uncertainty is the errors that a caption's names may hold, for the decisions they cost."""
    errors: dict[str, float] = defaultdict(float)
    for row in rows:
        errors[row.text] = max(errors[row.text], row.expected_errors)
    suggested = [row for row in rows if row.origin != "doubtful"]
    return Priority(
        caption_id=caption_id,
        draw=lot,
        uncertainty=sum(errors.values()) / math.sqrt(1 + len(errors)),
        confidence=min((1 - row.expected_errors for row in suggested), default=1.0),
        missed=max((row.confidence for row in rows if row.origin == "doubtful"), default=0.0),
    )


def _row(
    pipeline: "Pipeline",
    caption_id: int,
    mention: Mention,
    origin: Literal["model", "doubtful"],
    errors: float,
) -> Suggestion:
    answer = stored_answer(pipeline.kb, mention)
    return Suggestion(
        caption_id=caption_id,
        start=mention.start,
        end=mention.end,
        text=mention.text,
        kind=mention.kind,
        origin=origin,
        confidence=mention.confidence,
        identifiers=answer.identifiers,
        candidates=[(each.entry.key, round(each.score, 4)) for each in mention.candidates],
        no_id_score=mention.no_id_score,
        model=pipeline.version,
        knowledge_base=pipeline.kb.version,
        role=answer.role,
        family=answer.family,
        no_id_reason=answer.reason,
        expected_errors=round(errors, 4),
    )
