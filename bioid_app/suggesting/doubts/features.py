"""What an error can be told by. The stored weights name the features that they read."""

import math
from collections import Counter

from bioid_app.suggesting.doubts.situation import UNCHECKED, NearMiss, Situation, Use
from bioid_core.kb.organisms import HUMAN, MOUSE
from bioid_core.linker.memory import ELSEWHERE, NO_ID
from bioid_core.text.folding import fold, squeeze
from db.records import Place

Features = dict[str, float]


def of_organism(situation: Situation) -> Features:
    """Whether most of the article's proposals are in the wrong organism."""
    leading, named = situation.leading, situation.named_organisms
    confirmed, proposed = situation.confirmed, situation.proposed
    return {
        "share": _odds(situation.shares.get(leading, 0)),
        "proposed share": proposed[leading] / max(1, proposed.total()),
        "told": leading in situation.evidence.organisms,
        "named": leading in named,
        "named first": named[:1] == (leading,),
        "others named": math.log1p(len(set(named) - {leading})),
        "confirmed": math.log1p(confirmed[leading]),
        "others confirmed": math.log1p(confirmed.total() - confirmed[leading]),
        "human": leading == HUMAN,
        "mouse": leading == MOUSE,
    }


def of_uses(situation: Situation, organism_doubt: float) -> dict[str, dict[Place, Features]]:
    """For the uses that no curator has looked at, by the regression that judges them."""
    found: dict[str, dict[Place, Features]] = {"proposal": {}, "follower": {}}
    for use in (each for each in situation.uses if each.standing in UNCHECKED):
        if source := situation.source_of(use):
            found["follower"][use.place] = _of_follower(situation, use, source)
        else:
            found["proposal"][use.place] = _of_proposal(situation, use, organism_doubt)
    return found


def _of_proposal(situation: Situation, use: Use, organism_doubt: float) -> Features:
    """For a use of a name that no curator has answered in this article."""
    mention, tax_id, confirmed = use.mention, use.tax_id, situation.confirmed
    first = mention.candidates[0].entry if mention.candidates else None
    same_gene = sum(
        each.score
        for each in mention.candidates[1:]
        if first
        and (each.entry.family == first.family or fold(each.entry.symbol) == fold(first.symbol))
    )
    others = sum(each.score for each in mention.candidates[1:]) - same_gene
    precedent = situation.evidence.precedents.get(mention.text)
    is_leading = bool(tax_id) and tax_id == situation.leading
    return {
        **_of_span(situation, use),
        **_of_name(situation, mention.text),
        "support": _odds(use.support),
        "linked": bool(use.picks),
        "no ID": _odds(mention.no_id_score),
        "orthologs": _odds(same_gene),
        "other genes": _odds(others),
        "no candidate": first is None,
        "family": mention.family is not None,
        "tag": mention.no_id_reason == "tag or reporter",
        "symbol": first is not None and fold(first.symbol) == fold(mention.text),
        "spelled": first is not None and squeeze(first.symbol) == squeeze(mention.text),
        "decided elsewhere": bool(precedent and precedent.accepted),
        "organism's share": situation.shares.get(tax_id, 0),
        "in the leading organism": is_leading,
        "leading organism's doubt": organism_doubt * is_leading,
        "article's doubt": organism_doubt,
        "told": tax_id in situation.evidence.organisms,
        "confirmed": math.log1p(confirmed[tax_id]),
        "others confirmed": math.log1p(confirmed.total() - confirmed[tax_id]) * bool(tax_id),
        "human or mouse": tax_id in (HUMAN, MOUSE),
    }


def _of_follower(situation: Situation, use: Use, source: Use) -> Features:
    """Whether the answer that a curator gave at `source` is wrong at this use of the name."""
    mention, is_rejected = use.mention, source.outcome == "rejected"
    checked = situation.checked[use.group]
    agreeing = sum(each.answer == source.answer for each in checked)
    lead = _odds(mention.confidence) - _odds(source.mention.confidence)
    return {
        **_of_span(situation, use),
        **_of_name(situation, mention.text),
        "rejected": is_rejected,
        "rejected span": is_rejected * _odds(mention.confidence),
        "rejected lead": is_rejected * lead,
        "lead": lead,
        "linked": bool(source.picks),
        "support": (not is_rejected) * _odds(use.support),
        "lost support": (not is_rejected) * (_odds(source.support) - _odds(use.support)),
        "same caption": use.place.caption_id == source.place.caption_id,
        "same spelling": mention.text == source.mention.text,
        "agreeing": math.log1p(agreeing),
        "disagreeing": math.log1p(len(checked) - agreeing),
        "organism's share": situation.shares.get(source.tax_id, 0),
        "mixed": 1 - next(iter(situation.shares.values()), 1),
    }


def of_near_misses(situation: Situation) -> list[Features]:
    def name(each: NearMiss) -> str:
        return fold(each.text)

    times = Counter(map(name, situation.near_misses))
    genes = Counter(fold(u.mention.text) for u in situation.uses if u.outcome != "rejected")
    rejected = {fold(u.mention.text) for u in situation.uses if u.outcome == "rejected"}
    return [
        {
            **_of_name(situation, each.text),
            "span": _odds(each.confidence),
            "times": math.log(times[name(each)]),
            "suggested elsewhere": math.log1p(genes[name(each)]),
            "rejected elsewhere": name(each) in rejected,
        }
        for each in situation.near_misses
    ]


def _of_span(situation: Situation, use: Use) -> Features:
    confidences = [each.mention.confidence for each in situation.groups[use.group]]
    return {
        "span": _odds(use.mention.confidence),
        "best span": _odds(max(confidences)),
        "mean span": _odds(sum(confidences) / len(confidences)),
        "uses": math.log(len(confidences)),
        "reporter": use.mention.role == "reporter",
        "control": use.mention.role == "normalizing",
        "intervention": use.mention.role == "intervention",
    }


def _of_name(situation: Situation, text: str) -> Features:
    votes = situation.votes.get(fold(text), {})
    total = sum(votes.values())
    without = votes.get(NO_ID, 0) / (total + 0.5)
    return {
        "seen": math.log1p(total),
        "unseen": not total,
        "seen without ID": without,
        "seen both ways": without * (1 - without),
        "seen with an unknown ID": votes.get(ELSEWHERE, 0) / (total + 0.5),
        "length": math.log(len(text)),
        "lower case": text.islower(),
        "has a digit": any(map(str.isdigit, text)),
    }


def _odds(chance: float) -> float:
    """The logarithm of them, kept finite."""
    return math.log((chance + 1e-3) / (max(0.0, 1 - chance) + 1e-3))
