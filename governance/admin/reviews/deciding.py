"""The page of one review, and the pages that merge its sides or undo its replacement."""

from functools import cached_property
from typing import Any

from django import forms
from django.http import HttpResponse

from cerebro.errors import Invalid
from domains.admin import ActionPage, ReasonForm, badge, reason_field, row_button, url_of
from domains.admin.markup import Tone
from domains.admin.sites import missing
from domains.models import Scope
from governance.actions import decisions
from governance.admin.reviews import display
from governance.models import Cause, Kind, Resolution, Review
from governance.reviews import access
from governance.reviews.explanation import explain
from ledger.access_log import log_access
from ledger.events import Event
from memories.models import Memory

TONES: dict[Kind, Tone] = {
    Kind.APPROVAL: "info",
    Kind.CONFLICT: "bad",
    Kind.DUPLICATE: "warning",
    Kind.PHANTOM: "plain",
    Kind.STALE: "good",
}
QUESTIONS = {
    Kind.APPROVAL: "Should this take effect?",
    Kind.CONFLICT: "Which is right?",
    Kind.DUPLICATE: "Is this a duplicate?",
    Kind.PHANTOM: "Does this say anything?",
    Kind.STALE: "Is this still true?",
}


class VersionsField(forms.CharField):
    """The versions that a page showed, as "MID:VERSION MID:VERSION". Templates write it afresh each time."""

    widget = forms.HiddenInput

    def clean(self, value: Any) -> dict[str, int]:
        try:
            return {mid: int(version) for mid, version in (each.split(":") for each in (value or "").split())}
        except ValueError:
            raise forms.ValidationError("This form is damaged. Open the page again.") from None


class DecisionForm(forms.Form):
    decision = forms.CharField(error_messages={"required": "Choose a decision."})
    reason = reason_field()
    versions = VersionsField()


class MergeForm(forms.Form):
    title = forms.CharField(max_length=500)
    content = forms.CharField(widget=forms.Textarea({"rows": 8}))
    reason = reason_field()
    versions = VersionsField()


class SidesPage(ActionPage):
    """Shows a review's sides above its form, and leads on to the next review."""

    row: Review

    @cached_property
    def memories(self) -> list[Memory]:
        found: Any = access.with_sides(self.reach, [self.row]).get(self.row) or missing()
        return list(found)

    @cached_property
    def sides(self) -> list[display.Side]:
        return display.shown_sides(self.row, self.memories)

    @property
    def filters(self) -> str:
        return f"?{self.request.GET.urlencode()}" if self.request.GET else ""

    @cached_property
    def next_url(self) -> str:
        """The next review of the list that this one was opened from, starting over at its end."""
        others = self.model_admin.get_changelist_instance(self.request).queryset.exclude(pk=self.row.pk)
        following = others.filter(access.after(self.row)).first() or others.first()
        return url_of(following) + self.filters if following else ""

    def go_on(self, message: str) -> HttpResponse:
        if self.next_url:
            return self.done(f"{message} Here is the next review.", self.next_url)
        return self.done(
            f"{message} That was the last one.", self.model_admin.url("changelist") + self.filters
        )

    def context(self) -> dict[str, Any]:
        in_full = {side.memory for side in self.sides}
        log_access(
            self.actor, "review", [(each.mid, each.version, each in in_full) for each in self.memories]
        )
        return {"memories": self.memories, "rest": [each for each in self.memories if each not in in_full]}


class ReviewPage(SidesPage):
    template_name = "governance/reviews/review.html"
    form_class = DecisionForm

    def trail(self) -> list[tuple[str, str]]:
        return [(self.model_admin.title, self.model_admin.url("changelist") + self.filters)]

    def context(self) -> dict[str, Any]:
        review, kind = self.row, Kind(self.row.kind)
        ending = Review.history.filter(id=review.pk, event=Event.REVIEW_DECIDED).select_related(
            "history_user"
        )
        return super().context() | {
            "title": QUESTIONS[kind] if review.is_open else str(review),
            "kind": badge(kind.label, TONES[kind]),
            "why": explain(review, self.memories),
            "options": display.options(review, self.memories, self.sides),
            "may_merge": self.reach.holds(Scope.READ_WRITE, review.domain_id)
            and Resolution.MERGE in decisions.decisions_for(review, self.memories),
            "may_undo": decisions.can_undo(review, self.memories[0]),
            "ending": None if review.is_open else ending.first(),
        }

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        decision, _, keep = data["decision"].partition(":")
        review = decisions.decide(
            self.actor, self.row.pk, decision, data["reason"], data["versions"], keep=keep
        )
        return self.go_on(f"{Resolution(review.resolution).label}.")


@row_button(Review, "merge")
class Merge(SidesPage):
    title = "Merge"
    explanation = "Write one memory that says it all. It replaces these, and keeps their tags and references."
    template_name = "governance/reviews/merge.html"
    form_class = MergeForm

    def allowed(self) -> bool:
        return self.row.is_open

    def initial(self) -> dict[str, Any]:
        contents = dict.fromkeys(side.memory.live_text() for side in self.sides)
        return {"title": self.memories[-1].title, "content": "\n\n".join(contents)}

    def back_url(self) -> str:
        return super().back_url() + self.filters

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        # Browsers send every line break as CR LF.
        text = {"content": data["content"].replace("\r\n", "\n")}
        if self.row.cause == Cause.DISAGREEMENT and text["content"] == self.initial()["content"].strip():
            raise Invalid("This still says both things. Keep only what is right.", field="content")
        decisions.decide(self.actor, self.row.pk, Resolution.MERGE, **data | text)
        return self.go_on("Merged.")


@row_button(Review, "undo")
class Undo(ActionPage):
    title = "Undo the replacement"
    explanation = "The older memory becomes current again, and you decide between the two."
    form_class = ReasonForm

    def allowed(self) -> bool:
        return bool(self.row.resolution == Resolution.AUTOMATIC)

    def perform(self, data: dict[str, Any]) -> str:
        decisions.undo_replacement(self.actor, self.row.pk, data["reason"])
        return "The older memory is current again."
