import pytest

from bioid_core.formats import published_name

TYPED = {
    "PMC123": [
        "pmc123",
        "PMC 123",
        "PMCID: PMC123.",
        "PMCID:123",
        "PMC123.2",
        "https://www.ncbi.nlm.nih.gov/pmc/articles/PMC123/?report=classic",
        "pmc.ncbi.nlm.nih.gov/articles/PMC123/figure/F1/",
        "https://europepmc.org/article/PMC/PMC123#free-full-text",
    ],
    "123": [
        "PMID: 123",
        "pmid123",
        "https://pubmed.ncbi.nlm.nih.gov/123/?from=search",
        "www.ncbi.nlm.nih.gov/pubmed/123",
        "https://europepmc.org/article/MED/123",
    ],
    "10.1000/a.1(2)": [
        "doi:10.1000/a.1(2)",
        "DOI 10.1000/a.1(2).",
        "doi: https://doi.org/10.1000/a.1(2)",
        "doi.org/10.1000/a.1(2)",
        "http://dx.doi.org/10.1000%2Fa.1%282%29",
        "https://www.doi.org/10.1000/a.1(2)?via=mail",
        "https://example.org/doi/full/10.1000/a.1(2)#fig1",
        "https://example.org/articles/10.1000/a.1(2)/full",
        "https://example.org/article?id=10.1000/a.1(2)&type=printable",
    ],
    "10.1101/2024.01.24.243017": [
        "https://www.biorxiv.org/content/10.1101/2024.01.24.243017v2.full.pdf+html",
        "medrxiv.org/content/10.1101/2024.01.24.243017",
        "https://www.biorxiv.org/content/biorxiv/early/2024/01/26/2024.01.24.243017.full.pdf",
    ],
    "10.64898/2025.12.03.691234": [
        "https://www.biorxiv.org/content/10.64898/2025.12.03.691234v1",
        "https://www.biorxiv.org/content/biorxiv/early/2025/12/05/2025.12.03.691234.full.pdf",
        "https://biorxiv.org/cgi/content/short/2025.12.03.691234v1",
    ],
    "10.1101/2025.06.03.651234": [
        "https://www.biorxiv.org/content/biorxiv/early/2026/02/05/2025.06.03.651234.full.pdf",
    ],
    "10.1101/571462": ["https://www.biorxiv.org/content/early/2019/03/08/571462"],
    "PPR7": ["ppr7", "https://europepmc.org/article/PPR/PPR7"],
    "10.1000/pmc123": ["10.1000/pmc123", "https://doi.org/10.1000/pmc123"],
    "": ["123", "PMC", "My draft", "PMC123.xml", "papers/PMC123", "old.papers/PMC123/main.xml"],
}


@pytest.mark.parametrize(("typed", "name"), [(t, n) for n, forms in TYPED.items() for t in forms])
def test_identifiers_as_people_paste_them(typed, name):
    assert published_name(typed) == name
