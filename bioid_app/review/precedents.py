"""Turns the decisions in a project's other articles into evidence for this one."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace

from sqlalchemy import Connection

from bioid_app.suggesting.names_to_ask import is_whole_name
from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.kb.lookup.identified import entry_of
from bioid_core.linker.evidence import Precedent
from bioid_core.linker.names.nomenclature import read_name
from bioid_core.text.tokens import WORD
from db.queries.decisions.precedents import Vote, votes
from db.queries.papers.articles import StoredArticle
from db.queries.papers.suggestions import Suggestion
from db.records import ADJUDICATION

_LONGEST_PHRASE = 4


def precedents_for(
    db: Connection,
    kb: KnowledgeBase,
    article: StoredArticle,
    layer: int,
    suggestions: Iterable[Suggestion],
) -> dict[str, Precedent]:
    """For the suggested names, and for any phrase of the article that was decided elsewhere."""
    # A decision is stored under its text, and the linker asks by name: lin-3 for Cbr-lin-3.
    texts = {
        read_name(article.captions[each.caption_id], each.start, each.end).name: each.text
        for each in suggestions
    }
    phrases = {phrase for caption in article.captions.values() for phrase in _phrases(caption.text)}
    by_name: dict[str, dict[int, list[Vote]]] = defaultdict(lambda: defaultdict(list))
    for vote in votes(
        db, article, layer, filter(is_whole_name, {*phrases, *texts, *texts.values()})
    ):
        by_name[vote.name][vote.article_id].append(vote)
    found = {name: _precedent(kb, cast.values()) for name, cast in by_name.items()}
    as_written = (pair for pair in texts.items() if pair[1] in found)
    return {name: replace(found[text], added=0) for name, text in as_written} | found


def _precedent(kb: KnowledgeBase, articles: Iterable[list[Vote]]) -> Precedent:
    keys: dict[str, float] = defaultdict(float)
    totals: dict[str, float] = defaultdict(float)
    for cast in articles:
        cast = [vote for vote in cast if vote.layer == ADJUDICATION] or cast
        # One rejected mention of a name that is a gene elsewhere in the article says little.
        cast = [vote for vote in cast if vote.outcome != "rejected"] or cast
        for vote, times in Counter(cast).items():
            weight = times / len(cast)
            totals[vote.outcome] += weight
            totals["added"] += weight * (vote.added and vote.outcome != "rejected")
            for linked in vote.linked_ids:
                keys[linked.key or linked.identifier] += weight / len(vote.linked_ids)
    return Precedent(
        entries=tuple((e, n) for key, n in sorted(keys.items()) if (e := entry_of(kb, key))),
        no_id=totals["no_id"],
        rejected=totals["rejected"],
        added=totals["added"],
    )


def _phrases(text: str) -> Iterable[str]:
    words = list(WORD.finditer(text))
    for at, first in enumerate(words):
        for last in words[at : at + _LONGEST_PHRASE] if first[0].isalnum() else ():
            if last[0].isalnum():
                yield text[first.start() : last.end()]
            elif last[0] in ",;()":
                break
