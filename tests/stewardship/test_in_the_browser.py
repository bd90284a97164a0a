from playwright.sync_api import expect

from domains.admin import url_of
from tests.stewardship.helpers import domain, save_topics, team, where, work


def test_a_steward_splits_off_a_topic(committed_world, browse):
    world = committed_world
    mids, reader, outsider = save_topics(world), world.reader, world.outsider
    team(world, "Finance", outsider)
    page = browse(world.steward, url_of(world.north))

    page.locator("main summary", has_text="More").click()
    page.get_by_role("link", name="Split").click()
    expect(page.get_by_role("button", name="Continue")).to_be_visible()
    page.get_by_label("Title or content contains").fill("invoice")
    expect(page.get_by_role("button", name="Continue")).to_be_hidden()  # It would move the whole domain.
    page.get_by_role("link", name="By suggested topic").click()
    page.get_by_label("invoice").check()
    page.get_by_role("button", name="Continue").click()
    page.get_by_label("Name of the new domain").fill("Billing")
    page.get_by_label("Slug").fill("billing")
    page.get_by_label("Also give access to").press_sequentially("fin")
    expect(page.locator("datalist option")).to_have_attribute("value", "Finance (team)")
    page.get_by_label("Also give access to").fill("Finance (team)")
    expect(page.get_by_label("Another")).to_be_empty()
    page.get_by_role("button", name="Preview").click()

    expect(page.locator("#losing tr", has_text=reader.name)).to_contain_text("loses 5")
    expect(page.locator("#gaining tr", has_text=outsider.name)).to_contain_text("gains 5 — team Finance")
    page.get_by_label("Reason").fill("Only finance needs these.")
    page.get_by_role("button", name="Split").click()
    expect(page.get_by_text("Waiting for its turn")).to_be_visible()
    work(world)
    expect(page.get_by_text("Done: 5 memories moved to Billing.")).to_be_visible()

    assert set(where(*mids["invoice"])) == {"billing"}
    assert domain(world, "billing").restricted
    assert set(reader.mids(mode="list")) == set(mids["database"])
    assert set(outsider.mids(mode="list")) == set(mids["invoice"])


def test_a_steward_revokes_a_grant_while_recertifying(committed_world, browse):
    world = committed_world
    mid, leaving = world.writer.save("Depot is in Lyon."), world.colleague
    page = browse(world.steward)

    page.get_by_role("link", name="Access review").click()
    page.locator("#domains").get_by_role("link", name="North").click()
    expect(page.locator("#readers")).to_contain_text(leaving.name)
    page.get_by_role("link", name="Recertify access").click()
    page.get_by_label(f"Revoke {leaving.name}").check()
    page.get_by_label("Reason").fill("Quarterly check.")
    page.get_by_role("button", name="Recertify access").click()

    expect(page.get_by_text("vouched for 2 grants")).to_be_visible()
    expect(page.locator("#readers")).not_to_contain_text(leaving.name)
    assert leaving.refused("load", mid=mid) == (404, "not_found")


def test_an_administrator_offboards_a_steward(committed_world, browse):
    world = committed_world
    leaver = world.steward
    leaver.call("init")
    theirs, page = browse(leaver), browse(world.administrator, url_of(leaver.user))

    page.get_by_role("link", name="Offboard").click()
    expect(page.locator("#ending")).to_contain_text("Steward in North")
    expect(page.get_by_text("North, afterwards: No person stewards it")).to_be_visible()
    page.get_by_label("Reason").fill("Left the company.")
    page.get_by_role("button", name="Offboard").click()

    expect(page.get_by_text("is offboarded")).to_be_visible()
    assert leaver.refused("init") == (401, "unauthenticated")
    theirs.reload()
    assert "/admin/login/" in theirs.url
