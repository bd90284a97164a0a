"""The recipes of docs/agents.md, run as they are printed."""

import asyncio
import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from domains.actions.domains import create_domain

ROOT = Path(__file__).parents[2]
SENTENCE = "Refunds above 500 euros need the approval of the finance team."


@pytest.fixture
def agent(committed_world):
    create_domain(committed_world.operator, "general", "General")
    return committed_world.add("helper", agent=True, general="read_write")


@pytest.fixture
def recipe(server_url):
    def block(heading, language):
        section = (ROOT / "docs" / "agents.md").read_text().split(f"\n## {heading}\n")[1].split("\n## ")[0]
        code = re.search(f"```{language}\n(.*?)```", section, re.DOTALL)[1]
        return code.replace("http://127.0.0.1:8000", server_url)

    return block


@pytest.fixture
def shell(server_url, agent):
    def run(script, status=0):
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        variables = os.environ | {"CEREBRO_TOKEN": agent.token, "CEREBRO_URL": server_url, "PATH": path}
        done = subprocess.run(["sh", "-ec", script], env=variables, cwd=ROOT, capture_output=True, text=True)
        assert done.returncode == status, done.stderr
        return done.stdout + done.stderr

    return run


def user_at(url, headers):
    async def ask():
        async with (
            httpx2.AsyncClient(headers=headers, timeout=60) as http,
            Client(streamable_http_client(url, http_client=http)) as client,
        ):
            return (await client.call_tool("cerebro_init", {})).structured_content["user"]

    return asyncio.run(ask())


def test_the_command_for_claude_code(recipe, shell, agent):
    words = shell('claude() { printf "%s\\n" "$@"; }\n' + recipe("Claude Code", "sh")).splitlines()
    url, header = words[words.index("cerebro") + 1], words[words.index("--header") + 1]
    assert user_at(url, dict([header.split(": ")])) == agent.name


@pytest.mark.parametrize(
    ("program", "variable"), [("Claude Code", "${CEREBRO_TOKEN}"), ("Cursor", "${env:CEREBRO_TOKEN}")]
)
def test_the_configuration_files(recipe, agent, program, variable):
    server = json.loads(recipe(program, "json").replace(variable, agent.token))["mcpServers"]["cerebro"]
    assert user_at(server["url"], server["headers"]) == agent.name


def test_the_configuration_of_the_bridge(recipe, agent):
    printed = recipe("A client that speaks only stdio", "json").replace('"TOKEN"', f'"{agent.token}"')
    server = json.loads(printed.replace("/path/to", str(Path(sys.executable).parent)))["mcpServers"][
        "cerebro"
    ]

    async def ask():
        async with Client(StdioServerParameters(**server, cwd=ROOT)) as client:
            return (await client.call_tool("cerebro_init", {})).structured_content["user"]

    assert asyncio.run(ask()) == agent.name


def test_curl_and_then_ask(recipe, shell, agent):
    assert SENTENCE in shell(recipe("Plain HTTP", "sh"))
    [mid] = agent.mids(mode="list")
    assert shell(recipe("In a terminal", "sh")) == f"> {SENTENCE}\n— Refunds (general, {mid}, version 1)\n"


def test_python(recipe, shell, agent):
    without_django = "import sys; assert 'django' not in sys.modules"
    assert SENTENCE in shell(f"python -c {shlex.quote(recipe('Python', 'python') + without_django)}")
    assert agent.mids(mode="list") == []


def test_ask_tells_nothing_stored_from_an_error_and_lets_no_memory_drive_the_terminal(shell, agent):
    assert shell("cerebro ask where is the depot", status=1) == "Nothing is stored on this.\n"
    assert "Did you mean 'general'?" in shell("cerebro ask depot --domain generl", status=2)
    assert "set CEREBRO_TOKEN" in shell("CEREBRO_TOKEN= cerebro ask depot", status=2)
    agent.save("The depot is in \x1b[2JLyon\u202e.", domain="general")
    answer = shell("cerebro ask where is the depot")
    assert r"The depot is in \x1b[2JLyon\u202e." in answer
    assert "\x1b" not in answer


def test_help_imports_next_to_nothing(shell):
    script = (
        "import sys; before = set(sys.modules); from cerebro.cli import main; main();"
        "print(sorted(set(sys.modules) - before))"
    )
    assert shell(f"python -c {shlex.quote(script)} --help").endswith("['cerebro', 'cerebro.cli']\n")
