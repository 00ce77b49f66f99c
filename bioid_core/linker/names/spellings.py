"""Other ways to spell a name as written, and the bare names inside it."""

import re
from collections.abc import Iterator
from functools import lru_cache

from bioid_core.text.folding import fold, squeeze

ORGANISM_PREFIXES = {
    "h": 9606, "hs": 9606, "hu": 9606, "m": 10090, "mm": 10090, "r": 10116, "y": 559292,
    "sc": 559292, "sp": 4896, "d": 7227, "dm": 7227, "ce": 6239, "z": 7955, "zf": 7955,
    "at": 3702, "x": 8355, "os": 39947,
}  # fmt: skip

_PREFIX = re.compile(r"([a-z]{1,2}|[A-Z][a-z])-?(?=[A-Z][A-Za-z0-9-]+)|[DX](?=[a-z]{3}|[A-Z]{3})")
_NUMERALS = "I II III IV V VI VII VIII IX X XI XII XIII XIV XV XVI XVII XVIII".split()
_ROMAN = {numeral: str(at) for at, numeral in enumerate(_NUMERALS, 1)}
_ROMAN_END = re.compile(rf"(?<=[A-Za-z ‐-])(?:{'|'.join(_NUMERALS)})$")
_GREEK_WORD = re.compile("alpha|beta|gamma|delta|epsilon|kappa|zeta|theta")
_INITIALS = {"theta": "q"}
_GREEK_OF = {"a": "alpha", "b": "beta", "g": "gamma"}
_LATIN_FOR_GREEK = re.compile(r"(?<![A-Za-z])[abg](?=[‐-]|[0-9]$)")
_SERIES = re.compile(r"(.*?)([0-9]+|[A-Za-zα-ω])((?:\s*[/,]\s*(?:[0-9]+|[A-Za-zα-ω]))+)")
_MICRO_RNA = re.compile(r"(?:mir|mirna|microrna)([0-9]+[a-z]?)")
_COLLAGEN = re.compile(
    r"(?:collagen|col)(?:type)?([0-9]+|vii|vi|iv|iii|ii|v|i)(?:a|alpha)?([1-6])?"
)
_DECORATION = re.compile(
    r"(?i:^(?:phospho|poly|mono|pro|pre|anti|cleaved|human|mouse|murine|rat|yeast)[ ‐-]?)"
    r"|^[pPαβγNC][‐-]|^[γΔ]|^P(?=[a-z]{3}[‐-][0-9])"
    r"|[ ‐-]?\(?[A-Z][0-9]{2,4}[A-Z]\)?$|(?<=[0-9])K[0-9]+(?:me[0-9]?|ac|ub)$"
    r"|(?<=[0-9])p$|(?<=[A-Z0-9])s$|(?<=[a-z]{4})s$|[‐-](?:[35]p|[α-ε])$"
    r"|(?i:[ ‐-](?:proteins?|genes?|mRNA|WT|KO)$)"
)
_PARTS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+|[^\W_]")
_BETWEEN_NAMES = re.compile(
    r"[\s()\[\]/:;,_]+|(?<=[A-Za-z0-9]{3})[‐–-](?=[A-Za-z]{3})|(?<=[0-9]{2})(?=[A-Z][A-Za-z]{2})"
)
_SHORTEST = 2


def prefix(name: str) -> str:
    """What may be an organism's initials, in lower case: `tg` for `TgATG8`."""
    match = _PREFIX.match(name)
    return match[0].lower().rstrip("-") if match else ""


def prefix_organism(name: str) -> int | None:
    """The organism that a name such as `hMOF` or `AtSOG1` announces."""
    return ORGANISM_PREFIXES.get(prefix(name))


@lru_cache(maxsize=2_000)
def respellings(name: str) -> list[str]:
    """Folded names that mean the same: `COX4` for `COXIV`, `ERK1` and `ERK2` for `ERK1/2`."""
    found = [name, _ROMAN_END.sub(lambda match: _ROMAN[match[0]], name)]
    if series := _SERIES.fullmatch(name):
        found += [series[1] + end for end in (series[2], *re.split("[/,]", series[3])[1:])]
    elif "/" in name:
        found += name.split("/")
    found.append(_LATIN_FOR_GREEK.sub(lambda match: _GREEK_OF[match[0]], name))
    if len(words := re.split(r"[ ‐-]+", name)) == 2:
        found.append(words[1] + words[0])  # β1 integrin
    found = [fold(each) for each in found]
    found += [_GREEK_WORD.sub(lambda m: _INITIALS.get(m[0], m[0][0]), each) for each in found]
    if micro := _MICRO_RNA.fullmatch(found[0]):
        # One mature microRNA can come from several numbered genes.
        found += [f"mir{micro[1]}{copy}" for copy in ("", "1", "2")]
    if collagen := _COLLAGEN.fullmatch(found[0]):
        found.append(f"col{_ROMAN.get(collagen[1].upper(), collagen[1])}a{collagen[2] or 1}")
    return _others(found, name)


@lru_cache(maxsize=2_000)
def bare_names(name: str) -> list[str]:
    """Folded names left without affixes and mutations: `MOF` for `hMOF`, `Atg8` for `Atg8p`."""
    found = [name[match.end() :]] if (match := _PREFIX.match(name)) else []
    found += [_DECORATION.sub("", each) for each in (name, *found)]
    return _others([*map(fold, found), *(r for each in found for r in respellings(each))], name)


def parts(name: str) -> list[str]:
    """The folded names in a compound one: `Kip1` and `p27` in `p27(Kip1)` and in `p27Kip1`."""
    return _others([fold(part) for part in _BETWEEN_NAMES.split(name) if len(part) > 2], name)


def beginnings(name: str) -> Iterator[str]:
    """The folded name with more and more of its end cut off: `LAMP2` for `LAMP-2A`."""
    parts = _PARTS.findall(name)[:8]
    cuts = {fold("".join(parts[:kept])) for kept in range(1, len(parts))}
    if squeeze(name)[-1:].isalpha():
        cuts.add(fold(name)[:-1])
    yield from sorted((cut for cut in cuts if len(cut) > _SHORTEST), key=len, reverse=True)


def _others(found: list[str], name: str) -> list[str]:
    own = fold(name)
    return [each for each in dict.fromkeys(found) if len(each) >= _SHORTEST and each != own][:8]
