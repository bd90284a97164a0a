"""No log of a real installation holds a token or a caller's text, even when the database quotes it."""

import re
from io import StringIO

import httpx2
from django.core.management import call_command

from ledger import sql
from tests.api.helpers import tool_call
from tests.runtime.installation import wait_until

WORD = "zintrovak"
# PostgreSQL's errors for these quote the failing row, and so the word.
FAULTS = f"""
    ALTER TABLE memories_memory ADD CONSTRAINT fault CHECK (title <> 'Refused') NOT VALID;
    CREATE FUNCTION fault() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE 'about {WORD}'; END $$;
    CREATE TRIGGER fault BEFORE UPDATE ON ledger_cursor FOR EACH ROW EXECUTE FUNCTION fault();
"""
MENDED = "ALTER TABLE memories_memory DROP CONSTRAINT fault; DROP FUNCTION fault CASCADE;"


def test_faults_are_logged_without_what_caused_them(cerebro):
    log, headers = cerebro.home.with_name("up.log"), cerebro.mcp_configuration["headers"]
    start, refused = len(log.read_text()), cerebro.memory("Refused", f"The word is {WORD}.")
    cerebro.sql(FAULTS)
    try:
        with httpx2.Client(base_url=cerebro.url, headers=headers, timeout=60) as http:
            http.headers["Accept"] = "application/json, text/event-stream"
            over_rest = http.post(f"/api/v1/save/?q={WORD}", json=refused)
            over_mcp = http.post("/mcp", json=tool_call("save", refused))
            http.post("/mcp", json={"jsonrpc": "2.0", "method": WORD, "params": {"name": [WORD]}})
            http.get(f"/sign-in/{WORD}/{cerebro.token}/", headers={"Host": WORD})
            http.get(f"/sign-in/{WORD}/{cerebro.token}/")
        cerebro.request("save", refused | {"title": "Kept"})
        wait_until(lambda: "RaiseException" in log.read_text()[start:])  # The worker's.
    finally:
        cerebro.sql(MENDED)

    assert (over_rest.status_code, over_rest.json()["error"]["code"]) == (500, "internal")
    assert "fault" not in over_mcp.text
    logged = log.read_text()[start:] + (cerebro.home / "postgresql.log").read_text()
    assert logged.count("CheckViolation") >= 2
    assert re.findall(f".*(?:{WORD}|{cerebro.token}).*", logged) == []


def test_the_deployment_check_points_out_a_database_that_would_log_text(db):
    sql.run("SET LOCAL log_min_duration_statement = '1h'")
    call_command(
        "check", "--deploy", "--database", "default", "--tag", "security", stderr=(said := StringIO())
    )
    assert re.findall(r"cerebro.W001. With (\w+)", said.getvalue()) == ["log_min_duration_statement"]
