"""The ledger, to read. It is in this app because an entry about a memory is as hidden as the memory."""

from typing import Any

from django import forms
from django.db.models import OuterRef, Q, QuerySet, Subquery

from domains.access import Reach, colleagues, visible_domains
from domains.admin import Page, link, page
from domains.models import Role, RoleAssignment
from domains.models.revocable import live
from ledger.events import Event
from ledger.models import Entry
from memories import access
from memories.admin import relations
from memories.admin.showing import log_shown

PER_PAGE = 50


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
    user_id = forms.ChoiceField(required=False, widget=forms.Select({"aria-label": "By"}))
    before = forms.IntegerField(required=False)


@page("ledger/", "ledger")
class Ledger(Page):
    title, template_name = "Ledger", "memories/ledger.html"
    explanation = (
        "Every change, in order, each sealed to the one before. "
        "A gap in the numbers is an entry about something that you cannot read."
    )

    def allowed(self) -> bool:
        return not self.reach.roles.isdisjoint({Role.AUDITOR, Role.COMPLIANCE})

    def context(self) -> dict[str, Any]:
        reach = self.reach
        users = colleagues(reach).order_by("username").in_bulk()
        form: Any = LedgerForm(self.request.GET)
        form.fields["user_id"].choices = [("", "By anyone"), *((pk, str(user)) for pk, user in users.items())]
        found = []
        if form.is_valid():
            asked = {
                {"before": "seq__lt"}.get(k, k): value for k, value in form.cleaned_data.items() if value
            }
            found = list(entries(reach).filter(**asked).defer("state").order_by("-seq")[: PER_PAGE + 1])
        shown = found[:PER_PAGE]
        subjects = [entry.subject for entry in shown]
        memories = relations.named(access.readable(reach)).in_bulk(subjects)
        log_shown(reach, titles=memories.values())
        known: dict[str, Any] = {**users, **memories, **visible_domains(reach).in_bulk(subjects)}
        return {
            "form": form,
            "entries": [
                (entry, _words(entry.event), link(users.get(entry.user_id)), link(known.get(entry.subject)))
                for entry in shown
            ],
            "older": shown[-1].seq if len(found) > PER_PAGE else None,
        }
