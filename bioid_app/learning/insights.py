"""What the decisions say about the work and about the models: the dashboard's figures."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any

import pandas as pd

from bioid_app.access.users import User
from bioid_app.articles.counting import Counts, article_counts
from bioid_app.review import audits
from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.kb.lookup.identified import entry_of
from bioid_core.text.folding import fold
from db.queries.decisions import statistics
from db.queries.papers import errors
from db.records import GENES, LinkedId
from db.store import Store

SAMPLED_ABOVE = 6_000
"""With more decisions than this, an even sample of that size stands for them."""

_SAMPLED_CAPTIONS = 2_000
_PAUSE_SECONDS = 120
# A period with less work than this gives a wild rate.
_CHARTED_SECONDS = 30
_BINS = 10
_LISTED = 50
_PERIODS = ("1min", "5min", "15min", "1h", "6h", "1D", "7D", "28D")
_MOST_PERIODS = 60
_MENTIONS = (*GENES, "rejected")


@dataclass(frozen=True)
class Errors:
    undecided: float
    """Expected among the suggestions that nobody has decided."""
    accepted: int
    """Mentions that stand as accepted in bulk."""
    estimated_rate: float | None
    """Of errors among those."""
    audited: audits.Finding | None


@dataclass(frozen=True)
class Insights:
    totals: Counts
    share: float
    """Of the decisions that were read."""
    overall: dict[str, float]
    """`decisions_an_hour`, `mentions_an_hour`, `top1` and `top5`, where they can be known."""
    errors: Errors
    progress: pd.DataFrame
    pace: pd.DataFrame
    over_time: pd.DataFrame
    by_model: pd.DataFrame
    calibration: pd.DataFrame
    corrected: pd.DataFrame
    missing: pd.DataFrame


def insights(
    store: Store,
    kb: KnowledgeBase,
    user: User,
    project_id: int,
    *,
    only_random: bool = False,
    exact: bool = False,
) -> Insights | None:
    """None before the first decision. `only_random` judges the models on the random items only."""
    counts = article_counts(store, project_id)
    totals = Counts.total(counts.values())
    share = 1.0 if exact else min(1.0, SAMPLED_ABOVE / max(1, totals.standing))
    reader = statistics.Reader(user.id, user.is_admin)
    with store.reading() as db:
        if not (rows := statistics.standing(db, project_id, reader, share)):
            return None
        captions = 1.0 if exact else min(1.0, _SAMPLED_CAPTIONS / max(1, totals.captions))
        undecided = errors.expected_in_undecided(db, project_id, captions)
        audited = [
            (max(1, counts[at].mentions), audits.outcomes(decisions))
            for at, decisions in errors.audited(db, project_id, reader).items()
            if at in counts
        ]
    table = pd.DataFrame(rows, columns=list(rows[0]._fields))
    table = table.astype({"rank": float, "score": float, "added": bool, "open_to_reader": bool})
    span = table["at"].max() - table["at"].min()
    fitting = (each for each in _PERIODS if span <= _MOST_PERIODS * pd.Timedelta(each))
    table["period"] = table["at"].dt.floor(next(fitting, _PERIODS[-1]))

    mentions = table[table["outcome"].isin(_MENTIONS) & table["open_to_reader"]]
    direct = _with_proposals(mentions[mentions["how"] == "direct"], kb)
    judged = direct[direct["score"].notna() & direct["outcome"].isin(GENES)]
    if only_random:
        judged = judged[judged["strategy"] == "random"]
    linked = judged[judged["outcome"] == "linked"]
    taken, rank = linked["taken"], linked["rank"]
    is_first = taken | ((rank == 1) & (linked["family"] == ""))
    linked = linked.assign(top1=is_first, top5=taken | rank.between(1, 5))
    pace = _pace(table)
    overall = {name: float(linked[name].mean()) for name in ("top1", "top5") if len(linked)}
    if hours := pace["hours"].sum():
        overall |= {f"{n}_an_hour": pace[n].sum() / hours for n in ("decisions", "mentions")}
    accepted = mentions[mentions["how"] == "bulk"].drop_duplicates(["caption_id", "start"])
    doubts = accepted["doubt"].dropna()
    return Insights(
        totals=totals,
        share=share,
        overall=overall,
        errors=Errors(
            undecided=undecided,
            accepted=round(len(accepted) / share),
            estimated_rate=float(doubts.mean()) if len(doubts) else None,
            audited=audits.finding(audited),
        ),
        progress=_progress(table, totals),
        pace=pace[3600 * pace["hours"] >= _CHARTED_SECONDS],
        over_time=_acceptance(linked, "period"),
        by_model=_acceptance(linked.replace({"model": {"": "unknown"}}), "model"),
        calibration=_calibration(judged),
        corrected=_corrected(direct, kb, share),
        missing=_missing(mentions[mentions["family"] == ""], kb, share),
    )


def _with_proposals(direct: pd.DataFrame, kb: KnowledgeBase) -> pd.DataFrame:
    """Adds whether the proposed answer was `taken`; the `score` is that answer's."""
    found = [
        _from_ranks(row, kb) if row.as_proposed is None else (row.as_proposed, row.score)
        for row in direct.itertuples()
    ]
    columns = pd.DataFrame(found, direct.index, ["taken", "score"])
    return direct.assign(**columns.astype({"taken": bool, "score": float}))


def _from_ranks(row: Any, kb: KnowledgeBase) -> tuple[bool, float]:
    """Earlier releases and other programs do not say whether an answer was the proposed one."""
    if row.family and row.shown:
        # A name's family was proposed, unless the name was its first candidate's own symbol.
        first = entry_of(kb, row.shown[0][0])
        if first and fold(first.symbol) == fold(row.text):
            return False, row.score
        members = {key for *_, key in row.picks}
        return True, min(1.0, sum(score for key, score in row.shown if key in members))
    # Rank 0 is a proposed "no ID". The first candidate was proposed unless that one was.
    return row.rank == 0 or (row.rank == 1 and row.score <= row.shown[0][1]), row.score


def _progress(table: pd.DataFrame, totals: Counts) -> pd.DataFrame:
    marks = table[table["outcome"] == "complete"].drop_duplicates("caption_id")
    so_far = marks.groupby("period").size().cumsum()
    return (so_far * totals.complete / max(1, len(marks))).round().reset_index(name="done")


def _pace(table: pd.DataFrame) -> pd.DataFrame:
    """By the desk's clock. A longer wait counts as a pause, not as time spent on a decision."""
    # An edit stores the decision again, which is no new one.
    timed = table[(table["seconds"] > 0) & ~table["action"].isin(("role", "edit"))]
    # Accepting the rest takes one key, and says nothing about the pace of deciding.
    actions = (
        timed.assign(is_mention=timed["outcome"].isin(_MENTIONS) & (timed["how"] != "bulk"))
        .groupby("action_id")
        .agg(period=("period", "first"), seconds=("seconds", "max"), mentions=("is_mention", "sum"))
    )
    actions["hours"] = actions["seconds"].clip(upper=_PAUSE_SECONDS) / 3600
    actions["decisions"] = actions["mentions"] > 0
    pace = actions.groupby("period")[["hours", "decisions", "mentions"]].sum().reset_index()
    # A few quick keys say nothing about an hour.
    return pace if 3600 * pace["hours"].sum() >= _PAUSE_SECONDS else pace.iloc[:0]


def _acceptance(linked: pd.DataFrame, by: str) -> pd.DataFrame:
    groups = linked.groupby(by, sort=by == "period")
    columns = {"top1": ("top1", "mean"), "top5": ("top5", "mean"), "count": ("top1", "size")}
    return groups.agg(**columns).reset_index()


def _calibration(judged: pd.DataFrame) -> pd.DataFrame:
    bins = judged.groupby((judged["score"] * _BINS).astype(int).clip(upper=_BINS - 1).to_numpy())
    return bins.agg(score=("score", "mean"), taken=("taken", "mean"), count=("taken", "size"))


def _corrected(direct: pd.DataFrame, kb: KnowledgeBase, share: float) -> pd.DataFrame:
    answers: dict[str, Counter[str]] = defaultdict(Counter)
    overruled = direct["score"].notna() & ~direct["taken"]
    wrong = direct[(direct["outcome"] == "rejected") | direct["added"] | overruled]
    for row in wrong[["text", "outcome", "picks", "family", "added"]].itertuples():
        answers[str(row.text)][_answer(row, kb)] += 1
    decided = direct["text"].value_counts()
    worst = sorted(answers, key=lambda name: (-answers[name].total(), name))[:_LISTED]
    return pd.DataFrame(
        [
            (
                name,
                round(answers[name].total() / share),
                round(decided[name] / share),
                answers[name].most_common(1)[0][0],
            )
            for name in worst
        ],
        columns=["Name", "Corrected", "Decided", "Mostly to"],
    )


def _answer(row: Any, kb: KnowledgeBase) -> str:
    if row.outcome == "rejected":
        return "not a gene"
    linked = [LinkedId(*each) for each in row.picks]
    if row.family and linked:
        name = family.name if (family := kb.family(row.family)) else row.family
        linked = [linked[0]._replace(symbol=f"{name} family")]
    chosen = " | ".join(
        f"{symbol} ({kb.organisms.label(tax_id)})" if symbol else identifier
        for identifier, symbol, tax_id, _ in linked
    )
    return (chosen or "no ID") + (", span added" if row.added else "")


def _missing(mentions: pd.DataFrame, kb: KnowledgeBase, share: float) -> pd.DataFrame:
    """Checked against today's knowledge base, so a name leaves the list once it is added."""
    articles: dict[tuple[str, str], set[object]] = defaultdict(set)
    found = mentions[
        ~mentions["how"].isin(("applied", "listed")) & mentions["rank"].fillna(0).eq(0)
    ]
    row: Any
    for row in found[["text", "reason", "picks", "how", "article_id"]].itertuples():
        if row.reason in ("not in the database", "not in the knowledge base"):
            articles[row.text, ""].add(row.article_id)
        for identifier, _, _, key in row.picks:
            if row.how == "direct" or not key:
                articles[row.text, key or identifier].add(row.article_id)
    listed: list[tuple[str, int, str, str]] = []
    for name, identifier in sorted(articles, key=lambda pair: (-len(articles[pair]), pair)):
        if lack := _lack(name, identifier, kb):
            listed.append((name, round(len(articles[name, identifier]) / share), lack, identifier))
            if len(listed) == _LISTED:
                break
    return pd.DataFrame(listed, columns=["Name", "Articles", "What is missing", "Identifier"])


def _lack(name: str, identifier: str, kb: KnowledgeBase) -> str:
    if not identifier:
        return "" if kb.named(name) else "an entry; no ID was found"
    if not (entries := kb.identified(identifier)):
        return "an entry for this ID"
    bearers = kb.named(name, organisms=[entry.tax_id for entry in entries])
    known = any(match.entry in entries for match in bearers)
    return "" if known else f"this synonym of {entries[0].symbol}"
