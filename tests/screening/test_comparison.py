from itertools import product
from math import nan

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from governance.screening import LOWEST_COSINE, Text, compare, phantom_reason, superseded_mids
from tests.text.texts import characters

FILLER = "".join(f"Chapter {letter * 4} of the handbook describes {letter * 7}. " for letter in "bcdfghjklm")


def text(written):
    """A memory from "Title :: content", or from its content alone."""
    title, _, content = written.rpartition(" :: ")
    return Text(title or "Note", content)


def kind(a, b, cosine=0.8, entailment=None):
    """What is found, which must not depend on which memory came first."""
    findings = [compare(text(x), text(y), cosine, entailment) for x, y in ((a, b), (b, a))]
    (found,) = {finding and finding.kind for finding in findings}
    return found


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Friday releases are allowed", "Friday releases are forbidden"),
        ("Contractors can use the VPN.", "Contractors can't use the VPN."),
        ("Shipping charges are refundable.", "Shipping charges are non-refundable."),
        ("Autosave is on for new accounts.", "Autosave is off for new accounts."),
        ("The freezer is kept at -5 degrees.", "The freezer is kept at 5 degrees."),
        ("Basic has 3 seats and Pro has 10 seats.", "Basic has 10 seats and Pro has 3 seats."),
        ("Enrolment closes on November 15.", "Enrolment closes on 1 December."),
        ("Team Kite owns billing", "Team Heron owns billing"),
        ("Team Kite owns billing", "Billing is owned by Team Heron."),
        ("Ines Okoro is the safety officer.", "Marek Lind is the safety officer."),
        ("Owner: Ana Silva\nRegion: EU", "Owner: Ben Cho\nRegion: EU"),
        ("Depot is in Lyon :: Depot is in Lyon", "Depot is in Porto :: Depot is in Porto"),
        ("| Plan | Seats |\n|-|-|\n| Pro | 10 |", "| Plan | Seats |\n|-|-|\n| Pro | 20 |"),
        ("Die Rückgabefrist beträgt 14 Tage.", "Die Rückgabefrist beträgt 30 Tage."),
        (f"{FILLER}Friday releases are allowed.", "Friday releases are forbidden."),
        ("Footage is kept for 30 days.", "Footage is deleted after 90 days."),
        ("Gift cards never expire.", "Gift cards expire after 24 months."),
        ("We take orders by fax.", "We stopped taking orders by fax."),
        ("Aldwick is on the Pro plan.", "Aldwick is on the Starter plan."),
        ("The Orchid rollout is paused.", "The Orchid rollout is live."),
        ("Teams get unlimited seats.", "Teams get 10 seats."),
        ("Ana Silva is the account manager for Aldwick.", "The account manager for Aldwick is Ben Cho."),
        ("Customer: Aldwick\nCredit limit: $200", "Customer: Aldwick\nCredit limit: $900"),
        ("Planned launch is on 4 March.", "Planned launch is on 9 March."),
        ("退款期限是14天。", "退款期限是30天。"),
    ],
)
@pytest.mark.parametrize("cosine", [0.8, nan])
def test_conflicts(a, b, cosine):
    assert kind(a, b, cosine) == "conflict"


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Alpha :: Returns take 14 days.", "Beta :: Returns  take\n14 days."),
        ("Refund window 1 :: The refund window is long.", "Refund window 2 :: The refund window is long."),
        ("Returns take two weeks.", "Returns take 14 days."),
        ("Logs are kept for 90 days.", "Logs are deleted after 90 days."),
        ("We have depots in Leeds, Cork and Ghent.", "We have depots in Ghent, Leeds and Cork."),
        ("We open on Monday and Friday.", "We open on Friday and Monday."),
        ("The CFO approves the budget.", "The budget is approved by the CFO."),
        ("Smoking is not allowed in the yard.", "Smoking is forbidden in the yard."),
        ("Only certified operators drive forklifts.", "only certifed operaters drive forklifts"),
        (f"{FILLER}Badges are blue.", f"Badges are blue. {FILLER}"),
    ],
)
@pytest.mark.parametrize("cosine", [0.8, nan])
def test_duplicates(a, b, cosine):
    assert kind(a, b, cosine) == "duplicate"


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Team Kite owns billing", "Team Kite runs the on-call rota"),
        ("Aldwick pays within 30 days.", "Borrel pays within 60 days."),
        ("Aldwick terms :: Invoices are due in 30 days.", "Borrel terms :: Invoices are due in 60 days."),
        ("Aldwick terms :: Invoices are due in 30 days.", "Borrel terms :: Invoices are due in 30 days."),
        ("# Staging\nThe cluster has 6 nodes.", "# Production\nThe cluster has 40 nodes."),
        ("Boiler :: Inspected every 12 months.", "Lift :: Inspected every 6 months."),
        ("Headcount was 180 in 2025.", "Headcount was 240 in 2026."),
        ("Sprint 41 :: The team finished 34 points.", "Sprint 42 :: The team finished 29 points."),
        ("Customer 17 prefers email.", "Customer 18 prefers email."),
        ("The SDK supports Python 3.11.", "The SDK supports Python 3.12."),
        ("Single sign-on works with Okta.", "Single sign-on works with Entra."),
        ("Shipping to Norway :: We ship to Norway.", "Shipping to Chile :: We ship to Chile."),
        ("Dogs are not allowed in the building.", "Guide dogs are allowed in the building."),
        ("Refunds are given for 14 days.", "If goods are faulty, refunds are given for 90 days."),
        ("Remote staff get a stipend.", "Remote staff get a stipend of $500."),
        ("External users sign in with SSO.", "Internal users sign in with SSO."),
        ("Ana reports to Ben.", "Ben reports to Ana."),
        ("Staff must wear badges.", "Staff may wear badges."),
        ("Run this:\n```\nstart a\n```", "Run this:\n```\nstop b\n```"),
        ("Is the limit 5 days?", "Is the limit 6 days?"),
        ("Date: 2027-01-04\nWe chose Lyon.", "Date: 2027-02-09\nPrices go up."),
        (f"{FILLER}It takes an hour.", "Boil the water. It takes 5 minutes."),
        ("A 5 litre tin costs $28.", "A 10 litre tin costs $49."),
        ("Orders of 100 units get 5% off.", "Orders of 500 units get 12% off."),
        ("Customer: Aldwick\nCredit limit: $200", "Customer: Borrel\nCredit limit: $900"),
        (
            "Aldwick Mills weaves wool. They pay in 30 days.",
            "Borrel Foods sells cheese. They pay in 60 days.",
        ),
        ("Called Aldwick on 6 May about the invoice.", "Called Aldwick on 20 May about the invoice."),
        ("Audit logs are available on the Pro plan.", "Audit logs are available on the Business plan."),
        ("There is a first aid course on 3 March.", "There is a first aid course on 7 June."),
        ("Taxis need no receipt.", "Taxis need a receipt over $40."),
        ("Leave at 9:30.", "Leave at times."),
        ("✓", "✗"),
    ],
)
def test_neither(a, b):
    assert kind(a, b) is None


def test_a_conflict_names_its_values_and_statements_among_many():
    a = Text("Handbook", f"{FILLER}Parking permits are valid for one year. Ask at the desk.")
    b = Text("Parking", "Bring your car papers.\n\nParking permits are valid for 6 months.")
    finding = compare(a, b, 0.6)
    assert finding.reason == "One says one year, the other 6 months."
    assert a.content[slice(*finding.span_a)] == "Parking permits are valid for one year."
    assert b.content[slice(*finding.span_b)] == "Parking permits are valid for 6 months."
    assert not finding.only_value_changed


@pytest.mark.parametrize("other", ["cap", "shelf"])
def test_one_changed_statement_is_found_among_hundreds(other):
    names = ["".join(letters) for letters in product("bcdfghj", repeat=3)]
    a, b = ("".join(f"Room {name} has its own {thing}. " for name in names) for thing in ("cap", other))
    finding = compare(
        Text("Rooms", f"{a}Refunds take 5 days."), Text("Rooms", f"{b}Refunds take 6 days."), 0.9
    )
    assert finding.reason == "One says 5 days, the other 6 days."


def test_distant_memories_are_not_compared():
    assert kind("Returns take 14 days.", "Returns take 30 days.", LOWEST_COSINE - 0.01) is None


def test_a_rewording_needs_a_cosine_that_is_not_due_to_the_title():
    a, b = "An admin can restore a deleted project.", "Deleted projects are brought back by admins."
    assert kind(f"Trash :: {a}", f"Recovery :: {b}", 0.75) == "duplicate"
    assert kind(f"Trash :: {a}", f"Recovery :: {b}", 0.5) is None
    assert kind(f"Trash :: {a}", f"Trash :: {b}", 0.75) is None


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        (
            "Lock your screen whenever you leave your desk.",
            "Computers must be locked when their user steps away.",
            "duplicate",
        ),
        ("Customer invoices are due in 30 days.", "Clients have 45 days to settle a bill.", "conflict"),
        ("The default branch is called main.", "The default branch is called trunk.", "conflict"),
        ("Team Kite owns billing", "Team Kite runs the on-call rota", None),
        ("Reports can be exported as CSV.", "Reports can be exported as PDF.", None),
    ],
)
def test_the_model_settles_what_the_rules_leave_open(a, b, expected, entailment):
    assert kind(f"One :: {a}", f"Another :: {b}", 0.5) is None
    assert kind(f"One :: {a}", f"Another :: {b}", 0.5, entailment) == expected


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Refunds :: The refund window is 14 days", "Refunds (updated) :: The refund window is 30 days."),
        ("Leave is 20 days :: Leave is 20 days", "Leave is 25 days :: Leave is 25 days"),
        ("Mileage :: Mileage is paid at 45p.", "Mileage rate :: Mileage is paid at 30p."),
        ("Price is cost × 1.30", "Price is cost × 1.45"),
        ("The API allows 100 requests per minute.", "The API allows 200 requests per minute."),
        ("The lease expires on 1 May 2028.", "The lease expires on 1 May 2029."),
        (f"{FILLER}The cap is 5 days.", f"{FILLER}The cap is 6 days."),
    ],
)
def test_only_the_value_changed(a, b):
    assert compare(text(a), text(b), 0.9).only_value_changed


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Terms :: Invoices are due in 30 days.", "Acme terms :: Invoices are due in 60 days."),
        ("Terms :: Invoices are due in 30 days.", "Terms in 2025 :: Invoices are due in 60 days."),
        ("Returns take 14 days. Keep the receipt.", "Returns take 30 days."),
        ("Returns take 14 days and cost $5.", "Returns take 30 days and cost $9."),
        ("They pay invoices within 30 days.", "They pay invoices within 60 days."),
        ("The outage lasted 40 minutes.", "The outage lasted 10 minutes."),
        ("The office is closed on 26 December.", "The office is closed on 1 January."),
        ("A reminder is sent after 7 days.", "A reminder is sent after 14 days."),
        ("Vouchers are sold for $25.", "Vouchers are sold for $50."),
        ("We sell 5 kg bags.", "We sell 10 kg bags."),
        ("Orders over $50 need a signature.", "Orders over $500 need a signature."),
        ("The guest in cabin 17 prefers tea.", "The guest in cabin 18 prefers tea."),
        ("Friday releases are allowed", "Friday releases are forbidden"),
    ],
)
def test_what_may_be_two_facts_is_left_to_a_person(a, b):
    for old, new in ((a, b), (b, a)):
        finding = compare(text(old), text(new), 0.9)
        assert (finding.kind, finding.only_value_changed) == ("conflict", False)


VOCABULARY = """the a is not by for of on off and over Kite Ana owns limit allowed time İ 期限 0 1 2.5 30
2027 -5 1,000 v1.2 $ % k one half third quarter hundred days month every times twice per net May 3rd
Q1 FY27 9:30 pm kg 1/2/2027 # - > | ``` : , . ? ( [x] {{a}} — Supersedes"""
WORDS = st.sampled_from([*VOCABULARY.split(), "\n", "\n\n"])


@settings(max_examples=300)
@given(
    st.lists(
        st.lists(WORDS | st.text(characters, max_size=2), max_size=5).map(" ".join), min_size=6, max_size=6
    )
)
def test_any_text_can_be_screened(parts):
    start, mine, theirs, end, *titles = parts
    a, b = (Text(title, f"{start} {part} {end}") for title, part in zip(titles, (mine, theirs), strict=True))
    assert phantom_reason(a.title, a.content) != ""
    assert superseded_mids(a.content) == []
    if finding := compare(a, b, 0.9):
        assert finding.span_a[1] <= len(a.content)
        assert finding.span_b[1] <= len(b.content)


def test_a_long_neighbour_that_echoes_no_statement_is_never_split():
    old = Text("Depots", "The depot in Lyon ships pallets by rail on weekdays. " * 9)
    assert compare(old, Text("Depots", "Visitors to a depot sign the register at reception."), 0.7) is None
    assert "statements" not in vars(old)
