import socket
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import count
from types import SimpleNamespace

import pytest

from bioid_core.support import http


@pytest.fixture
def service(monkeypatch):
    """Gives its `replies` in turn, as a status and a Retry-After."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, wait = server.replies.pop(0)
            self.send_response(status)
            if wait:
                self.send_header("Retry-After", wait)
            self.end_headers()
            self.wfile.write(b"12345")

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url, server.pauses = f"http://127.0.0.1:{server.server_port}", []
        monkeypatch.setattr("urllib3.util.retry.time.sleep", server.pauses.append)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize(
    ("replies", "pauses"),
    [
        ([(503, ""), (500, "soon"), (200, "")], [1, 2]),
        ([(429, "7"), (200, "")], [7]),
        ([(502, "")] * 3, [1, 2]),
        ([(429, "11")], []),
        ([(404, "")], []),
    ],
)
def test_passing_errors_are_asked_again_and_the_last_reply_is_given(service, replies, pauses):
    service.replies = list(replies)
    with http.session(retries=2, pause=1, longest_pause=10) as session:
        assert session.get(service.url, timeout=60).status_code == replies[-1][0]
    assert (service.replies, service.pauses) == ([], pauses)


@pytest.mark.parametrize(("limit", "expected"), [(5, b"12345"), (4, None)])
def test_a_body_is_held_to_its_limit(service, limit, expected):
    service.replies = [(200, "")]
    session = http.session(retries=0, pause=0, longest_pause=0)
    with session, session.get(service.url, timeout=60, stream=True) as reply:
        assert http.body(reply, limit) == expected


@pytest.fixture
def trickle(monkeypatch):
    """Serves pieces one at a time, on a clock by which each takes a second to come."""
    asked, seconds = threading.Semaphore(0), count()

    def now():
        asked.release()
        return next(seconds)

    def serve(pieces):
        with suppress(OSError), listener.accept()[0] as connection:
            connection.recv(10_000)
            for piece in pieces:
                asked.acquire()
                connection.sendall(piece)

    def fetch(pieces, **pace):
        threading.Thread(target=serve, args=(pieces,), daemon=True).start()
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        with http.session(retries=2, pause=0, longest_pause=0, seconds=10, **pace) as session:
            return len(session.get(url, timeout=60).content)

    monkeypatch.setattr(http, "time", SimpleNamespace(monotonic=now))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield fetch


HEAD = b"HTTP/1.1 200 OK\r\nContent-Length: 3000\r\n\r\n"


@pytest.mark.parametrize(
    ("pieces", "pace"),
    [
        ([bytes([each]) for each in HEAD], {}),
        ([HEAD, *[b"x" * 100] * 30], {}),
        ([HEAD, b"x" * 2900, *[b"x"] * 100], {"least_rate": 50}),
    ],
    ids=["headers", "body", "a large file after a quick start"],
)
def test_a_reply_that_trickles_in_is_given_up(trickle, pieces, pace):
    with pytest.raises(http.TooSlowError, match=r"127\.0\.0\.1 is answering too slowly"):
        trickle(pieces, **pace)


def test_a_large_file_may_take_long_while_it_keeps_coming(trickle):
    assert trickle([HEAD, *[b"x" * 100] * 30], least_rate=90) == 3000
