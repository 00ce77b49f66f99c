"""Words that point to an organism: its names, and its cell lines, strains and anatomy."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import accumulate
from typing import NamedTuple

from bioid_core.kb.organisms import Organisms
from bioid_core.support.home import PACKAGE_DATA
from bioid_core.text.folding import fold

# Folded. A cue may be one word or two in a row, so `shsy5y` also finds SH-SY5Y.
_NAMES = {
    9606: "humans patient patients donor donors",
    10090: "mice murine",
    10116: "rats",
    559292: "yeast cerevisiae",
    4896: "pombe",
    7227: "fly flies",
    6239: "worms elegans nematode nematodes",
    7955: "fish",
    3702: "plants seedlings",
    9031: "chick",
    9913: "bovine",
    9823: "porcine",
    11706: "hiv",
    211044: "influenza iav",
    333760: "hpv",
}
# Primary cells, strains, media, stages and anatomy. Cell lines are learned.
_MATERIALS = {
    9606: """hesc hescs hipsc hipscs pbmc pbmcs huvec huvecs hbmec hbmecs hdmec hmvec haec hcec
        hcaec hff hffs hmec hmecs nhdf nhek lcls biopsies volunteers pdx""",
    10090: """mef mefs imefs mesc mescs bmdm bmdms ibmdm ibmdms bmdc bmdcs
        c57bl c57bl6 balb dba2 fvb nodscid nsg littermate littermates flfl floxflox fxfx
        loxlox rosa26 creert2 lysmcre albcre nestincre mmtv pymt mdx obob dbdb""",
    10116: """nrvm nrvms nrcm nrcms nrcf nrcfs nrcfb nrcfbs arvm arvms sprague wistar longevans
        zucker fischer344""",
    559292: """by4741 by4742 w303 s288c sey6210 sk1 yph499 mata ypd yepd ypg ypgal ypraf sdn scura
        scleu""",
    4896: "emm emm2 yesmedium",
    7227: """dmel uas marcm w1118 oregonr imaginal instar pupa pupae pupal fatbody fatbodies
        wingdisc wingdiscs eyedisc eyediscs ommatidia nmj nmjs eggchamber eggchambers nursecells""",
    6239: """n2animals n2worms op50 ht115 ngm dauer l1larvae l4larvae hermaphrodite hermaphrodites
        youngadults""",
    7955: "hpf dpf morphant morphants crispant crispants",
    3702: """col0 hypocotyl hypocotyls rosette leaves protoplasts cotyledon cotyledons siliques
        roottip roottips stomata""",
    8355: "eggextract eggextracts csfextract csfextracts animalcap animalcaps tadpole tadpoles",
    9031: "hamburger",
}
_STAGES = {f"{time}{unit}": 7955 for time in range(1, 121) for unit in ("hpf", "dpf")}
CELL_LINES_FILE = PACKAGE_DATA / "cell_lines.json"
"""Those learned from the public corpora, which every model has beside its own."""
_UNSEEN_LINES_FILE = PACKAGE_DATA / "cell_lines_unseen.json"
"""Common ones that those corpora lack; model-written."""

# An antibody's host and the serum in a medium say nothing about the genes.
_REAGENT_AFTER = re.compile(r"anti|igg|monoclonal|polyclonal|serum|mab$|secondary|two$")
_GLUED = re.compile(r"(?<=[A-Z0-9a-z])(?:mice|MEFs?|HeLa)$")
_GLUED_ENDS = ("mice", "mef", "mefs", "hela")
_APART = re.compile(r"[,;()]")
_WORD = re.compile(r"([A-Za-z0-9]+)")
_LONGEST_NAME, _SHORTEST_WORD = 6, 6


class Word(NamedTuple):
    start: int
    end: int
    text: str
    """In lower case."""


class Cue(NamedTuple):
    start: int
    end: int
    tax_id: int
    is_name: bool


def words_of(text: str) -> list[Word]:
    # No step runs Python code for each word, which halves the time on a paper's body.
    parts = _WORD.split(text)
    ends = list(accumulate(map(len, parts)))
    words = zip(ends[::2], ends[1::2], map(str.lower, parts[1::2]), strict=False)
    return list(map(partial(tuple.__new__, Word), words))


class CueFinder:
    def __init__(self, organisms: Organisms, cell_lines: Mapping[str, int] | None = None) -> None:
        self._cues: dict[str, tuple[int, bool]] = {}
        self._as_written: dict[str, int] = {}
        self._long_names: dict[str, dict[str, int]] = {}
        """Names of three words or more, by their first."""
        for organism in organisms:
            for name in sorted(organism.names()):
                if not name.isdigit():
                    self._cues.setdefault(fold(name), (organism.tax_id, True))
        for table, is_name in ((_NAMES, True), (_MATERIALS, False)):
            for tax_id, cues in table.items():
                self._cues |= dict.fromkeys(cues.split(), (tax_id, is_name))
        strains = defaultdict(list)
        for organism in organisms.all():
            strains[organism.species or organism.tax_id].append(organism.tax_id)
            for name in sorted(organism.names()):
                self._add_name(name, organism.tax_id)
        self._strains = {one: tuple(same) for same in strains.values() for one in same}
        learned, unseen = (
            json.loads(f.read_bytes()) for f in (CELL_LINES_FILE, _UNSEEN_LINES_FILE)
        )
        for name, tax_id in {**unseen, **(cell_lines or {}), **learned, **_STAGES}.items():
            self._cues.setdefault(name, (tax_id, False))
        # Every word that may begin a cue, so that `find` passes over the others at once.
        beginnings = {cue[:end] for cue in self._cues for end in range(1, len(cue) + 1)}
        self._openers = {*beginnings, *self._long_names, *map(str.lower, self._as_written)}

    def _add_name(self, name: str, tax_id: int) -> None:
        words, shortest = _WORD.findall(name.lower()), _SHORTEST_WORD if name[1:].islower() else 3
        if len(words) > 2:
            self._long_names.setdefault(words[0], {}).setdefault("".join(words), tax_id)
        elif len(words) == 2 and len(name) >= _SHORTEST_WORD - 1:
            self._cues.setdefault("".join(words), (tax_id, True))
        elif len(words) == 1 and not name.isdigit() and len(name) >= shortest:
            # One word of thousands would often be an ordinary one in another letter case.
            self._as_written.setdefault(name, tax_id)

    def strains(self, tax_id: int) -> tuple[int, ...]:
        """The organisms of its species, since a paper seldom names the one that was sequenced."""
        return self._strains.get(tax_id, (tax_id,))

    def find(self, text: str, words: Sequence[Word]) -> Iterator[Cue]:
        taken, openers = 0, self._openers
        for at, word in enumerate(words):
            if word.text not in openers and not word.text.endswith(_GLUED_ENDS):
                continue
            if word.start < taken:
                continue
            if word.text in self._long_names and (long := self._long_name(words, at)):
                taken = long.end
                yield long
                continue
            after = words[at + 1] if at + 1 < len(words) else Word(word.end, word.end, "")
            cue = self._cues.get(word.text + after.text)
            # `SD-N` is a medium, but `SD, n` and `SD (n` are statistics; `(dT)40` is no line.
            if cue and not _APART.search(text, word.end, after.start):
                taken = after.end
            elif cue := self._cues.get(word.text):
                taken = word.end
            elif tax_id := self._as_written.get(text[word.start : word.end]):
                cue, taken = (tax_id, True), word.end
            elif len(word.text) > 5 and (glued := _GLUED.search(text, word.start, word.end)):
                cue, taken = self._cues[glued[0].lower()], word.end
            else:
                continue
            if cue[1] and (_REAGENT_AFTER.match(after.text) or words[at - 1].text == "anti"):
                continue
            yield Cue(word.start, taken, *cue)

    def _long_name(self, words: Sequence[Word], at: int) -> Cue | None:
        names, joined, found = self._long_names[words[at].text], words[at].text, None
        for word in words[at + 1 : at + _LONGEST_NAME]:
            joined += word.text
            if joined in names:
                found = Cue(words[at].start, word.end, names[joined], True)
        return found
