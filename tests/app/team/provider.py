"""An OpenID Connect provider on loopback. It signs in whoever `claims` describes."""

import base64
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from joserfc import jwt
from joserfc.jwk import RSAKey


class Provider(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.key = RSAKey.generate_key(2048, {"kid": "test"})
        self.claims = {}
        self.failing = ""
        """The path at which it is down."""

    def __enter__(self):
        threading.Thread(target=self.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address, url = urlsplit(self.path), self.server.url
        if address.path == self.server.failing:
            self.send_error(503)
        elif address.path == "/authorize":
            asked = dict(parse_qsl(address.query))
            answer = urlencode({"code": asked["nonce"], "state": asked["state"]})
            self.send_response(302)
            self.send_header("Location", f"{asked['redirect_uri']}?{answer}")
            self.end_headers()
        elif address.path == "/keys":
            self._reply({"keys": [self.server.key.as_dict(private=False)]})
        else:
            self._reply(
                {
                    "issuer": url,
                    "authorization_endpoint": f"{url}/authorize",
                    "token_endpoint": f"{url}/token",
                    "jwks_uri": f"{url}/keys",
                    "id_token_signing_alg_values_supported": ["RS256"],
                }
            )

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        client = base64.b64decode(self.headers["Authorization"].split()[1]).decode().split(":")[0]
        now = int(time.time())
        claims = {"iss": self.server.url, "sub": "1", "aud": client, "iat": now, "exp": now + 600}
        claims |= {"nonce": form["code"], **self.server.claims}
        signed = jwt.encode({"alg": "RS256", "kid": "test"}, claims, self.server.key)
        self._reply({"access_token": "unused", "token_type": "Bearer", "id_token": signed})

    def _reply(self, value):
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(value).encode())

    def log_message(self, *_):
        pass
