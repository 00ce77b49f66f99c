"""Records an admin's rulings. Each click is one action, in a layer above the curators' own.

The curators' decisions stay as they are, and so does their measured agreement. Each function gives
the adjudication's latest action, which `undo` takes.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from sqlalchemy import Connection

from bioid_app.access.users import User
from bioid_app.suggesting.linked_ids import linked_id
from bioid_app.team.disputes import Dispute, Docket, Side
from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.support.errors import InputError
from bioid_core.text.identifiers import parse_identifier
from db.queries.decisions import log
from db.queries.papers import articles
from db.records import ADJUDICATION, GENES, Author, Decision, Outcome
from db.store import Store

_NOBODY = Side("", (), ())


def settle(
    store: Store,
    kb: KnowledgeBase,
    user: User,
    shown: Docket,
    group: Sequence[Dispute],
    curator: str | None,
) -> int:
    """Store what this curator said, as they said it; with None, that there is no gene."""

    def ruling(dispute: Dispute) -> Iterator[Decision]:
        side = next((each for each in dispute.sides if each.curator == curator), _NOBODY)
        # The admin saw no candidates, so the ruling says nothing of the models' ranking.
        yield from (replace(gene, shown=(), rank=None, score=None) for gene in side.genes)
        for span in dispute.spans:
            if not any(span.place.overlaps(gene.place) for gene in side.genes):
                said = (each for each in side.rejections if each.place.overlaps(span.place))
                note = next((each.note for each in said if each.note), "")
                yield replace(_bare(span, "rejected"), note=note, knowledge_base=kb.version)

    return _rule(store, user, shown, group, f"with {curator}", ruling)


def relink(
    store: Store,
    kb: KnowledgeBase,
    user: User,
    shown: Docket,
    group: Sequence[Dispute],
    key: str | None,
) -> int:
    """Where the span is not in question: give it the entry `key`, or with None no ID."""
    entry = key and parse_identifier(key)
    if key and not entry:
        raise InputError(f'"{key}" is neither a GeneID nor a UniProt accession.')

    def ruling(dispute: Dispute) -> Iterator[Decision]:
        if (span := dispute.agreed_span) is None:
            raise InputError("The curators marked different spans here. Choose one of those first.")
        # Only the entry is in question, so a role stays unless the sides differ on it too.
        sides = [dispute.ruling] if dispute.ruling and dispute.ruling.genes else dispute.sides
        genes = [gene for side in sides for gene in side.genes if gene.role]
        confirmed = [gene for gene in genes if gene.role_confirmed]
        roles = {gene.role for gene in confirmed or genes}
        role = roles.pop() if len(roles) == 1 else ""
        yield replace(
            _bare(span, "linked" if key else "no_id"),
            picks=(linked_id(kb, entry, span.kind),) if entry else (),
            role=role,
            variant=span.variant,
            use=span.use,
            role_confirmed=bool(role and confirmed),
            knowledge_base=kb.version,
        )

    return _rule(store, user, shown, group, f"as {key}", ruling)


def take_back(store: Store, user: User, shown: Docket, group: Sequence[Dispute]) -> int:
    """Any ruling, however old. The curators' decisions count again, and may be disputed again."""

    def ruling(dispute: Dispute) -> Iterator[Decision]:
        return (_bare(each, "open") for each in (dispute.ruling or _NOBODY).decisions)

    return _rule(store, user, shown, group, "taken back", ruling)


def undo(store: Store, user: User, article_id: int, seen: int) -> None:
    """Undo the article's last action, unless another came after `seen`."""

    def write(db: Connection, author: Author) -> None:
        if log.changed_elsewhere(db, author, seen):
            raise InputError("Another tab changed this article, so undo was not done.")
        log.step(db, author, "undo")

    _once(store, user, article_id, f"{seen} undo", write)


def _rule(
    store: Store,
    user: User,
    shown: Docket,
    group: Sequence[Dispute],
    what: str,
    ruling: Callable[[Dispute], Iterator[Decision]],
) -> int:
    new = {
        decision.place: replace(decision, how="applied" if at else "direct")
        for at, dispute in enumerate(group)
        for decision in ruling(dispute)
    }
    genes = [decision for decision in new.values() if decision.outcome in GENES]
    on_screen = {old.place for each in group if each.ruling for old in each.ruling.decisions}

    def write(db: Connection, author: Author) -> None:
        for place in log.changed_elsewhere(db, author, shown.seen):
            if any(map(place.overlaps, new)):
                raise InputError(
                    f'"{group[0].text}" was changed in another tab, and that change stands.'
                )
        for place, old in log.read_states(db, shown.article_id, ADJUDICATION).items():
            gene = next((gene for gene in genes if gene.place.overlaps(place)), None)
            if old.outcome == "replaced" or place in new:
                continue
            if gene and old.outcome in GENES and place not in on_screen:
                raise InputError(
                    f'"{gene.text}" overlaps the ruling on "{old.text}". Change that one first.'
                )
            if gene or place in on_screen:
                new[place] = _bare(old, "replaced")
        log.append(db, author, "decide", list(new.values()))

    click = f"{shown.seen} {tuple(group[0].place)} {what}"
    return _once(store, user, shown.article_id, click, write)


def _once(
    store: Store,
    user: User,
    article_id: int,
    click: str,
    write: Callable[[Connection, Author], None],
) -> int:
    """The same click on the same view has the same client, so a double click counts once."""
    user.require_admin("adjudicate")
    client = f"adjudication {article_id} {click}"
    author = Author(article_id=article_id, curator_id=user.id, layer=ADJUDICATION, client=client)
    with store.writing() as db:
        is_new = not log.last_number(db, client, user.id)
        if not articles.lock_article(db, article_id):
            raise InputError("The article has been deleted.")
        if is_new:
            write(db, author)
            log.set_last_number(db, client, user.id, 1)
        return log.stacks(db, article_id, ADJUDICATION).latest


def _bare(span: Decision, outcome: Outcome) -> Decision:
    return Decision(
        place=span.place,
        outcome=outcome,
        text=span.text,
        kind=span.kind,
        added=span.added,
        passage=span.passage,
    )
