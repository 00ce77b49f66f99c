"""The figure legends among a manuscript's paragraphs, and the images that go with them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby

from bioid_core.formats import limits
from bioid_core.formats.cleaning import clean_styled
from bioid_core.formats.figure_labels import label_key, split_label
from bioid_core.formats.papers.manuscript import Block
from bioid_core.formats.papers.sections import opens_section, section_kind
from bioid_core.formats.spans import Notice
from bioid_core.text.captions import Caption
from bioid_core.text.markup import Styled

CONTINUATION = re.compile(
    r"\s*(?:\([A-Za-z]\b|[A-Za-z](?:\s?[-–,]\s?[A-Za-z])*[).,:\t]|[B-H] |[a-z*]"
    r"|Data (?:information|are)|Scale bar|Error bar|Source data|See also)"
)
_LIKE_BODY = re.compile(
    r"^\s*(?:We|Next|Having|Given|Thus|Together|Taken|These|Our|However)\b|\(Fig(?:ure|\.|s)"
)
_SENTENCE_BREAK = re.compile(r"[a-z0-9)]{2}[.!?]\s+[A-Z(]")
_LONGEST_TITLE = 250


@dataclass(slots=True, eq=False)
class Legend:
    place: str
    figure: str
    lines: list[Styled] = field(default_factory=list)
    images: list[str] = field(default_factory=list)
    length: int = 0

    def add(self, line: Styled) -> None:
        self.lines.append(line)
        self.length += len(line.text.strip())
        limits.check_caption_length(self.length, self.place)

    def caption(self) -> Caption:
        return figure_caption(self.figure, clean_styled(self.lines))


def figure_caption(label: str, styled: Styled) -> Caption:
    return Caption(id=label, article="", figure=label, text=styled.text, markup=styled.markup)


def opened(place: str, line: Styled, previous: str = "") -> Legend | None:
    """The legend that a line starts, if it opens with a figure's label."""
    if not (label := split_label(line.text, previous)):
        return None
    legend = Legend(place, label[0])
    legend.add(line.cut(len(line.text) - len(label[1])))
    return legend


def find_legends(blocks: Sequence[Block], report: Notice) -> tuple[list[Legend], list[Block]]:
    """The legends, and the paragraphs that are not part of one."""
    finder = _Finder(blocks)
    rest = [block for block in blocks if not finder.take(block)]
    legends = _without_contents([each for each in finder.order if isinstance(each, Legend)])
    described: dict[str, Legend] = {}
    for legend in legends:
        if legend.length:
            described.setdefault(label_key(legend.figure), legend)
    _pair_images(finder.order)
    for legend in legends:
        if legend.length:
            continue
        # A label alone stands on the page that holds the figure itself.
        if twin := described.get(label_key(legend.figure)):
            twin.images += legend.images
        else:
            report(f'{legend.place}: left out "{legend.figure}", which has no legend.')
    return [legend for legend in legends if legend.length], rest


def _without_contents(legends: list[Legend]) -> list[Legend]:
    """A supplement may open with a list of its legends' titles, and their pages."""
    latest = {label_key(legend.figure): legend for legend in legends if legend.length}

    def letters(legend: Legend) -> str:
        return re.sub(
            r"[\W\d_]", "", " ".join(line.text[:500] for line in legend.lines[:9])
        ).lower()

    def is_listed(legend: Legend) -> bool:
        whole = latest.get(label_key(legend.figure), legend)
        is_title = whole is not legend and 0 < legend.length <= _LONGEST_TITLE and not legend.images
        return is_title and letters(whole).startswith(letters(legend))

    return [legend for legend in legends if not is_listed(legend)]


class _Finder:
    """Under a "Figure legends" heading a legend runs to the next; elsewhere, to body text."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        self.order: list[Legend | list[str] | None] = []
        """Legends, the images between them, and None for any other text."""
        self._legend: Legend | None = None
        self._first = self._last = Block(place="", styled=Styled())
        self._under_heading = False
        looks: Counter[object] = Counter()
        for block in blocks:
            looks[block.look] += len(block.text)
        self._usual_look = self._body_look = max(looks, key=looks.__getitem__, default=None)
        texts = [block.text for block in blocks if block.text.strip()]
        labels = [at for at, text in enumerate(texts) if split_label(text)]
        self._only_legends = len(labels) > 1 and sum(map(len, texts[: labels[0]])) < _LONGEST_TITLE

    def take(self, block: Block) -> bool:
        """Whether the paragraph is part of a legend."""
        previous, taken = "", False
        for line in block.styled.lines():
            if line.text.strip():
                taken |= self._take_line(block, line, previous)
            previous = line.text.strip()
        if taken:
            self._last = block
        elif len(block.text) > _LONGEST_TITLE:
            self._body_look = block.look
        if block.images and taken and self._legend:
            self._legend.images += block.images
        elif block.images:
            self.order.append(list(block.images))
        return taken

    def _take_line(self, block: Block, line: Styled, previous: str) -> bool:
        text = line.text
        is_mid_sentence = text.lstrip()[0].islower() or (previous and previous[-1] not in ".!?")
        if section_kind(text) == "legends":
            self._under_heading = True
        elif opens_section(text) and not (self._legend and is_mid_sentence):
            self._under_heading = False
        elif legend := opened(block.place, line, previous):
            self._legend, self._first = legend, block
            self.order.append(legend)
            return True
        elif self._legend and (previous or self._continues(self._legend, block)):
            self._legend.add(line)
            return True
        self._legend = None
        self.order.append(None)
        return False

    def _continues(self, legend: Legend, block: Block) -> bool:
        first = self._first
        if block.cell is not None and first.cell is None:
            return False
        if not legend.length:
            return True
        if block.is_heading and not (first.level and block.level > first.level):
            return bool(CONTINUATION.match(block.text)) and self._under_heading
        if self._under_heading or block.role == "item" or CONTINUATION.match(block.text):
            return True
        is_set_apart = self._last.look not in (self._usual_look, self._body_look)
        is_alike = is_set_apart and block.look == self._last.look
        return (is_alike or self._lacks_text(legend)) and not _LIKE_BODY.search(block.text)

    def _lacks_text(self, legend: Legend) -> bool:
        """Whether all it has is a title, set apart from the text that should follow."""
        title = legend.lines[-1]
        is_all = len(title.text.strip()) == legend.length <= _LONGEST_TITLE
        if not is_all or _SENTENCE_BREAK.search(title.text):
            return False
        bold = sum(m.end - m.start for m in title.markup if m.style == "bold")
        # The Caption style may be bold of itself, and then sets nothing apart.
        is_apart = self._last.level or (bold > 0.8 * legend.length and self._last.role != "caption")
        return bool(is_apart) or self._only_legends


def _pair_images(order: list[Legend | list[str] | None]) -> None:
    """An author sets all images above their labels, or all below."""
    apart = {label_key(e.figure) for e in order if isinstance(e, Legend) and not e.length}
    order = [
        None if isinstance(e, Legend) and e.length and label_key(e.figure) in apart else e
        for e in order
    ]
    runs = [list(run) for is_text, run in groupby(order, lambda e: e is None) if not is_text]
    # Only a run that begins with the one and ends with the other shows which.
    sides = [isinstance(run[0], list) - isinstance(run[-1], list) for run in runs]
    for run, side in zip(runs, sides, strict=True):
        legends = [each for each in run if isinstance(each, Legend)]
        images = [each for each in run if isinstance(each, list)]
        groups = [list(group) for _, group in groupby(run, type)]
        if len(groups) == 2 and min(map(len, groups)) > 1:
            # All the legends, then all the figures.
            if len(legends) == len(images):
                for legend, names in zip(legends, images, strict=True):
                    legend.images += names
        elif above := side or sum(sides):
            _give_to_neighbours(run if above < 0 else run[::-1], reverse=above > 0)


def _give_to_neighbours(run: Sequence[Legend | list[str] | None], *, reverse: bool) -> None:
    legend = None
    for each in run:
        if isinstance(each, Legend):
            legend = each
        elif legend and each:
            legend.images = each + legend.images if reverse else legend.images + each
