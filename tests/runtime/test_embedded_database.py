import stat

import pytest

from tests.runtime.installation import wait_until


def test_it_is_durable_and_reachable_only_through_a_private_folder(cerebro):
    shown = cerebro.sql("SHOW fsync; SHOW listen_addresses; SHOW server_encoding; SELECT upper('é')")
    assert shown.splitlines() == ["on", "", "UTF8", "É"]
    assert stat.S_IMODE((cerebro.home / "database").stat().st_mode) == 0o700


def test_building_an_index_needs_no_room_in_dev_shm(cerebro):
    reserved, needed = (
        int(cerebro.sql(f"SELECT pg_size_bytes(current_setting('{name}'))"))
        for name in ("min_dynamic_shared_memory", "maintenance_work_mem")
    )
    assert reserved > needed


def test_a_wrong_variable_of_libpq_is_reported(cerebro):
    assert "has a wrong value" in cerebro.run("dbshell", PGSSLMODE="perhaps").stderr


def test_only_the_application_role_is_connected_while_serving(cerebro):
    cerebro.request("init", {})
    users = (
        "SELECT DISTINCT usename FROM pg_stat_activity WHERE datname = 'cerebro' AND pid <> pg_backend_pid()"
    )
    # The worker may still be starting, as the owner.
    assert wait_until(lambda: cerebro.sql(users) == "cerebro_app")


@pytest.mark.parametrize(
    "statement",
    ["TRUNCATE django_q_ormq", "ALTER TABLE django_q_ormq DISABLE TRIGGER ALL", "CREATE TABLE mine ()"],
)
def test_the_application_role_can_change_rows_only(cerebro, statement):
    result = cerebro.psql(statement, "--username", "cerebro_app")
    assert "permission denied" in result.stderr or "must be owner" in result.stderr


def test_text_in_a_failed_statement_stays_out_of_the_log(cerebro):
    result = cerebro.run("dbshell", "-c", "SELECT 'confidential'::integer")
    log = (cerebro.home / "postgresql.log").read_text()
    assert result.returncode == 1
    assert "confidential" in result.stderr
    assert "ready to accept connections" in log
    assert "confidential" not in log
