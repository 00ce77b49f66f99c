"""A starter knowledge base of a dozen entries, and the providers as a server on loopback."""

import gzip
import lzma
import sys
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import pytest

from bioid_app.cli.main import main
from bioid_core.kb import open_knowledge_base
from bioid_core.kb.index import starter

DATA = Path(__file__).parent / "data"


@pytest.fixture(scope="session")
def tiny_package(tmp_path_factory):
    folder = tmp_path_factory.mktemp("package")
    (folder / "kb").mkdir()
    (folder / "kb/organisms.tsv").write_bytes((DATA / "starter/organisms.tsv").read_bytes())
    for path in (DATA / "starter").glob("*.tsv"):
        (folder / "kb" / f"{path.name}.xz").write_bytes(lzma.compress(path.read_bytes()))
    return folder


@pytest.fixture
def tiny_home(tiny_package, tmp_path, monkeypatch):
    """An empty data folder, in which the starter knowledge base is the tiny one."""
    monkeypatch.setattr(starter, "PACKAGE_DATA", tiny_package)
    monkeypatch.setenv("BIOID_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def tiny(tiny_home):
    return open_knowledge_base()


@pytest.fixture
def data():
    return DATA


@pytest.fixture
def bioid(tiny, monkeypatch, capsys):
    """Runs the command line; gives its exit status, standard output and standard error."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["bioid", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return (stop.value.code, *capsys.readouterr())

    return run


@dataclass
class Providers:
    """`replies` holds, for each path, what to answer in turn; the last answer is repeated.

    An answer is a body, or a status with a body and headers, or a function of the query.
    """

    url: str = ""
    replies: dict = field(default_factory=dict)
    requests: list = field(default_factory=list)

    def asked(self, path):
        return [query for each, query, _ in self.requests if each == path]


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        providers, parts = self.server.providers, urlsplit(self.path)
        query = dict(parse_qsl(parts.query))
        providers.requests.append((parts.path, query, dict(self.headers)))
        answers = providers.replies.get(parts.path, [(404, b"{}", {})])
        answer = answers.pop(0) if len(answers) > 1 else answers[0]
        answer = answer(query) if callable(answer) else answer
        if answer is None:  # Hang up without a word.
            return
        status, body, headers = answer if isinstance(answer, tuple) else (200, answer, {})
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture(autouse=True)
def providers(monkeypatch):
    """Used by every test here, so that none can reach the real services."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.providers = Providers(f"http://127.0.0.1:{server.server_port}")
        for service in ("NCBI", "NCBI_FILES", "UNIPROT", "UNIPROT_FILES"):
            monkeypatch.setenv(f"BIOID_{service}_URL", f"{server.providers.url}/{service.lower()}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("BIOID_NCBI_EMAIL", raising=False)
        monkeypatch.delenv("BIOID_NCBI_API_KEY", raising=False)
        thread = threading.Thread(target=server.serve_forever, args=(0.002,))
        thread.start()
        yield server.providers
        server.shutdown()
        thread.join()


@pytest.fixture
def pauses(monkeypatch):
    """The waits between a download's attempts, noted instead of spent."""
    noted = []
    monkeypatch.setattr(
        "urllib3.util.retry.time", SimpleNamespace(sleep=noted.append, time=time.time)
    )
    return noted


@pytest.fixture
def mouse_release(providers, pauses):
    """The providers, serving all that an update of the mouse needs."""

    def packed(name):
        return [gzip.compress((DATA / name).read_bytes())]

    count = (200, b"Entry\n", {"X-Total-Results": 5, "X-UniProt-Release": "2026_04"})
    none = (200, b"Entry\n", count[2] | {"X-Total-Results": 0})
    providers.replies |= {
        "/ncbi_files/GENE_INFO/Mammalia/Mus_musculus.gene_info.gz": packed("mouse.gene_info"),
        "/ncbi_files/gene_history.gz": packed("gene_history"),
        "/uniprot/uniprotkb/search": [lambda query: count if "true" in query["query"] else none],
        "/uniprot/uniprotkb/stream": packed("mouse_uniprot.tsv"),
        "/uniprot_files/sec_ac.txt": [(DATA / "sec_ac.txt").read_bytes()],
        "/uniprot_files/delac_sp.txt": [(DATA / "delac_sp.txt").read_bytes()],
    }
    return providers
