"""The list of alarms, an alarm's page, and the banner above every page."""

from typing import Any

from django import forms
from django.contrib.admin import display
from django.db.models import Q, QuerySet
from django.http import HttpResponse
from django.utils import timezone

from arcs.actions.alarms import acknowledge_alarm, raise_alarm, resolve_alarm
from arcs.alarms import access
from arcs.alarms.payloads import DETAIL_LENGTH, TITLE_LENGTH, Answer, Raising
from arcs.models.alarms import ACTIVE, Alarm, Severity
from domains.access import Reach
from domains.admin import (
    ActionPage,
    AdminRequest,
    Chooser,
    DomainFilter,
    Filter,
    ModelAdmin,
    badge,
    banner,
    link,
    list_button,
    register,
    row_button,
    url_of,
)
from domains.admin.choosers import open_domains
from domains.admin.markup import Tone
from domains.models import GLOBAL
from memories.access import readable_by_key

IN_BANNER, EVENTS_SHOWN = 3, 100
TONES: dict[Severity, Tone] = {Severity.ALERT: "info", Severity.URGENT: "warning", Severity.NUCLEAR: "bad"}
MEANINGS = {
    Severity.ALERT: "Alert: agents are told, and carry on",
    Severity.URGENT: "Urgent: agents drop all side work",
    Severity.NUCLEAR: "Nuclear: agents stop until a person acknowledges it",
}


def audience(domain: Any) -> str:
    return "Whole organization" if domain.slug == GLOBAL else str(domain.name)


@banner("arcs/alarms/banner.html")
def active_alarms(reach: Reach) -> dict[str, Any] | None:
    alarms, now = access.active(reach), reach.now
    shown = [
        {
            "alarm": alarm,
            "severity": (severity := alarm.severity_at(now)),
            "tone": "bad" if alarm.halts_at(now) else TONES[severity],
            "halts": alarm.halts_at(now),
            "audience": audience(reach.places[alarm.domain_id]),
        }
        for alarm in alarms[:IN_BANNER]
    ]
    return {"shown": shown, "has_more": len(alarms) > IN_BANNER} if alarms else None


class StatusFilter(Filter):
    title, parameter_name = "status", "status"

    def options(self, reach: Reach) -> dict[str, str]:
        return {"active": "Active", "resolved": "Resolved"}

    def condition(self, reach: Reach, value: str) -> Q:
        return ACTIVE if value == "active" else ~ACTIVE


@register(Alarm)
class AlarmAdmin(ModelAdmin):
    explanation = "An active alarm reaches every agent and person in its domain, until a person resolves it."
    when_empty = "No alarm has been raised."
    row_template = "arcs/alarms/alarm.html"
    list_display = ["what", "level", "status", "concerns", "sender", "raised_at"]
    list_filter = [StatusFilter, DomainFilter]
    ordering = ["-raised_at", "-id"]

    def visible(self, reach: Reach) -> QuerySet[Alarm]:
        return access.alarms(reach).select_related("domain")

    @display(description="Alarm")
    def what(self, alarm: Alarm) -> str:
        return str(alarm)

    @display(description="Severity")
    def level(self, alarm: Alarm) -> str:
        severity = alarm.severity_at(timezone.now())
        return badge(severity.label, "plain" if alarm.resolved_at else TONES[severity])

    def status(self, alarm: Alarm) -> str:
        if alarm.resolved_at:
            return badge("Resolved", "good")
        if alarm.halts_at(timezone.now()):
            return badge("Agents are stopped", "bad")
        return badge("Acknowledged", "info") if alarm.acknowledged_by_id else badge("Active", "warning")

    def concerns(self, alarm: Alarm) -> str:
        return audience(alarm.domain)

    @display(description="Raised by")
    def sender(self, alarm: Alarm) -> str:
        return f"{alarm.raised_by} ({alarm.get_origin_display()})" if alarm.raised_by else "Cerebro"

    def facts(self, reach: Reach, row: Alarm) -> dict[str, Any]:
        return {
            "Severity": self.level(row),
            "Status": self.status(row),
            "Concerns": self.concerns(row),
            "Raised by": self.sender(row),
            "Raised at": row.raised_at,
            "Reports": row.count > 1 and f"{row.count:,}",
            "Last report": row.count > 1 and row.last_raised_at,
            "Its arc": row.arc_id and link(readable_by_key(reach).filter(mid=row.arc_id).first(), "Open"),
        }

    def row_context(self, request: AdminRequest, row: Alarm) -> dict[str, Any]:
        return {"events": row.events.select_related("user").order_by("-seq")[:EVENTS_SHOWN]}


class RaiseForm(forms.Form):
    severity = forms.ChoiceField(choices=list(MEANINGS.items()), widget=forms.RadioSelect)
    domain = Chooser(
        label="Whom it concerns", gives="slug", help_text="A domain, or Global for the whole organization."
    )
    title = forms.CharField(label="What is wrong", max_length=TITLE_LENGTH)
    detail = forms.CharField(
        label="What they need to know",
        required=False,
        max_length=DETAIL_LENGTH,
        widget=forms.Textarea({"rows": 3}),
    )


@list_button(Alarm, "raise")
class Raise(ActionPage):
    title, icon, danger, position, form_class = "Raise an alarm", "emergency_home", True, 0, RaiseForm
    explanation = (
        "Everyone it concerns is told at once, with your name. Its words cannot be changed later. "
        "Where no administrator has appointed a steward, an agent that works elsewhere, and that has never "
        "saved there, is asked to stop only its work for that domain."
    )

    def allowed(self) -> bool:
        return bool(access.raisable_ids(self.reach))

    def prepare(self, form: Any) -> None:
        form.fields["domain"].offer(open_domains(access.raisable_ids(self.reach)))

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        alarm, is_new = raise_alarm(self.actor, Raising.parse(data))
        return self.done("The alarm is raised." if is_new else "You had raised this already.", url_of(alarm))


class AnswerForm(forms.Form):
    note = forms.CharField(
        required=False,
        max_length=DETAIL_LENGTH,
        widget=forms.Textarea({"rows": 3}),
        help_text="What was found or done. It is kept with your name.",
    )


class AnswerPage(ActionPage):
    form_class = AnswerForm

    def allowed(self) -> bool:
        return not self.row.resolved_at and self.row.domain_id in access.raisable_ids(self.reach)


@row_button(Alarm, "acknowledge")
class Acknowledge(AnswerPage):
    title, icon, position = "Acknowledge", "front_hand", 0
    explanation = "Says that you have it in hand. Agents that it stopped go on, and the alarm stays active."

    def allowed(self) -> bool:
        return not self.row.acknowledged_by_id and super().allowed()

    def perform(self, data: dict[str, Any]) -> str:
        acknowledge_alarm(self.actor, self.row.pk, Answer.parse(data))
        return "The alarm is acknowledged."


@row_button(Alarm, "resolve")
class Resolve(AnswerPage):
    title, icon = "Resolve", "check_circle"
    explanation = "Ends the alarm for everyone. If monitoring reports the fault again, that raises a new one."

    def perform(self, data: dict[str, Any]) -> str:
        resolve_alarm(self.actor, self.row.pk, Answer.parse(data))
        return "The alarm is resolved."
