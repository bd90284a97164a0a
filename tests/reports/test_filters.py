import pytest

from tests.reports.helpers import about, column, refusal
from tests.reports.story import morning


def test_a_day_is_the_whole_day_in_the_organizations_zone(story):
    period = {"since": "2026-03-04", "until": "2026-03-06"}
    assert column(story.auditor, "changes", "event", **period) == ["Corrected", "Saved", "Superseded"]
    assert about(story.auditor, "changes", **period)["filters"] == {
        "since": "2026-03-03T23:00:00.000000Z",
        "until": "2026-03-06T22:59:59.999999Z",
        "domain": None,
        "actor": None,
        "mid": None,
    }
    assert column(story.auditor, "knowledge", "version", as_of="2026-03-04 08:59") == [1, 1, 1]
    assert column(story.auditor, "knowledge", "version", as_of="2026-03-04 09:00") == [1, 1, 2]
    assert about(story.auditor, "access", as_of="2026-03-11")["filters"]["as_of"].startswith("2026-03-11T08")


def test_each_report_narrows_by_its_filters(story):
    steward, day = story.steward.name, {"since": "2026-03-07", "until": "2026-03-07"}
    for name, filters, key, expected in [
        ("changes", {"actor": steward.upper()}, "event", ["Superseded"]),
        ("changes", {"mid": story.cafe}, "version", [1, 2, 3]),
        ("changes", {"domain": "South"}, "event", ["Saved", "Moved", "Erased"]),
        ("knowledge", {"domain": "south"}, "mid", [story.cafe]),
        ("knowledge", {"actor": steward}, "mid", []),
        ("readers", {"actor": story.reader.name}, "version", [1]),
        ("readers", {"mid": story.cafe, **day}, "version", [3]),
        ("readers", {"domain": "north", "until": "2026-03-10"}, "actor", [story.reader.name]),
        ("access", {"as_of": "2026-02-28"}, "actor", []),
        ("grants", {"actor": steward, "since": "2026-03-02"}, "reason", ["Promoted", "Moved on"]),
        ("reviews", {"actor": steward, "mid": story.month, "domain": "north"}, "review", [story.review.pk]),
        ("reviews", {"mid": story.cafe}, "review", []),
        ("reviews", {"domain": "south"}, "review", []),
        ("reviews", {"actor": story.compliance.name}, "review", []),
        ("reviews", day, "review", []),
        ("erasures", {"domain": "north"}, "event", []),
        ("erasures", {"actor": steward}, "event", ["Erasure requested"]),
        ("erasures", {"until": "2026-03-08"}, "event", ["Hold placed"]),
    ]:
        assert column(story.auditor, name, key, **filters) == expected, (name, filters)


def test_an_expiry_holds_though_the_worker_never_recorded_it(story, time_machine):
    mid = story.writer.save("The sale is on.", expires_at=morning(12).isoformat())
    time_machine.move_to(morning(13).timestamp())
    assert mid in column(story.auditor, "knowledge", "mid", as_of="2026-03-11")
    assert mid not in column(story.auditor, "knowledge", "mid", as_of="2026-03-12")


@pytest.mark.parametrize(
    ("name", "filters", "expected"),
    [
        ("chnages", {}, (404, "unknown_report", None)),
        ("changes", {"domian": "north"}, (400, "unknown_key", "domian")),
        ("changes", {"domain": "nroth"}, (404, "unknown_domain", "domain")),
        ("changes", {"domain": ""}, (400, "invalid", "domain")),
        ("changes", {"actor": "a\0"}, (400, "invalid", "actor")),
        ("changes", {"actor": ["a", "b"]}, (400, "invalid", "actor")),
        ("changes", {"format": "pdf"}, (400, "invalid", "format")),
        ("changes", {"since": "last week"}, (400, "invalid", "since")),
        ("changes", {"since": "2026-03-02", "until": "2026-03-01"}, (400, "invalid", "until")),
        ("changes", {"as_of": "2026-03-01"}, (400, "invalid", "as_of")),
        ("knowledge", {"since": "2026-03-01"}, (400, "invalid", "since")),
        ("access", {"as_of": "9999-12-31"}, (400, "invalid", "as_of")),
    ],
)
def test_a_bad_filter_is_refused_and_never_widens_a_report(world, name, filters, expected):
    assert refusal(world.auditor, name, **filters) == expected
    assert not world.entries.filter(event="report.made").exists()
