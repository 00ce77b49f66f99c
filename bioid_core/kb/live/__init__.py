"""Searches UniProt and NCBI Gene themselves. Off by default, since captions may be unpublished."""

from bioid_core.kb.index import files
from bioid_core.kb.live.searcher import LiveResult, Searcher

__all__ = ["LiveResult", "live_search", "live_search_enabled", "set_live_search"]

_SETTING = "live.json"
# One for the process, because the providers' rate limits count every request from this machine.
_searcher = Searcher()


def live_search_enabled() -> bool:
    with files.reading(_SETTING) as fields:
        return fields.get("enabled") is True


def set_live_search(on: bool) -> None:
    live_search_enabled()  # Refuses a newer format instead of overwriting it.
    files.write(_SETTING, {"enabled": bool(on)})


def live_search(name: str) -> LiveResult:
    """Entries with this name or identifier, the likeliest first; nothing without opting in."""
    return _searcher.search(name) if live_search_enabled() else LiveResult()
