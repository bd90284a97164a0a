"""How the admin's pages grow with the store, for a person with all three roles."""

import secrets
from collections.abc import Iterator
from contextlib import closing
from functools import partial

import httpx2

from benchmarks.bench import Bench, Stores
from benchmarks.installation import COMMAND
from benchmarks.reads import growth_table
from benchmarks.report import Table, progress
from benchmarks.store import ORGANIZATION, Store
from benchmarks.timing import BLOCK, Call, by_turns

PERSON = "officer"
MEMORIES = "memories/memory/"
PAGES = {
    "Home": "",
    "Memories": MEMORIES,
    "Reviews": "governance/review/",
    "Domains": "domains/domain/",
    "People and agents": "domains/user/",
    "Grants": "domains/grant/",
    "Tokens": "domains/token/",
    "Access review": "access/",
    "Ledger": "ledger/",
    "Integrity": "integrity/",
    "Erasures": "governance/erasure/",
    "Legal holds": "governance/hold/",
}


def growth(bench: Bench, stores: Stores) -> Iterator[Table]:
    progress("Timing pages at both sizes")
    with closing(signed_in(stores.small)) as small, closing(signed_in(stores.large)) as large:
        series = {
            (name, store): calls
            for store, browser in ((stores.small, small), (stores.large, large))
            for name, calls in _visits(browser, store, bench.questions[:BLOCK]).items()
        }
        for calls in series.values():
            calls[0]()  # To warm up.
        yield growth_table("Admin pages as the store grows", stores, by_turns(series))


def _visits(browser: httpx2.Client, store: Store, questions: list[str]) -> dict[str, list[Call]]:
    def visit(path: str, **parameters: str) -> None:
        browser.get(f"/admin/{path}", params=parameters).raise_for_status()

    mids = [store.agent.best_mids(question)[0] for question in questions]
    return {name: [partial(visit, path)] * BLOCK for name, path in PAGES.items()} | {
        "Memories, searched": [partial(visit, MEMORIES, q=question) for question in questions],
        "A memory": [partial(visit, f"{MEMORIES}{mid}/") for mid in mids],
    }


def signed_in(store: Store, person: str = PERSON) -> httpx2.Client:
    installation = store.installation
    if person not in installation.notes:
        roles = [f"--role={role}" for role in ("administrator", "compliance", "auditor")]
        installation.run(COMMAND, "adduser", person, "--organization", ORGANIZATION, *roles)
        installation.note(person, "added")
    browser = httpx2.Client(base_url=installation.url, timeout=60, trust_env=False)
    form = browser.get(installation.run(COMMAND, "login", person).strip(), follow_redirects=True)
    password = dict.fromkeys(["new_password1", "new_password2"], secrets.token_urlsafe())
    browser.post(form.url, data=password | {"csrfmiddlewaretoken": browser.cookies["csrftoken"]})
    return browser
