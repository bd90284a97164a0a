"""Writes invented transcripts in Claude Code's format."""

import json
from datetime import UTC, datetime, timedelta
from uuid import NAMESPACE_OID, uuid5

from arcs.transcripts.folder import threads_in
from sources.report import Report

MONDAY = datetime(2026, 3, 2, 9, tzinfo=UTC)


class Session:
    """Each record is half a minute after the last."""

    def __init__(self, folder, name, *, hours=0, project="/srv/shop", branch="main", start=MONDAY):
        self.path, self.name = folder / f"{name}.jsonl", name
        self.now = start + timedelta(hours=hours)
        self.common = {"sessionId": name, "cwd": project, "gitBranch": branch, "isSidechain": False}
        self.count = 0
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.path.touch()

    def new_id(self):
        self.count += 1
        return str(uuid5(NAMESPACE_OID, f"{self.name} {self.count}"))

    def record(self, kind, **fields):
        self.now += timedelta(seconds=30)
        record = {"type": kind, "uuid": self.new_id(), "timestamp": self.now.isoformat(), **self.common}
        return self.raw(json.dumps(record | fields) + "\n")

    def raw(self, text):
        with self.path.open("a") as file:
            file.write(text)
        return self

    def wait(self, hours):
        self.now += timedelta(hours=hours)
        return self

    def user(self, content, **fields):
        return self.record("user", message={"role": "user", "content": content}, **fields)

    def agent(self, *blocks, **fields):
        message = {"id": self.new_id(), "role": "assistant"}
        for block in blocks:
            block = {"type": "text", "text": block} if isinstance(block, str) else block
            self.record("assistant", message=message | {"content": [block]}, **fields)
        return self

    def tool(self, name, output="ok", *, is_error=False, **given):
        self.agent({"type": "tool_use", "id": self.new_id(), "name": name, "input": given})
        return self.user([{"type": "tool_result", "content": output, "is_error": is_error}])

    def turn(self, prompt, reply, *edited):
        self.user(prompt)
        for name in edited:
            self.tool("Edit", file_path=f"{self.common['cwd']}/{name}")
        return self.agent(reply)


def threads(folder):
    return threads_in([(path.name, path) for path in sorted(folder.rglob("*.jsonl"))], {}, Report())


def interleaved(folder):
    """A bug in signing in and an export of invoices, by turns in one session."""
    return (
        Session(folder, "mixed")
        .turn(
            "Customers get logged out after a password reset. Find out why the session cookie is dropped.",
            "The root cause is that the reset view rotates the session key without setting the cookie again.",
            "accounts/views.py",
        )
        .turn(
            "Add a CSV export of invoices to the billing page, with a date range filter.",
            "The billing page now has an Export button that streams invoices as CSV for a date range.",
            "billing/export.py",
        )
        .turn(
            "No, use semicolons", "The export now separates its columns with semicolons.", "billing/export.py"
        )
        .turn(
            "Does the cookie survive a password reset on Safari too?",
            "Safari rejected the cookie, which lacked SameSite. Fixed, and the session tests pass.",
            "accounts/views.py",
        )
        .turn(
            "The invoice export needs a VAT column",
            "Each invoice row has its VAT. The totals are not yet checked against the ledger.",
            "billing/export.py",
        )
    )


def in_three_files(folder):
    """One migration over three days, and other work in the same project between its sittings."""
    first = Session(folder, "monday").turn(
        "Migrate the product search from Elasticsearch to Postgres full-text search.",
        "I added a tsvector column and a GIN index for products. Ranking is not done yet.",
        "search/index.py",
    )
    Session(folder, "other", hours=5).turn(
        "The product page shows the wrong currency symbol for Swiss customers.",
        "Fixed: the price formatter now takes the currency from the customer's locale.",
        "catalog/prices.py",
    )
    second = Session(folder, "tuesday", hours=24).turn(
        "Let's continue the Postgres search migration: ranking is next.",
        "Results are ranked with ts_rank, and titles weigh most. Elasticsearch is still needed for synonyms.",
        "search/ranking.py",
    )
    third = Session(folder, "wednesday", hours=48).turn(
        "Move the search synonyms into Postgres and drop the Elasticsearch client.",
        "Synonyms are a Postgres dictionary now, and Elasticsearch is gone. All 41 search tests pass.",
        "search/index.py",
    )
    return first, second, third.turn("Thanks, that works.", "Glad to hear it.")
