"""Which picture is each legend's, by the pattern of the whole paper. In doubt it gets none."""

from collections import Counter, defaultdict

from bioid_core.formats.pdf.legends import Legend
from bioid_core.formats.pdf.rooms import Cut, Surveyor
from bioid_core.formats.pdf.typeset import phrases
from bioid_core.formats.pdf.typeset.layout import Layout
from bioid_core.formats.pdf.typeset.lines import Box
from bioid_core.formats.pdf.typeset.pages import Page

_FULL_PAGE = 0.2
"""The least share of a page that a figure without a legend beside it covers."""
_BEFORE, _AFTER = -1, 1


class Pairing:
    def __init__(self, surveyor: Surveyor, layout: Layout, legends: list[Legend]) -> None:
        self._surveyor, self._layout, self._legends = surveyor, layout, legends
        self.cuts: dict[Legend, Cut] = {}
        self._claimed: dict[Page, list[Box]] = defaultdict(list)
        self._full: dict[int, Cut | None] = {}
        self._options = {legend: surveyor.around(legend) for legend in legends}
        # Where legends stand over their figures, each but the first has a figure above it too.
        sides = Counter(side for around in self._options.values() for side in around)
        usual, rare = ("below", "above") if sides["below"] > sides["above"] else ("above", "below")
        self._pair_on_the_page(usual, rare)
        self._pair_by_labels()
        self._pair_with_list()
        self._pair_with_neighbours(rare)
        for legend, around in self._options.items():
            self._claim(legend, around.get(rare))

    def unpaired(self) -> list[Cut]:
        """The pictures by a legend, or of some size, that no legend got."""
        seen = [cut for around in self._options.values() for cut in around.values()]
        pages = self._layout.pages[1:]
        if len(self.cuts) == len(self._legends):
            pages = [p for p in pages if not self._claimed[p] and self._surveyor.has_little_text(p)]
        found = []
        for cut in (*seen, *(self._full_page(page.number) for page in pages)):
            if cut and self._is_free(cut):
                self._claimed[cut.page].append(cut.box)
                found.append(cut)
        return sorted(found, key=lambda cut: (cut.page.number, cut.box.top))

    def _pair_on_the_page(self, usual: str, rare: str) -> None:
        wanted: dict[Page, list[Box]] = defaultdict(list)
        for cut in filter(None, (around.get(usual) for around in self._options.values())):
            wanted[cut.page].append(cut.box)
        for legend, around in self._options.items():
            # What stands on the rare side may well be the next legend's.
            if (other := around.get(rare)) and _overlaps(other, wanted[other.page]):
                del around[rare]
            largest = max((cut.area for cut in around.values()), default=0)
            for cut in filter(None, map(around.get, (usual, "beside"))):
                if cut.area > 0.3 * largest:
                    self._claim(legend, cut)

    def _pair_by_labels(self) -> None:
        """A figure on a page of its own may bear its label."""
        in_legends = {block for legend in self._legends for block in legend.blocks}
        labelled = {
            phrases.number_of(block.label.figure): block.page
            for block in reversed(self._layout.blocks)
            if block.label and block not in in_legends and block.label.end == len(block.text)
        }
        for legend in self._waiting():
            if page := labelled.get(legend.number):
                self._claim(legend, self._surveyor.whole(page, 0))

    def _pair_with_list(self) -> None:
        """A manuscript lists its legends, and then has a page for each figure."""
        waiting = self._waiting()
        if len(waiting) < 2:
            return
        bare = (p for p in self._layout.pages[1:] if self._surveyor.has_little_text(p))
        full = [cut for p in bare if not self._claimed[p] and (cut := self._full_page(p.number))]
        main = [legend for legend in waiting if not legend.number.series]
        if all(cut.page.number > _start(waiting[-1]) for cut in full):
            group = next((each for each in (waiting, main) if len(each) == len(full) > 1), [])
            for legend, cut in zip(group, full, strict=False):
                self._claim(legend, cut)

    def _pair_with_neighbours(self, rare: str) -> None:
        """A figure that leaves no room for its legend has it on the page after, or before."""
        starts = Counter(map(_start, self._waiting()))
        alone = [legend for legend in self._waiting() if starts[_start(legend)] == 1]
        options = {
            legend: {
                step: cut for step in (_BEFORE, _AFTER) if (cut := self._neighbour(legend, step))
            }
            for legend in alone
            if not self._layout.in_legend_list(legend.blocks[0]) or len(starts) == len(alone)
        }

        def support(step: int) -> tuple[int, int]:
            served = [legend for legend in options if step in options[legend]]
            return len(served), sum(self._faces(legend, step) for legend in served)

        usual = max((_BEFORE, _AFTER), key=support)
        if support(usual) > support(-usual):
            for legend, cuts in options.items():
                if rare not in self._options[legend] or self._faces(legend, usual):
                    self._claim(legend, cuts.get(usual))
        for legend, cuts in options.items():
            facing = [cut for step, cut in cuts.items() if self._faces(legend, step)]
            self._claim(legend, facing[0] if len(facing) == 1 else None)

    def _neighbour(self, legend: Legend, step: int) -> Cut | None:
        number = _start(legend) + step
        if not 1 < number <= len(self._layout.pages):
            return None
        is_bare = self._surveyor.has_little_text(self._layout.pages[number - 1])
        cut = self._full_page(number) if is_bare or self._faces(legend, step) else None
        return cut if cut and self._is_free(cut) else None

    def _faces(self, legend: Legend, step: int) -> bool:
        """Whether it heads its page, for the page before, or closes it, for the page after."""
        page = legend.blocks[0].page
        own = Box.around([block.box for block in legend.blocks if block.page is page])
        text = [b.box for b in self._layout.on_page[page] if b.is_prose and b not in legend.blocks]
        if step == _BEFORE:
            return own.top < 0.25 * page.height and all(box.top > own.top - 20 for box in text)
        return own.top > 0.4 * page.height and all(box.bottom < own.bottom + 20 for box in text)

    def _full_page(self, number: int) -> Cut | None:
        if number not in self._full:
            self._full[number] = self._surveyor.whole(self._layout.pages[number - 1], _FULL_PAGE)
        return self._full[number]

    def _waiting(self) -> list[Legend]:
        return [legend for legend in self._legends if legend not in self.cuts]

    def _is_free(self, cut: Cut) -> bool:
        return not _overlaps(cut, self._claimed[cut.page])

    def _claim(self, legend: Legend, cut: Cut | None) -> None:
        if cut and legend not in self.cuts and self._is_free(cut):
            self.cuts[legend] = cut
            self._claimed[cut.page].append(cut.box)


def _start(legend: Legend) -> int:
    return legend.blocks[0].page.number


def _overlaps(cut: Cut, boxes: list[Box]) -> bool:
    return any(cut.shared_area(box) > 0.3 * cut.area for box in boxes)
