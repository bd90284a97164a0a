from base64 import urlsafe_b64decode, urlsafe_b64encode
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any, Literal, Self

from django.db.models import Q
from pydantic import Field, model_validator

from api import replies
from api.presenter import Presenter, presenting
from api.verbs.options import Options
from cerebro.errors import Invalid
from domains.access import Reach
from memories import access, digests, facts, reading
from memories.cognition import reading as cognition
from memories.cognition.patterns import MOST_SOURCES
from memories.kinds import DERIVED
from memories.models import Memory
from memories.payloads import Mid, Name, Time
from memories.search import engine, excerpts
from memories.search.query import Query

DIGEST_CHARS = 2000


class Load(Options):
    mid: Mid | None = Field(None, description="Gives this one memory, whole.")
    mode: Literal["titles", "list", "digest"] | None = Field(
        None, description="titles: a short inventory. list: all fields but content. digest: recent changes."
    )
    statements: bool = Field(False, description="With a mid: also gives its statements, each with an id.")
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
        if self.statements and not self.mid:
            raise Invalid("Statements are listed for one memory. Add its mid.", field="statements")
        if self.mode == "digest" and (self.cursor or self.as_of or self.kind in DERIVED):
            raise Invalid("A digest takes no cursor or as_of, and is of saved memories.", field="mode")
        if self.as_of and self.kind in DERIVED:
            raise Invalid("A Schema or Intention has no past. Omit as_of.", field="as_of")
        return self


def load(reach: Reach, asked: Load) -> replies.Load:
    reply = _load(reach, asked)
    if asked.mode == "titles":
        reply["titles"], reply["memories"] = {each["mid"]: each["title"] for each in reply["memories"]}, []
    return reply


def _load(reach: Reach, asked: Load) -> replies.Load:
    rules = reading.global_rules(reach)
    query = asked.for_text(reach, asked.query) if asked.query else None
    if asked.mid:
        return _one(reach, asked, asked.mid, rules)
    if asked.mode == "digest":
        return _digest(reach, asked, rules)
    if asked.kind in DERIVED:
        return _derived(reach, asked, query, rules)
    if query:
        return _matches(reach, asked, query, rules)
    memories, cursor = _page(reach, asked)
    with presenting(reach, "load", [*rules, *memories]) as show:
        if asked.mode:
            shown = [show.listed(memory, asked.as_of) for memory in memories]
        else:
            most = excerpts.allowance([len(memory.content) for memory in memories], asked.max_chars)
            shown = [show.read(each, excerpts.beginning(each, most), asked.as_of) for each in memories]
        return _reply(show, shown, rules, cursor)


def _reply(
    show: Presenter,
    shown: list[replies.Memory],
    rules: list[Memory],
    cursor: str | None = None,
    *,
    degraded: bool = False,
) -> replies.Load:
    return {"memories": shown, "global_rules": show.whole(rules), "next_cursor": cursor, "degraded": degraded}


def _matches(reach: Reach, asked: Load, query: Query, rules: list[Memory]) -> replies.Load:
    ranking = engine.rank(reach, query)
    memories = [match.memory for match in ranking.matches]
    most = excerpts.allowance([len(memory.content) for memory in memories], asked.max_chars)
    with presenting(reach, "load", [*rules, *memories]) as show:
        shown = []
        for match in ranking.matches:
            shown.append(show.read(match.memory, excerpts.matching(match, ranking.weights, most)))
            shown[-1]["score"] = round(match.passages[0].score, 4)
        return _reply(show, shown, rules, degraded=ranking.degraded)


def _one(reach: Reach, asked: Load, name: str, rules: list[Memory]) -> replies.Load:
    """The memory that a mid names, or that holds the statement of this id."""
    mid = facts.mid_of(name)
    asked.domain_ids(reach)  # A mid needs no domain, but a wrong one is still an error.
    if asked.as_of:
        versions = reading.described(access.versions_at(reach, asked.as_of)).filter(mid=mid)
        found = [reading.as_memory(version) for version in versions]
    else:
        found = reading.by_mid(reach, mid)
    if not found:
        derived = [] if asked.as_of else cognition.read(reach, cognition.standing(reach).filter(mid=name))
        if not derived:
            raise access.missing()
        with presenting(reach, "load", [*rules, derived[0].memory]) as show:
            return _reply(show, [show.derived(derived[0], derived[0].memory.content)], rules)
    [memory] = found
    with presenting(reach, "load", [*rules, memory]) as show:
        shown = show.read(memory, memory.content, asked.as_of)
        if asked.statements or name != mid:
            wanted = [fact for fact in facts.facts(mid, memory.content) if name in (mid, fact.id)]
            if name != mid and not wanted:
                raise access.missing_statement(mid)
            shown["statements"] = [show.statement(memory, fact, asked.as_of) for fact in wanted]
        return _reply(show, [shown], rules)


def _digest(reach: Reach, asked: Load, rules: list[Memory]) -> replies.Load:
    budget = asked.max_chars if "max_chars" in asked.model_fields_set else DIGEST_CHARS
    digest = digests.digest(reach, _narrowed(reach, asked), budget)
    with presenting(reach, "load", rules) as show:
        show.given |= {
            (memory.mid, memory.version): False for line in digest.lines for memory in line.memories
        }
        lines = [
            replies.DigestLine(text=text, mids=[memory.mid for memory in memories], ledger_seqs=seqs)
            for text, memories, seqs in digest.lines
        ]
        reply = _reply(show, [], rules)
        reply["digest"] = {"since": digest.since, "lines": lines, "truncated": digest.truncated}
        return reply


def _derived(reach: Reach, asked: Load, query: Query | None, rules: list[Memory]) -> replies.Load:
    """Schemas or Intentions, found by their sources: the options and the query apply to those."""
    derivations = cognition.standing(reach).filter(kind=asked.kind)
    limit, cursor, degraded = _limit(asked), None, False
    scores: dict[str, float] = {}
    if query:
        # The best sources may all be those of one pattern.
        ranking = engine.rank(reach, replace(query, limit=limit * MOST_SOURCES))
        scores, degraded = cognition.scores(derivations, ranking.matches), ranking.degraded
        best = list(scores)[:limit]
        found = cognition.read(reach, derivations.filter(mid__in=best))
        found.sort(key=lambda each: best.index(each.memory.mid))
    else:
        sources = access.readable_by_key(reach).filter(
            _narrowed(reach, asked.model_copy(update={"kind": None}))
        )
        wanted = derivations.filter(
            cognition.rests_on(sources), _after(asked.cursor) if asked.cursor else Q()
        )
        page = list(wanted.order_by(*reading.NEWEST_FIRST)[: limit + 1])
        found, cursor = cognition.read(reach, page[:limit]), _cursor(page[-2]) if len(page) > limit else None
    most = excerpts.allowance([len(each.memory.content) for each in found], asked.max_chars)
    with presenting(reach, "load", [*rules, *(each.memory for each in found)]) as show:
        shown = [show.derived(d, None if asked.mode else excerpts.beginning(d.memory, most)) for d in found]
        for reply in shown if scores else ():
            reply["score"] = round(scores[reply["mid"]], 4)
        return _reply(show, shown, rules, cursor, degraded=degraded)


def _limit(asked: Load) -> int:
    return asked.limit or (50 if asked.mode else 10)


def _narrowed(reach: Reach, asked: Load) -> Q:
    condition = asked.condition(replace(reach, now=asked.as_of or reach.now))
    if asked.domain:
        condition &= Q(domain__in=asked.domain_ids(reach))
    if asked.scope:
        condition &= Q(scope=asked.scope)
    return condition


def _page(reach: Reach, asked: Load) -> tuple[list[Memory], str | None]:
    condition = _narrowed(reach, asked)
    if asked.cursor:
        condition &= _after(asked.cursor)
    inventory = reading.inventory(reach, condition, asked.as_of)
    limit = _limit(asked)
    rows = list((inventory.defer("content") if asked.mode else inventory)[: limit + 1])
    page = [reading.as_memory(row) for row in rows[:limit]] if asked.as_of else rows[:limit]
    return page, _cursor(page[-1]) if len(rows) > limit else None


def _cursor(last: Any) -> str:
    return urlsafe_b64encode(f"{last.created_at.isoformat()} {last.mid}".encode()).decode()


def _after(cursor: str) -> Q:
    try:
        moment, mid = urlsafe_b64decode(cursor).decode().replace("\0", " ").split(" ")
        created_at = datetime.fromisoformat(moment).astimezone(UTC)
    except ValueError, OverflowError:
        raise Invalid("Send the next_cursor of the page before, unchanged.", field="cursor") from None
    return Q(created_at__lte=created_at) & (Q(created_at__lt=created_at) | Q(mid__lt=mid))
