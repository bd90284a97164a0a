"""What a person changes in the admin. It happens to spare memories, and to a person who is added for it."""

import re
import secrets
from collections.abc import Iterator
from contextlib import closing

from benchmarks.agent import Agent, Json, Refused
from benchmarks.bench import Bench
from benchmarks.features.browser import Browser, link
from benchmarks.features.jobs import Job, Need, expect
from benchmarks.pages import signed_in
from benchmarks.store import DOMAINS, SPARE_TAG, Store, spare_payloads

HERE, THERE = DOMAINS[:2]
REASON = "To time it."
SPLIT_OFF = 20


def jobs(bench: Bench, store: Store, browser: Browser) -> Iterator[Job]:
    forms = Forms(bench, store, browser)
    for part in (forms.access, forms.memory, forms.batch, forms.review, forms.erasure, forms.split):
        yield from part()
        store.agent.settle()
    form = browser.open("reports/access/")
    report = yield from browser.send(
        "download a report", form, need=Need.COMMAND, domain=HERE, format="csv", _step="download"
    )
    expect("attachment" in report.headers["content-disposition"], "the report was downloaded")


class Forms:
    def __init__(self, bench: Bench, store: Store, browser: Browser) -> None:
        self.bench, self.store, self.agent = bench, store, store.agent
        self.open, self.send = browser.open, browser.send
        self.name = f"trial_{secrets.token_hex(4)}"

    def spares(self, count: int, **fields: object) -> list[Json]:
        return [
            each | {"domain": HERE} | fields for each in spare_payloads(self.bench.spares(self.store, count))
        ]

    def save(self, **fields: object) -> str:
        return str(self.agent.rest("save", self.spares(1, **fields)[0])["mid"])

    def load(self, mid: str) -> Json:
        """Nothing, if the agent may not read it."""
        try:
            return dict(self.agent.rest("load", {"mid": mid})["memories"][0])
        except Refused:
            return {}

    def access(self) -> Iterator[Job]:
        feature, installation = "give or revoke access", self.store.installation
        form = self.open("domains/user/add/")
        theirs = yield from self.send("add or offboard someone", form, kind="agent", username=self.name)
        form = self.open("domains/token/add/")
        secret = yield from self.send("issue a token", form, user=self.name, label=REASON)
        newcomer = Agent(installation.url, re.findall(r'id="secret">(\w+)', secret.text)[0])

        def reads() -> bool:
            return any(each["slug"] == HERE for each in newcomer.rest("init", {})["domain"])

        form = self.open("domains/grant/add/")
        yield from self.send(feature, form, holder=self.name, domain=HERE, scope="read_only")
        expect(reads(), "the grant gave access")
        yield from self.send(feature, self.open(link(self.open(theirs.url.path), "grant/[^/]+/revoke/")))
        expect(not reads(), "the grant was revoked")
        form = self.open(link(theirs, "offboard/"))
        gone = yield from self.send("add or offboard someone", form, reason=REASON)
        expect("No token is in force" in gone.text, "offboarding revoked the token")

    def memory(self) -> Iterator[Job]:
        feature, mid = "move or retire a memory", self.save()
        yield from self.send(feature, self.open(f"memories/memory/{mid}/move/"), domain=THERE, reason=REASON)
        expect(self.load(mid)["domain"] == THERE, "the memory moved")
        form = self.open(f"memories/memory/{mid}/retire/")
        yield from self.send(feature, (yield from self.send(feature, form, reason=REASON, _step="preview")))
        expect(self.load(mid)["status_reason"] == "retired", "the memory was retired")

    def batch(self) -> Iterator[Job]:
        payloads, saved = spare_payloads(self.bench.spares(self.store, 500)), list[Json]()
        yield Job(
            "REST", "save a batch of 500", Need.PASS, [lambda: saved.extend(self.agent.save_all(payloads))]
        )
        self.agent.settle()
        mids = [each["mid"] for each in saved if each.get("status") == "APPROVED" and not each["duplicate"]]
        listed = self.open("memories/memory/")
        yield from self.send(
            "retire 500 at once",
            listed,
            to="retire_many/",
            need=Need.COMMAND,
            _selected_action=mids,
            reason=REASON,
        )
        expect(self.load(mids[-1])["status_reason"] == "retired", "the batch was retired")

    def review(self) -> Iterator[Job]:
        mid = self.save(knowledge_type_id="Immutable Rule")
        self.agent.settle()
        form = self.open(link(self.open(f"memories/memory/{mid}/"), "review/rev_[^/]+/"))
        yield from self.send("decide a review", form, decision="reject", reason=REASON)
        expect(self.load(mid).get("status_reason") == "rejected", "the rule was rejected")

    def erasure(self) -> Iterator[Job]:
        feature, mid = "place or release a hold", self.save()
        form = self.open(f"memories/memory/{mid}/hold/")
        hold = yield from self.send(feature, form, case=self.name, reason=REASON)
        form = self.open(f"memories/memory/{mid}/erase/")
        asked = yield from self.send("ask for or approve an erasure", form, reason=REASON)
        expect("blocks erasure" in asked.text, "the hold was placed")
        yield from self.send(feature, self.open(link(hold, "release/")), reason=REASON)
        with closing(signed_in(self.store, "approver")) as client:
            second = Browser(client)
            yield from second.send("ask for or approve an erasure", second.open(f"{asked.url.path}approve/"))
        expect(self.load(mid)["status_reason"] == "erased", "the memory was erased")

    def split(self) -> Iterator[Job]:
        """The new domain has no members, and is archived, so that no agent's store grows."""
        feature = "each step of a split"
        saved = self.agent.save_all(self.spares(SPLIT_OFF, tags=[SPARE_TAG, self.name]))
        self.agent.settle()
        domain = link(self.open("domains/domain/", q=HERE), "domain/dom_[^/]+/")
        members = yield from self.send(feature, self.open(f"{domain}split/", tag=self.name))
        nobody = re.findall(r'<select id="(\w+)" name="members"', members.text)
        preview = yield from self.send(feature, members, name=self.name, slug=self.name, members=nobody)
        yield from self.send(feature, preview, reason=REASON)
        yield Job("admin", f"carry out a split of {SPLIT_OFF}", Need.COMMAND, [self.agent.settle])
        expect(not any(self.load(each["mid"]) for each in saved if "mid" in each), "the split hid them")
        form = self.open(link(self.open("domains/domain/", q=self.name), "domain/dom_[^/]+/") + "archive/")
        yield from self.send(feature, (yield from self.send(feature, form)), reason=REASON)
