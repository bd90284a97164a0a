"""An OpenID Connect provider on loopback: discovery, a sign-in page, PKCE, signed ID tokens and user info."""

import base64
import hashlib
import json
import secrets
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt
from cryptography.hazmat.primitives.asymmetric import ec

CLIENT_ID, SECRET = "cerebro", "invented-client-secret"


def challenge_of(verifier):
    return base64.urlsafe_b64encode(hashlib.sha256(verifier.encode()).digest()).decode().rstrip("=")


def query_of(url):
    return dict(parse_qsl(urlsplit(url).query))


class LocalProvider(ThreadingHTTPServer):
    """It vouches for whoever is in `claims`. `faults` overwrites claims of the ID token alone."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.key = ec.generate_private_key(ec.SECP256R1())
        self.claims, self.faults, self.codes, self.tokens = {}, {}, {}, {}
        threading.Thread(target=self.serve_forever, args=[0.01]).start()

    def stop(self):
        self.shutdown()
        self.server_close()

    def discovery(self):
        endpoints = {
            f"{name}_endpoint": f"{self.url}/{name}" for name in ("authorization", "token", "userinfo")
        }
        return {"issuer": self.url, "jwks_uri": f"{self.url}/keys", **endpoints}

    def keys(self):
        return {
            "keys": [jwt.algorithms.ECAlgorithm.to_jwk(self.key.public_key(), as_dict=True) | {"kid": "1"}]
        }

    def authorize(self, asked):
        code = secrets.token_hex()
        self.codes[code] = asked, self.claims
        return f"{asked['redirect_uri']}?{urlencode({'code': code, 'state': asked['state']})}"

    def exchange(self, form):
        asked, claims = self.codes.pop(form["code"])
        assert (form["client_id"], form["client_secret"]) == (CLIENT_ID, SECRET)
        assert form["redirect_uri"] == asked["redirect_uri"]
        assert challenge_of(form["code_verifier"]) == asked["code_challenge"]
        self.tokens[token := secrets.token_hex()] = claims
        said = {"iss": self.url, "aud": CLIENT_ID, "exp": int(time.time()) + 60, "sub": claims["sub"]}
        id_token = jwt.encode(said | self.faults, jwt.Key.load(self.key, "ES256"), "ES256", {"kid": "1"})
        return {"access_token": token, "token_type": "Bearer", "id_token": id_token}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        match urlsplit(self.path).path:
            case "/.well-known/openid-configuration":
                self.reply(json.dumps(self.server.discovery()))
            case "/keys":
                self.reply(json.dumps(self.server.keys()))
            case "/userinfo":
                self.reply(json.dumps(self.server.tokens[self.headers["Authorization"].split()[1]]))
            case _:
                self.reply("<form method=post><button>Continue</button></form>", kind="text/html")

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        if self.path == "/token":
            self.reply(json.dumps(self.server.exchange(form)))
        else:
            self.reply("", 302, Location=self.server.authorize(query_of(self.path)))

    def reply(self, body, status=200, kind="application/json", **headers):
        self.send_response(status)
        for name, value in {"Content-Type": kind, **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass
