"""The published recognizer: how it is trained, stored and read, and how its spans are repaired."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import cast

import torch

from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.networks.fitting import TrainingMonitor
from bioid_core.recognizer.encoders import Table
from bioid_core.recognizer.entities import remember_entities
from bioid_core.recognizer.recognizer import Recognizer
from bioid_core.recognizer.spans import FoundSpan, repair_brackets, stop_at_citations
from bioid_core.recognizer.stored import CLASSES, HASHES, RecognizerFile
from bioid_core.recognizer.training.fitting import fit_to, new_featurizer
from bioid_core.text.captions import Caption
from bioid_core.zhou2020.embeddings.context import open_context, portable
from bioid_core.zhou2020.embeddings.word_vectors import start_from, widened
from bioid_core.zhou2020.tagger.features import TaggerFeaturizer
from bioid_core.zhou2020.tagger.network import ARCHITECTURES, PlainNetwork
from bioid_core.zhou2020.tagger.rules import follow_abbreviations, repeat_names
from bioid_core.zhou2020.tagger.settings import FIRST_RELEASE, TaggerSettings

_SPREAD = "spread."


@dataclass(frozen=True)
class Tagger(Recognizer):
    featurizer: TaggerFeaturizer

    @property
    def settings(self) -> TaggerSettings:
        return cast(TaggerSettings, self.featurizer.settings)

    def _repaired(
        self, captions: Sequence[Caption], spans: list[list[FoundSpan]]
    ) -> list[list[FoundSpan]]:
        texts = [caption.text for caption in captions]
        if self.settings.brackets:
            spans = list(map(repair_brackets, texts, spans))
        if self.settings.abbreviations:
            spans = list(map(follow_abbreviations, texts, spans))
        if self.settings.repeat_names:
            spans = repeat_names(texts, spans)
        return list(map(stop_at_citations, captions, spans))

    def save(self, folder: Path) -> None:
        file = RecognizerFile.of(folder, self.featurizer, self.network, self.entity_names)
        settings = portable(self.settings, self.featurizer.context, folder)
        file.about["settings"] = settings.model_dump()
        if isinstance(self.network, PlainNetwork):
            file.tensors.update({f"{_SPREAD}{n}": s for n, s in enumerate(self.network.spreads)})
        file.write()


def train_tagger(
    captions: Sequence[Caption],
    kb: KnowledgeBase,
    settings: TaggerSettings,
    monitor: TrainingMonitor,
) -> Tagger:
    usual, held_out = new_featurizer(captions, kb, settings)
    usual = replace(usual, words=widened(usual.words, settings.word_vectors))
    featurizer = TaggerFeaturizer(**vars(usual), context=open_context(settings.context))
    torch.manual_seed(settings.seed)
    network = ARCHITECTURES[settings.architecture](featurizer)
    if settings.word_vectors and "words" in network.encoders:
        table = cast(Table, network.encoders["words"]).table
        start_from(table, featurizer.words, settings.word_vectors)
    tagger = Tagger(featurizer, network, remember_entities(captions))
    fit_to(tagger, captions, monitor, held_out=held_out)
    return tagger


def load_tagger(file: RecognizerFile, kb: KnowledgeBase) -> Tagger:
    if "blueprint" not in file.about:
        file = _from_first_release(file)
    settings = file.settings(TaggerSettings)
    usual = file.featurizer(settings, kb, ARCHITECTURES, TaggerFeaturizer.catalogue)
    context = open_context(settings.context, file.path.parent)
    featurizer = TaggerFeaturizer(**vars(usual), context=context)
    network = ARCHITECTURES[featurizer.blueprint.architecture](featurizer)
    if isinstance(network, PlainNetwork):
        spreads = sorted(name for name in file.tensors if name.startswith(_SPREAD))
        network.spreads = [file.tensors.pop(name).float() for name in spreads]
    return Tagger(featurizer, file.filled(network), file.about["entity_names"])


def _from_first_release(file: RecognizerFile) -> RecognizerFile:
    """A file without a blueprint, as it would be written today."""
    file.about["settings"] = FIRST_RELEASE | file.about["settings"]
    settings = file.settings(TaggerSettings)
    prefixes = {
        "tables.words.": "encoders.words.table.",
        "tables.whole_words.": "encoders.whole_words.table.",
        "tables.pos.": "encoders.parts_of_speech.table.",
        "tables.chunks.": "encoders.chunks.table.",
        "tables.knowledge.": "encoders.longest_names.table.",
        "speller.": f"encoders.character_{settings.characters}.",
        "mix.": "encoders.context.mix.",
        "crf.transitions": "transitions.genes",
    }
    renamed = {
        HASHES: torch.zeros(0, dtype=torch.int64),
        CLASSES: torch.zeros(0, dtype=torch.uint8),
    }
    for name, tensor in file.tensors.items():
        old = next(filter(name.startswith, prefixes), "")
        renamed[prefixes.get(old, "") + name.removeprefix(old)] = tensor
    # Rows begin and end with a blank, so these never counted.
    del renamed["crf.start_transitions"], renamed["crf.end_transitions"]
    about = file.about | {"blueprint": asdict(settings.blueprint()), "entity_names": {}}
    return RecognizerFile(file.path, renamed, about)
