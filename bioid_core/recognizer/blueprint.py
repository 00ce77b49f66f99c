"""The parts of a recognizer by name, as its file lists them."""

from dataclasses import dataclass

from bioid_core.recognizer.settings import RecognizerSettings


@dataclass(frozen=True)
class Blueprint:
    architecture: str
    tokenizer: str
    features: tuple[str, ...]
    """In the order of the network's input."""
    outputs: tuple[str, ...] = ()
    """What it finds besides genes and proteins."""

    @classmethod
    def of(cls, settings: RecognizerSettings, outputs: tuple[str, ...] = ()) -> "Blueprint":
        wanted = {
            "words": settings.word_width,
            "whole_words": settings.whole_word_width,
            "parts_of_speech": settings.linguistic,
            "chunks": settings.linguistic,
            "longest_names": settings.knowledge == "longest",
            "character_cnn": settings.characters == "cnn",
            "character_bilstm": settings.characters == "bilstm",
            "context": settings.context,
            "touches": True,
            "gene_names": settings.knowledge == "all",
            "entity_names": settings.entity_names,
            "remembered_names": settings.remembered_names,
            "markup": settings.markup,
        }
        features = tuple(name for name, is_wanted in wanted.items() if is_wanted)
        return cls(settings.architecture, settings.tokenizer, features, outputs)
