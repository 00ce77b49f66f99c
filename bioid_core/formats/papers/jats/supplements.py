"""The supplementary files that a JATS article lists, some of which have figures' legends."""

import re
from itertools import pairwise

from bioid_core.formats.figure_labels import FIGURE, split_label
from bioid_core.formats.files.xml_parsing import Element, attribute
from bioid_core.formats.papers.jats.text import label_of, styled_text
from bioid_core.formats.papers.legends import Legend, opened
from bioid_core.formats.supplements import is_supplementary
from bioid_core.text.markup import Styled

# After "Additional file 2:", or after the full stop of the legend before it.
_OPENING = re.compile(rf"(?:^|(?<=[.:)] )|(?<=^[0-9] )|(?<=[Ff]ile [0-9] ))(?={FIGURE})")
_SEE = re.compile(r"(?i:cf|e\.g|also)[.:] $")
_NO_LEGEND = re.compile(r"(?i)\W*(?:source (?:data|code)|video|movie|(?:to|and) \w*[0-9])")
_FILE_NOTE = re.compile(r" ?\([A-Z]{3,4},? [0-9.]+ ?[kKM][bB]\)$")


def description(file: Element) -> Styled:
    """PMC may put it on the file itself, and not on the entry."""
    captions = (styled_text(file.find(path)) for path in ("{*}caption", "{*}media/{*}caption"))
    return next((caption for caption in captions if caption.text), Styled())


def figure_legends(file: Element) -> list[Legend]:
    label, described = label_of(file), description(file)
    if note := _FILE_NOTE.search(described.text):
        described = described.cut(0, note.start())
    is_labelled = not label or split_label(described.text)
    whole = described if is_labelled else Styled.joined([Styled(f"{label}."), described], " ")
    starts = [m.start() for m in _OPENING.finditer(whole.text) if _opens(whole.text, m.start())]
    place = f"line {file.sourceline}"
    found = (opened(place, whole.cut(*span)) for span in pairwise([*starts, len(whole.text)]))
    legends = [legend for legend in found if legend and legend.length]
    if len(legends) == 1:
        links = (attribute(each, "href") for each in file.iter("{*}*"))
        legends[0].images += list(filter(None, links))[:1]
    return legends


def _opens(text: str, start: int) -> bool:
    label = split_label(text[start : start + 100])
    if not label or _SEE.search(text[max(start - 6, 0) : start]):
        return False
    return is_supplementary(label[0]) and not _NO_LEGEND.match(label[1])
