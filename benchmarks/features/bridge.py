"""An MCP client that speaks to `cerebro mcp` over standard input and output."""

import json
import os
import subprocess

from benchmarks.agent import MCP_HEADERS, Json
from benchmarks.features.jobs import expect
from benchmarks.installation import COMMAND
from benchmarks.store import Store


class Bridge:
    def __init__(self, store: Store) -> None:
        self.settings = {"CEREBRO_URL": store.installation.url, "CEREBRO_TOKEN": store.agent.token}

    def start(self) -> None:
        self.process = subprocess.Popen(
            [COMMAND, "mcp"],
            env=os.environ | self.settings,
            text=True,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        client = {"name": "benchmark", "version": "1"}
        version = MCP_HEADERS["MCP-Protocol-Version"]
        self._ask("initialize", {"protocolVersion": version, "capabilities": {}, "clientInfo": client})
        self._tell(method="notifications/initialized")

    def call(self, verb: str, payload: Json) -> None:
        result = self._ask("tools/call", {"name": f"cerebro_{verb}", "arguments": payload})
        expect(not result.get("isError"), f"the bridge answered {verb}")

    def close(self) -> None:
        self.process.communicate()

    def _ask(self, method: str, params: Json) -> Json:
        assert self.process.stdout
        self._tell(id=1, method=method, params=params)
        return dict(json.loads(self.process.stdout.readline())["result"])

    def _tell(self, **message: object) -> None:
        print(json.dumps({"jsonrpc": "2.0", **message}), file=self.process.stdin, flush=True)
