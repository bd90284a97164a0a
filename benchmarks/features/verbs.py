"""What an agent does: over REST, over MCP and with the Python client."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import closing
from datetime import UTC, datetime
from functools import partial
from itertools import cycle

from benchmarks.agent import Json
from benchmarks.bench import Bench
from benchmarks.features.bridge import Bridge
from benchmarks.features.jobs import Job, Need
from benchmarks.store import DOMAINS, SMALL_DOMAIN, Store, spare_payloads
from cerebro import Client

TIMES = 9
LONGEST_CONTENT = 200_000
LISTS, CHANGES = "load a list, a past list or a digest", "update or supersede"
ARCS = "record, resume or list arcs"

type Send = Callable[[str, Json], Json]


def jobs(bench: Bench, store: Store) -> Iterator[Job]:
    """Each job is timed before the next is made, so a later one can use what an earlier one wrote."""
    agent = store.agent
    # Questions of another data set, which nothing was tuned to answer from these passages.
    questions = iter(bench.other_questions)
    with Client(store.installation.url, agent.token) as client:

        def with_client(verb: str, payload: Json) -> Json:
            reply: Json = getattr(client, verb)(**payload)
            return reply

        for interface, send in {"REST": agent.rest, "MCP": agent.mcp, "client": with_client}.items():
            for feature, need, verb, payloads in _verbs(bench, store, questions):
                yield Job(interface, feature, need, [partial(send, verb, each) for each in payloads])
                if verb not in ("init", "load", "search"):
                    agent.settle()
    with closing(Bridge(store)) as bridge:
        yield Job("command", "start the MCP bridge", Need.COMMAND, [bridge.start])
        asked = [partial(bridge.call, "search", {"query": next(questions)}) for _ in range(TIMES)]
        yield Job("bridge", "search", Need.TURN, asked)
    for options in _NARROWINGS:
        loads = [partial(agent.rest, "load", {"query": next(questions)} | options) for _ in range(TIMES)]
        yield Job("REST", "load by a query, with a filter", Need.TURN, loads, str(options))
    yield from _longest(bench, store)


_NARROWINGS: list[Json] = [
    {"tags": ["absent"]},
    {"tier": "cold"},
    {"kind": "Fact"},
    {"knowledge_type_id": "Tip"},
    {"limit": 100},
]


def _verbs(
    bench: Bench, store: Store, questions: Iterator[str]
) -> Iterator[tuple[str, Need, str, list[Json]]]:
    def in_domains(**options: object) -> list[Json]:
        return [{"domain": [domain], **options} for domain in DOMAINS[:TIMES]]

    yield "init", Need.STEP, "init", [{}] * TIMES
    for verb, feature in {"load": "load by a query", "search": "search"}.items():
        yield feature, Need.TURN, verb, [{"query": next(questions)} for _ in range(TIMES)]
    yield LISTS, Need.STEP, "load", in_domains(mode="list")
    yield LISTS, Need.STEP, "load", in_domains(mode="list", as_of=datetime.now(UTC).isoformat())
    yield LISTS, Need.STEP, "load", in_domains(mode="digest")
    yield "save", Need.TURN, "save", spare_payloads(bench.spares(store, TIMES))
    saved = store.agent.rest("load", {"tags": ["spare"], "limit": TIMES})["memories"]
    yield "load by mid", Need.TURN, "load", [{"mid": each["mid"]} for each in saved]
    edits = [{"mid": each["mid"], "content": f"{each['content']}\n\nRevised."} for each in saved]
    yield CHANGES, Need.STEP, "update", edits
    successors = zip(spare_payloads(bench.spares(store, TIMES)), saved, strict=False)
    yield (
        CHANGES,
        Need.STEP,
        "save",
        [new | {"supersedes": old["mid"]} for new, old in successors],
    )
    grant = {"action": "add_user_domain", "domain": SMALL_DOMAIN, "user": "reads_few"}
    scopes = zip(range(TIMES + 1), cycle(["read_write", "read_only"]))
    yield "change a grant", Need.STEP, "config", [grant | {"scope": scope} for _, scope in scopes]

    names = [f"2026-01-01-{secrets.token_hex(4)}" for _ in range(TIMES)]
    arc = {
        "action": "record",
        "domain": DOMAINS[0],
        "title": "An invented task",
        "ignition": "To time it.",
        "tags": ["spare"],
    }
    yield ARCS, Need.STEP, "arcs", [arc | {"cluster_id": name} for name in names]
    yield ARCS, Need.STEP, "arcs", [{"action": "resume", "cluster_id": name} for name in names]
    yield ARCS, Need.STEP, "arcs", [{"action": "list"}] * TIMES


def _longest(bench: Bench, store: Store) -> Iterator[Job]:
    """A memory at the limit of content."""
    rest = store.agent.rest
    passages = bench.spares(store, 2000)
    content = "\n\n".join(each.content for each in passages if "://" not in each.content)[:LONGEST_CONTENT]
    payload = spare_payloads(passages[:1])[0] | {"content": content, "tags": ["spare", "longest"]}
    yield Job("REST", "the longest memory: save or update", Need.COMMAND, [partial(rest, "save", payload)])
    yield Job("REST", "the longest memory: embed and screen", Need.PASS, [store.agent.settle])
    mid = rest("load", {"mode": "list", "tags": ["longest"]})["memories"][0]["mid"]
    loads = [partial(rest, "load", {"mid": mid, "statements": True})] * 3
    yield Job("REST", "the longest memory: its statements", Need.STEP, loads)
    searches = [partial(rest, "search", {"query": content[at : at + 80]}) for at in range(0, 180_000, 20_000)]
    yield Job("REST", "the longest memory: search", Need.TURN, searches)
    edit = partial(rest, "update", {"mid": mid, "content": f"Revised. {content[:-9]}"})
    yield Job("REST", "the longest memory: save or update", Need.COMMAND, [edit])
    store.agent.settle()
