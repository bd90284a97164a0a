"""The invented company's last months. Everything happens through the real actions."""

from django.db import transaction

from api.verbs.table import VERBS
from arcs.actions.alarms import raise_alarm
from arcs.actions.alarms_arcs import record_arcs
from arcs.alarms.payloads import Raising
from cerebro_site.demo.arcs import Arcs, extract_a_scrap
from cerebro_site.demo.company import AGENT, READ, SLUG, VISITOR, Company, days_ago, in_days
from cerebro_site.demo.knowledge import KNOWLEDGE
from domains.actions.grants import give_grant
from domains.actions.tokens import issue_token
from domains.actions.users import issue_sign_in_path
from domains.actors import Actor
from domains.bootstrap import FirstStart
from domains.models import GLOBAL, Organization, User
from governance.actions.consents import record_consent
from governance.actions.erasure import request_erasure
from governance.actions.holds import place_hold
from governance.actions.privacy_steps import Target
from governance.actions.review_settings import set_review_settings
from governance.tasks.activity import count_activity
from governance.tasks.staleness import flag_stale
from memories.actions.decide import retire_memories
from memories.models import IMMUTABLE_RULE, Basis

WRITERS = {"support": AGENT, "customs": "ines", "engineering": "release-agent", "finance": "finance-agent"}
SEARCH = next(verb for verb in VERBS if verb.name == "search")


@transaction.atomic
def start() -> FirstStart:
    """Invent the company, unless an earlier start has, and open a way into it."""
    if not Organization.objects.filter(slug=SLUG).exists():
        _invent()
    operator = Actor.operator(Organization.objects.get(slug=SLUG))
    visitor, agent = (User.objects.get(username=name) for name in (VISITOR, AGENT))
    _, token = issue_token(operator, agent, label="Demo")
    return FirstStart(VISITOR, AGENT, "support", token, issue_sign_in_path(operator, visitor))


def _invent() -> None:
    with days_ago(120):
        company = Company()
        _found(company)
    events = {
        20: _disagree,
        12: _repeat,
        9: _replace,
        5: _propose,
        4: extract_a_scrap,
        2: _protect,
        0: _hurry,
    }
    arcs = Arcs(company)
    for day in range(len(KNOWLEDGE) + 4, -1, -1):
        with days_ago(day + 0.1):
            _work(company, day)
            arcs.work(day)
            if day in events:
                events[day](company)
            company.catch_up()
            count_activity()
    _alarm(company)
    flag_stale()
    count_activity()


def _alarm(company: Company) -> None:
    title, detail = (
        "Parcel tracking is an hour behind",
        "An invented alarm. Give customers no delivery times.",
    )
    asked = {"severity": "alert", "domain": "support", "title": title, "detail": detail}
    raise_alarm(company.actor("ines"), Raising.parse(asked))
    record_arcs(company.organization)


def _found(company: Company) -> None:
    rule = {"knowledge_type_id": IMMUTABLE_RULE, "authority": "policy"}
    company.save(VISITOR, GLOBAL, "Bank details", "Never send bank details by e-mail or chat.", **rule)
    company.save(VISITOR, GLOBAL, "About this company", "Quillhaven Freight and its people are invented.")
    company.save("kofi", "finance", "Mileage", "Private cars are reimbursed at 0.30 euros per kilometre.")
    company.save("kofi", "finance", "Auditors", "The annual accounts are audited by Harrowgate & Lisle.")
    for domain, days, automatic in (("finance", 90, False), ("engineering", None, True)):
        set_review_settings(
            company.actor(VISITOR),
            domain,
            interval_days=days,
            supersedes_automatically=automatic,
            reason="Agreed",
        )


def _work(company: Company, day: int) -> None:
    """An ordinary day: nothing, one or two things are learned, and some are looked up."""
    for number, (domain, kind, title, content) in enumerate(KNOWLEDGE):
        learned = len(KNOWLEDGE) + 3 - number - number % 3 * (number % 4)
        if day == max(learned, 0):
            company.save(WRITERS[domain], domain, title, content, knowledge_type_id=kind)
        elif day < learned and (number * 7 + day * day) % 11 < 2:
            SEARCH(company.actor(WRITERS[domain]), {"query": title})


def _disagree(company: Company) -> None:
    refund = (
        "Customers can claim a refund for a late delivery within {} days. Refunds go back to the card used."
    )
    company.save("ines", "support", "Refunds for late deliveries", refund.format(14))
    SEARCH(company.actor(AGENT), {"query": "How long do customers have to claim a refund?"})
    company.save(AGENT, "support", "Late delivery refunds", refund.format(30), authority="team")
    company.save("tobias", "engineering", "Release days", "Friday releases are allowed.")
    company.save("tobias", "engineering", "Log retention", "Application logs are kept for 30 days.")


def _repeat(company: Company) -> None:
    company.save("ines", "support", "Quotes", "A quote is valid for 2 weeks.")
    company.save(AGENT, "support", "Validity of a quote", "A quote is valid for 14 days.")
    answer = SEARCH(company.actor(AGENT), {"query": "Where does Brackenfold Mills take deliveries?"})[
        "answer"
    ]
    for title in ("Brackenfold deliveries", "Note on Brackenfold", "Delivering to Brackenfold"):
        company.save(AGENT, "support", title, answer)


def _replace(company: Company) -> None:
    old = company.save("kofi", "finance", "Payment terms", "Invoices are due 30 days after delivery.")
    heard = {"authority": "informal", "supersedes": old}
    company.save(
        "finance-agent", "finance", "Payment terms", "Invoices are due 60 days after delivery.", **heard
    )
    old = company.save("ines", "customs", "Our broker", "Lindqvist Brokerage clears our imports.")
    company.save(AGENT, "customs", "Clearance", f"Supersedes {old}. We now clear goods ourselves.")
    fax = company.save("ines", "support", "Bookings by fax", "Bookings can be sent to the depot's fax.")
    retire_memories(company.actor("ines"), [fax], "The fax line was switched off.")


def _propose(company: Company) -> None:
    credit = "A goodwill credit above 200 euros needs a team lead's consent."
    company.save(AGENT, "support", "Goodwill credits", credit, authority="policy")
    company.save("release-agent", "engineering", "Friday releases", "Friday releases are forbidden.")
    company.save("release-agent", "engineering", "Disaster recovery plan", "TBD")
    company.save(AGENT, "customs", "Exports to Switzerland", "# Summary\n\n## Documents\n\n## Contacts")


def _protect(company: Company) -> None:
    officer, driver = company.actor("kofi"), "Petra Halloran"
    record_consent(officer, driver, Basis.CONTRACT, evidence="Her contract as a driver")
    company.save("ines", "support", "Night runs", f"{driver} drives the night run to Ghent.", subject=driver)
    gone = company.save(
        AGENT, "support", "Former contact", "Joris Wendt has left Ostrel; his mobile is private."
    )
    request_erasure(officer, Target.parse({"mids": [gone]}), "He asked us to forget him.")
    place_hold(
        officer,
        Target.parse({"domain": "customs"}),
        "Customs inquiry 27-114",
        "The authority asked for records.",
    )
    helper, why = company.users["tobias"], "Helps with a billing integration"
    give_grant(company.operator, helper, "support", READ, expires_at=in_days(9), reason=why)


def _hurry(company: Company) -> None:
    company.save("release-agent", "engineering", "Log retention", "Application logs are kept for 90 days.")
    rule = "Never run a migration in production without a backup."
    company.save("release-agent", "engineering", "Migrations", rule, knowledge_type_id=IMMUTABLE_RULE)
    for days, title, content in (
        (3, "Ghent depot closure", "The Ghent depot is closed for repairs to its roof."),
        (10, "Winter tyres offer", "Tyre dealers ship at half price during the winter offer."),
    ):
        company.save("ines", "support", title, content, expires_at=in_days(days).isoformat())
