"""The content security policy of every page: it runs, loads and sends nothing but Cerebro's own."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponseBase

type Handler = Callable[[HttpRequest], HttpResponseBase]

HEADER = "Content-Security-Policy"
# Styles may be inline: the theme's colours are, and so are the heights of a chart's bars.
CONTENT_SECURITY_POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; object-src 'none'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)


def self_contained(get_response: Handler) -> Handler:
    """A middleware. A page whose form leads to another site sets a policy of its own, which is kept."""

    def serve(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        response.setdefault(HEADER, CONTENT_SECURITY_POLICY)
        return response

    return serve


def leading_elsewhere(view: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
    """For a page whose form ends at another site. `form-action` would bind every redirect on the way."""

    @wraps(view)
    def serve(*args: Any, **kwargs: Any) -> HttpResponseBase:
        response = view(*args, **kwargs)
        response[HEADER] = CONTENT_SECURITY_POLICY.replace("form-action 'self'; ", "")
        return response

    return serve
