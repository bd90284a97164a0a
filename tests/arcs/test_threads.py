"""Cutting and joining, on invented transcripts whose arcs are known."""

from datetime import timedelta

import pytest

from arcs.transcripts import candidates, quoting
from arcs.transcripts.edges import edges_between
from arcs.transcripts.folder import threads_in
from sources.report import Report
from tests.arcs.sessions import MONDAY, Session, in_three_files, interleaved, threads

CACHE = ("Cache the shipping rates in Redis for an hour.", "Shipping rates are cached in Redis.", "rates.py")
AVATARS = ("Resize uploaded avatars to thumbnails.", "Avatars are resized on upload.", "avatars.py")


def turns(folder):
    return [thread.tally["turns"] for thread in threads(folder)]


def edges(folder):
    found = threads(folder)
    return [(found.index(edge.source), edge.type, found.index(edge.target)) for edge in edges_between(found)]


def test_two_interleaved_tasks_are_two_siblings(tmp_path):
    interleaved(tmp_path)

    cookie, export = threads(tmp_path)

    assert (dict(cookie.edited), dict(export.edited)) == ({"accounts/views.py": 2}, {"billing/export.py": 3})
    assert (cookie.tally["corrections"], export.tally["corrections"]) == (0, 1)
    assert candidates.title(cookie) == "Customers get logged out after a password reset"
    assert [each.text[:22] for each in cookie.lessons] == ["The root cause is that"]
    assert edges(tmp_path) == [(1, "sibling", 0)]


def test_one_task_in_three_files_is_one_thread(tmp_path):
    in_three_files(tmp_path)

    search, currency = threads(tmp_path)

    assert (list(search.strands), list(currency.strands)) == (["monday", "tuesday", "wednesday"], ["other"])
    assert candidates.resolution(search, "complete").startswith("Synonyms are a Postgres dictionary now")


def test_follow_ups_stay_with_the_work_in_hand(tmp_path):
    session = Session(tmp_path, "s").turn(*CACHE)
    session.turn("now run the linter", "Ruff reports nothing.")
    session.turn("why would a warehouse in Lyon see stale numbers?", "Each worker holds a copy.")
    session.turn("that's wrong, couriers publish tariffs at midnight UTC", "It expires then.", "clock.py")
    session.wait(14).turn("commit and push", "Pushed as 4f2a1c.")

    assert turns(tmp_path) == [5]


@pytest.mark.parametrize(
    ("turn", "expected"),
    [
        (("OMG, amazing! I can't believe it was that simple", "Glad it helped."), [2]),
        (("Write a changelog entry for this", "It is under Unreleased.", "CHANGELOG.md"), [2]),
        (("Now add the view and URL", "There is a page.", "views.py"), [2]),
        (("We need an email template as well", "It is there.", "mail.html"), [2]),
        (("add jitter to the TTL", "It varies by a tenth.", "rates.py"), [2]),
        (("super, danke dir vielmals", "Gern!"), [2]),
        (("why is the Grafana panel for Kafka lag empty?", "The metric was renamed.", "kafka.json"), [1, 1]),
    ],
)
def test_a_reaction_or_a_step_stays_and_a_mere_connective_does_not(tmp_path, turn, expected):
    Session(tmp_path, "s").turn(*CACHE).turn(*turn)

    assert turns(tmp_path) == expected


def test_a_request_goes_back_to_work_that_it_loosely_fits_rather_than_begin_again(tmp_path):
    session = (
        Session(tmp_path, "s").turn("Write a poem for the office party", "The lights are low.").turn(*CACHE)
    )
    session.turn("Make the poem rhyme and mention the karaoke", "Here is a rhyming version.")

    assert turns(tmp_path) == [2, 1]


def test_a_feature_branch_joins_sittings_that_share_few_words(tmp_path):
    Session(tmp_path, "a", branch="rates").turn(*CACHE)
    later = Session(tmp_path, "b", branch="rates", hours=20)
    later.turn("Document how long shipping quotes live", "The guide covers Redis expiry.", "guide.md")

    assert turns(tmp_path) == [2]


@pytest.mark.parametrize(("hours", "expected"), [(0.5, [2]), (5, [1, 1])])
def test_after_a_break_a_loose_tie_is_not_enough(tmp_path, hours, expected):
    session = Session(tmp_path, "s").turn(*CACHE).wait(hours)
    session.turn("Show shipping weight on packing slips", "Slips show the weight.", "slips.py")

    assert turns(tmp_path) == expected


def test_tasks_that_start_from_one_template_are_not_joined(tmp_path):
    preamble = "Follow the team guidelines, branch naming rules, review checklist and release policy. "
    for hours, (prompt, *rest) in enumerate([CACHE, AVATARS]):
        Session(tmp_path, f"s{hours}", hours=hours).turn(preamble + prompt, *rest)

    assert turns(tmp_path) == [1, 1]


def test_work_that_is_named_is_taken_up_in_another_checkout(tmp_path):
    Session(tmp_path, "a").turn(*CACHE)
    Session(tmp_path, "b", hours=1, project="/srv/shop-2").turn("Continue caching shipping rates", *CACHE[1:])

    assert turns(tmp_path) == [2]


def test_the_same_words_in_another_project_or_ticket_are_other_work(tmp_path):
    Session(tmp_path, "a").turn(f"SHOP-1: {CACHE[0]}", *CACHE[1:])
    Session(tmp_path, "b", hours=1, project="/srv/depot").turn(*CACHE)
    Session(tmp_path, "c", hours=2).turn(
        "SHOP-2: Cache the tax rates in Redis.", "Taxes are cached.", "tax.py"
    )

    assert turns(tmp_path) == [1, 1, 1]


@pytest.mark.parametrize(
    ("hours", "later", "edge"),
    [
        (24 * 8, ("Cache shipping rates by region in Redis", "Each region has a key.", "rates.py"), "parent"),
        (
            0.1,
            ("Before we can go on, the Docker image must build on ARM", "It does.", "Dockerfile"),
            "unblocks",
        ),
        (
            0.1,
            ("Let's start over with a static tariff table in YAML", "Written.", "tariffs.yml"),
            "supersedes",
        ),
        (30, ("Round courier prices up to whole cents", "Prices are rounded.", "rates.py"), "related"),
    ],
)
def test_edges(tmp_path, hours, later, edge):
    Session(tmp_path, "s").turn(*CACHE).wait(hours).turn(*later)

    assert edges(tmp_path) == [(1, edge, 0)]


@pytest.mark.parametrize(
    ("last", "days", "status"),
    [
        (("Thanks, that works", "You're welcome."), 0, "complete"),
        (("Run the tests", "All 12 pass."), 0, "complete"),
        (("Run the tests", "Ten pass, and two still fail."), 0, "active"),
        (("Run the tests", "Ten pass, and two still fail."), 4, "stalled"),
        (("Run the tests", "It is implemented, but two are failing."), 0, "active"),
        (("Run the tests", "Two are failing on a typo. I fixed it."), 0, "complete"),
        (("Thanks, let's finish tomorrow", "The first half is done."), 0, "active"),
        (("Never mind, it's not worth it", "Understood."), 0, "abandoned"),
    ],
)
def test_status(tmp_path, last, days, status):
    Session(tmp_path, "s").turn(*CACHE).turn(*last)

    [thread] = threads(tmp_path)

    assert candidates.status(thread, MONDAY + timedelta(days=days, hours=1)) == status


WOW = ("Wow, that's brilliant!", "Glad you like it.")


@pytest.mark.parametrize(
    ("steps", "region"),
    [
        ([CACHE], "left"),
        ([("Brainstorm taglines for the spring campaign", "Here are five.", "spring.md")], "right"),
        ([("Pick a playful palette and implement it in the theme config", "Done.", "theme.ts")], "bridge"),
        ([("Production is down: checkout returns 502", "Fixed by a rollback."), WOW], "amygdala"),
        ([("URGENT: the payment webhooks return 500", "I rolled back.")], "amygdala"),
        ([CACHE, WOW], "pineal"),
        ([CACHE, ("Brilliant, I never would have thought of it", "Glad to help.")], "pineal"),
        ([CACHE, ("Now add a beautiful table of shipping rates", "Done.", "rates.py")], "left"),
        ([CACHE, ("No, for a day", "It is a day now."), WOW], "left"),
        ([CACHE, 2, WOW], "left"),
        ([CACHE, ("Wow, that is terrible", "Fixed it.")], "left"),
        ([("continue", "I changed the job.")], "raw"),
    ],
)
def test_regions(tmp_path, steps, region):
    session = Session(tmp_path, "s")
    for step in steps:
        session.wait(step) if isinstance(step, int) else session.turn(*step)

    [thread] = threads(tmp_path)

    assert candidates.region(thread, candidates.status(thread, session.now), thread.tally) == region


def test_a_transcript_in_another_encoding_fails_whole_and_says_why(tmp_path):
    path = Session(tmp_path, "s").turn(*CACHE).turn(*AVATARS).turn("Rename the CAFE menu", "Done.").path
    path.write_bytes(path.read_text().replace("CAFE", "café").encode("cp1252"))
    report = Report()

    assert threads_in([(path.name, path)], {}, report) == []
    assert [line.remarks for line in report.lines()] == [
        ["Its encoding is not UTF-8 (line 9). Save it as UTF-8."]
    ]


def test_a_greeting_is_no_arc_and_no_ignition(tmp_path):
    Session(tmp_path, "idle").turn("hi", "Hello! What shall we do?")
    Session(tmp_path, "busy", hours=1).turn("hello", "Hello!").turn(*AVATARS)

    assert list(map(candidates.ignition, threads(tmp_path))) == [AVATARS[0]]


@pytest.mark.parametrize(
    ("text", "quoted"),
    [
        ("Perfect! The job resumes now.\n\n```\nlog\n```\nMore words follow.", "The job resumes now."),
        ("## Summary\n\nI made two changes:\n- a lock\n- a retry", "I made two changes: - a lock - a retry"),
        ("You are a careful engineer. Port the parser to Rust.", "Port the parser to Rust."),
        ("word " * 30, "word " * 11 + "word…"),
    ],
)
def test_a_quotation_starts_where_something_is_said(text, quoted):
    assert quoting.gist(text, 62) == quoted


def test_short_follow_ups_find_their_task_and_titles_drop_the_chatter(tmp_path):
    session = Session(tmp_path, "s")
    for turn in [
        ("ugh, reminder emails go out an hour early since the weekend", "DST. Use the clinic's zone?"),
        ("yes", "Reminders use the clinic's timezone now.", "reminders.py"),
        ("now run the tests", "One fails: the reminder for the midnight slot expects the old offset."),
        (
            "while that's running, Priya wants to filter the staff calendar by room",
            "The calendar has a Room dropdown.",
            "calendar.py",
        ),
        ("hmm it resets when I go to next week", "The week links keep the room now.", "calendar.py"),
        ("ok what happened with that failing midnight test?", "Its offset is right now.", "reminders.py"),
        ("also the dropdown shouldn't list archived rooms", "They are left out.", "calendar.py"),
        ("and sort them by floor", "They are in order of floor.", "calendar.py"),
    ]:
        session.turn(*turn)

    assert [(candidates.title(each), each.tally["turns"]) for each in threads(tmp_path)] == [
        ("Reminder emails go out an hour early since the weekend", 4),
        ("Priya wants to filter the staff calendar by room", 4),
    ]
