from dataclasses import replace

import pytest

from bioid_app.importing.adding import add_articles
from bioid_app.importing.inputs import read_upload
from bioid_core.formats import Source, read_pasted
from bioid_core.text.article import Article, Passage
from bioid_core.text.captions import Caption
from db.queries.papers import articles
from db.soundness import faults

# Model-written legends of two papers.
LIVER = (
    "Loss of Atg7 leaves damaged mitochondria in the liver. Immunoblot of p62 and β-actin in fed "
    "and fasted mice of both sexes, with three animals for every lane.",
    "ULK1 gathers on the outer membrane. Sections were stained for Tom20 and Lamp1 after one day "
    "without food, and the boxed regions are enlarged on the right.",
    "Parkin is not needed for the early steps. Amounts of p62 in purified organelles from six "
    "animals of each genotype, as mean and standard deviation.",
    "A fatty diet worsens the injury. Enzymes in serum were measured weekly, and collagen was "
    "stained at the end of the twelfth week of feeding.",
    "Model of the pathway. Arrows show the steps that this study supports, and dashed lines those "
    "that are known from cultured cells alone.",
)
ROOTS = (
    "PIN2 moves to the lower side of a bent root. Seedlings were turned by ninety degrees and "
    "imaged every ten minutes for two hours in the dark.",
    "Auxin gathers in the elongation zone. The reporter was quantified along both flanks of twenty "
    "roots from three independent plates.",
)


class Shelf:
    """Adds copies to the default project, and reads back what is stored."""

    liver, roots = LIVER, ROOTS

    def __init__(self, lab):
        self.lab, self.store = lab, lab.store

    @staticmethod
    def paper(legends=LIVER, file="manuscript.pdf", **heading):
        """As a reader gives it."""
        name = heading.get("pmcid") or heading.get("doi") or file
        body = (Passage("Methods", f"All was done as for the first figure. {legends[0][::-1]}"),)
        article = Article(name=name, document=file, file_name=file, passages=body)
        labelled = ((f"Figure {n}", text) for n, text in enumerate(legends, 1))
        captions = (Caption(id=n, figure=n, article="", text=text) for n, text in labelled)
        return replace(article, **heading).holding(captions)

    @staticmethod
    def paste(numbers, name=""):
        text = "\n\n".join(f"Figure {n}. {LIVER[n - 1]}" for n in numbers)
        return read_pasted(text, article=name)[0]

    @staticmethod
    def sheet(*rows, header="figure,caption", encoding="utf-8"):
        lines = [header, *(",".join(f'"{cell}"' for cell in row) for row in rows)]
        content = "\n".join(lines).encode(encoding, "replace")
        return read_upload(Source.of_bytes("captions.csv", content)).articles[0][0]

    def add(self, *given, **options):
        return add_articles(self.store, self.lab.kb, None, given, **options)

    def all(self):
        with self.store.reading() as db:
            assert list(faults(db)) == []
            return [articles.read_article(db, at) for at in articles.article_keys(db, 1)]

    def labels(self):
        return [[each.id[-1] for each in stored.captions.values()] for stored in self.all()]


@pytest.fixture
def shelf(lab):
    return Shelf(lab)


@pytest.fixture
def any_shelf(any_lab):
    return Shelf(any_lab)
