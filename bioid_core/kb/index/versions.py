"""The versions of the knowledge base that are kept, and which of them is active."""

import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from filelock import FileLock, Timeout

from bioid_core.kb.index import files, starter
from bioid_core.kb.index.reading import FORMAT_VERSION
from bioid_core.support.errors import BioidError, InputError
from bioid_core.support.files import writing

_KEPT = 3


@dataclass(frozen=True, kw_only=True)
class IndexVersion:
    name: str
    built: str = ""
    """The day, as 2026-12-25; empty for the starter, which ships with the package."""
    parent: str = ""
    sources: list[dict[str, str]] = field(default_factory=list)
    """The name and checksum of each file that it added to its parent."""
    as_of: dict[str, dict[str, str]] = field(default_factory=dict)
    """For each refreshed taxonomy id, how recent each provider's data are."""

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[\w-]+", self.name):
            raise ValueError(f"{self.name!r} is not a version's name")

    @property
    def path(self) -> Path:
        return files.folder() / f"{self.name}.v{FORMAT_VERSION}.sqlite"

    @property
    def stored(self) -> list[Path]:
        """Its index files, the newest format first. An older one is migrated on first use."""
        formats = range(FORMAT_VERSION, 0, -1)
        paths = (files.folder() / f"{self.name}.v{number}.sqlite" for number in formats)
        return [path for path in paths if path.is_file()]


STARTER = IndexVersion(name=starter.VERSION)


def kept_versions() -> list[IndexVersion]:
    """The oldest first, which is always the starter."""
    with files.reading(files.ACTIVE) as fields:
        return [STARTER, *(IndexVersion(**each) for each in fields.get("versions", ()))]


def active_version() -> IndexVersion:
    with files.reading(files.ACTIVE) as fields:
        built = {each["name"]: IndexVersion(**each) for each in fields.get("versions", ())}
        # No name stands for the starter, so that a release with a newer one brings it into use.
        return built[fields["active"]] if fields.get("active") else STARTER


def previous_version() -> IndexVersion | None:
    """Where a rollback leads."""
    active = active_version()
    return None if active == STARTER else _built_on(active)


def next_version() -> IndexVersion | None:
    """Where taking a rollback back leads: the newest version that was built on the active one."""
    active = active_version()
    return next((each for each in kept_versions()[:0:-1] if _built_on(each) == active), None)


def _built_on(version: IndexVersion) -> IndexVersion:
    """Its parent, or the starter once that is no longer kept."""
    return next((each for each in kept_versions() if each.name == version.parent), STARTER)


@contextmanager
def changing() -> Iterator[None]:
    """Held through a whole update, so that two cannot build on one parent and lose one's work."""
    with ExitStack() as stack:
        with writing(files.folder()):
            try:
                stack.enter_context(FileLock(files.made_folder() / "update.lock", timeout=0))
            except Timeout as error:
                raise BioidError(
                    "The knowledge base is being updated already. Try again when that has finished."
                ) from error
        yield


def add_version(version: IndexVersion) -> None:
    """Activate a version whose index is whole, and drop the oldest. Call it within `changing`."""
    others = [each for each in kept_versions()[1:] if each.name != version.name]
    others.sort(key=lambda each: each.name == version.parent)
    _write(version, [*others, version][-_KEPT:])
    kept = {path for version in kept_versions() for path in version.stored}
    for path in set(files.folder().glob("*.v[0-9]*.sqlite")) - kept:
        with suppress(OSError):  # Windows refuses while it is open; the next update tries again.
            path.unlink()


def roll_back(name: str | None = None) -> IndexVersion:
    """Activate the previous version, or any kept one by name, which also undoes a rollback."""
    with changing():
        kept = {each.name: each for each in kept_versions()}
        name = STARTER.name if name and re.fullmatch("starter(-[0-9]+)?", name) else name
        target = previous_version() if name is None else kept.get(name)
        if target is None and name is None:
            raise InputError("The starter knowledge base is active; there is none before it.")
        if target is None:
            raise InputError(f'No version "{name}" is kept. Choose from: {", ".join(kept)}.')
        if target != STARTER and not target.stored:
            raise InputError(
                f"The index of version {target.name} is missing ({target.path}). "
                f"Name another of: {', '.join(kept)}."
            )
        _write(target, list(kept.values())[1:])
        return target


def _write(active: IndexVersion, built: list[IndexVersion]) -> None:
    name = None if active == STARTER else active.name
    files.write(files.ACTIVE, {"active": name, "versions": [asdict(each) for each in built]})
