from playwright.sync_api import expect

from tests.reviews.helpers import ALLOWED, FORBIDDEN, conflict, findings, standing


def test_a_steward_clears_the_queue(committed_world, browse):
    world = committed_world
    old, new = conflict(world)
    releases = [world.writer.save(text) for text in (ALLOWED, FORBIDDEN)]
    policies = [world.writer.save(text, authority="policy") for text in ("Wear a badge.", "Lock the gate.")]
    world.settle()
    steward = world.add("local", north="steward")
    assert not steward.user.is_superuser

    page = browse(steward)
    page.get_by_role("link", name="Conflict 2").click()
    page.get_by_role("link", name="The refund window is 30 days.").click()
    expect(page.locator(".side del")).to_have_text("14")
    expect(page.locator(".side ins")).to_have_text("30")
    page.get_by_label("Keep the newer").check()
    page.get_by_label("Reason", exact=True).fill("The terms changed in March.")
    page.get_by_role("button", name="Decide").click()

    expect(page.get_by_role("status")).to_contain_text("Here is the next review")
    page.get_by_role("link", name="Merge them instead").click()
    page.get_by_label("Title").fill("Releases")
    page.get_by_label("Content", exact=True).fill("On Fridays, only fixes are released.\nAsk first.")
    page.get_by_label("Reason", exact=True).fill("Each was half right.")
    page.get_by_role("button", name="Merge").click()
    expect(page.get_by_role("status")).to_contain_text("That was the last one")

    page.get_by_label("Kind").select_option("approval")
    page.wait_for_url("**kind=approval**")
    page.locator("#action-toggle").check()
    page.get_by_role("button", name="Decide together").click()
    page.get_by_label("Approve them all").check()
    page.get_by_label("Reason", exact=True).fill("Agreed at the site meeting.")
    page.get_by_role("button", name="Decide all 2").click()
    expect(page.get_by_role("status")).to_have_text("2 reviews decided.")

    assert standing(old, new, *releases) == ["superseded", "current", "merged", "merged"]
    assert standing(*policies) == ["current", "current"]
    merged = world.writer.memory(world.writer.memory(releases[0])["superseded_by"])
    assert merged["content"] == "On Fridays, only fixes are released.\nAsk first."
    assert findings(world) == []
