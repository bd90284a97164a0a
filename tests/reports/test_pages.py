import json
from datetime import date

from playwright.sync_api import expect

from governance.admin.reports import last_period
from tests.reports.helpers import sheets, verdict

SCRIPT = "<script>document.title = 'ran'</script><img src=x>"


def test_the_pages_offer_only_what_the_person_may_make(world):
    def offered(member):
        return [each["name"] for each in member.admin.get("/admin/reports/").context["reports"]]

    assert offered(world.administrator) == ["access", "grants"]
    assert world.reader.admin.get("/admin/reports/").status_code == 403
    for send in (world.administrator.admin.get, world.administrator.admin.post):
        assert send("/admin/reports/changes/", {"format": "csv"}).status_code == 403
    assert world.auditor.admin.get("/admin/reports/nothing/").status_code == 404


def test_the_form_shows_a_refusal_beside_its_field(story):
    def errors(name, **fields):
        response = story.north_auditor.admin.post(f"/admin/reports/{name}/", {"format": "csv", **fields})
        return list(response.context["form"].errors)

    assert errors("changes", actor="nobody") == ["actor"]
    assert errors("changes", domain="south") == ["domain"]
    assert errors("changes", mid=story.locker) == ["mid"]
    assert errors("changes", since="2026-03-05", until="2026-03-04") == ["until"]
    assert errors("access", time="09:00") == ["as_of"]


def test_the_form_takes_a_time_of_day(story):
    fields = {"format": "jsonl", "as_of": "2026-03-04", "time": "08:30"}
    response = story.auditor.admin.post("/admin/reports/knowledge/", fields)
    last = json.loads(response.getvalue().splitlines()[-1])
    assert last["about"]["filters"]["as_of"] == "2026-03-04T07:30:00.000000Z"


def test_the_usual_periods_are_the_last_whole_ones():
    assert last_period(1, date(2028, 3, 31)) == (date(2028, 2, 1), date(2028, 2, 29))
    assert last_period(3, date(2027, 1, 1)) == (date(2026, 10, 1), date(2026, 12, 31))
    assert last_period(3, date(2027, 6, 30)) == (date(2027, 1, 1), date(2027, 3, 31))
    assert last_period(12, date(2027, 12, 31)) == (date(2026, 1, 1), date(2026, 12, 31))


def test_an_auditor_downloads_and_prints_in_a_browser(committed_world, browse, tmp_path):
    world = committed_world
    world.writer.save(f"{SCRIPT} {'Unbroken' * 60}", title="Café")
    world.writer.save("The depot is in Porto.", domain="south")
    page = browse(world.auditor, "/admin/reports/")
    page.get_by_role("link", name="Change history").click()
    page.get_by_label("Domains").fill("North")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    path = tmp_path / download.value.suggested_filename
    download.value.save_as(path)
    assert (path.suffix, verdict(path)) == (".xlsx", 0)
    assert [line[8] for line in sheets(path.read_bytes())["Change history"]] == ["Title", "Café"]

    with page.expect_popup() as popup:
        page.get_by_role("button", name="View and print").click()
    printed = popup.value
    expect(printed.locator("tbody tr")).to_contain_text([SCRIPT])
    assert (printed.title(), printed.locator("script, img").count()) == ("Change history", 0)
    printed.emulate_media(media="print")
    printed.set_viewport_size({"width": 980, "height": 700})  # Letter paper, less its margins.
    expect(printed.locator(".hint")).to_be_hidden()
    assert printed.evaluate("document.documentElement.scrollWidth") <= 980
