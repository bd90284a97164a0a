from itertools import groupby

from pydantic import Field

from api import replies
from api.presenter import Presenter, presenting
from api.verbs.options import Options, Question
from domains.access import Reach
from memories import reading
from memories.search import answers


class Search(Options):
    query: Question = Field(description="A question, in plain words.")


def search(reach: Reach, asked: Search) -> replies.Search:
    rules = reading.global_rules(reach)
    answer = answers.answer(reach, asked.for_text(reach, asked.query), asked.max_chars)
    with presenting(reach, "search", [*rules, *(quoted.memory for quoted in answer.quotations)]) as show:
        citations = [show.cited(quoted.memory, quoted.start, quoted.end) for quoted in answer.quotations]
        by_memory = groupby(citations, key=lambda citation: citation["mid"])
        return {
            "found": bool(citations),
            "answer": "\n\n".join(_attributed(show, list(group)) for _, group in by_memory)
            or answer.without_quotations,
            "citations": citations,
            "ranking": [memory.mid for memory in answer.ranked],
            "global_rules": show.whole(rules),
            "degraded": answer.degraded,
        }


def _attributed(show: Presenter, citations: list[replies.Citation]) -> str:
    """One memory's quotations. Every line of them is marked, so that none can pose as an attribution."""
    source = citations[0]
    quoted = "\n[…]\n".join(citation["quote"] for citation in citations)
    lines = [f"> {line}".rstrip() for line in quoted.splitlines()]
    lines.append(
        f"— {_one_line(source['title'])} ({source['domain']}, {source['mid']}, version {source['version']})"
    )
    lines += [
        f"Disputed by: {_one_line(show.linked[mid].live_title)} ({mid})" for mid in source["disputed_by"]
    ]
    return "\n".join(lines)


def _one_line(title: str) -> str:
    return " ".join(title.split())
