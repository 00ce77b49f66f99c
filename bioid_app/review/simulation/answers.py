"""The answer that a gold annotation calls for, and the key that gives it."""

from bioid_app.review import events
from bioid_app.suggesting.answers import StoredAnswer
from bioid_app.suggesting.linked_ids import linked_id
from bioid_core.evaluation.classes import Classes
from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.kb.lookup.identified import entry_of
from bioid_core.support.errors import InputError
from bioid_core.text.captions import Annotation
from bioid_core.text.identifiers import UNIPROT, parse_identifier
from bioid_core.text.mentions import Mention


def accepting(span: events.Span, answer: StoredAnswer) -> events.Verdict:
    chosen = [events.SentEntry(key=each.key or each.identifier) for each in answer.picks]
    return events.Verdict(
        span=span, outcome=answer.outcome, chosen=chosen, family=answer.family, reason=answer.reason
    )


def correcting(
    span: events.Span, mention: Mention, gold: Annotation, classes: Classes, kb: KnowledgeBase
) -> tuple[events.Verdict, str]:
    """By a candidate if one is right, and else by search. A malformed ID cannot be given."""
    wanted = classes.of(gold.identifiers)
    listed = (c.entry.key for c in mention.candidates if wanted & classes.of(c.entry.identifiers))
    candidate = next(listed, "")
    if not (key := candidate or next(filter(_is_well_formed, gold.identifiers), "")):
        return events.Verdict(span=span, outcome="no_id"), "other"
    accession, entry = "", entry_of(kb, key)
    # Where the entry's usual identifier is not the gold's, set the kind and accession too.
    if entry and not wanted & classes.of([linked_id(kb, key, span.kind).identifier]):
        right = next(each for each in (key, *entry.identifiers) if wanted & classes.of([each]))
        accession = right.removeprefix(UNIPROT) if right.startswith(UNIPROT) else ""
        span = span.model_copy(update={"kind": "protein" if accession else "gene"})
    chosen = [events.SentEntry(key=key, accession=accession)]
    verdict = events.Verdict(span=span, outcome="linked", chosen=chosen)
    return verdict, "2-5" if candidate else "search"


def _is_well_formed(identifier: str) -> bool:
    try:
        return parse_identifier(identifier) is not None
    except InputError:
        return False
