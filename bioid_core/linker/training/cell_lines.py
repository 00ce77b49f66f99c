"""Learns the species of cell lines from the captions that curators labelled them in."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.linker.organisms.cues import words_of
from bioid_core.linker.training.organisms import linked_in
from bioid_core.text.article import Article
from bioid_core.text.captions import Caption

_SHORTEST = 3
_AGREEMENT = 0.85
_AS_CELLS = 0.7
"""Of the articles that have a word, the share in which it must name cells."""


def learn_cell_lines(articles: Sequence[Article], kb: KnowledgeBase) -> dict[str, int]:
    """The organism of each name, as the cue finder reads it: a folded word, or two in a row."""
    votes: dict[str, Counter[int]] = defaultdict(Counter)
    anywhere: Counter[str] = Counter()
    for article in articles:
        captions = [caption for caption in article.captions if caption.other_entities]
        for name, tax_id in {each for caption in captions for each in _cells(caption, kb)}:
            votes[name][tax_id] += 1
        texts = [[word.text for word in words_of(caption.text)] for caption in captions]
        anywhere.update({w for words in texts for w in (*words, *map("".join, pairwise(words)))})
    lines = {}
    for name, counts in sorted(votes.items()):
        ((tax_id, agreeing),) = counts.most_common(1)
        is_agreed = agreeing >= _AGREEMENT * counts.total() and not name.isdigit()
        is_telling = counts.total() >= _AS_CELLS * anywhere[name] and len(name) >= _SHORTEST
        if is_agreed and is_telling and (agreeing > 1 or _is_only_a_line(name, kb)):
            lines[name] = tax_id
    return lines


def _cells(caption: Caption, kb: KnowledgeBase) -> Iterator[tuple[str, int]]:
    """Each name, with the species that the corpus gives, or else that of the caption's genes."""
    hosts = list(linked_in([caption], kb))
    for each in (each for each in caption.other_entities if each.type == "cell"):
        stated = kb.organisms.get(each.tax_id)
        if not (stated or (each.label.startswith("CVCL") and len(hosts) == 1)):
            continue
        tax_id = stated.tax_id if stated else hosts[0]
        words = words_of(caption.text[each.start :])[:2]
        name = "".join(word.text for word in words if each.start + word.start < each.end)
        if len(name) < _SHORTEST or name.isdigit():  # As in "S2 cells" and "293 cells".
            name = "".join(word.text for word in words)
        yield name, tax_id
        if words and words[0].text != name:
            yield words[0].text, tax_id


def _is_only_a_line(name: str, kb: KnowledgeBase) -> bool:
    """One article is too little for a name that may be a plain word or a gene's."""
    is_word = name.isalpha() and not (len(name) > _SHORTEST and kb.cell_line(name))
    return not (is_word or kb.named(name))
