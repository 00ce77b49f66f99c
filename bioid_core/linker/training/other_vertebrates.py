"""Training examples for the vertebrates that the corpora hardly have.

Left to the corpora, a linker learns that a mouse is likelier than a rat even where the text says
"rats". These examples move a human or mouse article to another vertebrate, words and genes alike.
"""

import random
from collections.abc import Sequence
from dataclasses import replace

from bioid_core.kb.organisms import HUMAN, MOUSE
from bioid_core.linker.inputs import InputBuilder
from bioid_core.linker.organisms.cues import words_of
from bioid_core.linker.training.organisms import linked_in
from bioid_core.recognizer.training.name_swaps import rewrite
from bioid_core.text.captions import Annotation, Caption

# For each organism: how often it is drawn, its names, and its materials.
_HOSTS = {
    10116: (8, ("rat", "rats"), ("PC12", "INS-1", "H9c2", "NRK", "Wistar")),
    9031: (3, ("chicken", "chick"), ("DT40",)),
    8355: (3, ("Xenopus", "X. laevis"), ("egg extracts",)),
    7955: (2, ("zebrafish",), ("morphants", "3 dpf")),
    9823: (1, ("pig", "porcine"), ("porcine cells",)),
    9913: (1, ("bovine",), ("bovine cells",)),
}
_CAPTIONS = 10
_CUE = Annotation(0, 0, "gene", details={"cue": "yes"}, weight=0)


def in_other_vertebrate(
    article: Sequence[Caption], builder: InputBuilder, chance: random.Random
) -> list[Caption]:
    """Some of its captions about another organism; none where nothing would say so."""
    kb, linked = builder.kb, linked_in(article, builder.kb)
    donor = max(linked, key=linked.__getitem__, default=None)
    if donor not in (HUMAN, MOUSE):
        return []
    (host,) = chance.choices(list(_HOSTS), [often for often, _, _ in _HOSTS.values()])
    _, names, materials = _HOSTS[host]

    def moved(each: Annotation) -> Annotation:
        entries = [entry for one in each.identifiers for entry in kb.identified(one)]
        if not entries or entries[0].tax_id != donor:
            return replace(each, weight=0)
        keys = tuple(other.key for other in kb.orthologs(entries[0], organisms=[host]))
        return replace(each, identifiers=keys, weight=each.weight * bool(keys))

    first, kept = chance.randrange(max(1, len(article) - _CAPTIONS + 1)), chance.uniform(0.2, 1)
    captions, told = [], False
    for caption in article[first : first + chance.randint(1, _CAPTIONS)]:
        found = builder.cues.find(caption.text, words_of(caption.text))
        cues = [cue for cue in found if cue.tax_id == donor]
        says = bool(cues) and chance.random() < kept
        told |= says
        words = {
            caption.text[cue.start : cue.end]: chance.choice(names if cue.is_name else materials)
            if says
            else "control"
            for cue in cues
        }
        marks = (replace(_CUE, start=cue.start, end=cue.end) for cue in cues)
        marked = replace(caption, annotations=(*map(moved, caption.annotations), *marks))
        new = rewrite(replace(marked, other_entities=()), words)
        genes = (a for a in new.annotations if "cue" not in a.details and a.start < a.end)
        captions.append(replace(new, annotations=tuple(genes)))
    return captions if told else []
