"""`cerebro mcp`: a running Cerebro, for MCP clients that speak only over standard input and output."""

import argparse
import asyncio
import json
import os
import sys
from typing import Any

import httpx2
from mcp import Client, MCPError, types
from mcp.client.streamable_http import streamable_http_client
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server

# The JSON-RPC code of a request that never reached the MCP server. Its `data` is a Cerebro error body.
NOT_DELIVERED = -31000


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(
        prog="cerebro mcp",
        description="Serves a running Cerebro to an MCP client over standard input and output.",
    )
    parser.add_argument(
        "--url",
        default=os.environ.get("CEREBRO_URL") or "http://127.0.0.1:8000",
        help="where Cerebro runs (default: CEREBRO_URL, or else http://127.0.0.1:8000)",
    )
    parser.add_argument(
        "--token",
        default=os.environ.get("CEREBRO_TOKEN", ""),
        help="the agent's token (default: CEREBRO_TOKEN)",
    )
    options = parser.parse_args(arguments)
    token = options.token.strip()
    if not (token and token.isascii() and token.isprintable()):
        parser.error("set CEREBRO_TOKEN, or --token, to a token that `cerebro token NAME` printed.")
    try:
        url = httpx2.URL(options.url.rstrip("/").removesuffix("/mcp") + "/mcp")
    except httpx2.InvalidURL:
        url = httpx2.URL()
    if url.scheme not in ("http", "https") or not url.host:
        parser.error("set CEREBRO_URL, or --url, to an address such as http://127.0.0.1:8000.")
    try:
        asyncio.run(_serve(str(url), token))
    except* MCPError as errors:
        sys.exit(_first(errors))
    except* KeyboardInterrupt:
        pass


async def _serve(url: str, token: str) -> None:
    async with (
        _ExplainingClient(
            headers={"Authorization": f"Bearer {token}"}, timeout=httpx2.Timeout(120, connect=10)
        ) as http,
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
            if error.code != NOT_DELIVERED:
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
        except httpx2.TransportError as error:
            message = (
                f"No answer from Cerebro at {request.url} ({str(error) or type(error).__name__}). "
                "Start it with `cerebro up`, or correct CEREBRO_URL."
            )
            return _failure(request, "unavailable", message)
        if response.status_code == 401:
            message = "Cerebro refused the token. Set CEREBRO_TOKEN to a new one from `cerebro token NAME`."
            return _failure(request, "unauthenticated", message)
        match _body(response):
            case {"jsonrpc": _}:
                return response
            case {"error": {"code": str(code), "message": str(message)}}:
                return _failure(request, code, message)
        message = (
            f"{request.url} answered {response.status_code}. Check that CEREBRO_URL is Cerebro's address."
        )
        return _failure(request, "unavailable", message)


def _body(response: httpx2.Response) -> object:
    try:
        return response.json()
    except ValueError:
        return None


def _failure(request: httpx2.Request, code: str, message: str) -> httpx2.Response:
    body = {"error": {"code": code, "message": message, "field": None}}
    error = {"code": NOT_DELIVERED, "message": message, "data": body}
    return httpx2.Response(502, json={"jsonrpc": "2.0", "id": None, "error": error}, request=request)


def _first(error: BaseException) -> str:
    return _first(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else str(error)
