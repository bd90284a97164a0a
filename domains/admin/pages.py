"""A page that shows something, and a page that changes something."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar
from urllib.parse import unquote

from django import forms
from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect, JsonResponse
from django.template.response import TemplateResponse
from django.urls import reverse
from django.views import View

from cerebro.errors import Conflict, Forbidden, NotFound, Refusal
from domains.access import Reach
from domains.actors import Actor
from domains.admin.choosers import Chooser
from domains.admin.markup import url_of
from domains.admin.selection import Selection
from domains.admin.sites import site


class AdminRequest(HttpRequest):
    reach: Reach


class Page(View):
    """Set `title` and `template_name`, and override `allowed` and `context`. Templates have it as `page`."""

    title = ""
    # One or two sentences under the title.
    explanation = ""
    template_name = ""
    form_class: type[forms.BaseForm] = forms.Form
    # Its button: a Material Symbols name, whether it is red, and its place among the others.
    icon = ""
    danger = False
    position = 50
    # False for a page that only links lead to.
    has_button = True

    request: AdminRequest
    # Set for the page of a button: the list that it belongs to, and what it was pressed on.
    model_admin: Any = None
    row: Any = None
    selection: Selection | None = None
    is_bulk = False

    @property
    def reach(self) -> Reach:
        return self.request.reach

    @property
    def actor(self) -> Actor:
        return self.reach.actor

    @property
    def rows(self) -> QuerySet[Any]:
        """What a bulk button was pressed on."""
        assert self.selection
        return self.selection.rows

    def allowed(self) -> bool:
        """Whether to offer and open the page. Keep it free of queries; the action has the last word."""
        return True

    def context(self) -> dict[str, Any]:
        return {}

    def initial(self) -> dict[str, Any]:
        return {}

    def prepare(self, form: Any) -> None:
        """Fit the form to the caller: give its fields their choices, from `self.reach`."""

    def get_form(self, data: Any = None) -> forms.BaseForm:
        form = self.form_class(data, self.request.FILES or None, initial=self.initial())
        self.prepare(form)
        return form

    def trail(self) -> list[tuple[str, str]]:
        """The pages above this one, each as its title and address."""
        above = [(self.model_admin.title, self.model_admin.url("changelist"))] if self.model_admin else []
        return [*above, (str(self.row), url_of(self.row))] if self.row else above

    def back_url(self) -> str:
        above = self.trail()
        url = above[-1][1] if above else reverse("admin:index")
        return f"{url}?{self.request.GET.urlencode()}" if self.is_bulk else url

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if self.model_admin and not self.model_admin.allowed(self.reach):
            raise Forbidden("Your roles do not include this page. Ask an administrator.")
        if "pk" in kwargs and self.model_admin:
            self.row = self.model_admin.fetch(self.request, kwargs["pk"])
        if not self.allowed():
            raise Forbidden("You cannot do this here, or no longer. Go back and reload the page.")
        if self.is_bulk:
            self.selection = Selection(self.request, self.model_admin)
        if asked := request.headers.get("Suggest"):
            return self._suggestions(*asked.partition("=")[::2])
        return super().dispatch(request, *args, **kwargs)

    def _suggestions(self, name: str, typed: str) -> HttpResponse:
        field = self.get_form().fields.get(name)
        if not isinstance(field, Chooser):
            raise NotFound("This page has no such field.")
        return JsonResponse(field.suggestions(unquote(typed).replace("\0", "")), safe=False)

    def get(self, request: HttpRequest, **_: Any) -> HttpResponse:
        return self.render()

    def render(self, template_name: str = "", status: int = 200, **more: Any) -> HttpResponse:
        shared = {**site.each_context(self.request), "page": self, "row": self.row, "title": self.title}
        context = {**shared, **self.context(), **more}
        return TemplateResponse(self.request, template_name or self.template_name, context, status=status)


class ActionPage(Page, ABC):
    """A form, an optional preview, and then one action, whose refusal shows on the form.

    To show something above the form, extend admin/action.html and fill its block `before`. For a preview that
    depends on what was entered, set `preview_template` (a fragment) and override `preview`.
    """

    template_name = "admin/action.html"
    preview_template = ""
    # The words on the button that does it, if not the title.
    submit = ""
    # The form's field for a field that refusals name differently.
    field_names: ClassVar[dict[str, str]] = {}

    def preview(self, data: dict[str, Any]) -> dict[str, Any]:
        """The context of `preview_template`. It may raise a `Refusal`."""
        return {}

    @abstractmethod
    def perform(self, data: dict[str, Any]) -> str | HttpResponse:
        """Call the action. Return a sentence that says what was done, or a response."""

    def done(self, message: str, url: str = "") -> HttpResponse:
        messages.success(self.request, message)
        return HttpResponseRedirect(url or self.back_url())

    def get(self, request: HttpRequest, **_: Any) -> HttpResponse:
        return self.render(form=self.get_form())

    def post(self, request: HttpRequest, **_: Any) -> HttpResponse:
        step = request.POST.get("_step")
        if self.is_bulk and not step:  # It comes from the list.
            return self.get(request)
        form = self.get_form(request.POST)
        if step == "turn":  # To another page of a table in the form, which need not be complete yet.
            form.errors.clear()
        if not form.is_valid():
            return self.render(form=form, status=400)
        if step in ("back", "turn"):
            return self.render(form=form)
        try:
            if self.selection and self.selection.has_changed:
                raise Conflict("The selection changed while you were looking. Check it again.")
            if self.preview_template and step != "confirm":
                return self.render("admin/preview.html", form=form, **self.preview(form.cleaned_data))
            outcome = self.perform(form.cleaned_data)
        except Refusal as refusal:
            name = self.field_names.get(refusal.field or "", refusal.field or "")
            shown = name in form.fields and not form[name].is_hidden
            # Beside its field, a message need not open with what the API calls that.
            message = refusal.message.removeprefix(f"{refusal.field}: ") if shown else refusal.message
            form.add_error(name if shown else None, message)
            return self.render(form=form, status=refusal.status)
        return self.done(outcome) if isinstance(outcome, str) else outcome
