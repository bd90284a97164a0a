"""A pytest plugin with a real Chromium. A page that logs an error or asks another host fails its test.

def test_it(committed_world, browse):
    page = browse(committed_world.steward, "/admin/")    # A Playwright page, signed in; None is nobody.
"""

import shutil
from urllib.parse import urlsplit

import pytest
from django.conf import settings
from django.db import connections
from playwright.sync_api import expect, sync_playwright

# Chromium logs every reply that is no success, and a refused form is rightly one.
REFUSED = "Failed to load resource: the server responded with a status of 4"
# The first takes less than half the processor time, as it draws no window around each page.
PROGRAMS = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]
# Aborting requests through Playwright would switch off the cache, and each page would fetch its fonts again.
KEEP_INSIDE = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1"
# Only a failing test waits this long. Playwright's five seconds are too few on a busy machine.
MILLISECONDS_TO_WAIT = 90_000

expect.set_options(timeout=MILLISECONDS_TO_WAIT)


@pytest.fixture
def chromium(monkeypatch):
    """One for each test: Playwright's event loop must not be left running under the tests that follow."""
    program = next(filter(None, map(shutil.which, PROGRAMS)), None)
    # Django takes that loop for async code, and would refuse the test's own queries.
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=[KEEP_INSIDE])
        yield browser
        browser.close()
        connections.close_all()  # Under the loop, the test had a connection of its own.


@pytest.fixture
def browse(site_url, chromium):
    faults = []

    def note_request(request):
        if urlsplit(request.url).netloc not in ("", urlsplit(site_url).netloc):
            faults.append(f"Asked another host for {request.url}")

    def note_error(page, message):
        refused_page = message.text.startswith(REFUSED) and "/static/" not in message.location["url"]
        if message.type == "error" and not refused_page:
            faults.append(f"{page.url}: {message.text}")

    def open_page(member, path="/admin/", **options):
        context = chromium.new_context(base_url=site_url, viewport={"width": 1440, "height": 900}, **options)
        context.on("request", note_request)
        context.set_default_timeout(MILLISECONDS_TO_WAIT)
        if member:
            name = settings.SESSION_COOKIE_NAME
            context.add_cookies([{"name": name, "value": member.admin.cookies[name].value, "url": site_url}])
        page = context.new_page()
        page.on("console", lambda message: note_error(page, message))
        page.on("pageerror", lambda error: faults.append(f"{page.url}: {error}"))
        page.goto(path)
        return page

    yield open_page
    assert not faults
