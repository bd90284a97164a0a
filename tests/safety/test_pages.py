"""The content security policy, in a real browser: pages work under it, and injected markup does not."""

from playwright.sync_api import expect

from cerebro_site.navigation import NAVIGATION
from domains.actions.roles import give_role
from domains.models import Role
from tests.admin.pages import url

INJECT = """async () => {
  const blocked = [];
  document.addEventListener("securitypolicyviolation", (event) => blocked.push(event.effectiveDirective));
  document.body.insertAdjacentHTML("beforeend", `
    <img src="data:," onerror="document.title = 'run'"><p x-data x-init="document.title = 'run'"></p>`);
  document.body.append(Object.assign(document.createElement("script"), { text: "document.title = 'run'" }));
  setTimeout("document.title = 'run'");
  while (blocked.length < 3 && document.title != "run") await new Promise((go) => setTimeout(go, 20));
  return blocked.sort();
}"""


def test_every_page_of_the_menu_and_its_controls_work(committed_world, browse):
    world = committed_world
    for role in Role:
        give_role(world.operator, world.steward.user, role)
    world.writer.save("The depot is in Lyon.")
    page = browse(world.steward)
    for links in NAVIGATION.values():
        for _, _, name in links:
            assert page.goto(url(name)).ok
            # Nothing would run these, so a page that relies on them is broken without a word.
            assert (
                page.locator(
                    "//*[@*[starts-with(name(), 'x-on') or starts-with(name(), 'hx-')]]"
                ).evaluate_all("all => all.filter(each => !each.closest('#result_list')).length")
                == 0
            )

    page.locator(".sidebar summary").click()
    page.get_by_role("button", name="Dark").click()
    page.get_by_role("button", name="Show or hide the menu").click()
    page.reload()
    expect(page.locator("html")).to_contain_class("dark")
    expect(page.locator(".sidebar")).to_be_hidden()
    page.get_by_role("button", name="Show or hide the menu").click()
    page.locator(".sidebar summary").click()
    page.get_by_role("button", name="Log out").click()
    expect(page.get_by_label("Password")).to_be_visible()


def test_the_docs_page_sends_a_request(committed_world, browse):
    committed_world.writer.get("schema")  # Its first making is slow.
    page = browse(None, "/api/v1/docs/")
    assert "default-src 'self'" in page.reload().headers["content-security-policy"]
    page.get_by_role("button", name="Authorize").click()
    page.locator(".modal-ux input").first.fill(committed_world.writer.token)
    page.get_by_role("button", name="Apply credentials").first.click()
    page.get_by_role("button", name="Close").first.click()
    page.get_by_text("/api/v1/status/").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text("READY")


def test_markup_that_got_into_a_page_would_run_nothing(site_url, chromium):
    page = chromium.new_page()
    page.goto(site_url + url("login"))
    assert page.evaluate(INJECT) == ["script-src", "script-src-attr", "script-src-elem"]
    assert page.title() != "run"
