"""Agents on threads of their own, which remember what they were promised."""

import random
import re
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path

from benchmarks.agent import Json, Refused, ServerError
from benchmarks.drills.target import DOMAIN, SECONDS_TO_WAIT, Target

WORDS = sorted(set(re.findall(r"[a-z]{4,}", (Path(__file__).parents[1] / "questions.txt").read_text())))
ANSWERED, UNAVAILABLE, DISCONNECTED, WRONG = "answered", "with 503", "without a connection", "wrong"


@dataclass
class Promise:
    """What a memory must be, going by the writes that were acknowledged."""

    mid: str
    title: str
    content: str
    version: int = 1


class Client:
    def __init__(self, target: Target, number: int) -> None:
        self.agent, self.number, self.random = target.client(), number, random.Random(number)
        self.promises: list[Promise] = []
        self.receipts: list[Json] = []
        self.outcomes: Counter[str] = Counter()
        self.milliseconds: list[float] = []
        self.last_write_sent_at = 0.0
        self.failure = ""

    def words(self, count: int) -> str:
        return " ".join(self.random.sample(WORDS, count)).capitalize() + "."

    def draft(self, title: str) -> Json:
        return {"title": title, "content": self.words(20), "domain": DOMAIN, "knowledge_type_id": "Tip"}

    def save(self) -> Promise:
        draft = self.draft(f"Note {self.number}-{len(self.promises)}")
        self.promises.append(Promise(self._write("save", draft)["mid"], draft["title"], draft["content"]))
        return self.promises[-1]

    def update(self, promise: Promise) -> None:
        promise.content, promise.version = self.words(20), promise.version + 1
        self._write("update", {"mid": promise.mid, "content": promise.content})

    def read_back(self, promise: Promise) -> None:
        [memory] = self.call("load", {"mid": promise.mid})["memories"]
        self.outcomes[WRONG] += (memory["content"], memory["version"]) != (promise.content, promise.version)

    def ask(self) -> None:
        self.call(self.random.choice(["load", "search"]), {"query": self.words(5)})

    def call(self, verb: str, payload: Json) -> Json:
        """Over REST or MCP. The same payload is sent until it is answered, as the API says is safe."""
        deadline = time.monotonic() + SECONDS_TO_WAIT
        while (started := time.monotonic()) < deadline:
            try:
                reply = self.random.choice([self.agent.rest, self.agent.mcp])(verb, payload)
            except OSError, HTTPException:
                self.outcomes[DISCONNECTED] += 1
            except ServerError as error:
                self.outcomes[f"with {error.status}"] += 1
            except Refused as refusal:
                code = refusal.args[0]["error"]["code"]
                self.outcomes[UNAVAILABLE if code == "unavailable" else f"refused: {code}"] += 1
            else:
                self.outcomes[ANSWERED] += 1
                self.milliseconds.append((time.monotonic() - started) * 1000)
                return reply
            self.agent.connection.close()
            time.sleep(0.25)
        raise SystemExit(f"{verb} got no answer in {SECONDS_TO_WAIT} s: {dict(self.outcomes)}")

    def _write(self, verb: str, payload: Json) -> Json:
        sent_at = time.monotonic()
        reply = self.call(verb, payload)
        self.last_write_sent_at = sent_at
        if reply.get("receipt"):
            self.receipts.append(reply["receipt"])
        return reply


@contextmanager
def at_work(target: Target, count: int, turn: Callable[[Client], None]) -> Iterator[list[Client]]:
    """Each client takes turn after turn, without a pause. On the way out, each finishes the one it is in."""
    clients, done = [Client(target, number) for number in range(count)], threading.Event()

    def work(client: Client) -> None:
        try:
            while not done.is_set():
                turn(client)
        except BaseException as error:  # A thread's own end would go unnoticed.
            client.failure = repr(error)

    threads = [threading.Thread(target=work, args=[client], daemon=True) for client in clients]
    for thread in threads:
        thread.start()
    try:
        yield clients
    finally:
        done.set()
    for thread in threads:
        thread.join()
    require_no_failure(clients)


def require_no_failure(clients: list[Client]) -> None:
    for client in clients:
        if client.failure:
            raise SystemExit(f"FAILED: client {client.number} stopped with {client.failure}")


def outcomes_of(clients: list[Client]) -> Counter[str]:
    return sum((client.outcomes.copy() for client in clients), Counter())
