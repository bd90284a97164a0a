"""Reads a request's body before a thread is spent on it, and refuses one that is too large or too many."""

from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from api import rates
from api.refusing import refuse
from cerebro.errors import TooLarge

MEBIBYTE = 2**20
# A browser sends a form's text percent-encoded, in up to twelve bytes a character.
USUAL, BY_PREFIX = 2, {"/api/v1/memories/batch": 16, "/admin/sources/run/upload/": 16, "/admin/": 4}
MCP_PATHS = ("/mcp", "/mcp/")


def limited(application: ASGIApp) -> ASGIApp:
    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await application(scope, receive, send)
        limit = next((most for path, most in BY_PREFIX.items() if scope["path"].startswith(path)), USUAL)
        headers = MutableHeaders(scope=scope)
        # MCP refuses with a tool's error, which takes the id from a body that was read whole.
        is_mcp = scope["path"] in MCP_PATHS
        readable = limit * MEBIBYTE * (2 if is_mcp else 1)
        if not is_mcp and rates.limiter.is_spent(headers.get("authorization", "")):
            return await refuse(rates.refusal(), scope, receive, send)
        body, size, more = bytearray(), int(headers.get("content-length", 0)), True
        while more and size <= readable:
            message = await receive()
            if message["type"] == "http.disconnect":
                return None
            body += message.get("body", b"")
            size, more = len(body), message.get("more_body", False)
        if size > limit * MEBIBYTE:
            scope["refusal"] = TooLarge(f"A request here can have at most {limit} MiB. Send less at a time.")
        if size > readable:
            return await refuse(scope["refusal"], scope, receive, send)

        headers["content-length"] = str(size)  # Django reads no chunked body without it.
        if "*" in (kind := headers.get("content-type", "")):
            # Django fails on an RFC 2231 parameter in an unknown encoding, before any view could refuse it.
            headers["content-type"] = ";".join(part for part in kind.split(";") if "*" not in part)
        scope["body"] = bytes(body)
        unread: list[Message] = [{"type": "http.request", "body": scope["body"]}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        return await application(scope, replay, send)

    return serve
