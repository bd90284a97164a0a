from ledger.tenancy import tenant
from memories.cognition import deriving

NOTE = (
    "# Release 4.2\n\nWe decided:\n\n"
    "- Invoices are sent as PDF files.\n"
    "- The quillfern gateway closes in March.\n"
    "- Support opens at eight on weekdays.\n"
)
GATEWAY = "- The quillfern gateway closes in March."
INCIDENTS = [
    "The nightly export failed because the disk was full. Ada cleared it.",
    "On 3 May the nightly export failed again: disk full.",
    "Customers noticed nothing. The nightly export failed with a full disk.",
]
PROMISE = "We will answer every complaint within two days."


def save_note(member, content=NOTE, **fields):
    return member.save(content, title="Release note", **fields)


def statements(member, mid):
    return member.call("load", mid=mid, statements=True)["memories"][0]["statements"]


def id_of(member, mid, words="quillfern"):
    return next(each["id"] for each in statements(member, mid) if words in each["text"])


def retire(member, mid, words="quillfern"):
    statement_id = id_of(member, mid, words)
    member.call("update", mid=statement_id, status="INACTIVE")
    return statement_id


def retired_texts(member, mid):
    memory = member.memory(mid)
    return [span["text"] for span in memory["retired_spans"]]


def derive(world):
    with tenant(world.organization.pk):
        deriving.catch_up(world.organization.pk)


def derived(member, kind, **options):
    return member.call("load", kind=kind, **options)["memories"]


def sources(memory):
    return {source["mid"] for source in memory["sources"]}
