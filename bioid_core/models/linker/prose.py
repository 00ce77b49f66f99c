"""What a paper's title, abstract and body say: organisms, abbreviations and accessions."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from bioid_core.models.linker.cues import Cue, CueFinder, words_of
from bioid_core.models.linker.organism_classifier import Bag, OrganismClassifier, bag_of
from bioid_core.text.abbreviations import Definition, definitions
from bioid_core.text.article import Article
from bioid_core.text.folding import fold
from bioid_core.text.identifiers import GENE, UNIPROT

LONGEST_BODY = 300_000
"""Characters. The rest of a longer one is not read."""

_OFTEN = (3, 8, 20)
_LEAST_CUES = 6
_NEXT_WORD = re.compile(r" ([\w‐-]{2,20})")
_ACCESSION = re.compile(
    r"\b(?:[OPQ][0-9][A-Z0-9]{3}[0-9]|[A-NR-Z][0-9](?:[A-Z][A-Z0-9]{2}[0-9]){1,2})\b"
)
_GENE_ID = re.compile(r"(?i:gene ?ID|entrez(?: gene)?(?: ID)?)s?[:# ]+([1-9][0-9]{0,11})\b")
_DATABASE_ID = re.compile(
    r"\b(?:FBgn[0-9]{7}|WBGene[0-9]{8}|ZDB-GENE-[0-9-]+[0-9]|(?:MGI|RGD|HGNC):[0-9]+)"
)


def body_of(paper: Article) -> str:
    return "\n".join(paragraph.text for paragraph in paper.body)[:LONGEST_BODY]


def prose_bag(front: str, body_words: Iterable[str]) -> Bag:
    """Nearly every paper says "mouse" somewhere, so the body's words go by their frequency."""
    counts = Counter(body_words)
    often = (
        f"{word}×{n}"
        for word, count in counts.items()
        if count >= _OFTEN[0]
        for n in _OFTEN
        if count >= n
    )
    return {*bag_of(front, words_of(front)), *often}


class Prose:
    def __init__(
        self, paper: Article, finder: CueFinder, classifier: OrganismClassifier | None
    ) -> None:
        front, body = f"{paper.title} {paper.abstract}", body_of(paper)
        words = words_of(body)
        self.text = body
        self.has_body = bool(words)
        self.words = bag_of(body, words)
        self.cues = list(finder.find(body, words))
        """In the body."""
        self.introductions: dict[str, list[Cue]] = defaultdict(list)
        """By folded word, the organisms' names that stand just before it."""
        for text, cues in ((body, self.cues), (front, finder.find(front, words_of(front)))):
            for cue in cues:
                if cue.is_name and (after := _NEXT_WORD.match(text, cue.end)):
                    self.introductions[fold(after[1])].append(cue)
        self.definitions: list[tuple[str, Definition]] = [(body, d) for d in definitions(body)]
        self.identifiers = set(_identifiers(f"{front} {body}"))
        self._classifier = classifier
        if classifier:
            bag = prose_bag(front, (word.text for word in words))
            self._guesses = classifier.probabilities([bag])[0]

    def guess(self, tax_id: int) -> float:
        return float(self._guesses[self._classifier.column(tax_id)]) if self._classifier else 0.0

    def plausible(self, least_guess: float) -> list[int]:
        cued = Counter(cue.tax_id for cue in self.cues)
        guessed = self._classifier.organisms if self._classifier else ()
        return [
            *(tax_id for tax_id, count in cued.items() if count >= _LEAST_CUES),
            *(tax_id for tax_id in guessed if self.guess(tax_id) >= least_guess),
        ]


def _identifiers(text: str) -> Iterator[str]:
    yield from (UNIPROT + accession for accession in _ACCESSION.findall(text))
    yield from (GENE + gene_id for gene_id in _GENE_ID.findall(text))
    yield from _DATABASE_ID.findall(text)
