"""Where on its pages each legend stands, for a person to check."""

from itertools import groupby

from PIL import ImageDraw

from bioid_core.formats.files import images
from bioid_core.formats.files.sources import Source
from bioid_core.formats.pdf.legends import Legend
from bioid_core.formats.pdf.typeset.document import opened
from bioid_core.formats.pdf.typeset.lines import Box
from bioid_core.text.article import LegendPlace, Region

_PICTURE_SIDE = 1100
_OUTLINE = (213, 94, 0)
_PADDING = 3


def place_of(legend: Legend) -> LegendPlace:
    regions = []
    for page, blocks in groupby(legend.blocks, key=lambda block: block.page):
        boxes: list[Box] = []
        for block in blocks:
            under = (
                boxes and boxes[-1].shared_width(block.box) > 0 and boxes[-1].top < block.box.top
            )
            boxes.append(Box.around([boxes.pop(), block.box]) if under else block.box)
        regions.append(Region(page.number, page.turn, (page.width, page.height), tuple(boxes)))
    return LegendPlace(tuple(regions), tuple(legend.doubts))


def page_picture(source: Source, region: Region) -> bytes:
    """A JPEG of the region's page, with the legend outlined."""
    scale = _PICTURE_SIDE / max(region.size)
    with opened(source) as document:
        picture = document.picture(region.page, region.turn, scale)
    drawing = ImageDraw.Draw(picture, "RGBA")
    for left, top, right, bottom in region.boxes:
        corners = (left - _PADDING, top - _PADDING, right + _PADDING, bottom + _PADDING)
        drawing.rectangle([edge * scale for edge in corners], (*_OUTLINE, 25), _OUTLINE, width=3)
    return images.encoded(picture)
