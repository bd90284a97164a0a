"""`cerebro mcp`: a running Cerebro, for MCP clients that speak only over standard input and output."""

import argparse
import asyncio
import json
import sys
from typing import Any

import httpx2
from mcp import Client, MCPError, types
from mcp.client.streamable_http import streamable_http_client
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server

from cerebro import connection, transport
from cerebro.errors import Refusal, Unauthenticated

# The JSON-RPC code of a request that the MCP server did not answer. Its `data` is a Cerebro error body.
UNANSWERED = -31000
TIMEOUT_SECONDS = 120


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(
        prog="cerebro mcp",
        description="Serves a running Cerebro to an MCP client over standard input and output.",
    )
    connection.add_arguments(parser)
    options = parser.parse_args(arguments)
    try:
        url = connection.base_url(options.url)
        http = _ExplainingClient(**transport.options(url, options.token, TIMEOUT_SECONDS))
    except ValueError as error:
        parser.error(str(error))
    try:
        asyncio.run(_serve(f"{url}/mcp", http))
    except* MCPError as errors:
        sys.exit(_first(errors))
    except* KeyboardInterrupt:
        pass


async def _serve(url: str, http: httpx2.AsyncClient) -> None:
    async with (
        http,
        Client(streamable_http_client(url, http_client=http)) as cerebro,
        stdio_server() as (requests, replies),
    ):
        server = _mirror(cerebro)
        await server.run(requests, replies, server.create_initialization_options())


def _mirror(cerebro: Client) -> Server[Any]:
    async def list_tools(
        _: ServerRequestContext[Any], params: types.PaginatedRequestParams | None
    ) -> types.ListToolsResult:
        return await cerebro.list_tools(cursor=params.cursor if params else None)

    async def call_tool(
        _: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        try:
            return await cerebro.call_tool(params.name, params.arguments)
        except MCPError as error:
            if error.code != UNANSWERED:
                raise
            # As a tool's error, the explanation reaches the agent.
            return types.CallToolResult(
                content=[types.TextContent(text=json.dumps(error.data))], is_error=True
            )

    return Server(
        "cerebro",
        version=cerebro.server_info.version if cerebro.server_info else "",
        instructions=cerebro.instructions,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


class _ExplainingClient(httpx2.AsyncClient):
    """Turns failures of HTTP into JSON-RPC errors. The SDK would hide their reason, or end the session."""

    async def send(self, request: httpx2.Request, **options: Any) -> httpx2.Response:
        try:
            response = await super().send(request, **options)
            if not response.is_error:
                return response
            await response.aread()
        except httpx2.RequestError as error:
            return _failure(request, transport.silence(request.url, error))
        match transport.json_of(response):
            case {"jsonrpc": _}:
                return response
        refusal = transport.refusal_in(response)
        if isinstance(refusal, Unauthenticated):
            refusal.message = f"Cerebro refused the token in CEREBRO_TOKEN. {refusal.message}"
        return _failure(request, refusal)


def _failure(request: httpx2.Request, refusal: Refusal) -> httpx2.Response:
    error = {"code": UNANSWERED, "message": refusal.message, "data": refusal.body()}
    return httpx2.Response(502, json={"jsonrpc": "2.0", "id": None, "error": error}, request=request)


def _first(error: BaseException) -> str:
    return _first(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else str(error)
