"""Training examples for genes that share their name with a tag.

In curated captions Myc and MBP are nearly always tags, so a linker would learn that they always
are. These examples put the genes in the places of other genes, and the context must decide.
"""

import random
import re
from collections.abc import Sequence
from dataclasses import replace

from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.recognizer.training.name_swaps import rewrite
from bioid_core.text.captions import Annotation, Caption

_SPELLINGS = {
    9606: ("MYC", "MYC", "Myc", "c-Myc", "c-MYC", "MBP"),
    10090: ("Myc", "Myc", "Myc", "c-Myc", "Mbp", "MBP"),
}
_CAPTIONS = 5
_BEFORE_TAG = re.compile(r"(?:[-‐‑–:]|anti.?|α.?)$", re.IGNORECASE)
_AFTER_TAG = re.compile(r"[-‐‑–:][A-Za-z]| ?(?:antibod|tag|IP|immunopre)")


def with_tag_like_gene(
    article: Sequence[Caption], kb: KnowledgeBase, chance: random.Random
) -> list[Caption]:
    """Some captions in which one gene is renamed, and only the new name counts; or none."""
    organisms = {
        caption.text[each.start : each.end]: entry.tax_id
        for caption in article
        for each in caption.annotations
        if each.weight and _is_free(caption.text, each)
        for entry in kb.identified(next(iter(each.identifiers), ""))[:1]
        if entry.tax_id in _SPELLINGS
    }
    if not organisms:
        return []
    old = chance.choice(sorted(organisms))
    new = chance.choice(_SPELLINGS[organisms[old]])
    matches = kb.named(new.removeprefix("c-"), organisms=[organisms[old]])
    identifiers = tuple(match.entry.key for match in matches if match.source == "symbol")

    def relabelled(caption: Caption, each: Annotation) -> Annotation:
        name = caption.text[each.start : each.end]
        if name == old:
            return replace(each, identifiers=identifiers, weight=_is_free(caption.text, each))
        return each if name.lower() == new.lower() else replace(each, weight=0)

    changed = [
        rewrite(replace(c, annotations=tuple(relabelled(c, a) for a in c.annotations)), {old: new})
        for c in article
    ]
    counting = [c for c in changed if any(each.weight for each in c.annotations)]
    return chance.sample(counting, min(len(counting), chance.randint(1, _CAPTIONS)))


def _is_free(text: str, span: Annotation) -> bool:
    """Whether it stands where no tag would."""
    before = text[max(0, span.start - 6) : span.start]
    return not _BEFORE_TAG.search(before) and not _AFTER_TAG.match(text, span.end)
