"""Words that point to an organism: its names, and its cell lines, strains and anatomy."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate
from typing import NamedTuple

from bioid_core.kb.organisms import Organisms
from bioid_core.linker.memory import Memory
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
_MATERIALS = {
    9606: """hela hek hek293 hek293t hek293a hek293ft 293t 293a 293ft 293cells u2os 2os hct116 mcf7
        mcf10a mdamb a549 h1299 h460 hepg2 huh7 shsy5y sknsh jurkat thp1 u937 k562 hl60 rpe1 htert
        arpe19 huvec huvecs imr90 wi38 mrc5 ht1080 ht29 sw480 sw620 dld1 rko caco2 lncap du145
        pc3cells panc1 u87 u87mg u251 t98g a431 a375 hacat t47d skbr3 bt474 saos2 hap1 hesc hescs
        hipsc hipscs pbmc pbmcs hff hffs hmec hmecs ls174t skov3 ovcar3 h4cells namalwa raji""",
    10090: """mef mefs imefs nih3t3 3t3 c2c12 raw264 j774 bmdm bmdms bmdc bmdcs n2a neuro2a mesc
        mescs b16 b16f10 4t1 l929 min6 imcd3 nsc34 ht22 bv2 baf3 el4 hepa1 aml12 c57bl c57bl6
        balb littermate littermates flfl floxflox rosa26 creert2""",
    10116: "pc12 nrk ins1 ins1e h9c2 rbl2h3 sprague wistar nrvm nrvms nrcm nrcms l6myotubes",
    559292: "by4741 by4742 w303 s288c sey6210 ypd sdn",
    4896: "emm",
    7227: """s2cells s2r kc167 uas w1118 imaginal instar fatbody fatbodies wingdisc wingdiscs
        eyedisc eyediscs ommatidia pupal""",
    6239: "n2animals n2worms op50 dauer l4larvae",
    7955: "hpf dpf morphant morphants",
    3702: "col0 hypocotyl hypocotyls rosette leaves protoplasts",
    8355: "eggextract eggextracts",
    9031: "dt40",
    9615: "mdck",
    10029: "chocells chok1",
}
# What the first release's cue finder lacked.
_MORE_MATERIALS = {
    9606: """hbmec hbmecs hdmec hmvec haec hcec hcaec beas2b calu3 hek293s expi293 nhdf nhek hcc1806
        hcc1937 hs578t sum159 zr75 h358 h1975 h23 h226 hcc827 pc9 miapaca bxpc3 aspc1 hep3b ln229
        sknbe imr32 molm13 mv411 ociaml3 kasumi1 molt4 nalm6 ramos daudi mm1s rpmi8226 skmel28
        22rv1 vcap hct15 lovo t84 wm266 lcls pdx biopsies volunteers""",
    10090: """bend3 mle12 mc38 ct26 llc1 mc3t3 c3h10t1 10t1 e14tg2a p19cells f9cells att20
        ibmdm ibmdms dc2 b6mice cd1mice dba2 fvb nodscid nsg fxfx loxlox lysmcre albcre nestincre
        tramp mmtv pymt mdx obob dbdb""",
    10116: """nrcf nrcfs nrcfb nrcfbs arvm arvms rbl a7r5 ar42j rin5f rinm5f c6cells c6glioma ref52
        rat1 rat2 frtl5 iec6 gh3 mcarh7777 longevans zucker fischer344""",
    559292: "yepd ypg ypgal ypraf scura scleu sk1 yph499 mata",
    4896: "yesmedium emm2",
    7227: "dmel bg3 osc oscs pupae pupa nmj nmjs eggchamber eggchambers nursecells marcm oregonr",
    6239: "ngm ht115 l1larvae hermaphrodite hermaphrodites youngadults",
    7955: "crispant crispants",
    3702: "cotyledon cotyledons siliques roottip roottips stomata",
    8355: "animalcap animalcaps xtc csfextract csfextracts tadpole tadpoles",
    9031: "df1 hamburger",
}
# An antibody's host and the serum in a medium say nothing about the genes.
_REAGENT_AFTER = re.compile(r"anti|igg|monoclonal|polyclonal|serum|mab$|secondary|two$")
_GLUED = re.compile(r"(?<=[A-Z0-9a-z])(?:mice|MEFs?|HeLa)$")
_GLUED_ENDS = ("mice", "mef", "mefs", "hela")
_APART = re.compile(r"[,;(]")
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
    def __init__(self, organisms: Organisms) -> None:
        self._cues: dict[str, tuple[int, bool]] = {}
        for organism in organisms:
            for name in sorted(organism.names()):
                if not name.isdigit():
                    self._cues.setdefault(fold(name), (organism.tax_id, True))
        for table, is_name in ((_NAMES, True), (_MATERIALS, False)):
            for tax_id, cues in table.items():
                self._cues |= dict.fromkeys(cues.split(), (tax_id, is_name))

        self._as_written: dict[str, int] = {}
        self._long_names: dict[str, dict[str, int]] = {}
        """Names of three words or more, by their first."""
        self._strains: dict[int, list[int]] = {}
        self._apart = _APART
        self._openers = self._find_openers()

    def learn(self, organisms: Organisms, memory: Memory) -> None:
        """Also find every rare organism, and the cell lines that training showed."""
        self._apart = re.compile(r"[,;()]")  # (dT)40 is no chicken cell line.
        strains = defaultdict(list)
        for organism in organisms.all():
            strains[organism.species or organism.tax_id].append(organism.tax_id)
            for name in sorted(organism.names()):
                self._add_name(name, organism.tax_id)
        self._strains = {one: same for same in strains.values() for one in same if len(same) > 1}
        listed = {cue: tax_id for tax_id, cues in _MORE_MATERIALS.items() for cue in cues.split()}
        stages = {f"{time}{unit}": 7955 for time in range(1, 121) for unit in ("hpf", "dpf")}
        for name, tax_id in (memory.cell_lines | listed | stages).items():
            self._cues.setdefault(name, (tax_id, False))
        self._openers = self._find_openers()

    def _find_openers(self) -> set[str]:
        """Every word that may begin a cue, so that `find` passes over the others at once."""
        beginnings = {cue[:end] for cue in self._cues for end in range(1, len(cue) + 1)}
        return {*beginnings, *self._long_names, *map(str.lower, self._as_written)}

    def _add_name(self, name: str, tax_id: int) -> None:
        words, shortest = _WORD.findall(name.lower()), _SHORTEST_WORD if name[1:].islower() else 3
        if len(words) > 2:
            self._long_names.setdefault(words[0], {}).setdefault("".join(words), tax_id)
        elif len(words) == 2 and len(name) >= _SHORTEST_WORD - 1:
            self._cues.setdefault("".join(words), (tax_id, True))
        elif len(words) == 1 and not name.isdigit() and len(name) >= shortest:
            # One word of thousands would often be an ordinary one in another letter case.
            self._as_written.setdefault(name, tax_id)

    def strains(self, tax_id: int) -> Sequence[int]:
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
            # `SD-N` is a yeast medium, but `SD, n` and `SD (n` are statistics.
            if cue and not self._apart.search(text, word.end, after.start):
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
