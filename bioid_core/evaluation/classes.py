"""Which identifiers count as the same."""

from collections.abc import Iterable
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.support.errors import InputError


class Classes:
    """By a file's groups; without one, by the knowledge base's entries; without that, by text."""

    def __init__(self, groups: Iterable[list[str]] = (), kb: KnowledgeBase | None = None) -> None:
        self._known = {member: min(group) for group in groups for member in group}
        self._kb = kb

    @classmethod
    def read(cls, path: Path | None, kb: KnowledgeBase) -> "Classes":
        if path is None:
            return cls(kb=kb)
        try:
            return cls.parse(path.name, path.read_bytes())
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror}.") from error

    @classmethod
    def parse(cls, name: str, content: bytes) -> "Classes":
        try:
            return cls(
                TypeAdapter(list[list[str]]).validate_json(content.removeprefix(b"\xef\xbb\xbf"))
            )
        except ValidationError as error:
            raise InputError(
                f"{name} is no classes file: {error.errors()[0]['msg']}. "
                "It should be a JSON list of lists of identifiers."
            ) from error

    def of(self, identifiers: Iterable[str]) -> frozenset[str]:
        return frozenset(map(self._class_of, identifiers))

    def _class_of(self, identifier: str) -> str:
        if self._kb and identifier not in self._known:
            entries = self._kb.identified(identifier)
            self._known[identifier] = entries[0].key if entries else identifier
        return self._known.get(identifier, identifier)
