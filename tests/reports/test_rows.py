"""Each report's exact rows for the story, the same in every format."""

from domains.models import Token
from tests.reports.helpers import FORMATS, table
from tests.reports.story import CAFE, on
from tests.reviews.helpers import FORTNIGHT, MONTH

ERASED = "Its text was erased."
CHECKED = "Checked with the owner."
EIGHT = "The café in Évry opens at eight."
NEW = "type: Decision\nauthority: official\nstatus: current"


def told(story, name, **filters):
    """The rows without their ledger positions, which are held against the ledger instead."""
    tables = [table(story.auditor, name, format, **filters) for format in FORMATS]
    assert tables == [tables[0]] * len(FORMATS)
    times = {str(entry.seq): entry.at for entry in story.entries}
    for row in tables[0]:
        if seq := row.pop("seq", ""):
            assert row["at"] == on(times[seq].day)
    return [tuple(map(story.shortened, row.values())) for row in tables[0]]


# fmt: off
def test_change_history(story):
    assert told(story, "changes") == [
        (on(2), "writer", "rest", "Saved", "north", "REFUND", "1", "Refunds",
         "", f'title: Refunds\ndomain: north\n{NEW}\ntags: ["billing"]\ncontent: {FORTNIGHT}', "", ""),
        (on(2), "writer", "rest", "Saved", "north", "CAFE", "1", "Café",
         "", f"title: Café\ndomain: north\n{NEW}\ncontent: {EIGHT}", "", ""),
        (on(2), "writer", "rest", "Saved", "south", "LOCKER", "1", "",
         "", f"domain: south\n{NEW}", "", ERASED),
        (on(4), "writer", "rest", "Corrected", "north", "CAFE", "2", "Café",
         f"content: {EIGHT}", f"content: {CAFE}", "Winter hours", ""),
        (on(5), "writer", "rest", "Saved", "north", "MONTH", "1", "Longer refunds",
         "", f"title: Longer refunds\ndomain: north\n{NEW}\ncontent: {MONTH}", "", ""),
        (on(6), "steward", "admin", "Superseded", "north", "REFUND", "2", "Refunds",
         "status: current\nsuperseded_by: ", "status: superseded\nsuperseded_by: MONTH", CHECKED, ""),
        (on(7), "writer", "rest", "Moved", "south", "CAFE", "3", "Café",
         "domain: north", "domain: south", "Wrong region", ""),
        (on(10), "compliance", "admin", "Erased", "south", "LOCKER", "2", "",
         "status: current", "status: erased", "", ""),
    ]


def test_knowledge_on_a_date(story):
    written = ("Decision", "official", "writer")
    assert told(story, "knowledge", as_of="2026-03-03") == [
        (on(2), "north", "REFUND", "1", *written, "Refunds", FORTNIGHT, 'tags: ["billing"]', ""),
        (on(2), "north", "CAFE", "1", *written, "Café", EIGHT, "", ""),
        (on(2), "south", "LOCKER", "1", *written, "", "", "", ERASED),
    ]
    assert told(story, "knowledge") == [
        (on(5), "north", "MONTH", "1", *written, "Longer refunds", MONTH, "", ""),
        (on(7), "south", "CAFE", "3", *written, "Café", CAFE, "", ""),
    ]


def test_who_was_given_a_memory(story):
    reader, outsider = (Token.objects.get(user=each.user).pk for each in (story.reader, story.outsider))
    assert sorted(told(story, "readers", until="2026-03-10")) == [
        ("CAFE", "1", "north", "Café", on(3), "reader", "person", "rest", reader, "load", "yes"),
        ("CAFE", "3", "south", "Café", on(7), "outsider", "person", "rest", outsider, "load", "no"),
        ("LOCKER", "1", "south", "", on(7), "outsider", "person", "rest", outsider, "load", "no"),
    ]


def test_access_on_a_date(story):
    at_first = ("", "", "the operator", on(1), "")
    assert told(story, "access", as_of="2026-03-07", domain=["north", "south"]) == [
        ("north", "administrator", "person", "administrator", "role", *at_first),
        ("north", "auditor", "person", "auditor", "role", *at_first),
        ("north", "compliance", "person", "compliance", "role", *at_first),
        ("north", "north-auditor", "person", "auditor", "role", *at_first[:-1], "Spring audit"),
        ("north", "reader", "person", "read_write", "own grant", "", "", "steward", on(6), "Promoted"),
        ("north", "steward", "person", "steward", "own grant", *at_first),
        ("north", "writer", "agent", "read_write", "own grant", *at_first),
        ("south", "administrator", "person", "administrator", "role", *at_first),
        ("south", "auditor", "person", "auditor", "role", *at_first),
        ("south", "compliance", "person", "compliance", "role", *at_first),
        ("south", "outsider", "person", "read_only", "team", "Kite", on(20), "administrator", on(5), "Pilot"),
        ("south", "steward", "person", "steward", "own grant", *at_first),
        ("south", "writer", "agent", "read_write", "own grant", *at_first),
    ]
    assert told(story, "access", actor=story.reader.name) == [
        ("global", "reader", "person", "read_only", "every member", "", "", "", "", ""),
    ]


def test_access_changes(story):
    by_administrator, by_steward = ("administrator", "admin"), ("steward", "admin")
    assert told(story, "grants", since="2026-03-02") == [
        (on(4), *by_administrator, "Grant given", "south", "", "Kite",
         "", f"access: read_only\nuntil: {on(20)}", "Pilot"),
        (on(5), *by_administrator, "Team joined", "", "outsider", "Kite", "", "access: member", "New hire"),
        (on(6), *by_steward, "Grant changed", "north", "reader", "",
         "access: read_only", "access: read_write", "Promoted"),
        (on(8), *by_steward, "Grant revoked", "north", "reader", "", "access: read_write", "", "Moved on"),
        (on(10), *by_administrator, "Team left", "", "outsider", "Kite", "access: member", "", "Left"),
        (on(10), *by_administrator, "User deactivated", "", "outsider", "", "", "", "Dismissed"),
    ]
    assert told(story, "grants", actor=story.north_auditor.name) == [
        (on(1), "the operator", "command", "Role given", "north", "north-auditor", "",
         "", "access: auditor", "Spring audit"),
    ]


def test_review_decisions(story):
    assert told(story, "reviews") == [
        (on(6), "steward", "admin", "Kept one", "north", "REVIEW", "conflict",
         "They say different things about the same subject.", on(5),
         "mid: REFUND\nversion: 2\nstatus: superseded\ntitle: Refunds\n\n"
         "mid: MONTH\nversion: 1\nstatus: current\ntitle: Longer refunds", CHECKED),
    ]


def test_erasures_and_holds(story):
    by_compliance, hold = ("compliance", "admin"), ("HOLD", "Case 12", "compliance", "domain: south")
    erasure = ("ERASURE", "", "steward", 'memories: ["LOCKER"]', "Saved by mistake")
    assert told(story, "erasures") == [
        (on(8), *by_compliance, "Hold placed", *hold, "Counsel asked"),
        (on(9), *by_compliance, "Hold released", *hold, "Settled"),
        (on(9), "steward", "admin", "Erasure requested", *erasure),
        (on(10), *by_compliance, "Erased", "ERASURE", "", "", 'domain: south\nmemories: ["LOCKER"]', ""),
        (on(10), *by_compliance, "Erasure completed", *erasure),
    ]
