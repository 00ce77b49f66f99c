"""Keeps track of which identifiers replaced which."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping

from bioid_core.text.identifiers import GENE


class Retirements:
    def __init__(self, known: Iterable[tuple[str, str]], news: Mapping[str, list[str]]) -> None:
        self._known: dict[str, list[str]] = defaultdict(list)
        for identifier, successor in known:
            self._known[identifier].append(successor)
        self.news = news

    def __contains__(self, identifier: object) -> bool:
        return identifier in self._known or identifier in self.news

    def is_news(self, identifier: str) -> bool:
        """Whether the files being read retire it."""
        return identifier in self.news

    def note(self, identifier: str) -> None:
        """An entry lost this identifier, so it is remembered even if nothing succeeds it."""
        self._known.setdefault(identifier, [""])

    def successors(self, identifier: str, current: Container[str] = ()) -> list[str]:
        """The ends of its chains: a successor may have been replaced or withdrawn in turn."""
        found, seen, waiting = [], {identifier, ""}, self._next(identifier)
        while waiting:
            if (each := waiting.pop(0)) in seen:
                continue
            seen.add(each)
            if each in current or each not in self:
                found.append(each)
            else:
                waiting += self._next(each)
        return found

    def rows(self, current: Container[str]) -> Iterator[tuple[str, str]]:
        """Rows for the index, without the other species' accessions that UniProt's list holds."""
        for identifier in {**self._known, **self.news}:
            if identifier in current:
                continue
            successors = self.successors(identifier, current)
            if (
                identifier in self._known
                or identifier.startswith(GENE)
                or not successors
                or any(each in current for each in successors)
            ):
                yield from ((identifier, each) for each in successors or [""])

    def _next(self, identifier: str) -> list[str]:
        news = list(filter(None, self.news.get(identifier, ())))
        return news or list(self._known.get(identifier, ()))
