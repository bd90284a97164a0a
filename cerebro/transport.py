"""HTTP to a running Cerebro, and what each failure of it means, for the Python client and the bridge."""

from typing import Any

import httpx2

from cerebro import connection, errors

# Shorter than the server's, or a request could be sent on a connection that is just being closed.
IDLE_SECONDS = 2
NEVER_SENT = (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.PoolTimeout, httpx2.ProxyError)

_REFUSALS = {each.status: each for each in errors.Refusal.__subclasses__()}


def options(url: str, token: str | None, timeout: float) -> dict[str, Any]:
    """For a client of httpx2."""
    return {
        "headers": connection.headers(token),
        "timeout": httpx2.Timeout(timeout, connect=min(timeout, 10)),
        "limits": httpx2.Limits(keepalive_expiry=IDLE_SECONDS),
        "trust_env": not connection.is_local(url),
    }


def json_of(response: httpx2.Response) -> object:
    try:
        return response.json()
    except ValueError:
        return None


def silence(url: object, error: httpx2.RequestError) -> errors.Unavailable:
    advice = "A write may have been carried out: look before you repeat it."
    if isinstance(error, NEVER_SENT):
        advice = "Start it with `cerebro up`, or correct CEREBRO_URL."
    why = str(error) or type(error).__name__
    return errors.Unavailable(f"No answer from Cerebro at {url} ({why}). {advice}")


def refusal_in(response: httpx2.Response) -> errors.Refusal:
    """Cerebro's own, or one that stands for the answer of a proxy or of another site."""
    status = response.status_code
    foreign = f"{response.url} answered {status}."
    refusal: errors.Refusal
    match json_of(response):
        # Gateways have errors with a code and a message too.
        case {"error": {"code": str(), "message": str(), "field": _} as problem}:
            refusal = _REFUSALS.get(status, errors.Refusal)(**problem)
        case _ if status == 429:
            wait = response.headers.get("Retry-After", "")
            refusal = errors.RateLimited(foreign, retry_after=int(wait) if wait.isdecimal() else 1)
        case _:
            refusal = errors.Unavailable(f"{foreign} Check that CEREBRO_URL is Cerebro's address.")
    refusal.status = status
    return refusal
