"""The list of reports, and the form that makes one."""

from datetime import date, datetime, timedelta
from typing import Any

from dateutil.relativedelta import relativedelta
from django import forms
from django.urls import reverse
from django.utils import timezone
from django.utils.functional import cached_property

from domains.access import colleagues
from domains.admin import ActionPage, Chooser, MultipleChooser, Page, page
from domains.admin.choosers import domains
from governance.actions.reports import make_report
from governance.reports import REPORTS, report_named
from governance.reports.base import Report
from governance.reports.formats import FORMATS
from governance.reports.options import Options

MONTHS_IN = {"Last month": 1, "Last quarter": 3, "Last year": 12}


def _day(label: str, help_text: str = "") -> forms.DateField:
    picker = forms.DateInput({"type": "date"})
    return forms.DateField(label=label, required=False, widget=picker, help_text=help_text)


def last_period(months: int, today: date) -> tuple[date, date]:
    """The first and last day of the calendar month, quarter or year before today's."""
    present = today.replace(month=today.month - (today.month - 1) % months, day=1)
    return present - relativedelta(months=months), present - timedelta(days=1)


class ReportForm(forms.Form):
    since = _day("From")
    until = _day("Until", "This day is included.")
    as_of = _day("Date", "Leave it empty for now.")
    time = forms.TimeField(
        required=False,
        widget=forms.TimeInput({"type": "time"}),
        help_text="Leave it empty for the end of that day.",
    )
    domain = MultipleChooser(
        label="Domains", gives="slug", required=False, placeholder="All that you may report on"
    )
    actor = Chooser(gives="username", required=False, placeholder="Any person or agent")
    mid = forms.CharField(
        label="Memory", required=False, max_length=200, help_text="Its id, which starts with mid_."
    )
    format = forms.ChoiceField(
        choices=[(name, each.label) for name, each in FORMATS.items()],
        initial="xlsx",
        widget=forms.RadioSelect,
    )

    def clean(self) -> None:
        data = self.cleaned_data
        if time := data.pop("time", None):
            if data.get("as_of"):
                data["as_of"] = datetime.combine(data["as_of"], time)
            else:
                self.add_error("as_of", "Give the date as well as the time.")


@page("reports/", "reports")
class ReportList(Page):
    title = "Reports"
    explanation = "Evidence to hand to an auditor. Each report is signed, and its making is put on record."
    template_name = "governance/reports/list.html"

    @property
    def reports(self) -> list[type[Report]]:
        return [report for report in REPORTS.values() if report.audience.includes(self.reach)]

    def allowed(self) -> bool:
        return bool(self.reports)

    def context(self) -> dict[str, Any]:
        # A template would call a class.
        cards = [{"name": each.name, "title": each.title, "question": each.question} for each in self.reports]
        return {"reports": cards}


@page("reports/<slug:name>/", "report")
class MakeReport(ActionPage):
    form_class = ReportForm
    template_name = "governance/reports/form.html"

    @cached_property
    def kind(self) -> type[Report]:
        return report_named(self.kwargs["name"])

    def trail(self) -> list[tuple[str, str]]:
        return [(ReportList.title, reverse("admin:reports"))]

    def context(self) -> dict[str, Any]:
        periods = {name: last_period(months, timezone.localdate()) for name, months in MONTHS_IN.items()}
        return {"title": self.kind.title, "question": self.kind.question, "periods": periods}

    def initial(self) -> dict[str, Any]:
        """Other pages link here with a filter filled in."""
        return self.request.GET.dict() | {"domain": self.request.GET.getlist("domain")}

    def prepare(self, form: Any) -> None:
        kept = {*self.kind.filters, "format", *["time"] * ("as_of" in self.kind.filters)}
        form.fields = {name: field for name, field in form.fields.items() if name in kept}
        form.fields["actor"].label = self.kind.actor_label
        form.fields["domain"].offer(domains(self.kind.audience.remit(self.reach).domain_ids))
        form.fields["actor"].offer(colleagues(self.reach))

    def perform(self, data: dict[str, Any]) -> Any:
        to_print = self.request.POST.get("_step") == "print"
        asked = {name: value for name, value in data.items() if value} | (
            {"format": "html"} if to_print else {}
        )
        return make_report(self.actor, self.kind, Options.parse(asked)).response(download=not to_print)
