"""The queue, a review's page and the forms around them."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from governance.models import ReviewSettings
from ledger.models import Access
from tests.admin.pages import errors_of, fields_of
from tests.reviews.helpers import (
    ALLOWED,
    FORBIDDEN,
    FORTNIGHT,
    MONTH,
    conflict,
    findings,
    open_reviews,
    standing,
    the_review,
)
from tests.reviews.test_settings import configure

QUEUE = "/admin/governance/review/"
SCRIPT = "<script>alert(1)</script>"


def test_a_review_shows_both_sides_with_what_differs_and_logs_it(world):
    filler = "A refund goes back to the card that paid. " * 10
    old = world.writer.save(f"{filler}{FORTNIGHT}", title="Refunds", authority="team")
    new = world.steward.save(f"{MONTH} Drivers carry a scanner.", title="Refunds")
    world.reader.memory(old)
    page = world.steward.admin.get(f"{QUEUE}{the_review(world).pk}/").text

    for expected in ("<del>14</del>", "<ins>30</ins>", "Team", world.writer.name, "Once", "The whole text"):
        assert expected in page
    logged = Access.objects.filter(user_id=world.steward.user.pk, action="review", with_content=True)
    assert set(logged.values_list("subject", flat=True)) == {old, new}


def test_keeping_one_side_says_what_else_the_other_would_take_with_it(world):
    world.writer.save(f"{FORTNIGHT} Keep the receipt. Refunds go to the card.", title="Refunds")
    world.writer.save(f"{MONTH} Keep the receipt.", title="Refunds")
    options = world.steward.admin.get(f"{QUEUE}{the_review(world).pk}/").context["options"]
    assert options[0].effect == "It replaces the other."
    assert options[1].effect.startswith("It replaces all of the other, with 1 undisputed statement.")


def test_a_conflict_is_not_merged_into_a_memory_that_contradicts_itself(world):
    mids = conflict(world)
    address, admin = f"{QUEUE}{the_review(world).pk}/merge/", world.steward.admin
    refused = admin.post(address, fields_of(admin.get(address)) | {"reason": "Both."})
    assert list(errors_of(refused)) == ["content"]
    assert standing(*mids) == ["current", "current"]


def test_markup_in_a_memory_stays_text_on_every_page(world):
    for days in (14, 30):
        world.writer.save(f"The refund window is {days} days. {SCRIPT}", title=f"Refunds {SCRIPT}")
    review, admin = the_review(world), world.steward.admin
    pages = [admin.get(path) for path in (QUEUE, f"{QUEUE}{review.pk}/", f"{QUEUE}{review.pk}/merge/")]

    for page in (*pages, admin.post(f"{QUEUE}decide_all/", {"_everything": 1})):
        assert "&lt;script&gt;" in page.text
        assert SCRIPT not in page.text


@pytest.mark.parametrize("suffix", ["", "merge/", "assign/", "undo/"])
def test_nobody_else_opens_or_posts_to_a_review(world, suffix):
    conflict(world)
    path = f"{QUEUE}{the_review(world).pk}/{suffix}"
    southerner = world.add("southerner", north="read_write", south="steward")

    for member in (southerner, world.stranger, world.auditor, world.superuser):
        for response in (member.admin.get(path), member.admin.post(path, {"decision": "retire"})):
            assert response.status_code in (403, 404)
            assert "refund" not in response.text
    assert "refund" not in southerner.admin.get(QUEUE).text


def test_a_change_under_the_reviewer_s_eyes_is_refused_and_shown(world):
    old, new = conflict(world)
    path = f"{QUEUE}{the_review(world).pk}/"
    world.writer.call("update", mid=new, tags=["late"])
    form = {"decision": "retire", "reason": "Both wrong.", "versions": f"{old}:1 {new}:1"}
    response = world.steward.admin.post(path, form)

    assert response.status_code == 409
    assert f"{new}:2" in response.text
    assert world.steward.admin.post(path, form | {"versions": "damaged"}).status_code == 400
    assert standing(old, new) == ["current", "current"]


def test_the_next_review_is_the_next_of_the_filtered_list(world):
    first = world.writer.save("TBD", title="First")
    conflict(world)
    world.writer.save("TBD", title="Last")
    reviews = {review.mids[0]: review for review in open_reviews(world)}
    [last] = [review for mid, review in reviews.items() if review.kind == "phantom" and mid != first]
    form = {"decision": "reject", "reason": "Empty.", "versions": f"{first}:1"}

    response = world.steward.admin.post(f"{QUEUE}{reviews[first].pk}/?kind=phantom", form)
    assert response.url == f"{QUEUE}{last.pk}/?kind=phantom"


def test_reviews_are_assigned_together_and_found_by_their_assignee(world):
    conflict(world)
    world.writer.save("TBD", title="Empty plan")
    world.settle()
    form = {"_everything": 1, "_step": "confirm", "assignee": world.compliance.user.pk}
    world.steward.admin.post(f"{QUEUE}assign_all/?kind=phantom", form)

    mine = world.compliance.admin.get(f"{QUEUE}?assignee=me").text
    assert "Empty plan" in mine
    assert "refund" not in mine


def test_a_steward_sets_how_a_domain_is_reviewed(world):
    path = f"/admin/domains/domain/{world.north.pk}/review_settings/"
    form = {"interval_days": 90, "supersedes_automatically": "on", "reason": "Agreed."}

    assert world.reader.admin.post(path, form).status_code == 403
    assert world.steward.admin.post(path, form).status_code == 302
    assert ReviewSettings.objects.get(domain=world.north).supersedes_automatically
    assert 'value="90"' in world.steward.admin.get(path).text


def test_an_automatic_replacement_is_listed_and_undone(world):
    configure(world.steward, automatic=True)
    mids = conflict(world, title="Refunds")
    world.settle()
    admin = world.steward.admin
    [review] = admin.get(f"{QUEUE}?state=automatic").context["cl"].result_list

    assert "Undo the replacement" in admin.get(f"{QUEUE}{review.pk}/").text
    admin.post(f"{QUEUE}{review.pk}/undo/", {"reason": "A typo."})
    assert findings(world) == [("conflict", list(mids))]


@pytest.mark.parametrize(("path", "most"), [(QUEUE, 14), ("/admin/", 24)])
def test_more_reviews_take_no_more_queries(world, path, most):
    def queries():
        world.settle()
        with CaptureQueriesContext(connection) as captured:
            assert admin.get(path).status_code == 200
        return len(captured)

    admin = world.steward.admin
    conflict(world, expires_at="2999-01-01")
    few = queries()
    for text in (ALLOWED, FORBIDDEN, "TBD", "..."):
        world.writer.save(text, domain="south")
    assert queries() == few <= most
