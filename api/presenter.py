"""Turns memories into replies, and notes in the access log what it gave."""

import json
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any

from api import replies
from domains.access import Reach
from ledger.access_log import log_access
from memories import reading
from memories.cognition.reading import Derived
from memories.facts import Fact
from memories.kinds import Kind
from memories.models import Authority, Memory, Reason, Tier


class Presenter:
    def __init__(self, reach: Reach, memories: Collection[Memory]) -> None:
        self.reach = reach
        self.linked = reading.linked(reach, memories)
        self.given: dict[tuple[str, int], bool] = {}

    def listed(self, memory: Any, at: datetime | None = None) -> replies.Memory:
        """A memory from `reading.described`, without its content, as it stands now or stood `at`."""
        self.given.setdefault((memory.mid, memory.version), False)
        at = at or self.reach.now
        standing = memory.standing(at)
        return {
            "mid": memory.mid,
            "title": memory.live_title,
            "content_hash": memory.content_hash,
            "domain": self.reach.places[memory.domain_id].slug,
            "knowledge_type_id": memory.knowledge_type_id,
            "kind": memory.kind,
            "author": memory.author_name,
            "scope": memory.scope,
            "authority": memory.authority,
            "subject": memory.subject_name,
            "tags": memory.tags,
            "metadata": json.loads(memory.metadata),
            "references": memory.references,
            "parent_mid": self.link(memory.parent_id),
            "supersedes": self.link(memory.supersedes_id),
            "superseded_by": self.link(memory.superseded_by_id),
            "disputed_by": self.disputes(memory),
            "retired_spans": self.retired_spans(memory) if memory.retirements else [],
            "occurred_at": memory.occurred_at,
            "created_at": memory.created_at,
            "expires_at": memory.expires_at,
            "editable_until": memory.editable_until(self.reach.actor.organization),
            "tier": Tier.at_age(at - memory.occurred_at).value,
            "status": standing.status.value,
            "status_reason": standing.value,
            "version": memory.version,
        }

    def read(self, memory: Memory, content: str, at: datetime | None = None) -> replies.Memory:
        """A memory with all or part of its content."""
        reply = self.listed(memory, at)
        reply["content"], reply["truncated"] = content, len(content) < len(memory.content)
        for span in () if reply["truncated"] else reply["retired_spans"]:
            span["text"] = content[span["start"] : span["end"]]  # A model cannot count to an offset.
            reply["title"] = memory.title
        self.given[memory.mid, memory.version] = True
        return reply

    def whole(self, memories: Iterable[Memory]) -> list[replies.Memory]:
        return [self.read(memory, memory.content) for memory in memories]

    def retired_spans(self, memory: Memory) -> list[replies.RetiredSpan]:
        return [
            {
                "id": s["id"],
                "start": s["start"],
                "end": s["end"],
                "superseded_by": self.link(s["superseded_by"]),
            }
            for s in memory.retired_spans
        ]

    def statement(self, memory: Memory, fact: Fact, at: datetime | None = None) -> replies.Statement:
        """It stands as its memory does, unless it ended alone."""
        standing = memory.standing(at or self.reach.now)
        successor: str | None = memory.superseded_by_id
        if retirement := memory.retirement_of(fact.id):
            successor = retirement["superseded_by"]
            standing = Reason.SUPERSEDED if self.link(successor) else Reason.RETIRED
        return {
            "id": fact.id,
            "kind": Kind.FACT.value,
            "text": memory.content[fact.start : fact.end],
            "start": fact.start,
            "end": fact.end,
            "scope": memory.scope,
            "authority": memory.authority,
            "status": standing.status.value,
            "status_reason": standing.value,
            "superseded_by": self.link(successor),
        }

    def derived(self, derived: Derived, content: str | None) -> replies.Memory:
        """What it says is its sources' text, so they are what the access log names."""
        memory = derived.memory
        reply = self.listed(memory) if content is None else self.read(memory, content)
        with_content = self.given.pop((memory.mid, memory.version))
        reply["editable_until"], reply["sources"] = memory.created_at, []
        for quoted in derived.quotations:
            mid, version = quoted.memory.mid, quoted.memory.version
            self.given[mid, version] = self.given.get((mid, version)) or with_content
            reply["sources"].append(
                {"mid": mid, "version": version, "start": quoted.start, "end": quoted.end}
            )
        return reply

    def cited(self, memory: Memory, start: int, end: int) -> replies.Citation:
        self.given[memory.mid, memory.version] = True
        return {
            "mid": memory.mid,
            "version": memory.version,
            "title": memory.live_title,
            "domain": self.reach.places[memory.domain_id].slug,
            "authority": memory.authority,
            "quote": memory.content[start:end],
            "start": start,
            "end": end,
            "references": memory.references,
            "disputed_by": self.disputes(memory),
        }

    def link(self, mid: str | None) -> str | None:
        return mid if mid in self.linked else None

    def disputes(self, memory: Any) -> list[str]:
        """The higher authority first."""
        others = [self.linked[mid] for mid in memory.disputed_ids if mid in self.linked]
        current = [other for other in others if other.standing(self.reach.now) == Reason.CURRENT]
        return [other.mid for other in sorted(current, key=lambda o: (Authority(o.authority).rank, o.mid))]


@contextmanager
def presenting(reach: Reach, action: str, memories: Collection[Memory]) -> Iterator[Presenter]:
    presenter = Presenter(reach, memories)
    yield presenter
    log_access(reach.actor, action, [(*version, whole) for version, whole in presenter.given.items()])
