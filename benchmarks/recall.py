"""How much of the exact top ten the indexes find."""

import json
import sys
from collections.abc import Iterator

from benchmarks.bench import Bench
from benchmarks.report import Table, at_least, progress
from benchmarks.store import Store

SHARES = {"reads_four": "4 of 20 domains", "reads_one": "1 of 20 domains", "reads_few": "0.1% of the store"}


def against_exact(bench: Bench, store: Store) -> Iterator[Table]:
    questions = bench.questions[::2]  # Scoring everything takes seconds for each.
    title = f"Share of the exact top ten at {store} ({len(questions)} questions)"
    table = Table(title, ["The caller may read", "Found", "Of", "Share", "Target", ""])
    callers = {"everything": store.agent} | {share: store.readers[name] for name, share in SHARES.items()}
    for share, agent in callers.items():
        progress(f"Scoring exactly, for a caller who may read {share}")
        given = json.dumps([agent.token, questions])
        exact = json.loads(store.installation.run(sys.executable, "-m", "benchmarks.exact", given=given))
        served = [agent.best_mids(question) for question in questions]
        found = sum(len(set(ours) & set(best)) for ours, best in zip(served, exact, strict=True))
        wanted = sum(map(len, exact))
        table.add(share, f"{found:,}", f"{wanted:,}", at_least(found / wanted, 0.97, ".1%"))
    yield table
