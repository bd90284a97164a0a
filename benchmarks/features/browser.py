"""A signed-in person who opens the admin's pages and sends its forms."""

import re
from collections.abc import Generator
from html import unescape

import httpx2

from benchmarks.features.jobs import Job, Need

_HIDDEN = re.compile(r'<input type="hidden" name="(\w+)" value="([^"]*)"')

Page = httpx2.Response


class Browser:
    def __init__(self, client: httpx2.Client) -> None:
        self.client = client

    def open(self, path: str, **parameters: str) -> Page:
        url = httpx2.URL("/admin/").join(path).copy_merge_params(parameters)
        return self.client.get(url, follow_redirects=True).raise_for_status()

    def send(
        self, feature: str, form: Page, *, to: str = "", need: Need = Need.PAGE, **entered: object
    ) -> Generator[Job, None, Page]:
        """A job that lasts until the next page has arrived, which is returned."""
        fields: dict[str, list[str]] = {}
        for name, value in _HIDDEN.findall(form.text.partition("<main")[2]):
            fields.setdefault(name, []).append(unescape(value))
        data, replies = {**fields, "_step": "confirm", **entered}, []

        def post() -> None:
            replies.append(self.client.post(form.url.join(to), data=data, follow_redirects=True))

        yield Job("admin", feature, need, [post], form.url.path)
        return replies[0].raise_for_status()


def link(page: Page, pattern: str) -> str:
    """The address of the first link that ends like this."""
    return unescape(re.findall(f'href="(/admin/[^"]*{pattern})"', page.text)[0])
