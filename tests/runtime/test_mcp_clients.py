"""The official MCP client against a real server: directly over HTTP, and through `cerebro mcp`."""

import asyncio
import json
import signal
import sys
from contextlib import asynccontextmanager

import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from cerebro import bridge
from tests.runtime.installation import MANAGE, free_port


@asynccontextmanager
async def over_http(cerebro, mode="auto"):
    printed = cerebro.mcp_configuration
    async with (
        httpx2.AsyncClient(headers=printed["headers"], timeout=60) as http,
        Client(streamable_http_client(printed["url"], http_client=http), mode=mode) as client,
    ):
        yield client


def over_stdio(cerebro, mode="auto"):
    variables = {"CEREBRO_URL": cerebro.url, "CEREBRO_TOKEN": cerebro.token}
    return Client(
        StdioServerParameters(command=sys.executable, args=[MANAGE, "mcp"], env=variables), mode=mode
    )


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_both_ways_give_the_same_instructions_tools_answers_and_errors(cerebro, mode):
    memory = cerebro.memory("Refunds", "Refunds above 500 euros need the approval of the finance team.")
    mid = cerebro.request("save", memory)["mid"]
    cerebro.wait_for_worker()

    async def observe(connect):
        async with connect(cerebro, mode) as client:
            answer = await client.call_tool("cerebro_search", {"query": "Who approves large refunds?"})
            error = await client.call_tool("cerebro_load", {"domain": "no_such_domain"})
            return {
                "instructions": client.instructions,
                "tools": (await client.list_tools()).tools,
                "answer": answer.structured_content,
                "error": (error.is_error, error.content),
            }

    direct = asyncio.run(observe(over_http))
    assert "init" in direct["instructions"]
    assert len(direct["tools"]) == 8
    assert direct["answer"]["citations"][0]["mid"] == mid
    assert direct["error"][0] is True
    assert asyncio.run(observe(over_stdio)) == direct


def test_the_bridge_and_the_memories_outlast_a_killed_up_which_leaves_nothing_running(cerebro):
    mid = cerebro.request("save", cerebro.memory("Restart", "Saved just before a restart."))["mid"]

    async def converse():
        async with over_stdio(cerebro) as client:
            assert await asyncio.to_thread(cerebro.end_with, signal.SIGKILL) == -signal.SIGKILL
            during = await client.call_tool("cerebro_init", {})
            output = await asyncio.to_thread(cerebro.start)
            return during, output, await client.call_tool("cerebro_load", {"mid": mid})

    during, output, after = asyncio.run(converse())
    assert "login NAME" in output
    assert "Bearer" not in output
    assert during.is_error
    assert "cerebro up" in json.loads(during.content[0].text)["error"]["message"]
    assert after.structured_content["memories"][0]["content"] == "Saved just before a restart."


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["--url", "{url}"], "set CEREBRO_TOKEN"),
        (["--url", "{url}/elsewhere", "--token", "{token}"], "Check that CEREBRO_URL"),
        (["--url", "{closed}", "--token", "{token}"], "Start it with `cerebro up`"),
        (["--url", "localhost", "--token", "{token}"], "an address such as"),
    ],
)
def test_a_bridge_that_cannot_connect_says_what_to_do(cerebro, capsys, arguments, advice):
    values = {"url": cerebro.url, "token": cerebro.token, "closed": f"http://127.0.0.1:{free_port()}"}
    with pytest.raises(SystemExit) as ended:
        bridge.main([argument.format(**values) for argument in arguments])
    said = capsys.readouterr()
    assert ended.value.code
    assert advice in f"{said.err}{ended.value}"
    assert said.out == ""


def test_a_bridge_whose_token_is_refused_ends_without_a_traceback(cerebro):
    result = cerebro.run("mcp", "--url", cerebro.url, "--token", "wrong")
    assert (result.returncode, result.stdout) == (1, "")
    assert "refused the token" in result.stderr
    assert "Traceback" not in result.stderr
