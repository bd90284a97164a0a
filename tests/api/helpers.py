from datetime import timedelta

from django.utils import timezone

from ledger.events import Event
from ledger.models import Access, Entry
from memories.models import Memory, Passage

NO_SUCH_MID = "mid_" + "0" * 24


def in_days(days):
    return (timezone.now() + timedelta(days=days)).isoformat()


def error(response):
    """The status, code and field of a refusal."""
    body = response.json()
    assert set(body) == {"error"}, body
    assert body["error"]["message"]
    return response.status_code, body["error"]["code"], body["error"]["field"]


def message(response):
    return response.json()["error"]["message"]


def standing(memory):
    return memory["status"], memory["status_reason"]


def cited(member, query, **options):
    return {citation["mid"] for citation in member.call("search", query=query, **options)["citations"]}


def stored(world):
    """How many rows the organization has, of each kind that a request can add."""
    changes = Entry.objects.exclude(event=Event.PRECONDITION_FAILED)
    tables = Memory.objects, Memory.history, Passage.objects, changes, Access.objects
    return [table.filter(organization_id=world.organization.pk).count() for table in tables]


def tool_call(verb, arguments):
    """The body of an MCP request."""
    params = {"name": f"cerebro_{verb}", "arguments": arguments}
    return {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
