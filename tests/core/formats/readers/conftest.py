import io

import pytest
from PIL import Image


@pytest.fixture(scope="session")
def picture():
    def picture(colour, format="PNG", size=(120, 90), mode="RGB", **options):
        stream = io.BytesIO()
        Image.new(mode, size, colour).save(stream, format, **options)
        return stream.getvalue()

    return picture


@pytest.fixture(scope="session")
def colours():
    """For each of a paper's figures, which of red, green and blue its image is."""

    def colour(content):
        pixel = Image.open(io.BytesIO(content)).getpixel((5, 5))
        return ("red", "green", "blue")[pixel.index(max(pixel))]

    return lambda caption: {figure.label: colour(figure.image) for figure in caption.paper.figures}


@pytest.fixture(scope="session")
def styles():
    return lambda caption: [(caption.text[m.start : m.end], m.style) for m in caption.markup]


@pytest.fixture(scope="session")
def legends():
    return lambda captions: [(caption.figure, caption.text) for caption in captions]
