"""The one admin site that is served. What other packages register with Django's default site never shows."""

from collections.abc import Callable
from functools import cache, partial, wraps
from itertools import starmap
from typing import Any, NamedTuple, cast

from django.conf import settings
from django.contrib.auth.middleware import get_user
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.template.response import TemplateResponse
from django.urls import URLPattern, URLResolver, include, path, re_path, resolve, reverse
from django.utils.html import format_html
from unfold.sites import UnfoldAdminSite

from cerebro.errors import Invalid, NotFound, Refusal
from domains.access import has_second_step, reach_of
from domains.actors import Actor, acting
from domains.models import User

type View = Callable[..., HttpResponseBase]


def missing(*_: Any) -> HttpResponse:
    raise NotFound("There is nothing here, or you have no access to it.")


class Site(UnfoldAdminSite):
    def __init__(self) -> None:
        super().__init__()
        self.pages: dict[str, tuple[str, Any]] = {}
        self.banners: list[tuple[str, Any]] = []

    def each_context(self, request: Any) -> dict[str, Any]:
        def banners() -> list[str]:
            made = ((name, context_for(request.reach)) for name, context_for in self.banners)
            return [render_to_string(name, context) for name, context in made if context is not None]

        return {**super().each_context(request), "banners": banners if hasattr(request, "reach") else []}

    def get_urls(self) -> list[URLPattern | URLResolver]:
        return [
            path("login/", missing, name="login"),  # Only the name: domains/urls.py serves the address.
            path("logout/", self.admin_view(self.logout), name="logout"),
            *(
                path(route, self.admin_view(page.as_view()), name=name)
                for name, (route, page) in self.pages.items()
            ),
            *(
                path(f"{model._meta.app_label}/{model._meta.model_name}/", include(model_admin.urls))
                for model, model_admin in self._registry.items()
            ),
            re_path(r"^.+/$", self.admin_view(missing)),
        ]

    def admin_view(self, view: View, cacheable: bool = False) -> Any:
        @wraps(view)
        def serve(request: Any, *args: Any, **kwargs: Any) -> HttpResponseBase:
            actor = Actor.signed_in(cast(User, get_user(request)))  # request.user is only a proxy.
            with acting(actor):
                request.reach = reach_of(actor)
                if _lacks_second_step(request):
                    return redirect("admin:second_step_add")
                try:
                    _refuse_nul(request)
                    return _rendered(view(request, *args, **kwargs))
                except Http404:
                    return self._refused(request, NotFound("There is nothing here."))
                except Refusal as refusal:
                    return self._refused(request, refusal)

        return super().admin_view(serve, cacheable)

    def _refused(self, request: Any, refusal: Refusal) -> HttpResponse:
        title = {403: "Not allowed", 404: "Not found"}.get(refusal.status, "That did not work")
        context = {**self.each_context(request), "title": title, "refusal": refusal}
        return TemplateResponse(request, "admin/refused.html", context, status=refusal.status).render()

    def get_app_list(self, request: Any, app_label: str | None = None) -> list[Any]:
        return []

    def get_sidebar_list(self, request: Any) -> list[Any]:
        """The links of the navigation that this person may follow, and whether each leads to this page."""
        if not hasattr(request, "reach"):
            return []
        sections = {
            title: [link for link in starmap(_link, links) if link.page(request=request).allowed()]
            for title, links in settings.NAVIGATION.items()
        }
        above = [
            link.url for links in sections.values() for link in links if request.path.startswith(link.url)
        ]
        # The home page is above every other.
        here = max(set(above) - {reverse("admin:index")}, key=len, default=request.path)
        return [
            (title, [(link.html, link.url == here) for link in links])
            for title, links in sections.items()
            if links
        ]


class _Link(NamedTuple):
    url: str
    html: str
    page: Callable[..., Any]


@cache
def _link(title: str, icon: str, name: str) -> _Link:
    url = reverse(f"admin:{name}")
    view: Any = resolve(url).func
    markup = '<a href="{}"><span class="material-symbols-outlined md-18" aria-hidden="true">{}</span>{}</a>'
    return _Link(url, format_html(markup, url, icon, title), partial(view.view_class, **view.view_initkwargs))


def _lacks_second_step(request: Any) -> bool:
    """Where one is required, a password alone opens nothing but the page that adds it."""
    if not settings.REQUIRE_MFA or request.resolver_match.url_name in ("second_step_add", "logout"):
        return False
    return bool(request.user.has_usable_password() and not has_second_step(request.user))


def _refuse_nul(request: Any) -> None:
    """PostgreSQL cannot even compare with a text that holds one."""
    values = (value for sent in (request.GET, request.POST) for _, each in sent.lists() for value in each)
    if "\0" in request.path or any("\0" in value for value in values):
        raise Invalid("The text holds a NUL character. Go back and remove it.")


def _rendered(response: HttpResponseBase) -> HttpResponseBase:
    """Templates run queries and show times, so they too need the organization's transaction and zone."""
    return response.render() if isinstance(response, TemplateResponse) else response


site = Site()
