"""One archive of all that a group made, and the way back from it."""

import json
from collections.abc import Callable
from contextlib import ExitStack, suppress
from datetime import UTC, datetime
from pathlib import Path

from bioid_app.access import revocations, sign_in
from bioid_app.articles import images
from bioid_app.backups import archives, checking, swapping
from bioid_app.backups.running import app_stopped
from bioid_app.learning import jobs
from bioid_core.kb.index import versions as kb_versions
from bioid_core.support import files
from bioid_core.support.errors import BioidError, InputError, is_disk_full
from bioid_core.support.home import home
from bioid_core.support.progress import Progress, silent
from db import left_behind
from db.contents import holds_work, image_names
from db.queries.team.browsers import sign_all_out
from db.soundness import file_faults
from db.store import FILE_NAME, RESTORE, Store, StoreError, database_url, sqlite_file, sqlite_url
from db.transfer import transfer

_LAB, _MODELS, _INDEXES = "kb/lab.json", "models/[0-9]*/**/*", "kb/[0-9]*.sqlite"
_KB_SETTINGS = "kb/active.json", "kb/live.json"
_SECRETS = "cookie_secret", "client_secret"


def back_up(path: Path, progress: Progress = silent) -> None:
    """Safe while the app runs. The file appears whole, or an earlier one stays as it was."""
    url = database_url()
    if file := sqlite_file(url):
        left_behind.refuse_if_moved(file)
        if not file.exists() and not _found(_LAB, _MODELS, _INDEXES):
            raise InputError(
                f"There is nothing to back up in {home()}. Is BIOID_HOME set as usual?"
            )
    checking.check_settings()
    with Store(url) as store, files.replacing(path) as draft:
        earlier = _replaceable(path, store)
        progress("Copying the store", 0.0)
        _snapshot(store, snapshot := draft.with_name(f"{draft.name}.sqlite"), progress)
        if fault := _fault(snapshot):
            raise files.damaged(store.place, fault, RESTORE)
        # Versions and images never change once they are named. Reading first what names them,
        # and then listing them, gives a whole set even if a retraining or an update ends meanwhile.
        members: dict[str, Path | bytes] = {FILE_NAME: snapshot}
        for name in _found(_LAB, *_KB_SETTINGS, "models/active.json"):
            members[name] = (home() / name).read_bytes()
        members |= {name: home() / name for name in _found(_MODELS, f"{images.FOLDER}/*")}
        for version in kb_versions.kept_versions()[1:]:  # The starter ships with the package.
            members |= {f"kb/{index.name}": index for index in version.stored[:1]}
        checking.check_files(members.keys() - {FILE_NAME}, progress)
        if lost := sorted(_needed(store, earlier) - members.keys()):
            raise InputError(
                f"{home() / lost[0]} is missing, and {path} still holds it, so that backup was not "
                "replaced. Put the file back from there, or choose another name."
            )
        if lists := _access_lists():
            members[archives.ACCESS] = lists
        archives.pack(draft, members, store.id, progress)
        draft.chmod(0o600)


def restore(
    path: Path,
    *,
    overwrite: bool = False,
    progress: Progress = silent,
    report: Callable[[str], None] = lambda _: None,
) -> Path | None:
    """All of it or nothing, and only from a sound archive. Gives where the old data now lie."""
    file = sqlite_file(database_url())
    with (
        files.writing(f"the backup's files into {home()}"),
        app_stopped("restore"),
        kb_versions.changing(),
        files.scratch(home()) as scratch,
        ExitStack() as stack,
    ):
        if jobs.is_running():
            raise BioidError("A retraining is running. Wait for it or cancel it, and then restore.")
        new, old = (scratch / "staged" / each for each in (swapping.NEW, swapping.OLD))
        new.mkdir(parents=True)
        old.mkdir()
        manifest = archives.unpack(path, new, progress)
        if fault := _fault(new / FILE_NAME):
            raise InputError(f"The store in {path} cannot be used ({fault}). Nothing was changed.")
        if file and not overwrite:
            left_behind.refuse_if_moved(file)
        holds_work_now = _inspect_present_store()
        # No sign-in and no token that was ended since the backup may come back.
        with Store(sqlite_url(new / FILE_NAME)) as store:
            revocations.revoke_again(store)
            with store.writing() as db:
                sign_all_out(db)
        # Format 1 knows nothing of the knowledge base's updates, so those that are here stay.
        updates = (_INDEXES, *_KB_SETTINGS) if manifest.format > 1 else ()
        target = None if file else stack.enter_context(Store())
        in_use = _found(_LAB, _MODELS, *updates[:1]) or holds_work_now
        if in_use and not overwrite:
            raise InputError(
                f"{target.place if target else home()} holds data already, and nothing was "
                "changed. Add --force to set those aside and restore."
            )
        aside = f"replaced-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}" if in_use else ""
        names = ["models", images.FOLDER, archives.ACCESS, *_found(_LAB, *updates)]
        names += (name for name in manifest.files if name.startswith("kb/"))
        places = {name: Path(name) for name in names}
        if target:
            _snapshot(target, old / FILE_NAME, progress)
        if file:  # The old write-ahead log must never be replayed into the restored file.
            copies = (
                each.name.removeprefix(file.name) for each in left_behind.before_upgrades(file)
            )
            for end in ("-wal", "-shm", left_behind.MOVED, *copies, ""):
                place = Path(f"{file.resolve()}{end}")
                inside = place.is_relative_to(home())
                places[FILE_NAME + end] = place.relative_to(home()) if inside else place
        note = _access_note(new / archives.ACCESS)
        swapping.swap(scratch / "staged", places, target, aside, progress)
    if note:
        report(note)
    if not updates:
        report(
            "This backup is from a release that left out updates of the knowledge base and "
            f"{sign_in.FILE_NAME}. If you had them, run `bioid kb update` and write it again."
        )
    return home() / aside if aside else None


def _replaceable(path: Path, store: Store) -> set[str]:
    """The names in the backup that is there.

    A store that was deleted is made anew, and its next backup must not cost the last one.
    """
    if not path.exists() or (path.is_file() and not path.stat().st_size):
        return set()
    try:
        earlier = archives.read_manifest(path)
    except InputError:
        raise InputError(
            f"{path} is there already, and is no backup. Choose another name."
        ) from None
    if earlier.store != store.id and (earlier.store or not holds_work(store)):
        raise InputError(
            f"{path} is the backup of another store than {store.place}. If that store was lost, "
            "run `bioid restore`; otherwise choose another name."
        )
    return set(earlier.files)


def _needed(store: Store, earlier: set[str]) -> set[str]:
    """Those of these files that the store or the knowledge base's settings still name."""
    indexes = (each for each in kb_versions.kept_versions()[1:] if not each.stored)
    return earlier & {
        *(f"{images.FOLDER}/{name}" for name in image_names(store)),
        *(name for each in indexes for name in earlier if name.startswith(f"kb/{each.name}.")),
    }


def _snapshot(store: Store, path: Path, progress: Progress) -> None:
    if store.is_sqlite:
        store.copy_to(path)
    else:
        with Store(sqlite_url(path)) as copy:
            transfer(store, copy, progress)


def _fault(path: Path) -> str:
    """Opening it also brings the store of an earlier release up to date."""
    try:
        with Store(sqlite_url(path)) as store, store.reading() as db:
            return next(file_faults(db), "").rstrip(".")
    except StoreError as error:
        if is_disk_full(error):
            raise
        return str(error).replace(str(path), FILE_NAME).removesuffix(RESTORE).rstrip(". ")


def _found(*patterns: str) -> list[str]:
    paths = (path for pattern in patterns for path in home().glob(pattern) if path.is_file())
    names = (path.relative_to(home()).as_posix() for path in paths)
    return sorted(filter(archives.MEMBER.fullmatch, names))


def _inspect_present_store() -> bool:
    """Whether it holds work. Its revoked tokens are noted, which earlier releases did not do."""
    if (file := sqlite_file(database_url())) and not file.exists():
        return False
    try:
        with Store() as store:
            revocations.remember_revoked(store)
            return holds_work(store)
    except StoreError:
        return True  # Damaged, or from a newer release: either may still be wanted.


def _access_lists() -> bytes:
    """The sign-in file with its secrets left blank; nothing where sign-in is off."""
    if (settings := sign_in.read_sign_in()) is None:
        return b""
    fields, lines = settings.model_dump(mode="json"), []
    provider = fields.pop("provider")
    for heading, table in (("", fields), ("\n[provider]\n", provider)):
        lines.append(heading)
        for key, value in table.items():  # These values are written alike in JSON and TOML.
            lines.append(
                f"{key} = {json.dumps('' if key in _SECRETS else value, ensure_ascii=False)}\n"
            )
    return "".join(lines).encode()


def _access_note(restored: Path) -> str:
    """Who may sign in is never changed unasked. The backup's lists are dropped if they hold."""
    if not restored.exists():
        return ""
    with suppress(BioidError):
        if restored.read_bytes() == _access_lists():
            restored.unlink()
            return ""
    restored.chmod(0o600)
    is_on = (home() / sign_in.FILE_NAME).exists()
    return (
        f"{f'{sign_in.FILE_NAME} was left as it is' if is_on else 'Sign-in is off'}. The backup's "
        f"admins and curators are in {home() / archives.ACCESS}, without the secrets. To use them, "
        f"enter {' and '.join(_SECRETS)} there again, and rename it to {sign_in.FILE_NAME}."
    )
