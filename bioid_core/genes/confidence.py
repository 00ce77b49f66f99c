"""The chance that an undecided row is right."""

from collections.abc import Sequence

from bioid_core.genes.rows import GeneRow


def estimate(rows: Sequence[GeneRow]) -> None:
    for row in rows:
        if row.identifiers and not row.is_decided:
            row.confidence = max(m.chance("score") * m.chance("confidence") for m in row.mentions)
