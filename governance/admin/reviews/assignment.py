from functools import reduce
from operator import and_
from typing import Any

from django import forms
from django.template.defaultfilters import pluralize

from domains.admin import ActionPage, Chooser, bulk_button, row_button
from governance.actions.bulk_decisions import require_few
from governance.actions.decisions import assign
from governance.models import Review
from governance.stewardship.roster import readers_of
from ledger.unit import unit_of_work


class AssignForm(forms.Form):
    assignee = Chooser(required=False, label="Assign to", placeholder="Nobody")


@bulk_button(Review, "assign_all")
@row_button(Review, "assign")
class Assign(ActionPage):
    title, icon, form_class = "Assign", "person", AssignForm
    explanation = "They find it under “Assigned to me”. Others who may decide it still can."

    def allowed(self) -> bool:
        return self.row.is_open if self.row else self.request.GET.get("state", "") in ("", "open")

    @property
    def review_ids(self) -> list[str]:
        return self.selection.pks if self.selection else [self.row.pk]

    def initial(self) -> dict[str, Any]:
        return {"assignee": (self.row and self.row.assignee_id) or self.reach.user_id}

    def prepare(self, form: Any) -> None:
        require_few(self.review_ids)
        domain_ids = set(Review.objects.filter(pk__in=self.review_ids).values_list("domain", flat=True))
        people = (readers_of(self.reach, [pk], governing=True) for pk in domain_ids)
        form.fields["assignee"].offer(reduce(and_, people))

    def perform(self, data: dict[str, Any]) -> str:
        with unit_of_work(self.actor):
            for review_id in self.review_ids:
                assign(self.actor, review_id, data["assignee"])
        count = len(self.review_ids)
        return f"{count} review{pluralize(count)} assigned to {data['assignee'] or 'nobody'}."
