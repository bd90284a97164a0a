"""An ordinary agent: a token and one kept-alive HTTP connection."""

import json
import time
from collections.abc import Iterator
from http.client import HTTPConnection
from typing import Any
from urllib.parse import urlsplit

from benchmarks.data import Document

type Json = dict[str, Any]

BATCH_LIMIT = 500
# Servers close an idle connection after a few seconds.
SECONDS_TO_KEEP_ALIVE = 2
SECONDS_OF_PATIENCE = 600
MCP_HEADERS = {"Accept": "application/json, text/event-stream", "MCP-Protocol-Version": "2025-11-25"}


class Refused(Exception):
    """An error in a reply."""


class ServerError(SystemExit):
    def __init__(self, path: str, status: int) -> None:
        super().__init__(f"{path} answered {status}. See up.log in the store's folder.")
        self.status = status


class Agent:
    def __init__(self, url: str, token: str) -> None:
        self.token = token
        # http.client sets TCP_NODELAY, and adds less time of its own than the larger clients do.
        self.connection = HTTPConnection(urlsplit(url).netloc, timeout=SECONDS_OF_PATIENCE)
        self.last_used = time.monotonic()

    def rest(self, verb: str, payload: Json) -> Json:
        return _sound(self._request("POST", f"/api/v1/{verb}/", payload))

    def mcp(self, verb: str, payload: Json) -> Json:
        parameters = {"name": f"cerebro_{verb}", "arguments": payload}
        call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": parameters}
        reply = _sound(self._request("POST", "/mcp", call, MCP_HEADERS))
        return _sound(json.loads(reply["result"]["content"][0]["text"]))

    def best_mids(self, query: str, **options: Any) -> list[str]:
        return [memory["mid"] for memory in self.rest("load", {"query": query, **options})["memories"]]

    def save_all(self, payloads: list[Json]) -> list[Json]:
        """A save's reply or an error, for each payload."""
        batches = (payloads[start : start + BATCH_LIMIT] for start in range(0, len(payloads), BATCH_LIMIT))
        replies = [self.rest("memories/batch", {"memories": batch}) for batch in batches]
        return [result for reply in replies for result in reply["results"]]

    def create_domains(self, slugs: list[str]) -> None:
        existing = {domain["slug"] for domain in self.rest("init", {})["domain"]}
        for slug in slugs:
            if slug not in existing:
                self.rest("config", {"action": "create_domain", "domain_slug": slug, "domain_name": slug})

    def grant(self, user: str, domain: str, scope: str) -> None:
        self.rest("config", {"action": "add_user_domain", "domain": domain, "user": user, "scope": scope})

    def backlog(self) -> int:
        return int(_sound(self._request("GET", "/api/v1/status/"))["backlog"])

    def backlogs(self) -> Iterator[int]:
        """Watch the backlog until it is empty: less often as time passes, so that watching costs little."""
        started = changed = time.monotonic()
        previous = 0
        while backlog := self.backlog():
            now = time.monotonic()
            if backlog != previous:
                previous, changed = backlog, now
            elif now - changed > SECONDS_OF_PATIENCE:
                raise SystemExit(f"The backlog is stuck at {backlog:,}. See up.log in the store's folder.")
            yield backlog
            time.sleep(min(0.02 + (now - started) / 100, 2))

    def settle(self) -> None:
        for _ in self.backlogs():
            pass

    def _request(self, method: str, path: str, body: Json | None = None, headers: Json | None = None) -> Json:
        if time.monotonic() - self.last_used > SECONDS_TO_KEEP_ALIVE:
            self.connection.close()
        usual = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        encoded = None if body is None else json.dumps(body).encode()
        self.connection.request(method, path, encoded, usual | (headers or {}))
        response = self.connection.getresponse()
        content = response.read()
        self.last_used = time.monotonic()
        if response.status >= 500:
            raise ServerError(path, response.status)
        reply: Json = json.loads(content)
        return reply


def save_payload(document: Document, domain: str) -> Json:
    return {
        "title": document.title,
        "content": document.content,
        "knowledge_type_id": "Decision",
        "domain": domain,
    }


def outcome(result: Json) -> str:
    """What became of one save: `stored`, or why it cannot be retrieved as a new memory."""
    if "error" in result:
        return str(result["error"]["code"])
    return "duplicate" if result["duplicate"] else result["status_reason"] or "stored"


def _sound(reply: Json) -> Json:
    if "error" in reply:
        raise Refused(reply)
    # A search that finds nothing is degraded as well while a batch waits to be embedded.
    if reply.get("degraded") and reply.get("found", True):
        raise SystemExit("Cerebro answered without its model, so the figures would not be its usual ones.")
    return reply
