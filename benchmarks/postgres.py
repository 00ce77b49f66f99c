"""A real PostgreSQL server that lives in a temporary folder, for benchmarks and tests."""

import os
import shutil
import subprocess
import tempfile
from itertools import count
from pathlib import Path

from benchmarks.harness import free_port


def postgres_binaries() -> Path | None:
    """Debian keeps the server's programs off the PATH."""
    on_path = shutil.which("pg_ctl")
    found = [Path(on_path).resolve()] if on_path else []
    found += sorted(Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"), reverse=True)
    return found[0].parent if found else None


class Postgres:
    """It listens on loopback only, and keeps PostgreSQL's durability settings."""

    def __init__(self) -> None:
        if (binaries := postgres_binaries()) is None:
            raise RuntimeError("PostgreSQL's server programs are not installed.")
        self._binaries = binaries
        self._port = free_port()
        self._numbers = count(1)
        # PostgreSQL refuses to run as root.
        self._account = "postgres" if os.geteuid() == 0 else None

    def __enter__(self) -> "Postgres":
        self._folder = Path(tempfile.mkdtemp(prefix="bioid-postgres-"))
        if self._account:
            shutil.chown(self._folder, self._account)
        self._run("initdb", "-D", "data", "-U", "bioid", "-A", "trust", "-E", "UTF8", "--no-sync")
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        shutil.rmtree(self._folder)

    def start(self) -> None:
        options = f"-h 127.0.0.1 -p {self._port} -k ''"
        self._run("pg_ctl", "start", "-D", "data", "-l", "log", "-w", "-o", options)

    def stop(self) -> None:
        """Without a clean shutdown, as in a crash."""
        self._run("pg_ctl", "stop", "-D", "data", "-m", "immediate")

    def new_database(self) -> str:
        """The URL of an empty database."""
        name = f"bioid_{next(self._numbers)}"
        self._run("createdb", "-h", "127.0.0.1", "-p", str(self._port), "-U", "bioid", name)
        return f"postgresql://bioid@127.0.0.1:{self._port}/{name}"

    def _run(self, program: str, *arguments: str) -> None:
        done = subprocess.run(
            [self._binaries / program, *arguments],
            cwd=self._folder,
            user=self._account,
            env={**os.environ, "LC_ALL": "C"},
            capture_output=True,
            text=True,
        )
        if done.returncode:
            raise RuntimeError(f"{program} failed:\n{done.stdout}{done.stderr}")
