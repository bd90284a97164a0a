"""Scores every memory that a caller may read. Takes a token and questions on standard input."""

import json
import os
import sys

import django


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "cerebro_site.settings"
    django.setup()
    from domains.access import reach_of
    from domains.actors import acting, authenticate
    from ledger.events import Channel
    from memories.search.engine import rank
    from memories.search.query import Query

    token, questions = json.load(sys.stdin)
    actor = authenticate(f"Bearer {token}", Channel.REST)
    rankings = []
    for question in questions:
        with acting(actor):
            matches = rank(reach_of(actor), Query(text=question, limit=10), exhaustive=True).matches
            rankings.append([match.memory.mid for match in matches])
    json.dump(rankings, sys.stdout)


if __name__ == "__main__":
    main()
