"""The switches that only the published recognizer needs."""

from typing import Any, Literal

from bioid_core.networks.part_settings import FIT
from bioid_core.recognizer.settings import Blueprint, RecognizerSettings


class TaggerSettings(RecognizerSettings):
    architecture: Literal["projected", "plain"] = "projected"
    """Whether a learned projection narrows each LSTM's input to `rank`."""
    tokenizer: Literal["marked", "flat"] = "marked"
    """Whether words are also cut where italics, superscripts and subscripts begin and end."""
    word_vectors: str = ""
    """A word2vec file to start from, or FIT; empty for random vectors."""
    context: str = ""
    """A language model's file, FIT, or a Hugging Face name or folder, for the layer mix."""
    characters: Literal["cnn", "bilstm", "none"] = "cnn"
    linguistic: bool = False
    """Part of speech and chunks."""
    knowledge: Literal["all", "longest", "none"] = "all"
    """Flags for every match against knowledge-base names, or BIO tags of the longest."""
    markup: bool = True
    """Flags for italics, superscripts and subscripts."""
    entity_names: bool = True
    """Flags for the knowledge base's cell lines, organisms and families."""
    remembered_names: bool = True
    """Flags for what the training captions' curators took a name for."""
    repeat_names: bool = False
    """Tag the other occurrences of a name that is mostly tagged in the article."""
    abbreviations: bool = False
    """Tag an abbreviation that is defined by a tagged name."""
    brackets: bool = True
    """Repair spans with an unbalanced bracket."""

    def blueprint(self, outputs: tuple[str, ...] = ()) -> Blueprint:
        # The files of release 0.1.0 list no features, and depend on this order.
        wanted = {
            "words": self.word_width,
            "whole_words": self.whole_word_width,
            "parts_of_speech": self.linguistic,
            "chunks": self.linguistic,
            "longest_names": self.knowledge == "longest",
            "character_cnn": self.characters == "cnn",
            "character_bilstm": self.characters == "bilstm",
            "context": self.context,
            "touches": True,
            "gene_names": self.knowledge == "all",
            "entity_names": self.entity_names,
            "remembered_names": self.remembered_names,
            "markup": self.markup,
        }
        features = tuple(name for name, is_wanted in wanted.items() if is_wanted)
        return Blueprint(self.architecture, self.tokenizer, features, outputs)


FIRST_RELEASE: dict[str, Any] = {
    "architecture": "plain",
    "tokenizer": "flat",
    "markup": False,
    "entity_names": False,
    "remembered_names": False,
    "roles": 0.0,
    "name_noise": 0.0,
    "trimming": 0.0,
}
"""What holds for a stored model that was made before these settings were."""

PAPER_RECOGNIZER = TaggerSettings(
    **FIRST_RELEASE,
    word_vectors=FIT,
    context=FIT,
    word_width=200,
    whole_word_width=0,
    characters="bilstm",
    character_width=50,
    linguistic=True,
    knowledge="longest",
    hidden_width=128,
    layers=1,
    article_pooling=False,
    dropout=0.5,
    optimizer="rmsprop",
    learning_rate=1e-3,
    epochs=10,
    batch_captions=8,
    word_dropout=0,
    name_swaps=0,
    other_entities=0,
    rank=0,
    consistency=0,
    repeat_names=True,
    abbreviations=True,
)
