"""`cerebro ask`: a cited answer in the terminal."""

import argparse
import json
import re
import sys

from cerebro import connection
from cerebro.client import Client
from cerebro.errors import Refusal

# With these a memory could drive the terminal, or reorder what it shows.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(
        prog="cerebro ask",
        description="Asks a running Cerebro, and prints quotations with their sources.",
        epilog="The exit status is 0 for an answer, 1 if nothing is stored on it, and 2 for an error.",
    )
    parser.add_argument("question", nargs="+")
    parser.add_argument("--domain", action="append", default=[], help="only this one and global; repeatable")
    parser.add_argument("--json", action="store_true", help="print the whole reply")
    connection.add_arguments(parser)
    options = parser.parse_intermixed_args(arguments)
    try:
        with Client(options.url, options.token, retry_for=2) as cerebro:
            reply = cerebro.search(" ".join(options.question), domain=options.domain)
    except (Refusal, ValueError) as error:
        parser.exit(2, f"{_harmless(str(error))}\n")
    except KeyboardInterrupt:
        sys.exit(130)
    print(json.dumps(reply, indent=2) if options.json else _harmless(reply["answer"]))
    if reply["degraded"]:
        print("Warning: not all was searched by its meaning, so matches may be missing.", file=sys.stderr)
    sys.exit(0 if reply["found"] else 1)


def _harmless(text: str) -> str:
    shown = _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text)
    return shown.encode(sys.stdout.encoding, "backslashreplace").decode(sys.stdout.encoding)
