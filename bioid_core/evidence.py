"""What a curator knows about an article, handed to the linker."""

from dataclasses import dataclass

from bioid_core.kb.entry import Entry


@dataclass(frozen=True, slots=True, kw_only=True)
class Evidence:
    organisms: tuple[int, ...] = ()
    """Taxonomy ids that the article is stated to be about. Empty means: infer them."""
    choices: tuple[tuple[str, Entry], ...] = ()
    """Each name that was decided directly in this article, with the entry chosen for it."""
