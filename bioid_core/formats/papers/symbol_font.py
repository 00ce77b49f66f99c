"""The Symbol font, in which older manuscripts type α as an "a"."""

import re

# Capitals that look as the Latin ones do stay Latin.
SYMBOL_FONT = str.maketrans(
    "abcdefghijklmnopqrstuvwxyzCDFGHJLPQRSUVWXY", "αβχδεφγηιϕκλμνοπθρστυϖωξψζΧΔΦΓΗϑΛΠΘΡΣΥςΩΞΨ"
) | str.maketrans("\xa2\xa3\xa5\xab\xac\xad\xae\xaf\xb2\xb3\xb4\xb7\xb9\xbb", "′≤∞↔←↑→↓″≥×•≠≈")
_PRIVATE_TWIN = re.compile("[\uf020-\uf0ff]")
_PICTURES = re.compile("(?i)dings|dingbats")


def shown_text(text: str, font: str) -> str:
    if _is_symbol(font):
        return _PRIVATE_TWIN.sub(lambda m: chr(ord(m[0]) & 0xFF), text).translate(SYMBOL_FONT)
    # Word keeps Symbol's letters as private-use twins, which outlive a change of font.
    return _PRIVATE_TWIN.sub(lambda m: shown_character(ord(m[0]), font), text)


def shown_character(code: int, font: str) -> str:
    """One that was inserted by its number."""
    is_twin = 0xF020 <= code <= 0xF0FF
    if _PICTURES.search(font) or not 0x20 <= code < 0x10000 or 0xD800 <= code < 0xE000:
        return "\ufffd"
    return chr(code & 0xFF).translate(SYMBOL_FONT) if is_twin else shown_text(chr(code), font)


def _is_symbol(font: str) -> bool:
    return font.lower().replace(" ", "") in ("symbol", "symbolmt", "standardsymbolsl")
