import re

import pytest

from bioid_core import Caption
from bioid_core.linker.evidence import Evidence
from bioid_core.text.article import Article, Passage
from bioid_core.text.captions import Annotation


@pytest.fixture(scope="session")
def link(pipeline):
    """The mentions of one legend, whose names stand in square brackets."""

    def call(marked, methods="", **evidence):
        text, spans = "", []
        for at, part in enumerate(re.split(r"[\[\]]", marked)):
            if at % 2:
                spans.append(Annotation(len(text), len(text + part), "protein"))
            text += part
        article = Article(
            captions=(Caption(id="1", article="A", text=text, annotations=tuple(spans)),),
            passages=(Passage("Methods", methods),) if methods else (),
        )
        (done,) = pipeline.annotate_article(article, evidence=Evidence(**evidence), keep_spans=True)
        return done.mentions

    return call
