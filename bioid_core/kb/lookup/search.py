"""The curator's search box: one query, whatever it holds."""

from collections.abc import Sequence

from bioid_core.kb.entry import Entry
from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.kb.lookup.identified import identified_by
from bioid_core.kb.organisms import MODEL_ORGANISMS
from bioid_core.text.folding import fold

_SHORTEST_PREFIX = 2


def search(
    kb: KnowledgeBase,
    query: str,
    *,
    organisms: Sequence[int] = (),
    prefer: Sequence[int] = (),
    limit: int = 10,
) -> list[Entry]:
    """Entries by identifier or locus code, then by name, start of name and words of full names.

    At each step the main organisms come before the rare ones. `organisms` filters, except for
    identifiers, and `prefer` orders. A malformed identifier raises InputError.
    """
    found = identified_by(kb, query)
    if not fold(query):
        return found

    def elsewhere(entry: Entry) -> bool:
        return entry.tax_id not in prefer

    def standing(entry: Entry) -> tuple[int, int]:
        # Orthologs share their human gene's count of papers, so the organism breaks the tie.
        return -entry.papers, (*MODEL_ORGANISMS, entry.tax_id).index(entry.tax_id)

    matches = kb.named(query, organisms=organisms)
    rare = [] if organisms else kb.rare_bearers(query)
    if preferred := [tax_id for tax_id in prefer if tax_id in rare]:
        matches += kb.named(query, organisms=preferred)
    matches.sort(key=lambda m: (elsewhere(m.entry), m.source != "symbol", standing(m.entry)))
    if prefer and not organisms and matches and elsewhere(matches[0].entry):
        # The name may be recorded only for the gene's orthologs, as Parkin is not for mouse.
        studied = max((match.entry for match in matches), key=lambda entry: entry.papers)
        found += kb.orthologs(studied, organisms=prefer)
    found += [match.entry for match in matches]
    if rare := rare[:limit]:
        others = [match.entry for match in kb.named(query, organisms=rare)]
        found += sorted(others, key=lambda entry: (-entry.papers, rare.index(entry.tax_id)))
    if len(set(found)) < limit and len(fold(query)) >= _SHORTEST_PREFIX:
        more = kb.completing(query, organisms=organisms, limit=5 * limit)
        if len(more) < limit:
            more += kb.described(query, organisms=organisms, limit=5 * limit, unfinished=True)
        if len(more) < limit and not organisms:
            more += kb.completing(query, limit=limit, rare=True)
        main = {each.tax_id for each in kb.organisms}
        found += sorted(more, key=lambda entry: (elsewhere(entry), entry.tax_id not in main))
    return list(dict.fromkeys(found))[:limit]
