"""The sentence that best shows what a row's gene is."""

from bioid_core.genes.mentions import GeneMention
from bioid_core.genes.rows import GeneRow
from bioid_core.linker.names.glossary import Gloss, Glossary
from bioid_core.text.sentences import quote


def best_mention(row: GeneRow) -> GeneMention:
    """The use to show a curator: one that is typical of the row, and sure."""
    use = row.use

    def worth(each: GeneMention) -> tuple[bool, bool, bool, float]:
        sureness = each.chance("score") * each.chance("confidence")
        return each.status == "decision", each.use == use, each.role == "intervention", sureness

    return max(row.mentions, key=worth)


def evidence(row: GeneRow, glossary: Glossary) -> str:
    """With where it stands. What the paper says that the name is comes before a mere use of it."""
    for name in dict.fromkeys(each.written.name for each in row.mentions):
        for gloss in glossary.of(name):
            if _supports(gloss, row):
                return f"{gloss.where}: {gloss.quote}"
    best = best_mention(row)
    where = (
        f"Figure {best.panel}"
        if best.figure.lower().startswith("fig") and best.panel
        else best.figure
    )
    return f"{where}: {quote(best.source.text, best.annotation.start, best.annotation.end)}"


def _supports(gloss: Gloss, row: GeneRow) -> bool:
    if gloss.tax_id:
        return gloss.tax_id == row.tax_id
    if not row.identifiers:
        return not gloss.entries
    return not {each.key for each in gloss.entries}.isdisjoint(each.key for each in row.entries)
