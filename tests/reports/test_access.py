"""Who may make which report, and what never shows in one."""

import json

import pytest

from domains.access import reach_of
from domains.actions.grants import give_grant
from domains.actions.roles import give_role
from domains.actors import Actor
from domains.models import Role, Scope, User
from governance.actions.consents import record_consent, withdraw_consent
from governance.actions.erasure import approve_erasure, erase_as_operator, request_erasure
from governance.actions.holds import place_hold
from governance.actions.privacy_steps import Target
from governance.reports import REPORTS
from memories.models import Basis
from tests.cast import RULE
from tests.reports.helpers import about, column, refusal, rows
from tests.reports.story import morning
from tests.reviews.helpers import conflict, resolve, the_review

EVERY = list(REPORTS)


def everything(member):
    return json.dumps([rows(member, name) for name in EVERY])


def north_auditor(world, **scopes):
    member = world.add("north-auditor", **scopes)
    give_role(world.operator, member.user, Role.AUDITOR, domain=world.north)
    return member


@pytest.mark.parametrize(
    ("who", "offered"),
    [
        ("auditor", EVERY),
        ("compliance", EVERY),
        ("steward", ["changes", "knowledge", "readers", "access", "grants", "reviews"]),
        ("administrator", ["access", "grants"]),
        ("reader", []),
        ("writer", []),
        ("superuser", []),
    ],
)
def test_each_is_offered_exactly_what_they_may_make(world, who, offered):
    member = getattr(world, who)
    assert [each["name"] for each in member.get("reports").json()["results"]] == offered
    statuses = {name: member.get(f"reports/{name}").status_code for name in EVERY}
    assert statuses == {name: 200 if name in offered else 403 for name in EVERY}


def test_an_agent_that_stewards_makes_none(world):
    assert refusal(world.add("bot", agent=True, north=Scope.STEWARD), "changes") == (403, "forbidden", None)


def test_nothing_crosses_to_another_organization(story):
    seen = everything(story.stranger)
    assert story.suffix not in seen
    assert "mid_" not in seen
    assert refusal(story.stranger, "changes", actor=story.writer.name) == (404, "unknown_user", "actor")
    assert refusal(story.stranger, "changes", mid=story.cafe) == (404, "not_found", "mid")


def test_private_memory_changes_no_report(world):
    world.writer.save("The depot is in Lyon.")
    operator, compliance = world.operator, world.compliance
    everything(compliance)
    before = [about(compliance, name)["rows"] for name in EVERY if name != "readers"]
    kept, erased = (world.writer.save(f"Orchid {n} is paused.", scope="private") for n in ("one", "two"))
    world.writer.memory(kept)
    world.writer.call("update", mid=kept, title="Orchid")
    erase_as_operator(operator, erased, "Orchid was asked for")

    assert [about(compliance, name)["rows"] for name in EVERY if name != "readers"] == before
    seen = everything(compliance)
    assert not any(hidden in seen for hidden in ("Orchid", kept, erased))
    assert refusal(compliance, "readers", mid=kept) == refusal(compliance, "readers", mid="mid_none")


def test_an_erasure_by_author_lists_only_shared_memory(world):
    shared = world.writer.save("The depot is in Lyon.")
    world.writer.save("Orchid is paused.", scope="private")
    erasure = request_erasure(world.compliance.actor, Target(author=world.writer.name), "Retired agent")
    approve_erasure(world.add("second", role=Role.COMPLIANCE).actor, erasure.pk)
    author = {"author": world.writer.name}
    erased = {"domain": "north", "memories": [shared]}
    assert column(world.auditor, "erasures", "covers") == [author, erased, author]


def test_erased_text_stays_erased(story):
    assert "zintrovak" not in everything(story.compliance)
    assert "zintrovak" not in json.dumps(rows(story.compliance, "knowledge", as_of="2026-03-03"))


def test_a_withdrawn_consent_holds_for_the_past_too(world):
    compliance = world.compliance
    consent = record_consent(compliance.actor, "Ada Quill", Basis.CONSENT)
    mid = world.writer.save("She prefers calls.", subject="Ada Quill")
    world.writer.memory(mid)
    place_hold(compliance.actor, Target(subject="Ada Quill"), "Case 3", "Dispute")
    place_hold(compliance.actor, Target(mids=[mid]), "Case 4", "Dispute")
    assert column(compliance, "knowledge", "details") == [{"subject": "Ada Quill"}]

    withdraw_consent(compliance.actor, consent.pk, "She asked")
    seen = everything(compliance)
    assert not any(hidden in seen for hidden in ("Quill", "prefers", mid))
    assert column(compliance, "erasures", "covers") == [{"subject": consent.subject_id}, {}]


def test_versions_from_before_a_move_need_that_domain(world):
    auditor = north_auditor(world)
    mid = world.writer.save("The southern secret.", domain="south")
    world.writer.memory(mid)
    before_the_move = world.entries.last().at.isoformat()
    world.writer.call("update", mid=mid, domain="north", title="Depot", content="The depot is in Lyon.")

    [moved] = rows(auditor, "changes")
    assert (moved["version"], moved["before"], moved["note"]) == (
        2,
        {},
        "The version before is not open to you.",
    )
    assert rows(auditor, "knowledge", as_of=before_the_move) == []
    assert "south" not in everything(auditor)
    assert column(world.auditor, "changes", "version", domain="south") == [1, 2]


def test_a_link_to_what_is_hidden_is_no_link(world):
    parent = world.writer.save("The southern plan.", domain="south")
    world.writer.save("Its northern part.", parent_mid=parent)
    assert parent not in everything(north_auditor(world))
    assert column(world.auditor, "knowledge", "details", domain="north") == [{"parent": parent}]


def test_a_pending_memory_shows_to_its_reviewers_alone(world):
    mid = world.writer.save("Never deploy on Fridays.", knowledge_type_id=RULE)
    assert column(world.compliance, "changes", "mid") == [mid]
    assert rows(world.auditor, "changes") == rows(world.compliance, "knowledge") == []


def test_a_review_needs_every_side(world):
    auditor = north_auditor(world)
    old, _ = conflict(world)
    resolve(world.steward, the_review(world), "keep_both")
    assert column(auditor, "reviews", "event") == ["Kept as they are"]
    world.writer.call("update", mid=old, domain="south")
    assert rows(auditor, "reviews") == []


def test_a_confined_auditor_reports_on_the_named_domains_alone(story):
    auditor = story.north_auditor
    assert "south" not in everything(auditor)
    assert about(auditor, "changes")["filters"]["domain"] == ["north"]
    assert refusal(auditor, "changes", domain="south") == (404, "unknown_domain", "domain")
    assert "Holds and requests" in about(auditor, "erasures")["leaves_out"]

    give_grant(story.operator, auditor.user, "south", Scope.READ_ONLY)
    assert refusal(auditor, "changes", domain="south") == (403, "forbidden", "domain")
    give_role(story.operator, auditor.user, Role.AUDITOR, domain=story.south)
    assert column(auditor, "erasures", "event") == ["Erased"]


def test_an_administrator_who_audits_one_domain_reads_only_that(story):
    give_role(story.operator, story.north_auditor.user, Role.ADMINISTRATOR)
    assert set(column(story.north_auditor, "changes", "domain")) == {"north"}
    assert set(column(story.north_auditor, "access", "domain")) == {"global", "north", "south"}


def test_a_steward_sees_what_bears_on_their_domain_without_personnel_reasons(story):
    def changes(domain):
        steward = story.add(f"{domain}-steward", **{domain: Scope.STEWARD})
        found = rows(steward, "grants", since="2026-03-02", until="2026-03-10")
        return [(row["event"], row["reason"]) for row in found]

    assert changes("north") == [("Grant changed", "Promoted"), ("Grant revoked", "Moved on")]
    assert changes("south") == [
        ("Grant given", "Pilot"),
        ("Team joined", "(withheld)"),
        ("Team left", "(withheld)"),
        ("User deactivated", "(withheld)"),
    ]


def test_access_on_each_day_is_what_was_enforced_that_day(story, time_machine):
    give_grant(story.operator, story.reader.user, "south", Scope.READ_ONLY, expires_at=morning(13))
    give_role(story.operator, story.add("temp").user, Role.AUDITOR, expires_at=morning(14))
    enforced = {}
    for day in (12, 13, 14):
        time_machine.move_to(morning(day).timestamp(), tick=False)
        users = User.objects.filter(organization=story.organization, is_active=True)
        reaches = {user.username: reach_of(Actor.signed_in(user)) for user in users}
        enforced[day] = {(name, r.places[pk].slug) for name, r in reaches.items() for pk in r.readable_ids}

    assert len({frozenset(each) for each in enforced.values()}) == 3
    for day, readers in enforced.items():
        found = rows(story.auditor, "access", as_of=morning(day).isoformat())
        assert {(row["actor"], row["domain"]) for row in found if row["access"] != "administrator"} == readers
