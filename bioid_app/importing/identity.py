"""Whether two copies are one paper: by identifiers and content, and never by a file's name."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from sqlalchemy import Connection

from bioid_app.importing.figure_labels import UNLABELLED, figure_number, label_of
from bioid_app.importing.matching import bare, shingles, twins
from bioid_core.formats.article_names import article_name
from bioid_core.support.errors import InputError
from bioid_core.text.article import Article
from bioid_core.text.captions import Caption
from db.queries.papers import articles, identities
from db.queries.papers.identities import Known, identifier_aliases, identifier_kind, name_alias
from db.queries.team.projects import find_project
from db.store import Store

_FILE_NAME = re.compile(
    r"(?:Pasted [0-9a-f]{6}|(?!10\.).*\.(?:pdf|docx?|[nx]*ml|x?html?|tei|txt|md|[ct]sv|xlsx?"
    r"|jsonl?|pubtator|zip|gz|xz))(?: \([0-9]+\))*",
    re.IGNORECASE,
)
_GENE_LIKE = re.compile(r"\b[A-Za-z]+[0-9][A-Za-z0-9]*|\b[A-Z]{3,}\b")
_TELLING = 60
"""So many letters of legends are not the same in two papers by chance."""
_TELLING_TITLE = 25
_CLOSE = 0.7
"""The share of the shorter legend that is also in the other. Stock phrases do not reach it."""


@dataclass(frozen=True, slots=True)
class Match:
    article_id: int
    key: str
    doubt: str
    """Why it may be another paper; empty if it is surely the same."""
    twins: dict[int, int]
    """Stored captions' ids, by position in the copy."""
    side: "Side" = field(repr=False)


@dataclass(frozen=True, slots=True, kw_only=True)
class Side:
    """What one copy, stored or not, says about which paper it is."""

    identifiers: Mapping[str, set[str]]
    """By kind. A merged article can have two of one."""
    names: set[str]
    """The aliases of those that a person gave it."""
    title: str
    is_paper: bool
    """Whether it is the paper itself, and not a list of captions."""

    @classmethod
    def of(cls, copy: Article) -> "Side":
        identifiers = identifier_aliases("" if copy.is_named_by_file else copy.name, copy)
        names = {name_alias(copy.name)} if is_given_name(copy) else set()
        return cls(
            identifiers=_by_kind(identifiers),
            names=names,
            title=bare(copy.title),
            is_paper=bool(copy.document),
        )

    @classmethod
    def of_stored(cls, known: Known) -> "Side":
        names = {name_alias(known.key)} if is_given_name(Article(name=known.key)) else set()
        return cls(
            identifiers=_by_kind(known.aliases),
            names=names,
            title=bare(known.title),
            is_paper=known.has_body,
        )

    @property
    def is_nameless(self) -> bool:
        return not (self.identifiers or self.names)

    def compare(self, other: "Side") -> tuple[list[str], list[str]]:
        """The kinds of identifier in which they agree, and those in which they differ."""
        both = [kind for kind in self.identifiers if kind in other.identifiers]
        agreeing = [kind for kind in both if self.identifiers[kind] & other.identifiers[kind]]
        return agreeing, [kind for kind in both if kind not in agreeing]


def is_file_name(name: str) -> bool:
    """Also an export carries such names, so they are known by their form."""
    return bool(_FILE_NAME.fullmatch(name))


def is_given_name(copy: Article) -> bool:
    """Whether a person chose it, as "Smith 2020"."""
    is_identifier = identifier_aliases(copy.name, Article())
    return not (copy.is_named_by_file or is_file_name(copy.name) or is_identifier)


def article_called(store: Store, project: str | None, typed: str) -> int:
    """By its name, PMCID, PMID or DOI."""
    name = article_name(article=typed)
    identities.ensure_indexed(store)
    with store.reading() as db:
        asked = identifier_aliases(name, Article(pmid=name))
        found = identities.look_up(db, find_project(db, project).id, name, asked)
    if len(found := [each for each in found if each.key == name] or found) != 1:
        which = "several articles" if found else "no article"
        raise InputError(f'The project has {which} "{typed}". The Articles page has their names.')
    return found[0].id


def find_matches(db: Connection, project_id: int, copy: Article) -> list[Match]:
    """The stored articles that are or may be this paper, the surest first."""
    own, stated = Side.of(copy), "" if copy.is_named_by_file else copy.name
    asked = [*identities.aliases(stated, copy), *own.names]
    texts = [caption.text for caption in copy.captions]
    matches = []
    for known in identities.look_up(db, project_id, copy.name, asked, texts):
        side = Side.of_stored(known)
        agreeing, differing = own.compare(side)
        if not agreeing and set(differing) - {"DOI"}:
            continue  # Its captions need not be read.
        if stored := articles.read_article(db, known.id, body=False):
            is_named_so = stated == known.key or not own.names.isdisjoint(known.aliases)
            legends = _Legends(copy, stored.captions, stored.as_read, own.is_paper or side.is_paper)
            if (doubt := _doubt(copy, side, legends, is_named_so)) is not None:
                matches.append(Match(known.id, known.key, doubt, legends.twins, side))
    return sorted(matches, key=lambda m: (bool(m.doubt), not m.side.identifiers, -len(m.twins)))


def match_unstored(copy: Article, other: Article, number: int) -> Match | None:
    """For two copies that are added together. `number` stands for the other's id."""
    side, captions = Side.of(other), dict(enumerate(other.captions))
    legends = _Legends(copy, captions, {}, bool(copy.document or other.document))
    is_named_so = copy.name == other.name and not copy.is_named_by_file
    doubt = _doubt(copy, side, legends, is_named_so)
    return None if doubt is None else Match(number, other.name, doubt, legends.twins, side)


def joined_by(copy: Article, matches: Iterable[Match]) -> list[Match]:
    """Stored articles that only this copy shows to be one, as a JATS file does with its PMCID and
    its DOI. Two that could have been told to be one before were kept apart on purpose."""
    own = Side.of(copy)
    found: list[Match] = []
    for match in (each for each in matches if not each.doubt):
        is_proven = own.compare(match.side)[0] or (own.is_paper and match.side.is_nameless)
        if not found or (is_proven and not any(any(m.side.compare(match.side)) for m in found)):
            found.append(match)
    return found[1:]


class _Legends:
    """How far the captions of two copies agree."""

    def __init__(
        self,
        copy: Article,
        stored: Mapping[int, Caption],
        as_read: Mapping[int, Caption],
        of_a_paper: bool,
    ) -> None:
        self.own, self.stored = copy.captions, stored
        self.twins = twins(stored, self.own, as_read=as_read, of_a_paper=of_a_paper)
        shared = (
            max(
                _agreement(self.own[n].text, form[at].text)
                for form in (stored, as_read)
                if at in form
            )
            for n, at in self.twins.items()
        )
        self.agreeing = [letters for letters in shared if letters]
        own_rest = _numbers(c for n, c in enumerate(self.own) if n not in self.twins)
        stored_rest = _numbers(stored[at] for at in stored.keys() - self.twins.values())
        self.clashes = len(own_rest & stored_rest) + len(self.twins) - len(self.agreeing)
        """Figures for which the two have different legends."""

    @property
    def is_telling(self) -> bool:
        return sum(self.agreeing) >= _TELLING

    def share_text(self) -> bool:
        """Under whichever labels, as after a revision that numbered the figures anew."""
        own, stored = (
            frozenset().union(*(shingles(caption.text) for caption in captions))
            for captions in (self.own, self.stored.values())
        )
        return len(own & stored) >= max(_TELLING, min(len(own), len(stored)) / 2)


def _doubt(copy: Article, stored: Side, legends: _Legends, is_named_so: bool) -> str | None:
    """Empty for the same paper, and None for another."""
    own = Side.of(copy)
    agreeing, differing = own.compare(stored)
    shorter, longer = sorted((own.title, stored.title), key=len)
    other_title = shorter not in longer
    same_title = bool(shorter) and not other_title
    is_contradicted = legends.clashes and not legends.agreeing
    if agreeing:
        if differing and not legends.agreeing:
            return f"It has the same {agreeing[0]}, but another {differing[0]}."
        if other_title and is_contradicted:
            return f"It has the same {agreeing[0]}, but another title and other legends."
        return ""
    if is_named_so and not differing:
        is_doubtful = is_contradicted and (other_title or is_file_name(copy.name))
        return "It has the same name, but other legends." if is_doubtful else ""
    if set(differing) - {"DOI"}:
        return None
    if differing:
        objection = "another DOI, as a preprint would"
    elif other_title:
        objection = "another title"
    elif own.names and stored.names:
        objection = "another name"
    elif 3 * legends.clashes > len(legends.agreeing):
        objection = "other legends for some figures"
    elif _agree(own, stored, legends, same_title):
        return ""
    else:
        objection = "too little else in common"
    if same_title and len(shorter) >= _TELLING_TITLE:
        return f"It has the same title, but {objection}."
    if legends.is_telling or legends.share_text():
        return f"It has some of the same text, but {objection}."
    return None


def _agree(own: Side, stored: Side, legends: _Legends, same_title: bool) -> bool:
    """Given that nothing contradicts it."""
    shared, sizes = len(legends.agreeing), (len(legends.own), len(legends.stored))
    if not shared:
        return False
    is_added_again = shared == sizes[0] and own.is_nameless
    has_grown = shared == sizes[1] and own.is_nameless and stored.is_nameless and not own.is_paper
    if is_added_again or has_grown or same_title:
        return True
    # A list without names may hold the captions of many papers.
    sides = zip((own, stored), sizes, strict=True)
    return legends.is_telling and all(
        side.is_paper or not side.is_nameless or 2 * shared >= size for side, size in sides
    )


def _agreement(one: str, other: str) -> int:
    """How many letters two wordings of a legend share. A lab's papers may have the same legend but
    for the gene, and that counts as none."""
    own, others = bare(one), bare(other)
    if own == others:
        return len(own)
    name_other_genes = all(
        any(name.lower() not in elsewhere for name in _GENE_LIKE.findall(text))
        for text, elsewhere in ((one, others), (other, own))
    )
    share = len(shingles(one) & shingles(other)) / min(len(shingles(one)), len(shingles(other)))
    is_close = share >= _CLOSE and not name_other_genes
    return round(share * min(len(own), len(others))) if is_close else 0


def _numbers(captions: Iterable[Caption]) -> set[str]:
    return {figure_number(label_of(caption)) for caption in captions} - {UNLABELLED}


def _by_kind(aliases: Iterable[str]) -> dict[str, set[str]]:
    by_kind = defaultdict(set)
    for alias in aliases:
        if kind := identifier_kind(alias):
            by_kind[kind].add(alias)
    return dict(by_kind)
