from playwright.sync_api import expect

from tests.arcs.helpers import edge, record

MARKUP = "<img src=x onerror=alert(1)>"


def test_from_the_board_through_the_graph_to_a_demotion(committed_world, browse):
    world = committed_world
    record(world.writer, "design", title=MARKUP, heat=3)
    record(world.writer, "login", heat=8, edges=[edge("parent", "design")])
    page = browse(world.steward, "/admin/focus/")
    expect(page.locator("#unconscious tbody tr")).to_contain_text(["▲ 8.0"])
    page.locator("main").get_by_role("link", name="Graph").click()
    expect(page.locator(".graph .line.child")).to_have_count(1)
    page.locator(".graph").get_by_role("link", name=MARKUP).click()
    expect(page.get_by_role("heading", level=1)).to_have_text(MARKUP)
    page.locator("main").get_by_role("link", name="Login").click()
    expect(page.locator("main")).to_contain_text("What led here")
    expect(page.locator(".facts")).to_contain_text("Conscious")
    page.get_by_role("link", name="Update").click()
    expect(page.get_by_label("Add a lesson")).to_be_visible()
    record(world.writer, "login", resolution="An agent finished it meanwhile.")
    page.get_by_label("Add a lesson").fill("Ask first.")
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".prose")).to_contain_text("Ask first. Resolution An agent finished it meanwhile.")
    page.get_by_role("link", name="Take off the board").click()
    page.get_by_role("button", name="Take off the board").click()
    expect(page.get_by_role("status")).to_contain_text("board")
    page.goto("/admin/focus/")
    expect(page.locator(".board tbody tr")).to_have_count(0)


def test_no_page_names_a_hidden_arc(world):
    secret = record(world.writer, "zintrovak", domain="south", heat=10).arc.pk
    mid = record(world.writer, "login", heat=8, edges=[edge("parent", "zintrovak")]).arc.pk
    for path in ("focus/", "graph/", f"graph/?around={mid}", "arcs/arc/", f"arcs/arc/{mid}/"):
        pages = [each.admin.get(f"/admin/{path}").text for each in (world.steward, world.reader)]
        assert [("Login" in page, secret in page) for page in pages] == [(True, True), (True, False)], path
    assert f"/admin/arcs/arc/{mid}/" in world.reader.admin.get(f"/admin/memories/memory/{mid}/").text
    for path in (f"graph/?around={secret}", f"arcs/arc/{secret}/", f"arcs/arc/{secret}/demote/"):
        assert world.reader.admin.get(f"/admin/{path}").status_code == 404
    assert world.reader.admin.post(f"/admin/arcs/arc/{mid}/demote/").status_code == 403
