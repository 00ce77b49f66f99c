"""One spelling for all the ways a name is typeset."""

import re
import unicodedata

_GREEK = dict(
    zip(
        "αβγδεζηθικλμνξοπρσςτυφχψω",
        [
            "alpha",
            "beta",
            "gamma",
            "delta",
            "epsilon",
            "zeta",
            "eta",
            "theta",
            "iota",
            "kappa",
            "lambda",
            "mu",
            "nu",
            "xi",
            "omicron",
            "pi",
            "rho",
            "sigma",
            "sigma",
            "tau",
            "upsilon",
            "phi",
            "chi",
            "psi",
            "omega",
        ],
        strict=True,
    )
)
# Authors type ß for β and ∆ (increment) for Δ.
_SPELLED = str.maketrans(
    _GREEK | {letter.upper(): name for letter, name in _GREEK.items()} | {"ß": "beta", "∆": "delta"}
)
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")
_PUNCTUATION = bytes(code for code in range(128) if not chr(code).isalnum() and chr(code) != "\n")


def squeeze(name: str) -> str:
    """Drop punctuation, spaces and accents and spell Greek letters out, keeping letter case."""
    if not name.isascii():
        name = unicodedata.normalize("NFKD", name).translate(_SPELLED)
    return name if name.isalnum() else _NOT_ALPHANUMERIC.sub("", name)


def squeezed_lines(text: str) -> bytes:
    """`squeeze` for very many names, each of which ends a line; in UTF-8."""
    if not text.isascii():
        text = _NOT_ASCII.sub(lambda run: squeeze(run[0]), text)
    return text.encode("utf-8", "replace").translate(None, _PUNCTUATION)


def fold(name: str) -> str:
    """The key a name is looked up by: `TNF‐α`, `Tnf alpha` and `TNFalpha` share one."""
    return squeeze(name).lower()
