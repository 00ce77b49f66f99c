"""The tokens that this data folder has revoked. The list is in no backup, so a restore keeps it."""

import json

from filelock import FileLock

from bioid_core.support import files
from bioid_core.support.home import home
from db.queries.team import tokens
from db.store import Store

_FILE_NAME = "revoked-tokens.json"
_FORMAT = 1


def remember_revoked(store: Store) -> None:
    with store.reading() as db:
        revoked = tokens.revoked_digests(db)
    with FileLock(home() / f"{_FILE_NAME}.lock"):
        if revoked - (known := _read()):
            fields = {"format": _FORMAT, "digests": sorted(known | revoked)}
            files.write_file(home() / _FILE_NAME, json.dumps(fields))


def revoke_again(store: Store) -> None:
    with store.writing() as db:
        tokens.revoke_digests(db, _read())


def _read() -> set[str]:
    if not (path := home() / _FILE_NAME).exists():
        return set()
    with files.reading(path, "Delete it, and look at `bioid token list` after any restore."):
        fields = json.loads(path.read_bytes())
        files.check_format(path, fields["format"], _FORMAT)
        return set(fields["digests"])
