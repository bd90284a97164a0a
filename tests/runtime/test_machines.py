"""`web` and `worker` on machines that have only the database and the key folder in common."""

import httpx2

from tests.runtime.installation import new_installation, wait_until
from tests.runtime.test_outside_database import assert_it_serves_as, outside_database

PASSWORD = "tidal-otter-9"


def test_separate_data_folders_make_one_installation(cerebro, tmp_path):
    url = outside_database(cerebro, "spread", "CREATEROLE")
    cerebro.sql("\\connect spread\nCREATE EXTENSION vector")
    shared = {"DATABASE_URL": url, "CEREBRO_KEY_FOLDER": str(tmp_path)}
    with new_installation(**shared) as front, new_installation(**shared) as back:
        assert "Warning" not in front.start("web")
        assert "Put CEREBRO_EVIDENCE_FOLDER on storage that every machine shares" in back.start("worker")
        back.run("adduser", "ana", "--role", "compliance")
        front.token = back.run("token", "ana").stdout.strip()

        # The link takes its address from what the other machine stored.
        link = back.run("login", "ana").stdout.split()[0]
        with httpx2.Client(base_url=front.url, follow_redirects=True, timeout=60) as browser:
            form = browser.get(link)
            submit(browser, form.url, new_password1=PASSWORD, new_password2=PASSWORD)
            assert "under way" in submit(browser, "/admin/integrity/check/").text

        # A worker drops a task that another key signed, with an error.
        wait_until(lambda: count(cerebro, "governance_checkup"))
        assert "ERROR" not in back.home.with_name("up.log").read_text()
        assert count(cerebro, "memories_space WHERE active") == 1
        facts = cerebro.sql("\\connect spread\nTABLE cerebro_site_fact")
        assert (tmp_path / "django.secret").read_text() not in facts

        front.request(
            "config", {"action": "create_domain", "domain_slug": "general", "domain_name": "General"}
        )
        assert_it_serves_as("spread_app", "spread", cerebro, front)


def submit(browser, url, **fields):
    return browser.post(url, data={"csrfmiddlewaretoken": browser.cookies["csrftoken"], **fields})


def count(cerebro, rows):
    return int(cerebro.sql(f"\\connect spread\nSELECT count(*) FROM {rows}"))
