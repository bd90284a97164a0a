"""The main jobs in a real browser, as a steward who is no superuser."""

from playwright.sync_api import expect

from domains.actions.users import issue_sign_in_path
from tests.admin.pages import url
from tests.cast import RULE, draft

SCRIPT = "<script>document.title = 'run'</script> ![map](https://example.org/map.png)"


def press(page, name):
    main = page.locator("main")
    main.get_by_role("link", name=name, exact=True).or_(
        main.get_by_role("button", name=name, exact=True)
    ).click()


def test_a_steward_signs_in_creates_approves_retires_and_revokes(committed_world, browse):
    world = committed_world
    rule = world.writer.save("Never ship on Friday.", knowledge_type_id=RULE)
    page = browse(None, issue_sign_in_path(world.operator, world.steward.user))
    page.get_by_label("New password", exact=True).fill("plinth-ochre-47")
    page.get_by_label("New password confirmation").fill("plinth-ochre-47")
    press(page, "Set password and sign in")

    page.locator(f"nav a[href='{url('memories_memory_changelist')}']").click()
    press(page, "New memory")
    page.get_by_label("Title").fill("Depot")
    page.get_by_label("Content", exact=True).fill(f"It is in **Lyon**, bay `B4`.\n\n{SCRIPT}")
    page.get_by_label("Domain").fill("North")
    page.get_by_label("Type").select_option(label="Decision")
    press(page, "Save")
    expect(page.locator(".prose strong")).to_have_text("Lyon")
    expect(page.locator(".prose")).to_contain_text("<script>")
    page.emulate_media(color_scheme="dark")
    page.reload()
    colours = page.locator(".prose, .prose code").evaluate_all(
        "all => all.map(e => getComputedStyle(e).color)"
    )
    assert colours == [colours[0]] * 2
    assert len(world.writer.mids(mode="list")) == 1

    press(page, "Retire")
    page.get_by_label("Reason").fill("It has closed.")
    press(page, "Preview")
    press(page, "Retire")
    expect(page.get_by_role("status")).to_have_text("Retired 1 memory.")

    page.goto(url("memories_memory_changelist"))
    page.get_by_label("Status").select_option("pending")
    press(page, "Never ship on Friday.")
    press(page, "Approve")
    page.get_by_role("button", name="Approve").click()
    expect(page.get_by_role("status")).to_contain_text("Approved")
    assert world.writer.mids(mode="list") == [rule]

    press(page, "North")
    page.locator("#grants tr", has_text=world.writer.name).get_by_role("link", name="Revoke").click()
    page.get_by_role("button", name="Revoke").click()
    expect(page.get_by_role("status")).to_contain_text("is revoked")
    assert world.writer.mids(mode="list") == []
    world.verify_chain()


def test_selecting_every_page_of_a_list(committed_world, browse):
    world = committed_world
    world.writer.call("memories/batch", memories=[draft(f"Shelf {n} holds bolts.") for n in range(57)])
    page = browse(world.steward, url("memories_memory_changelist"))
    page.locator("#action-toggle").check()
    expect(page.locator(".bulk strong")).to_have_text("50 selected")
    page.get_by_label("Select all 57, on every page").check()
    press(page, "Retire")
    page.get_by_label("Reason").fill("The store has closed.")
    press(page, "Preview")
    press(page, "Retire")
    expect(page.get_by_role("status")).to_have_text("Retired 57 memories.")
    assert world.writer.mids(mode="list") == []
