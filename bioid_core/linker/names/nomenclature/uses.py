"""What the way a gene is written says of its use: a driver, a promoter, a marker or a control."""

import re

from bioid_core.linker.names.nomenclature.words import END, START, TAG, WORDS, WORM_NAME, Place
from bioid_core.text.captions import Use


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text.format_map(WORDS | {"END": END, "START": START, "TAG": TAG}))


DRIVEN = _pattern(
    r"(?:p|pro|prom)?(?:[-.: ]?(?:(?:{linkers}|{fluorescent})[-:]){{0,3}}(?<! ){drivers}{END}"
    r"| G(?:al|AL)4{END}|(?:ts)? ?>>? ?(?![\d.]|stop)[^\W_])"
)
"""What follows the promoter of a driver."""
_PROMOTED = _pattern(
    r"(?:p|pro|Pro|prom)::?\w|(?:pr|pro|prom)-\w|::?{enzymatic_reporters}{END}"
    r"|::?(?:{TAG}[-:]+(?!{TAG}|{linkers})[A-Z]"
    r"|(?!{TAG}|{linkers}|{cassettes})[A-Za-z][\w.-]+[-:]{TAG})"
)
_REPORTER_MOUSE = _pattern(r"-{fluorescent} (?:transgenic |reporter |knock-in )?m(?:ice|ouse)")
_REPORTED = _pattern(r":(?:{linkers}-?)?{TAG}")
_WORM_NAME = re.compile(WORM_NAME)
_PROMOTER_MARK = _pattern(r"{START}(?:P|p|[Pp]ro)_?$")
_TRANSGENE = _pattern(r"{START}(?:Tg(?:BAC)?|Et|Gt) ?[(\[](?:-?[\d.]+ ?(?:kb)?)?$")
_DRIVING = _pattern(r"(?:driven by|control of|under|from|using) (?:the |an? )?(?:[\w-]+ )?$")
_RESPONDING = _pattern(r"{START}{responders}[-_.: ]{{0,2}}(?:{TAG}[-:.]+)?$")
_FUSED_AFTER = _pattern(r"[-:.]{{0,2}}{fluorescent}")
_FUSED_BEFORE = _pattern(r"{fluorescent}[-:.]{{1,2}}$")
_TOOL, _DRIVER, _MARKER, _SELECTABLE, _TAG = map(
    _pattern, ("{always_tools}", "{drivers}", "{markers}", "{selectable}", "{TAG}")
)
_CALLED_MARKER = _pattern(
    r",? \(?(?:(?:was|is|served|serves|used|as|an?) )+(?:[\w-]+ ){{0,2}}marker"
    r"| \((?:[\w-]+ ){{1,2}}marker"
)
_CALLED_CONTROL = _pattern(
    r"(?:(?:,| and| or|, and) [\w-]+){{0,3}}[,:]? \(?"
    r"(?:(?:mRNA|protein|levels?|expression|w(?:as|ere)|is|are|serve[sd]?|used?|shown|"
    r"included|probed|blotted|detected|as|an?|the|for) )*"
    r"(?:(?:loading|internal|endogenous|normali[sz]ation) (?:control|reference|standard)"
    r"|as (?:an? |the )?(?:(?:negative|positive|input) )?controls?{END}"
    r"|(?:reference|housekeeping) gene|normali[sz]ation|control for (?:\w+ )?loading"
    r"|(?:to \w+|shows?|confirms?) equal (?:protein )?loading)"
)
_CONTROL_BEFORE = _pattern(
    r"(?:normali[sz]ed (?:to|against|with|by)|(?:loading|internal) controls?[,:]?"
    r"|(?:reference|housekeeping) genes?,?) (?:the |that of )?\(?(?:[αβγ]-)?$"
)


def use_of(place: Place, variant: str) -> Use | None:
    before, name, after = place.before[-40:], place.name, place.after
    if _is_promoter(before, name, after) or _is_tool(before, name, after, variant):
        return "tool"
    if _CALLED_CONTROL.match(after) or (
        ("ormali" in before or "control" in before or "gene" in before)
        and _CONTROL_BEFORE.search(before)
    ):
        return "control"
    if before[-1:] != " " and _RESPONDING.search(before[-20:]) and not _TAG.fullmatch(name):
        return "studied"
    return None


def _is_promoter(before: str, name: str, after: str) -> bool:
    if DRIVEN.match(after) or _REPORTER_MOUSE.match(after):
        return not _TAG.fullmatch(name)
    if after.startswith(" promoter"):
        return bool(_DRIVING.search(before))
    if before.endswith(":"):
        return False
    if _PROMOTER_MARK.search(before[-5:]):
        # `pAkt` is phosphorylated, and `pRab5-GFP` a plasmid.
        return (
            ":" in after[:2]
            or (before.endswith(("P", "P_")) and after[:1] != " ")
            or _WORM_NAME.fullmatch(name) is not None
        )
    if ":" in after[:12] and _TRANSGENE.search(before):
        return True
    # Zebrafish write a promoter's gene in lower case, before one colon.
    return bool(_PROMOTED.match(after) or (name[0].islower() and _REPORTED.match(after)))


def _is_tool(before: str, name: str, after: str, variant: str) -> bool:
    if _TOOL.fullmatch(name):
        return True
    if _DRIVER.fullmatch(name):
        return (
            before[-1:] not in ("", " ", "(") or after[:1] in (">", "/", ";") or " driver" in after
        )
    if _MARKER.fullmatch(name) and (_FUSED_AFTER.match(after) or _FUSED_BEFORE.search(before)):
        return True
    if _SELECTABLE.fullmatch(name):
        return before.endswith("::") or after.startswith("(+)") or variant in ("ed3", "su1006")
    return before.endswith(" marker ") or bool(_CALLED_MARKER.match(after))
