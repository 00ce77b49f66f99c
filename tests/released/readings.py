"""What a model says, unrounded. Runs in any release."""

import bioid_core
from bioid_core.formats import read_captions


def spans(model, path):
    annotated = bioid_core.load(model).annotate_all(read_captions([str(path)]))
    return [[[m.start, m.end, m.kind, m.confidence] for m in each.mentions] for each in annotated]


def scores(model, path):
    """Of the file's own spans, so that a close call of the recognizer's cannot change them."""
    annotated = bioid_core.load(model).annotate_all(read_captions([str(path)]), keep_spans=True)
    return [
        {"no ID": m.no_id_score}
        | {each.entry.identifier("gene"): each.score for each in m.candidates}
        for caption in annotated
        for m in caption.mentions
    ]
