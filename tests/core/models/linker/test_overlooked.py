import pytest

from bioid_core.linker.names.overlooked import with_overlooked
from bioid_core.recognizer.found import Found
from bioid_core.recognizer.spans import FoundSpan
from bioid_core.text.article import Article, Passage
from bioid_core.text.captions import Caption
from bioid_core.text.markup import Markup

NEAR = FoundSpan(0, 3, "gene", 0.4)


@pytest.mark.parametrize(
    ("name", "uses", "markup", "paper", "is_added"),
    [
        ("per", 3, [Markup(0, 3, "italic")], {}, True),
        ("per", 3, [], {"title": "PER sets the clock"}, True),
        ("qzx", 3, [], {"passages": (Passage("Results", "We mapped qzx (CG4005)."),)}, True),
        ("per", 3, [], {}, False),
        ("per", 2, [Markup(0, 3, "italic")], {}, False),
        ("qzx", 3, [Markup(0, 3, "italic")], {}, False),
    ],
)
def test_near_misses_count_when_they_recur_and_the_paper_shows_a_gene(
    kb, name, uses, markup, paper, is_added
):
    caption = Caption(id="1", article="A", text=f"{name} flies.", markup=tuple(markup))
    article = Article(captions=(caption,) * uses, **paper)
    assert with_overlooked(article, [Found([], [NEAR])] * uses, kb) == [[NEAR] * is_added] * uses
