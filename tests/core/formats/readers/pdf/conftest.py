import io
from itertools import cycle

import pytest
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Paragraph

SENTENCES = (
    "Cultures were grown overnight and moved to a fresh medium before they were collected.",
    "The signal rose within the first hour in every clone, and fell again once food returned.",
    "We next asked whether the same holds in primary cells taken from the liver of old mice.",
    "Neither drug changed the rate at which the vesicles formed, whatever the dose we tried.",
    "These results agree with earlier work on yeast, where the pathway was first described.",
    "It follows that the kinase acts early, before any membrane has gathered at the site.",
    "A second screen gave the same genes and added two that nobody had tied to this process.",
)


class Press:
    """Sets text and pictures on pages of 600 by 800 points, measured from the top left."""

    def __init__(self, **options):
        self._stream = io.BytesIO()
        self.canvas = Canvas(self._stream, pagesize=(600, 800), **options)
        self._sentences = cycle(SENTENCES)

    def text(self, text, top, left=50, width=500, size=8, font="Helvetica", pitch=1.25, **style):
        """A paragraph, with tags for markup. Gives the height at which the next line starts."""
        style = ParagraphStyle("", fontName=font, fontSize=size, leading=size * pitch, **style)
        paragraph = Paragraph(text, style)
        _, height = paragraph.wrap(width, 800)
        paragraph.drawOn(self.canvas, left, 800 - top - height)
        return top + height

    def lines(self, lines, top=60, left=50, size=10, font="Helvetica", pitch=1.4):
        self.canvas.setFont(font, size)
        for line in lines:
            top += size * pitch
            self.canvas.drawString(left, 800 - top, line)
        return top

    def body(self, top, sentences=12, before="", after="", **setting):
        text = " ".join([before, *(next(self._sentences) for _ in range(sentences)), after])
        return self.text(text, top, **{"size": 10, "font": "Times-Roman"} | setting)

    def columns(self, top, sentences=8, **setting):
        return max(self.body(top, sentences, left=x, width=243, **setting) for x in (50, 307))

    def picture(self, top, left=50, width=500, height=200, colour=(1, 0, 0)):
        """A coloured panel with lettering, as a drawn figure has."""
        self.canvas.setFillColorRGB(*colour)
        self.canvas.rect(left, 800 - top - height, width, height, stroke=0, fill=1)
        self.canvas.setFillColorRGB(0, 0, 0)
        self.lines(["A", "WT KO", "Time (min)"], top + height - 36, left + 4, size=8)
        return top + height + 8

    def turn_page(self):
        self.canvas.showPage()

    def pdf(self):
        self.canvas.save()
        return self._stream.getvalue()


@pytest.fixture
def new_press():
    return Press


@pytest.fixture
def press():
    return Press()


@pytest.fixture
def legends(read):
    def legends(press, reports=None):
        return {caption.id: caption.text for caption in read(press.pdf(), reports)}

    return legends
