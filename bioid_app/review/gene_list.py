"""An article's gene list."""

from collections import defaultdict
from typing import TYPE_CHECKING

from db.records import GENES

if TYPE_CHECKING:
    from bioid_app.review.desk import Desk

HEADERS = ("name", "mentions", "symbol", "organism", "identifiers", "status", "confidence")


def gene_list(desk: "Desk") -> list[tuple[object, ...]]:
    """A row for each name and choice. Those still undecided are marked as suggestions."""
    organisms = desk.pipeline.kb.organisms
    confidences: dict[tuple[str, ...], list[float]] = defaultdict(list)
    for place in desk.shown():
        mention, decision = desk.mentions[place], desk.states.get(place)
        if decision is None:
            best = mention.candidates[0] if mention.identifiers else None
            chosen = [(best.entry.symbol, best.entry.tax_id)] if best else []
            identifiers, status = mention.identifiers, "suggestion"
        elif decision.outcome in GENES:
            chosen = [(pick.symbol, pick.tax_id) for pick in decision.picks]
            identifiers, status = decision.identifiers, "decision"
        else:
            continue
        symbols = "|".join(symbol for symbol, _ in chosen)
        labels = "|".join(dict.fromkeys(organisms.label(tax_id) for _, tax_id in chosen if tax_id))
        score = max([mention.no_id_score, *(each.score for each in mention.candidates)])
        confidences[mention.text, symbols, labels, "|".join(identifiers), status].append(score)
    return [
        (name, len(scores), *rest, round(min(scores), 2) if rest[-1] == "suggestion" else "")
        for (name, *rest), scores in confidences.items()
    ]
