import re
import socket

import httpx2
import pytest
from django.core.management import call_command

from cerebro_site.errors import SetupError
from tests.runtime.installation import free_port


def test_the_first_start_prints_a_link_that_opens_a_password_form(cerebro):
    link = re.search(r"works once:\s+(\S+)", cerebro.first_output)[1]
    with httpx2.Client(follow_redirects=True) as browser:
        page = browser.get(link)
    assert link.startswith(cerebro.url)
    assert 'type="password"' in page.text


def test_it_warns_about_a_temporary_data_folder(cerebro):
    assert f"{cerebro.home.resolve()} is a temporary folder" in cerebro.first_output


def test_static_files_are_served_without_being_collected(cerebro):
    assert httpx2.get(f"{cerebro.url}/static/admin/js/core.js").status_code == 200


def test_links_lead_to_the_address_last_served(cerebro):
    person = re.search(r"Sign in as (\S+)", cerebro.first_output)[1]
    assert f"{cerebro.url}/" in cerebro.run("login", person).stdout


def test_a_second_up_is_refused_and_told_where_the_first_is(cerebro):
    result = cerebro.run("up", "--port", str(free_port()))
    assert result.returncode == 1
    assert "already running" in result.stderr
    assert cerebro.url in result.stderr
    assert cerebro.answers()


def test_a_busy_port_is_reported_before_anything_is_set_up(empty):
    with socket.create_server(("127.0.0.1", empty.port)):
        result = empty.run("up", "--port", str(empty.port))
    assert result.returncode == 1
    assert f"Port {empty.port} is in use" in result.stderr
    assert not (empty.home / "database").exists()


@pytest.mark.parametrize("port", ["0", "65536"])
def test_an_impossible_port_is_refused(port):
    with pytest.raises(SetupError, match="from 1 to 65535"):
        call_command("up", "--port", port)
