"""HTML tags and character references in a caption, turned into text and markup."""

import html
import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from html.entities import html5

from bioid_core.text.markup import Run, Style, Styled

TAG_STYLES: dict[str, Style] = {
    **dict.fromkeys(("i", "em", "italic"), "italic"),
    **dict.fromkeys(("b", "strong", "bold"), "bold"),
    "sup": "sup",
    "sub": "sub",
}
_BLOCKS = "p|div|br|li|ul|ol|h[1-6]|title|caption|figcaption|figure|label"
_INLINE = "|".join(TAG_STYLES) + "|a|u|span|font|small|abbr|sc|underline|xref|ext-link|img"
_TOKEN = re.compile(
    rf"<(?P<end>/)?(?:(?P<block>{_BLOCKS})|(?P<inline>{_INLINE}))"
    r"(?P<attributes>\s+[\w:-]+\s*=[^<>]{0,2000})?\s*(?P<empty>/)?>"
    r"|&(?:#[0-9]{1,7}|#x[0-9a-f]{1,6}|(?P<name>[a-z][a-z0-9]{1,31}));",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Rendered:
    styled: Styled
    origins: list[int]
    """Where each of its characters stood in the HTML."""

    def span(self, start: int, end: int) -> tuple[int, int]:
        """What became of a stretch of the HTML; empty if it was all tags."""
        start, end = bisect_left(self.origins, start), bisect_right(self.origins, end - 1)
        text = self.styled.text[start:end]
        return end - len(text.lstrip()), start + len(text.rstrip())


def rendered(source: str) -> Rendered | None:
    """None for a text without tags or references."""
    tokens = list(_tokens(source)) if "<" in source or "&" in source else []
    if not tokens:
        return None
    runs: list[Run] = []
    origins: list[int] = []
    depth: Counter[Style] = Counter()
    after_space = True

    def add(character: str, origin: int) -> None:
        nonlocal after_space
        is_space = character in " \t\r\n"
        if not (is_space and after_space):
            runs.append((" " if is_space else character, tuple(+depth)))
            origins.append(origin)
        after_space = is_space

    position = 0
    for token in (*tokens, None):
        for index in range(position, token.start() if token else len(source)):
            add(source[index], index)
        if token is None:
            break
        position = token.end()
        if token["block"]:
            add(" ", token.start())
        elif not token["inline"]:
            for character in html.unescape(token[0]):
                add(character, token.start())
        elif (style := TAG_STYLES.get(token["inline"].lower())) and not token["empty"]:
            depth[style] = max(depth[style] + (-1 if token["end"] else 1), 0)
    styled = Styled.of_runs(runs)
    text = styled.text.rstrip()
    return Rendered(styled.tidied(text), origins[: len(text)])


def _tokens(source: str) -> Iterator[re.Match[str]]:
    matches = list(_TOKEN.finditer(source))
    closed = {_name(match): match.start() for match in matches if match["end"]}
    for match in matches:
        if not (name := _name(match)):
            is_token = not match["name"] or f"{match['name']};" in html5
        else:
            # Mouse alleles such as H2<b> and Oca2<p> follow their gene, and are never closed.
            is_allele = source[match.start() - 1 : match.start()].isalnum() and name != "br"
            is_plain = not (match["end"] or match["attributes"] or match["empty"])
            is_token = not (is_allele and is_plain and closed.get(name, -1) < match.start())
        if is_token:
            yield match


def _name(token: re.Match[str]) -> str:
    return (token["block"] or token["inline"] or "").lower()
