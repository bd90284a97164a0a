"""What a person with all three roles looks at: every page of the admin, and the governance endpoints."""

import re
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from html import unescape

import httpx2

from benchmarks.bench import Bench
from benchmarks.features import forms
from benchmarks.features.browser import Browser, Page
from benchmarks.features.jobs import Job, Need
from benchmarks.installation import COMMAND
from benchmarks.pages import PERSON, signed_in
from benchmarks.store import SMALL_DOMAIN, Store

TIMES = 3
LISTS = ("status", "reviews", "alarms", "arcs", "checkpoints", "erasures", "holds", "retention", "subjects")
# A page counts for the first feature whose pattern matches its address.
PAGES = {
    "the home page": "",
    "the access review": "access/|domains/domain/ID/(access|recertify)/",
    "the ledger": "ledger/",
    "the list of memories": "memories/memory/|domains/domain/ID/memories/",
    "a memory and its history": "memories/memory/ID/(history/)?",
    "the focus board and arcs": "focus/|graph/|arcs/arc/(ID/)?",
    "any other list": r"(?!reports|integrity|account)\w+/\w+/",
    "any other record": r"\w+/\w+/ID/",
    "any form or other page": ".*",
}

_LINK = re.compile(r'href="/admin/([^"?#]*)"')
_DOWNLOAD = re.compile(r"integrity/(export|checkpoints)/")
_ID = re.compile(r"(?<=/)(?:[a-z]+_(?:5F)?[0-9a-f]{24}|\d+)(?=/)")


def jobs(bench: Bench, store: Store) -> Iterator[Job]:
    with closing(signed_in(store)) as client:
        browser = Browser(client)
        yield from _endpoints(store)
        yield from forms.jobs(bench, store, browser)
        yield from _pages(browser)
        for path in ("ask/", "memories/memory/"):
            asked = [partial(browser.open, path, q=q) for q in bench.other_questions[-TIMES:]]
            yield Job("admin", "ask, or search the list", Need.PAGE, asked, path)
        for field, typed in {"holder": "e", "domain": "a"}.items():
            suggest = partial(_get, client, "/admin/domains/grant/add/", Suggest=f"{field}={typed}")
            yield Job("admin", "suggest names as one types", Need.STEP, [suggest] * TIMES, field)


def _get(client: httpx2.Client, path: str, **headers: str) -> None:
    client.get(path, headers=headers).raise_for_status()


def _pages(browser: Browser) -> Iterator[Job]:
    """One page of each kind that links lead to from the home page."""
    paths, shown = {"": ""}, list[Page]()
    waiting = [""]
    for kind in waiting:
        feature = next(name for name, pattern in PAGES.items() if re.fullmatch(pattern, kind))
        visit = partial(lambda path: shown.append(browser.open(path)), paths[kind])
        yield Job("admin", feature, Need.PAGE, [visit] * TIMES, kind)
        for path in map(unescape, _LINK.findall(shown[-1].text)):
            if (found := _ID.sub("ID", path)) not in paths and not _DOWNLOAD.search(path):
                paths[found] = path
                waiting.append(found)
        shown.clear()


def _endpoints(store: Store) -> Iterator[Job]:
    token = store.installation.run(COMMAND, "token", PERSON).strip()
    headers, url = {"Authorization": f"Bearer {token}"}, f"{store.installation.url}/api/v1/"
    with httpx2.Client(base_url=url, headers=headers, timeout=120, trust_env=False) as api:
        made: list[str] = []

        def post(path: str, **payload: object) -> None:
            reply = api.post(f"{path}/", json=payload).raise_for_status().json()
            made.append(reply.get("id", ""))

        def job(path: str, **payload: object) -> Job:
            return Job("REST", "change an alarm or a hold", Need.STEP, [partial(post, path, **payload)], path)

        yield job("alarms", severity="alert", title="An invented outage")
        yield job(f"alarms/{made[-1]}/resolve")
        yield job("holds", domain=SMALL_DOMAIN, case="Invented", reason=forms.REASON)
        yield job(f"holds/{made[-1]}/release", reason=forms.REASON)
        mid = store.agent.rest("load", {"mode": "list", "limit": 1})["memories"][0]["mid"]
        for path in (*LISTS, f"memories/{mid}/history"):
            listed = [partial(_get, api, f"{path}/")] * TIMES
            yield Job("REST", "list reviews, alarms, holds and the like", Need.STEP, listed, path)
