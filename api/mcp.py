"""The verbs as MCP tools, over stateless Streamable HTTP."""

from concurrent.futures import Executor
from contextlib import suppress
from importlib.metadata import version
from typing import Any

from django.conf import settings
from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from pydantic_core import from_json, to_json
from starlette.datastructures import Headers
from starlette.types import Receive, Scope, Send

from api import gate, rates
from api.refusing import refuse
from api.schemas import Terse, schema_of
from api.verbs.table import ALARM, INSTRUCTIONS, VERBS
from api.verbs.verb import Read, Verb
from cerebro.errors import Refusal, Unauthenticated, suggestion
from ledger.events import Channel

_VERBS = {f"cerebro_{verb.name}": verb for verb in (*VERBS, ALARM)}


def _tool(name: str, verb: Verb[Any, Any]) -> types.Tool:
    reads = isinstance(verb, Read)
    return types.Tool(
        name=name,
        title=verb.title,
        description=verb.description,
        input_schema=schema_of(verb.payload, Terse),
        output_schema=schema_of(verb.output),
        # To MCP, whatever does more than add is destructive, and even `save` can retire a memory.
        annotations=types.ToolAnnotations(
            read_only_hint=reads, destructive_hint=not reads, open_world_hint=False
        ),
    )


TOOLS = {name: _tool(name, verb) for name, verb in _VERBS.items()}


class McpApplication:
    """An ASGI application. It serves while `sessions.run()` is entered, and uses Django on `threads`."""

    def __init__(self, threads: Executor) -> None:
        self.threads = threads
        server: Server[Any] = Server(
            "cerebro",
            version=version("cerebro"),
            instructions=INSTRUCTIONS,
            on_list_tools=self._list_tools,
            on_call_tool=self._call_tool,
            get_tool_input_schema=lambda name: TOOLS[name].input_schema if name in TOOLS else None,
        )
        # Host and Origin are checked in front of this, as for every other request.
        self.sessions = StreamableHTTPSessionManager(server, stateless=True, json_response=True)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        authorization = Headers(scope=scope).get("authorization", "")
        try:
            if rates.limiter.is_spent(authorization):
                raise rates.refusal()
            scope["actor"] = await gate.on_thread(self.threads, gate.admit, authorization, Channel.MCP)
        except Unauthenticated as refusal:
            refusal.headers = {"WWW-Authenticate": _challenge(scope)}
            return await refuse(refusal, scope, receive, send)
        except Refusal as refusal:
            scope["refusal"] = refusal
        # Clients drop the body of an HTTP error. As a tool's error, the advice reaches the agent.
        if "refusal" in scope and not _calls_a_tool(scope):
            return await refuse(scope["refusal"], scope, receive, send)
        return await self.sessions.handle_request(scope, receive, send)

    async def _list_tools(self, *_: Any) -> types.ListToolsResult:
        return types.ListToolsResult(tools=list(TOOLS.values()))

    async def _call_tool(
        self, context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        assert context.request
        outcome = context.request.scope["outcome"]  # For logs and metrics.
        if not (verb := _VERBS.get(params.name)):
            outcome["status"] = 404
            raise MCPError(types.INVALID_PARAMS, f"There is no such tool.{suggestion(params.name, _VERBS)}")
        outcome.update(verb=verb.name, status=500)
        try:
            if "refusal" in context.request.scope:
                raise context.request.scope["refusal"]
            actor = context.request.scope["actor"]
            text = to_json(await gate.on_thread(self.threads, verb, actor, params.arguments or {}))
        except Refusal as refusal:
            outcome["status"] = refusal.status
            # Clients check structured content against the output schema, which an error does not fit.
            return types.CallToolResult(content=[_text(to_json(refusal.body()))], is_error=True)
        outcome["status"] = 200
        return types.CallToolResult(content=[_text(text)], structured_content=from_json(text))


def _calls_a_tool(scope: Scope) -> bool:
    with suppress(ValueError):
        match scope["method"], from_json(scope["body"]):
            case "POST", {"method": "tools/call"}:
                return True
    return False


def _challenge(scope: Scope) -> str:
    """Tells a client with no token where to begin with OAuth."""
    origin = settings.OAUTH_ISSUER or f"{scope['scheme']}://{Headers(scope=scope)['host']}"
    return f'Bearer resource_metadata="{origin}/.well-known/oauth-protected-resource/mcp", scope="read write"'


def _text(encoded: bytes) -> types.TextContent:
    return types.TextContent(text=encoded.decode())
