"""Runs the models over stored articles, and stores what they suggest."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from bioid_app.suggesting.answers import stored_answer
from bioid_app.suggesting.doubts.estimating import estimate
from bioid_app.suggesting.doubts.situation import NearMiss, Situation, Use
from bioid_app.suggesting.names_to_ask import doubtful_names
from bioid_core.linker.evidence import Evidence
from bioid_core.support.progress import Progress, silent
from bioid_core.text.folding import fold
from bioid_core.text.mentions import AnnotatedCaption, Mention
from db.queries.papers import articles, name_errors, suggestions
from db.queries.papers.articles import StoredArticle
from db.queries.papers.suggestions import Priority, Suggestion
from db.records import Place
from db.store import Store

if TYPE_CHECKING:
    from bioid_core.pipeline import Pipeline
    from bioid_core.recognizer.spans import FoundSpan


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
    rows, priorities = [], []
    for caption_id, spans, each in zip(article.captions, found, linked, strict=True):
        mentions = each.mentions
        missed = [
            span
            for span in spans.doubtful
            if all(span.end <= m.start or m.end <= span.start for m in mentions)
        ]
        text = each.caption.text
        nearly = [Mention(text=text[s.start : s.end], **s._asdict()) for s in missed]
        rows += [_row(caption_id, mention, pipeline) for mention in mentions]
        rows += [replace(_row(caption_id, m, pipeline), origin="doubtful") for m in nearly]
        lot = articles.draw("queue", article.key, each.caption.id, text)
        priorities.append(priority(caption_id, lot, mentions, missed))
    annotated = dict(zip(article.captions, linked, strict=True))
    situation = _situation(pipeline, annotated, rows, evidence)
    doubted = estimate(situation)
    errors = {place: sum(chances) for place, chances in doubted.uses.items()} | doubted.near_misses
    rows = [replace(row, expected_errors=round(errors[row.place], 4)) for row in rows]
    tax_id = next((tax_id for tax_id, _ in linked[0].organisms), 0)
    with store.writing() as db:
        now = articles.lock_article(db, article.id) and articles.read_article(db, article.id)
        if not now or (now.captions, now.paper) != (article.captions, article.paper):
            return False
        suggestions.replace_suggestions(
            db, article.id, rows, priorities, made_with=made_with(pipeline), tax_id=tax_id
        )
        name_errors.replace_names(db, article.id, doubtful_names(situation, doubted))
        entities = (each.entities for each in found)
        suggestions.replace_entities(db, dict(zip(article.captions, entities, strict=True)))
    return True


def _situation(
    pipeline: "Pipeline",
    linked: Mapping[int, AnnotatedCaption],
    rows: Sequence[Suggestion],
    evidence: Evidence,
) -> Situation:
    """Before any decision. The desk estimates again after each."""
    uses = []
    for at, mention in ((at, m) for at, each in linked.items() for m in each.mentions):
        proposed, place = stored_answer(pipeline.kb, mention), Place(at, mention.start, mention.end)
        uses.append(Use(place, mention, fold(mention.text), proposed.outcome, proposed.picks))
    missed = [NearMiss(r.place, r.text, r.confidence) for r in rows if r.origin == "doubtful"]
    return Situation(
        uses=uses,
        near_misses=missed,
        unread=0,
        evidence=evidence,
        named_organisms=next(iter(linked.values())).named_organisms,
        votes=pipeline.curated_names,
    )


def priority(
    caption_id: int, lot: float, mentions: Sequence[Mention], missed: Sequence["FoundSpan"]
) -> Priority:
    """Uncertainty is doubt about spans and about links, for each decision that it will cost."""
    doubts: dict[str, float] = {}
    for mention in mentions:
        doubt = 2 * min(mention.confidence, 1 - mention.confidence) + 0.5 * (1 - margin(mention))
        doubts[mention.text] = max(doubt, doubts.get(mention.text, 0.0))
    total = sum(doubts.values()) + sum(2 * min(s.confidence, 0.5) for s in missed)
    return Priority(
        caption_id=caption_id,
        draw=lot,
        uncertainty=total / math.sqrt(1 + len(doubts)),
        confidence=min((m.confidence * _scores(m)[0] for m in mentions), default=1.0),
        missed=max((span.confidence for span in missed), default=0.0),
    )


def margin(mention: Mention) -> float:
    """How far the linker's best answer leads its second."""
    first, second, *_ = _scores(mention)
    return first - second


def _scores(mention: Mention) -> list[float]:
    return sorted([0.0, mention.no_id_score, *(c.score for c in mention.candidates)], reverse=True)


def _row(caption_id: int, mention: Mention, pipeline: "Pipeline") -> Suggestion:
    proposed = stored_answer(pipeline.kb, mention)
    return Suggestion(
        caption_id=caption_id,
        start=mention.start,
        end=mention.end,
        text=mention.text,
        kind=mention.kind,
        origin="model",
        confidence=mention.confidence,
        identifiers=proposed.identifiers,
        candidates=[(each.entry.key, round(each.score, 4)) for each in mention.candidates],
        no_id_score=mention.no_id_score,
        model=pipeline.version,
        knowledge_base=pipeline.kb.version,
        role=proposed.role,
        family=proposed.family,
        no_id_reason=proposed.reason,
    )
