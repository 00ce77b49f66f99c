"""Names for articles and captions, from identifiers as people type and paste them."""

import re
from urllib.parse import unquote

_LINK = r"(?:https?://[^\s/]+|(?:[\w-]+\.)+(?:org|com|gov|net))/"
_REST_OF_LINK = r"(?:[/?#&]\S*)?"
_PMCID = re.compile(
    rf"(?:PMCID:?\s*(?:PMC ?)?|(?P<link>{_LINK}(?:\S*[/=])?)?PMC[ :]?)"
    rf"(?P<number>[0-9]+)(?:\.[0-9]+)?(?(link){_REST_OF_LINK}|/?)",
    re.IGNORECASE,
)
_PMID = re.compile(
    r"(?P<named>(?:PMID|PubMed(?: ?ID)?):?\s*|(?:https?://)?(?:www\.)?(?P<link>"
    r"pubmed(?:\.ncbi\.nlm\.nih)?\.gov/|ncbi\.nlm\.nih\.gov/(?:m/)?pubmed/"
    r"|europepmc\.org/(?:article|abstract)/MED/))?"
    rf"(?P<number>[1-9][0-9]{{0,8}})(?(link){_REST_OF_LINK}|/?)",
    re.IGNORECASE,
)
_PREPRINT = re.compile(
    rf"(?:(?:https?://)?(?:www\.)?europepmc\.org/\S+/)?PPR ?([0-9]+){_REST_OF_LINK}", re.IGNORECASE
)
_DOI = re.compile(r"10\.[0-9]{4,9}/\S+")
_DOI_PREFIX = re.compile(r"doi:?\s*", re.IGNORECASE)
_DOI_IN_LINK = re.compile(
    rf"{_LINK}(?:\S*?(?:[/=]|doi:))??(10\.[0-9]{{4,9}}(?:/|%2F)[^\s?#&]+)(?:[?#&]\S*)?", re.I
)
_VIEW = re.compile(r"(?:/(?:full|abstract|e?pdf|html|figures(?:/[0-9]+)?)|\.pdf)?/?$")
# bioRxiv and medRxiv add the version and the view, and some of their links hold no prefix.
_RXIV = re.compile(
    r"(?:https?://)?(?:www\.)?(?:bio|med)rxiv\.org/(?:cgi/)?(?:content|lookup)/(?:(?!early)[a-z]+/)?"
    r"(?:(10\.[0-9]{4,9})(?:/|%2F)|early/[0-9/]{11})?([0-9]{4,}(?:\.[0-9]+)*)\S*",
    re.IGNORECASE,
)
_NEW_RXIV_PREFIX_SINCE = "2025.12"
_LONGEST = 500


def _typed(value: str) -> str:
    """Without the full stop that ends a citation."""
    return value.strip().rstrip(".,;") if len(value) <= _LONGEST else ""


def as_pmcid(value: str, *, bare: bool = False) -> str:
    """`PMC<digits>`, or nothing. With `bare`, digits alone are known to be a PMCID."""
    value = _typed(value)
    match = _PMCID.fullmatch(f"PMC{value}" if bare and value[:1].isdigit() else value)
    return f"PMC{match['number']}" if match and not _DOI.search(value) else ""


def as_pmid(value: str, *, bare: bool = False) -> str:
    """The digits, or nothing. With `bare`, digits alone are known to be a PMID."""
    match = _PMID.fullmatch(_typed(value))
    return match["number"] if match and (bare or match["named"]) else ""


def as_preprint(value: str) -> str:
    """Europe PMC's `PPR<digits>`, or nothing."""
    match = _PREPRINT.fullmatch(_typed(value))
    return f"PPR{match[1]}" if match else ""


def as_doi(value: str) -> str:
    value = _typed(value)
    if prefix := _DOI_PREFIX.match(value):
        value = value if value.lower().startswith("doi.org") else value[prefix.end() :]
    if _DOI.fullmatch(value):
        return value
    if match := _RXIV.fullmatch(value):
        # The number starts with the day of the first version, whose prefix later ones keep.
        is_new = "." in match[2] and match[2] >= _NEW_RXIV_PREFIX_SINCE
        return f"{match[1] or ('10.64898' if is_new else '10.1101')}/{match[2]}"
    match = _DOI_IN_LINK.fullmatch(value)
    return _VIEW.sub("", unquote(match[1])) if match else ""


def published_name(value: str) -> str:
    """The PMCID, DOI, PMID or preprint id that a text plainly is, or nothing."""
    return as_pmcid(value) or as_doi(value) or as_pmid(value) or as_preprint(value)


def article_name(*, pmcid: str = "", article: str = "", doi: str = "", pmid: str = "") -> str:
    return (
        as_pmcid(pmcid, bare=True)
        or published_name(article)
        or article.strip()
        or as_doi(doi)
        or as_pmid(pmid, bare=True)
        or doi.strip()
    )


class UniqueIds:
    """Keeps ids apart: a second "Figure 1" `within` one article becomes "Figure 1 (2)"."""

    def __init__(self) -> None:
        self._uses: dict[str, int] = {}

    def claim(self, wanted: str, within: str = "") -> str:
        name = wanted
        while f"{within}\0{name}" in self._uses:
            self._uses[f"{within}\0{wanted}"] += 1
            number = self._uses[f"{within}\0{wanted}"]
            name = f"{wanted} ({number})"
        self._uses[f"{within}\0{name}"] = 1
        return name
