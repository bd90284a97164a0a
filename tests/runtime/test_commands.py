import os
import re
import runpy
import stat
from importlib.util import find_spec

import pytest
from django.core.management import get_commands

from cerebro.cli import HELP
from cerebro_site.dispatch import NOT_OURS
from cerebro_site.errors import SetupError
from tests.runtime.installation import MANAGE, free_port


def test_help_imports_no_django(empty):
    result = empty.run("--help", PYTHONPROFILEIMPORTTIME="1")
    assert result.stdout.strip() == HELP
    assert "cerebro.cli" in result.stderr
    assert "django" not in result.stderr.replace("django_stubs", "")


def test_a_command_imports_neither_the_search_nor_the_pages(empty):
    imported = empty.run("login", "--help", PYTHONPROFILEIMPORTTIME="1").stderr
    assert "domains.actions.users" in imported
    assert not re.search(r"\| +(numpy|markdown_it|domains\.admin)$", imported, re.MULTILINE)


def test_help_lists_exactly_the_commands_of_the_product():
    apps = {"cerebro_site", "api", "governance", "arcs", "sources", "memories", "domains", "ledger"}
    ours = {name for name, app in get_commands().items() if app in apps}
    assert set(re.findall(r"^  (\w+) ", HELP, re.MULTILINE)) == ours | {"ask", "hook", "mcp", "verify"}


@pytest.mark.parametrize(
    ("arguments", "status"),
    [(["makemigrations", "--check", "--skip-checks"], 0), (["token", "--help"], 0), (["tokn"], 1)],
)
def test_what_needs_no_database_makes_none(empty, arguments, status):
    assert empty.run(*arguments).returncode == status
    assert not (empty.home / "database").exists()


def test_a_failed_download_says_what_to_do(empty):
    result = empty.run(
        "dbshell", CEREBRO_POSTGRES_FOLDER="", CEREBRO_CONDA_CHANNEL=f"http://127.0.0.1:{free_port()}/channel"
    )
    assert result.returncode == 1
    assert "Could not download PostgreSQL" in result.stderr
    assert "Traceback" not in result.stderr


def test_a_data_folder_that_cannot_be_made_is_named(empty):
    empty.home.write_text("A file, not a folder.")
    result = empty.run("check")
    assert f"Cannot write to the data folder {empty.home.resolve()}" in result.stderr
    assert "Traceback" not in result.stderr


@pytest.mark.skipif(os.geteuid() != 0, reason="Only root runs the database as another user.")
def test_a_closed_parent_folder_is_reported_and_left_closed(empty):
    empty.home.parent.chmod(0o700)
    assert f"other users cannot enter {empty.home.parent}" in empty.run("dbshell").stderr
    assert stat.S_IMODE(empty.home.parent.stat().st_mode) == 0o700


@pytest.mark.skipif(os.geteuid() != 0, reason="Only root can write in another user's folder.")
def test_root_leaves_another_users_installation_alone(empty):
    (empty.home / "keys").mkdir(parents=True)
    os.chown(empty.home / "keys", 4321, -1)
    assert "Run Cerebro as that user" in empty.run("checkpoint").stderr
    assert [path.name for path in empty.home.rglob("*")] == ["keys"]


def test_a_fault_of_the_machine_is_one_line(empty):
    result = empty.run("doctor", CEREBRO_POSTGRES_FOLDER=f"{MANAGE}/programs")
    assert (result.returncode, result.stderr) == (1, f"Cannot use {MANAGE}/programs: Not a directory.\n")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("CEREBRO_RATE_LIMIT", "lots"),
        ("CEREBRO_REQUIRE_MFA", "required"),
        ("CEREBRO_URL", "memory.example.com"),
        ("CEREBRO_EMAIL_URL", "mail.example.com"),
        ("DATABASE_URL", "postgresql://ana:p@ss/word@127.0.0.1/cerebro"),
    ],
)
def test_a_setting_that_cannot_be_read_is_named(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(SetupError, match=name):
        runpy.run_path(find_spec("cerebro_site.settings").origin)


def test_the_model_hubs_timeouts_are_cut_to_what_its_client_can_wait(monkeypatch):
    monkeypatch.setenv("HF_HUB_ETAG_TIMEOUT", "1500000000")
    monkeypatch.setenv("HF_HUB_DOWNLOAD_TIMEOUT", "300")
    runpy.run_path(find_spec("cerebro_site.settings").origin)
    assert (os.environ["HF_HUB_ETAG_TIMEOUT"], os.environ["HF_HUB_DOWNLOAD_TIMEOUT"]) == ("86400", "300")


def test_a_packages_command_that_would_destroy_history_is_not_run(empty):
    result = empty.run("clean_old_history", "--auto", CEREBRO_RATE_LIMIT="")
    assert (result.returncode, "cerebro erase" in result.stderr) == (1, True)
    assert NOT_OURS.keys() <= get_commands().keys()
