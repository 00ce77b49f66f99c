"""Names for articles and captions."""

import re

_PMCID = re.compile(r"(?:https?://\S+/)?PMC ?([0-9]+)(?:\.[0-9]+)?/?", re.IGNORECASE)
_DOI = re.compile(r"(?:doi:\s*|(?:https?://)?(?:dx\.)?doi\.org/)?(10\.[0-9]{4,9}/\S+)", re.I)
_PMID = re.compile(
    r"(PMID:?\s*|(?:https?://)?pubmed\.ncbi\.nlm\.nih\.gov/)?([1-9][0-9]{0,8})/?", re.IGNORECASE
)


def as_pmcid(value: str, *, bare: bool = False) -> str:
    """`PMC<digits>`, or nothing. With `bare`, digits alone are known to be a PMCID."""
    value = value.strip()
    match = _PMCID.fullmatch(f"PMC{value}" if bare and value[:1].isdigit() else value)
    return f"PMC{match[1]}" if match else ""


def as_pmid(value: str, *, bare: bool = False) -> str:
    """The digits, or nothing. With `bare`, digits alone are known to be a PMID."""
    match = _PMID.fullmatch(value.strip())
    return match[2] if match and (bare or match[1]) else ""


def as_doi(value: str) -> str:
    match = _DOI.fullmatch(value.strip())
    return match[1] if match else ""


def article_name(*, pmcid: str = "", article: str = "", doi: str = "") -> str:
    return (
        as_pmcid(pmcid, bare=True)
        or as_pmcid(article)
        or as_doi(article)
        or article.strip()
        or as_doi(doi)
        or doi.strip()
    )


class UniqueIds:
    """Keeps ids apart within a file: a second "Figure 1" becomes "Figure 1 (2)"."""

    def __init__(self) -> None:
        self._uses: dict[str, int] = {}

    def claim(self, wanted: str) -> str:
        name = wanted
        while name in self._uses:
            self._uses[wanted] += 1
            name = f"{wanted} ({self._uses[wanted]})"
        self._uses[name] = 1
        return name
