from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from domains.actions.domains import change_domain, create_domain
from domains.actions.grants import give_grant
from domains.actions.roles import give_role
from domains.admin import url_of
from domains.models import Role, Scope
from governance.models import Reorganization
from ledger.models import Access
from tests.admin.pages import fields_of
from tests.stewardship.helpers import (
    REASON,
    archive,
    carry_out,
    confirm,
    domain,
    merge,
    save_topics,
    split,
    standing,
    team,
    where,
    work,
)

CAST = ["steward", "reader", "outsider", "administrator", "compliance", "auditor", "superuser", "stranger"]
GOVERNORS = {"steward", "compliance"}
SCRIPT = "<script>alert(1)</script>"
OVERVIEW = "/admin/access/"


def step(order, name=""):
    return reverse(f"admin:reorganization{name and '_'}{name}", args=[order.pk])


def admitted(world, url):
    statuses = {who: getattr(world, who).admin.get(url).status_code for who in CAST}
    assert set(statuses.values()) <= {200, 403, 404}
    return {who for who, status in statuses.items() if status == 200}


def chosen(world, query, **sent):
    response = world.steward.admin.post(url_of(world.north, "split") + query, sent)
    return set(Reorganization.objects.get(pk=response.url.split("/")[-3]).mids)


def test_who_opens_which_page(world):
    for slug in ("split", "merge", "archive", "recertify"):
        assert admitted(world, url_of(world.north, slug)) == GOVERNORS, slug
    assert admitted(world, url_of(world.north, "access")) == {*GOVERNORS, "administrator", "auditor"}
    assert admitted(world, OVERVIEW) == {*GOVERNORS, "administrator", "auditor", "stranger"}
    assert admitted(world, url_of(world.writer.user, "offboard")) == {"administrator"}
    for slug in ("merge", "archive", "reopen"):
        assert admitted(world, url_of(domain(world, "global"), slug)) == set()

    order = archive(world.steward, world.north)
    assert admitted(world, step(order, "preview")) == {"steward"}
    carry_out(world.steward, order)
    assert admitted(world, step(order)) == {"steward"}
    assert admitted(world, url_of(world.north, "reopen")) == GOVERNORS
    assert admitted(world, url_of(world.north, "split")) == set()


def test_the_overview_lists_the_domains_that_each_answers_for(world):
    create_domain(world.operator, "west", "West")
    half, confined = (
        world.add("half", north="steward", south="read_write"),
        world.add("confined", north="read_only"),
    )
    give_role(world.operator, confined.user, Role.AUDITOR, domain=world.south)

    def listed(member):
        return [each.domain.slug for each in member.admin.get(OVERVIEW).context["domains"]]

    assert listed(world.steward) == ["global", "north", "south"]
    everything = ["west", "global", "north", "south"]  # What needs a look comes first.
    assert listed(world.compliance) == listed(world.administrator) == listed(world.auditor) == everything
    assert (listed(half), listed(confined)) == (["north"], ["south"])


def test_a_search_ticks_only_what_is_likely_meant(world):
    mids = save_topics(world)
    page = world.steward.admin.get(url_of(world.north, "split"), {"way": "search", "query": "invoices"})
    assert set(fields_of(page)["chosen"]) == set(mids["invoice"])


def test_choosing_by_filter_search_and_topic(noon, world):
    mids = save_topics(world)
    tagged = world.colleague.save("Lunch is at noon.", tags=["office"], authority="team")
    private = world.writer.save("The invoice database is zintrovak.", scope="private", tags=["office"])
    today = timezone.now().date()

    assert chosen(world, "?text=INVOICE") == set(mids["invoice"])
    assert chosen(world, "?tag=office") == chosen(world, "?authority=team") == {tagged}
    assert chosen(world, f"?author={world.colleague.user.pk}&since={today}&until={today}") == {tagged}
    assert chosen(world, "?way=search", chosen=[tagged, private]) == {tagged}
    url = url_of(world.north, "split")
    centres = world.steward.admin.get(url, {"way": "topics"}).context["centres"]
    assert chosen(world, "?way=topics", centres=centres, chosen="1") == set(mids["database"])

    for query in ("", "?way=topics", "?way=search&query=invoice database"):
        assert "zintrovak" not in world.compliance.admin.get(url + query).text
    given = Access.objects.filter(user_id=world.compliance.user.pk).values_list("subject", flat=True)
    assert set(given) == {*mids["invoice"], *mids["database"], tagged}


@pytest.mark.parametrize(
    ("query", "sent"),
    [
        ("?since=yesterday", {}),
        ("?author=nobody", {}),
        ("?way=search", {}),
        ("?way=topics", {}),
        ("?way=topics", {"chosen": "0", "centres": "altered"}),
    ],
)
def test_a_bad_choice_never_widens_to_the_whole_domain(world, query, sent):
    world.writer.save("A fact.")
    assert world.steward.admin.post(url_of(world.north, "split") + query, sent).status_code == 400
    assert not Reorganization.objects.filter(organization=world.organization).exists()


def test_a_refused_name_keeps_the_chosen_members(world):
    order = split(world.steward, world.north, [world.writer.save("A fact.")])
    member = f"{world.outsider.user.pk} read_only"
    for slug, status in (("south", 409), ("Not a slug", 400)):
        response = world.steward.admin.post(
            step(order, "members"), {"name": "East", "slug": slug, "members": member}
        )
        assert (response.status_code, list(response.context["form"].errors)) == (status, ["slug"])
        assert f'value="{member}" selected' in response.text


def test_an_outdated_preview_is_shown_afresh(world):
    client = world.steward.admin
    url = client.post(url_of(world.north, "archive")).url
    seen = client.get(url).context["fingerprint"]
    mid = world.writer.save("A fact.")

    refused = client.post(url, {"fingerprint": seen, "reason": REASON})
    assert (refused.status_code, refused.context["memories"][0].mid) == (409, mid)
    waiting = client.post(url, {"fingerprint": refused.context["fingerprint"], "reason": REASON}, follow=True)
    assert "Waiting for its turn" in waiting.text
    work(world)
    assert standing(mid) == ["archived"]
    client.post(url_of(world.north, "reopen"), {"reason": REASON})
    assert domain(world, "north").archived_at is None


def test_merging_through_the_pages(world):
    mid, client = world.colleague.save("A fact."), world.steward.admin
    assert (
        client.post(url_of(world.north, "merge"), {"target": world.stranger.world.south.pk}).status_code
        == 400
    )
    members = client.post(url_of(world.north, "merge"), {"target": world.south.pk}).url
    preview = client.post(members, {"members": f"{world.colleague.user.pk} read_only"}).url
    client.post(preview, {"fingerprint": client.get(preview).context["fingerprint"], "reason": REASON})
    work(world)
    assert (where(mid), world.colleague.mids(domain="north")) == (["south"], [mid])


def every_page(world):
    mid = world.writer.save(SCRIPT)
    order = split(world.steward, world.north, [mid])
    return {
        "overview": (world.compliance, OVERVIEW),
        **{
            slug: (world.steward, url_of(world.north, slug))
            for slug in ("access", "recertify", "split", "merge")
        },
        "search": (world.steward, url_of(world.north, "split") + f"?way=search&query={SCRIPT}"),
        "topics": (world.steward, url_of(world.north, "split") + "?way=topics"),
        "members": (world.steward, step(order, "members")),
        "preview": (world.steward, step(order, "preview")),
        "merge preview": (world.steward, step(merge(world.steward, world.north, world.south), "preview")),
        "progress": (world.steward, step(confirm(world.steward, archive(world.steward, world.north)))),
        "offboard": (world.administrator, url_of(world.writer.user, "offboard")),
    }


def test_markup_stays_text(world):
    change_domain(world.operator, "north", name=SCRIPT)
    team(world, SCRIPT, world.writer, world.reader, north="read_only")
    give_grant(world.administrator.actor, world.administrator.user, "north", Scope.READ_ONLY, reason=SCRIPT)
    for name, (member, url) in every_page(world).items():
        text = member.admin.get(url).text
        assert "&lt;script&gt;alert" in text, name
        assert "<script>alert" not in text, name


# Beyond those of the merge form, which asks nothing of its own.
QUERIES = {
    "overview": 14,
    "access": 15,
    "recertify": 7,
    "split": 4,
    "merge": 0,
    "search": 6,
    "topics": 4,
    "members": 10,
    "preview": 13,
    "merge preview": 14,
    "progress": 1,
    "offboard": 12,
}


def test_query_counts_do_not_grow(world):
    def counts():
        found = {}
        for name, (member, url) in pages.items():
            assert member.admin.get(url).status_code == 200
            with CaptureQueriesContext(connection) as queries:
                member.admin.get(url)
            found[name] = len(queries)
        return {name: count - found["merge"] for name, count in found.items()}

    def grow(number):
        member = world.add(f"member{number}", north="read_only", role=Role.ADMINISTRATOR)
        create_domain(world.steward.actor, f"domain{number}", f"Domain {number}")
        give_grant(
            member.actor, member.user, "south", Scope.READ_ONLY, expires_at=timezone.now() + timedelta(1)
        )
        team(world, f"Team {number}", member, world.writer, north="read_only")
        world.writer.save(f"Fact {number}.")

    save_topics(world)
    grow(0)
    pages = every_page(world)
    few = counts()
    for number in range(1, 4):
        grow(number)
    assert counts() == few == QUERIES
