"""The ledger, to read. It is in this app because an entry about a memory is as hidden as the memory."""

from collections.abc import Iterable
from functools import cache
from itertools import groupby
from typing import Any

from django import forms
from django.apps import apps
from django.db.models import Model, OuterRef, Q, QuerySet, Subquery
from django.utils.html import format_html
from django.utils.http import urlencode
from django.utils.text import capfirst

from domains.access import Reach, colleagues
from domains.admin import Chooser, ModelAdmin, Page, link, page, site
from domains.models import Role, RoleAssignment
from domains.models.revocable import live
from ledger.events import Event
from ledger.history import Recorded
from ledger.models import Entry
from memories import access
from memories.admin import relations
from memories.admin.showing import log_shown
from memories.models import Memory

PER_PAGE = 50
_UNNAMED = '<a href="?{}">{} <span class="quiet mono">{}</span></a>'


def entries(reach: Reach) -> QuerySet[Entry]:
    # Not EXISTS, for which PostgreSQL would first gather every readable memory.
    memory = Subquery(access.readable(reach).filter(mid=OuterRef("subject")).values("mid"))
    ours = Entry.objects.filter(organization_id=reach.organization_id).alias(memory=memory)
    found = ours.filter(~Q(subject__startswith="mid_") | Q(memory__isnull=False))
    roles = RoleAssignment.objects.filter(live(reach.now), user=reach.user_id, domain=None)
    if roles.exclude(role=Role.ADMINISTRATOR).exists():
        return found
    # An auditor of some domains sees those domains, their grants and their memories.
    about = Q(subject__startswith="mid_") | Q(subject__startswith="grant_")
    return found.filter(
        Q(subject__in=reach.readable_ids) | (about & Q(state__domain_id__in=reach.readable_ids))
    )


def _words(event: str) -> str:
    return event.replace(".", ": ").replace("_", " ").capitalize()


class LedgerForm(forms.Form):
    subject = forms.CharField(required=False, max_length=200)
    event = forms.ChoiceField(
        required=False,
        widget=forms.Select({"aria-label": "Event"}),
        choices=[("", "Any event"), *((event, _words(event)) for event in sorted(Event.values))],
    )
    user_id = Chooser(required=False, gives="pk", placeholder="By anyone")
    before = forms.IntegerField(required=False)


@page("ledger/", "ledger")
class Ledger(Page):
    title, template_name, form_class = "Ledger", "memories/ledger.html", LedgerForm
    explanation = (
        "Every change, in order, each sealed to the one before. "
        "A gap in the numbers is an entry about something that you cannot read."
    )

    def allowed(self) -> bool:
        return not self.reach.roles.isdisjoint({Role.AUDITOR, Role.COMPLIANCE})

    def prepare(self, form: Any) -> None:
        form.fields["user_id"].offer(colleagues(self.reach))
        form.fields["user_id"].widget.attrs["aria-label"] = "By"

    def context(self) -> dict[str, Any]:
        reach, form, found = self.reach, self.get_form(self.request.GET), []
        if form.is_valid():
            asked = {
                {"before": "seq__lt"}.get(k, k): value for k, value in form.cleaned_data.items() if value
            }
            found = list(entries(reach).filter(**asked).defer("state").order_by("-seq")[: PER_PAGE + 1])
        shown = found[:PER_PAGE]
        names = _names(reach, {pk for entry in shown for pk in (entry.subject, entry.user_id) if pk})
        return {
            "form": form,
            "entries": [
                (each, _words(each.event), names.get(each.user_id), names.get(each.subject, ""))
                for each in shown
            ],
            "older": shown[-1].seq if len(found) > PER_PAGE else None,
        }


def _names(reach: Reach, ids: set[str]) -> dict[str, str]:
    """A link to the page of each, if the caller may open it, or else to its other entries."""
    names: dict[str, str] = {}
    for prefix, some in groupby(sorted(ids), lambda pk: pk.partition("_")[0]):
        models, pks = _models(prefix), list(some)
        kind = capfirst(models[0]._meta.verbose_name) if models else "Record"
        for pk in pks:
            names[pk] = format_html(_UNNAMED, urlencode({"subject": pk}), kind, pk[-6:])
        names |= {row.pk: link(row) for model in models for row in _visible(reach, model, pks)}
    return names


@cache
def _models(prefix: str) -> list[type[Model]]:
    recorded = (each for each in apps.get_models() if issubclass(each, Recorded))
    return [each for each in recorded if str(each._meta.pk.get_default()).startswith(f"{prefix}_")]


def _visible(reach: Reach, model: type[Model], pks: list[str]) -> Iterable[Model]:
    if model is Memory:
        memories = relations.named(access.readable(reach)).filter(pk__in=pks)
        log_shown(reach, titles=memories)
        return memories
    listing = site.get_model_admin(model) if site.is_registered(model) else None
    if isinstance(listing, ModelAdmin) and listing.allowed(reach):
        return listing.visible(reach).filter(pk__in=pks)
    return ()
