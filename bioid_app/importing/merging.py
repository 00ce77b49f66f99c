"""Makes one article of two, and moves captions between articles. Decisions go along."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace

from sqlalchemy import Connection

from bioid_app.access.users import OPERATOR, User
from bioid_app.articles.editing import checked_name, locked_for
from bioid_app.articles.images import delete_unused, sound_image
from bioid_app.articles.resolving import answer
from bioid_app.importing.copies import fill_caption, fill_heading
from bioid_app.importing.figure_labels import in_order, label_of
from bioid_app.importing.identity import is_given_name
from bioid_app.importing.matching import has_same_offsets, twins
from bioid_app.importing.passages import joined_passages
from bioid_core.formats.caption_fields import named_paper
from bioid_core.support.errors import InputError
from bioid_core.text.article import Article
from db.queries.decisions import log
from db.queries.papers import articles, identities, moving, pictures
from db.queries.papers.articles import StoredArticle
from db.queries.papers.suggestions import add_suggestions, read_suggestions
from db.queries.team import assignments, holds
from db.queries.team.projects import projects
from db.records import States
from db.store import Store


@dataclass
class Moved:
    article_id: int
    twice: list[str] = field(default_factory=list)
    """The figures that are there twice, since one caption could not hold the decisions of both."""
    unused_images: set[str] = field(default_factory=set)

    def summary(self) -> str:
        return "They were merged, with all their decisions." + self.warning()

    def warning(self) -> str:
        return (
            f" Kept both copies of {', '.join(self.twice)}, as each has decisions of its own."
            * bool(self.twice)
        )


def merge(store: Store, user: User, source_id: int, target_id: int) -> Moved:
    """The target keeps its name, and takes what it lacks from the other, which then is gone."""
    identities.ensure_indexed(store)
    with store.writing() as db:
        articles.lock_project(db, articles.project_of(db, source_id) or 0)
        _lock_both(db, user, source_id, target_id)
        if others := [name for at, name in holds.held_by(db, source_id).items() if at != user.id]:
            raise InputError(
                f"{' and '.join(others)} has the article open, and unsaved decisions would be "
                "lost. Merge it later, or keep that one."
            )
        moved = merge_into(db, source_id, target_id)
    delete_unused(store, moved.unused_images)
    return moved


def move(
    store: Store, user: User, source_id: int, caption_ids: Collection[int], to: int | str
) -> Moved:
    """`to` is another article's id, or the name of a new one."""
    identities.ensure_indexed(store)
    with store.writing() as db:
        project_id = articles.project_of(db, source_id) or 0
        articles.lock_project(db, project_id)
        if isinstance(to, str):
            locked_for(db, user, source_id)
            name, paper = checked_name(db, project_id, to), named_paper(to)
            project = next(each for each in projects(db) if each.id == project_id)
            to = articles.add_article(db, project, name, paper)
            identities.add_aliases(db, to, identities.aliases(name, paper))
        source, target = _lock_both(db, user, source_id, to)
        if not caption_ids or not source.captions.keys() >= set(caption_ids):
            raise InputError("These captions are not in the article any more.")
        if source.captions.keys() == set(caption_ids):
            raise InputError("An article keeps at least one caption. To move them all, merge it.")
        layers = log.read_layers(db, source_id)
        deciding = {n for n, s in layers.items() if any(p.caption_id in caption_ids for p in s)}
        curators = assignments.holders(db, source_id).keys() & deciding
        moved = _transfer(db, source, target, caption_ids, curators)
    delete_unused(store, moved.unused_images)
    return moved


def merge_into(db: Connection, source_id: int, target_id: int) -> Moved:
    source, target = _lock_both(db, OPERATOR, source_id, target_id)
    outside = {at for at in moving.logged_captions(db, source_id) if at <= 0}
    moved = _transfer(
        db, source, target, source.captions, assignments.holders(db, source_id), outside
    )
    held = target.paper.passages
    if len(joined := joined_passages(held, source.paper.passages)) > len(held):
        articles.write_passages(db, target_id, joined)
    known = identities.aliases_of(db, source_id)
    if is_given_name(Article(name=source.key)):
        known.add(identities.name_alias(source.key))
    articles.delete_article(db, source_id)
    identities.add_aliases(db, target_id, known)
    fill_heading(db, target, source.paper)
    return moved


def _lock_both(
    db: Connection, user: User, source_id: int, target_id: int
) -> tuple[StoredArticle, StoredArticle]:
    """In the order of their ids, so that two who do this at once do not wait for each other."""
    locked = {at: locked_for(db, user, at) for at in sorted((source_id, target_id))}
    source, target = locked[source_id], locked[target_id]
    if source_id == target_id or source.project_id != target.project_id:
        raise InputError("Choose two different articles of one project.")
    return source, target


def _transfer(
    db: Connection,
    source: StoredArticle,
    target: StoredArticle,
    caption_ids: Collection[int],
    curators: Iterable[int],
    also: Collection[int] = (),
) -> Moved:
    """A legend that both have is kept once. `also` names decisions' places outside captions."""
    ids = [at for at in source.captions if at in caption_ids]
    found = twins(
        target.captions,
        [source.as_read.get(at, source.captions[at]) for at in ids],
        as_read=target.as_read,
        of_a_paper=bool(source.paper.passages or target.paper.passages),
    )
    moved, layers = Moved(target.id), [log.read_layers(db, each.id) for each in (source, target)]
    decided = articles.decided_captions(db, source.id) | articles.decided_captions(db, target.id)
    folded, dropped = {}, {}
    for own, other in ((ids[n], at) for n, at in found.items()):
        captions = source.captions[own], target.captions[other]
        if has_same_offsets(*captions) and not _contradict(layers[0], own, layers[1], other):
            folded[own] = other
        elif own in decided and other in decided:
            moved.twice.append(label_of(captions[1]))
        elif (own in decided, len(captions[0].text)) > (other in decided, len(captions[1].text)):
            dropped[other] = own
        else:
            dropped[own] = other
    going = [at for at in ids if at not in folded | dropped]
    _hand_over(db, source, target, folded | dropped)
    given = (s for s in read_suggestions(db, source.id) if s.origin == "file")
    kept = [replace(s, caption_id=folded[s.caption_id]) for s in given if s.caption_id in folded]
    add_suggestions(db, kept, overriding=True)
    moving.move_decisions(db, source.id, target.id, {at: at for at in (*going, *also)} | folded)
    for article in (source, target):
        articles.delete_captions(db, article.id, article.captions.keys() & (folded | dropped))
    moving.move_captions(db, source.id, target.id, going)
    stays = {at: (folded | dropped).get(at, at) for at in (*target.captions, *ids)}
    order = [[stays[at] for at in each] for each in (target.captions, ids)]
    articles.set_order(db, target.id, in_order(source.captions | target.captions, *order))
    moving.pass_on_blindness(db, source.id, target.id)
    assignments.add_holders(db, [(target.id, curator) for curator in curators])
    moved.unused_images = {*source.images.values(), *target.images.values()}
    return moved


def _hand_over(
    db: Connection, source: StoredArticle, target: StoredArticle, heirs: Mapping[int, int]
) -> None:
    """The caption that stays takes the image and the markup that it lacks from its twin."""
    captions, images = source.captions | target.captions, source.images | target.images
    for gone, heir in heirs.items():
        fill_caption(db, target.id, heir, captions[heir], captions[gone])
        if sound_image(images.get(heir, "")):
            continue
        if gone in images:
            pictures.set_image(db, heir, images[gone])
        for awaited in pictures.awaited_images(db, [gone]):
            pictures.await_image(db, awaited._replace(caption_id=heir))


def _contradict(
    layers: Mapping[int, States], own: int, other_layers: Mapping[int, States], other: int
) -> bool:
    """Whether anyone answered in two ways in two captions with the same text."""
    for layer, states in layers.items():
        others = [d for p, d in other_layers.get(layer, {}).items() if p.caption_id == other]
        for mine in (d for place, d in states.items() if place.caption_id == own):
            place = mine.place._replace(caption_id=other)
            for theirs in others:
                if theirs.place == place:
                    if (answer(mine), mine.stretches) != (answer(theirs), theirs.stretches):
                        return True
                elif theirs.place.overlaps(place):
                    return True
    return False
