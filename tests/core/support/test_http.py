import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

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
