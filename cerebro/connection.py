"""Where a running Cerebro is, and the token for it: as given, or else from the environment.

`cerebro hook` uses it before every tool call, so it imports the standard library alone.
"""

import os
import re
from argparse import ArgumentParser

DEFAULT_URL = "http://127.0.0.1:8000"

# It has no user or password, which would replace the token and show in errors.
_ADDRESS = re.compile(r"https?://(\[[\da-f:.]+\]|[\w.-]+)(:\d{1,5})?(/[\w./~%-]*)?", re.ASCII | re.IGNORECASE)
_LOCAL = re.compile(r"http://(localhost|127(\.\d+){3}|\[::1\])([:/].*)?", re.IGNORECASE)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--url", help=f"where Cerebro runs (default: CEREBRO_URL, or else {DEFAULT_URL})")
    parser.add_argument("--token", help="the token to use (default: CEREBRO_TOKEN)")


def base_url(given: str | None) -> str:
    url = (given or os.environ.get("CEREBRO_URL") or DEFAULT_URL).strip()
    if not _ADDRESS.fullmatch(url):
        raise ValueError(f"Give an address such as {DEFAULT_URL}, or set CEREBRO_URL to one.")
    return url.rstrip("/").removesuffix("/mcp").removesuffix("/api/v1")


def is_local(url: str) -> bool:
    """Then HTTP_PROXY must not apply: the proxy would read the token, and reach its own machine."""
    return bool(_LOCAL.fullmatch(url))


def headers(given: str | None) -> dict[str, str]:
    token = (os.environ.get("CEREBRO_TOKEN", "") if given is None else given).strip()
    if not (token and token.isascii() and token.isprintable()):
        raise ValueError("Give a token, or set CEREBRO_TOKEN to one. `cerebro token NAME` prints a new one.")
    return {"Authorization": f"Bearer {token}"}
