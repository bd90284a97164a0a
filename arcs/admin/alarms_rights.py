from typing import Any

from django import forms
from django.db.models import QuerySet
from django.http import HttpResponse, HttpResponseRedirect
from django.urls import reverse

from arcs.actions.alarms_rights import give_alarm_right, revoke_alarm_right
from arcs.admin.alarms import audience
from arcs.alarms import access
from arcs.models.alarms import Alarm, AlarmRight
from domains.access import Reach, colleagues
from domains.admin import (
    ActionPage,
    Chooser,
    Page,
    link,
    list_button,
    reason_field,
    register,
    row_button,
    url_of,
)
from domains.admin.choosers import open_domains
from domains.admin.screens.rights import Revoke, RightAdmin, StateFilter, expiry_field


@register(AlarmRight)
class AlarmRightAdmin(RightAdmin):
    explanation = (
        "Stewards and compliance can always raise alarms. These people and agents can too, for as long as "
        "they can read the domain. The people among them can also acknowledge and resolve."
    )
    when_empty = "Nobody has been given the right."
    list_display = ["user", "where", "state", "ends"]
    list_filter = [StateFilter]

    def visible(self, reach: Reach) -> QuerySet[AlarmRight]:
        return access.rights(reach)

    def where(self, right: AlarmRight) -> str:
        return audience(right.domain)

    def facts(self, reach: Reach, row: Any) -> dict[str, Any]:
        return {"Who": link(row.user), "Where": self.where(row)} | super().facts(reach, row)


@list_button(Alarm, "rights")
class ToRights(Page):
    title, icon = "Who may raise them", "badge"

    def get(self, request: Any, **_: Any) -> HttpResponse:
        return HttpResponseRedirect(reverse("admin:arcs_alarmright_changelist"))


class RightForm(forms.Form):
    user = Chooser(label="Person or agent")
    domain = Chooser(
        label="Where",
        gives="slug",
        help_text="A domain, or Global for the whole organization. This gives no grant, and they need one.",
    )
    expires_at = expiry_field()
    reason = reason_field(required=False)


@list_button(AlarmRight, "add")
class Give(ActionPage):
    title, icon, position, form_class = "Give the right", "add", 0, RightForm
    explanation = "It covers every severity, so its holder can stop the agents there."

    def allowed(self) -> bool:
        return self.reach.administers or bool(self.reach.governed_ids)

    def prepare(self, form: Any) -> None:
        reach = self.reach
        form.fields["user"].offer(colleagues(reach).filter(is_active=True).exclude(pk=reach.user_id))
        managed = [pk for pk in reach.places if access.manages_rights(reach, pk)]
        form.fields["domain"].offer(open_domains(managed))

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        right = give_alarm_right(self.actor, **data)
        return self.done(f"{right.user} has the right.", url_of(right))


@row_button(AlarmRight, "revoke")
class RevokeRight(Revoke):
    def allowed(self) -> bool:
        return super().allowed() and access.manages_rights(self.reach, self.row.domain_id)

    def perform(self, data: dict[str, Any]) -> str:
        revoke_alarm_right(self.actor, self.row.user, self.row.domain.slug, **data)
        return "The right is revoked."
