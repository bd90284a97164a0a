"""DATABASE_URL. The server of the shared installation stands in for somebody else's."""

from urllib.parse import quote

import pytest

from tests.runtime.installation import free_port, new_installation, wait_until


def outside_database(cerebro, name, rights):
    cerebro.sql(f"CREATE ROLE {name} LOGIN {rights}; CREATE DATABASE {name} OWNER {name}")
    return f"postgresql://{name}@/{name}?host={quote(str(cerebro.home / 'database'))}"


def assert_it_serves_as(role, name, cerebro, guest):
    """Under row-level security, before and after a restore."""
    guest.request("save", guest.memory("Lunch", "The canteen opens at noon."))
    guest.wait_for_worker()
    users = f"SELECT DISTINCT usename FROM pg_stat_activity WHERE datname = '{name}'"
    assert wait_until(lambda: cerebro.sql(users) == role)

    backup = str(guest.home / "backup.zip")
    guest.run("backup", backup)
    assert guest.run("restore", backup, "--overwrite").returncode == 0
    assert guest.request("search", {"query": "canteen"})["found"]
    as_service = f"\\connect {name} {role}\nSET application_name = cerebro;"
    assert "No organization is set" in cerebro.psql(f"{as_service} SELECT FROM memories_memory").stderr
    assert not (guest.home / "database").exists()


def test_a_single_role_serves_under_row_level_security_unless_it_gets_past_the_policies(cerebro):
    url = outside_database(cerebro, "strict", "")
    cerebro.sql("\\connect strict\nCREATE EXTENSION vector")
    with new_installation(DATABASE_URL=url) as guest:
        guest.start()
        assert_it_serves_as("strict", "strict", cerebro, guest)
        assert guest.run("dbshell", "-XAtq", text="SELECT current_user").stdout == "strict\n"
        guest.stop()

        cerebro.sql("ALTER ROLE strict BYPASSRLS")
        result = guest.run("worker")
    assert result.returncode == 1
    assert "would get past row-level security" in result.stderr


def test_a_first_migration_says_who_enables_pgvector_and_leaves_nothing_half_made(cerebro, empty):
    url = outside_database(cerebro, "plain", "")
    result = empty.run("migrate", DATABASE_URL=url)
    assert result.returncode == 1
    assert "Have a superuser run `CREATE EXTENSION vector`" in result.stderr

    cerebro.sql("\\connect plain\nCREATE EXTENSION vector; CREATE TABLE auth_group ()")
    assert "already exists" in empty.run("migrate", DATABASE_URL=url).stderr
    assert cerebro.sql("\\connect plain\nSELECT relname FROM pg_stat_user_tables") == "auth_group"


@pytest.mark.parametrize(
    ("url", "advice"),
    [
        ("postgresql://ana:hunter2@127.0.0.1:{closed}/memory", "Check DATABASE_URL"),
        ("mysql://ana:hunter2@127.0.0.1:{closed}/memory", "must look like postgresql://"),
    ],
)
def test_a_wrong_url_is_explained_without_its_password(empty, url, advice):
    result = empty.run("migrate", DATABASE_URL=url.format(closed=free_port()))
    assert result.returncode == 1
    assert advice in result.stderr
    assert "hunter2" not in result.stderr
    assert "Traceback" not in result.stderr
