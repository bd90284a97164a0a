from base64 import urlsafe_b64decode, urlsafe_b64encode
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any, Literal, Self

from django.db.models import Q
from pydantic import Field, model_validator

from api import replies
from api.presenter import presenting
from api.verbs.options import Options, Question
from cerebro.errors import Invalid
from domains.access import Reach, reach_of
from domains.actors import Actor
from memories import access, reading
from memories.models import Memory
from memories.payloads import Mid, Name, Time
from memories.search import engine, excerpts


class Load(Options):
    query: Question | None = Field(None, description="Gives the best matches, best first.")
    mid: Mid | None = Field(None, description="Gives this one memory, whole.")
    mode: Literal["list"] | None = Field(None, description="Gives an inventory without content.")
    cursor: Name | None = Field(None, description="The `next_cursor` of the page before.")
    as_of: Time | None = Field(None, description="With a mid or a list: what was current at this time.")

    @model_validator(mode="after")
    def _asks_one_thing(self) -> Self:
        asked = [name for name in ("query", "mid", "mode") if getattr(self, name)]
        if len(asked) > 1:
            raise Invalid(f"Send {asked[0]} or {asked[1]}, not both.", field=asked[1])
        if self.query and self.as_of:
            raise Invalid("A query searches today's memories. Use as_of with a mid or a list.", field="as_of")
        if self.cursor and (self.query or self.mid):
            raise Invalid("Only a list has pages. Omit cursor, and raise limit if need be.", field="cursor")
        return self


def load(actor: Actor, asked: Load) -> replies.Load:
    reach = reach_of(actor)
    rules = reading.global_rules(reach)
    if asked.query:
        return _matches(reach, asked, asked.query, rules)
    memories, cursor = ([_one(reach, asked, asked.mid)], None) if asked.mid else _page(reach, asked)
    with presenting(reach, "load", [*rules, *memories]) as show:
        if asked.mode:
            shown = [show.listed(memory, asked.as_of) for memory in memories]
        else:
            lengths = [len(memory.content) for memory in memories]
            most = lengths[0] if asked.mid else excerpts.allowance(lengths, asked.max_chars)
            shown = [show.read(each, excerpts.opening(each.content, most), asked.as_of) for each in memories]
        return {
            "memories": shown,
            "global_rules": show.whole(rules),
            "next_cursor": cursor,
            "degraded": False,
        }


def _matches(reach: Reach, asked: Load, text: str, rules: list[Memory]) -> replies.Load:
    ranking = engine.rank(reach, asked.for_text(reach, text))
    memories = [match.memory for match in ranking.matches]
    most = excerpts.allowance([len(memory.content) for memory in memories], asked.max_chars)
    with presenting(reach, "load", [*rules, *memories]) as show:
        shown = []
        for match in ranking.matches:
            shown.append(show.read(match.memory, excerpts.matching(match, ranking.weights, most)))
            shown[-1]["score"] = round(match.passages[0].score, 4)
        return {
            "memories": shown,
            "global_rules": show.whole(rules),
            "next_cursor": None,
            "degraded": ranking.degraded,
        }


def _one(reach: Reach, asked: Load, mid: str) -> Memory:
    asked.domain_ids(reach)  # A mid needs no domain, but a wrong one is still an error.
    if asked.as_of:
        versions = reading.described(access.versions_at(reach, asked.as_of)).filter(mid=mid)
        found = [reading.as_memory(version) for version in versions]
    else:
        found = reading.by_mid(reach, mid)
    if not found:
        raise access.missing()
    return found[0]


def _page(reach: Reach, asked: Load) -> tuple[list[Memory], str | None]:
    condition = asked.condition(replace(reach, now=asked.as_of or reach.now))
    if asked.domain:
        condition &= Q(domain__in=asked.domain_ids(reach))
    if asked.scope:
        condition &= Q(scope=asked.scope)
    if asked.cursor:
        condition &= _after(asked.cursor)
    inventory = reading.inventory(reach, condition, asked.as_of)
    limit = asked.limit or (50 if asked.mode else 10)
    rows = list((inventory.defer("content") if asked.mode else inventory)[: limit + 1])
    page = [reading.as_memory(row) for row in rows[:limit]] if asked.as_of else rows[:limit]
    return page, _cursor(page[-1]) if len(rows) > limit else None


def _cursor(last: Any) -> str:
    return urlsafe_b64encode(f"{last.created_at.isoformat()} {last.mid}".encode()).decode()


def _after(cursor: str) -> Q:
    try:
        moment, mid = urlsafe_b64decode(cursor).decode().replace("\0", " ").split(" ")
        created_at = datetime.fromisoformat(moment).astimezone(UTC)
    except (ValueError, OverflowError):
        raise Invalid("Send the next_cursor of the page before, unchanged.", field="cursor") from None
    return Q(created_at__lte=created_at) & (Q(created_at__lt=created_at) | Q(mid__lt=mid))
