"""What every way of signing in shares."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from allauth.account.adapter import get_adapter
from allauth.account.utils import perform_login
from allauth.core.context import request_context
from django.contrib.auth import logout
from django.http import HttpRequest, HttpResponse, HttpResponseBase

from domains.models import User

type View = Callable[..., HttpResponseBase]


def with_allauth(view: View) -> View:
    @wraps(view)
    def serve(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        with request_context(request):
            return view(request, *args, **kwargs)

    return serve


def check_password(request: HttpRequest, name: str, password: str) -> User | None:
    """The one test of a password. Past the limit on failures it raises a `ValidationError` instead."""
    # Every spelling that finds the person must count against the same limit.
    name = User.objects.filter(username__iexact=name).values_list("username", flat=True).first() or name
    user: User | None = get_adapter().authenticate(request, username=name, password=password)
    return user


def sign_in(request: HttpRequest, user: User, next_url: str | None = None) -> HttpResponse:
    """The one way to a session. Whoever has a second step is asked for it first."""
    logout(request)
    response: HttpResponse = perform_login(request, user, redirect_url=next_url)
    return response
