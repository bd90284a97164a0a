from functools import cached_property
from typing import Any

from django.template.defaultfilters import pluralize

from domains.admin import ActionPage, bulk_button
from governance.actions.bulk_decisions import decide_all, require_few
from governance.actions.decisions import decisions_for
from governance.admin.reviews.deciding import DecisionForm
from governance.admin.reviews.display import Option
from governance.models import Resolution, Review
from governance.reviews import access
from ledger.access_log import log_access
from memories.models import Memory

OPTIONS = {
    Resolution.KEEP_ONE: [
        Option("keep_newest", "Keep the newest of each", "It replaces all that the others say."),
        Option("keep_oldest", "Keep the oldest of each", "It replaces all that the others say."),
    ],
    Resolution.APPROVE: [Option("approve", "Approve them all", "They take effect.")],
    Resolution.KEEP_BOTH: [Option("keep_both", "Keep them all", "Every memory below is current afterwards.")],
    Resolution.CONFIRM: [Option("confirm", "Confirm them all", "They stay as they are.")],
    Resolution.REJECT: [Option("reject", "Reject them all", "Their authors are told your reason.")],
    Resolution.RETIRE: [
        Option("retire", "Retire them all", "No memory below is listed or searched any more.")
    ],
}


@bulk_button(Review, "decide_all")
class DecideAll(ActionPage):
    title, icon, position, form_class = "Decide together", "done_all", 1, DecisionForm
    explanation = "One decision and one reason for all of these, as they are shown here."
    template_name = "governance/reviews/bulk.html"

    def allowed(self) -> bool:
        return self.request.GET.get("state", "") in ("", "open")

    @cached_property
    def sides(self) -> dict[Review, list[Memory]]:
        return access.with_sides(self.reach, self.rows)

    def prepare(self, form: Any) -> None:
        assert self.selection
        require_few(self.selection.pks)

    def context(self) -> dict[str, Any]:
        memories = {memory for sides in self.sides.values() for memory in sides}
        log_access(self.actor, "review", [(memory.mid, memory.version, True) for memory in memories])
        possible = [decisions_for(review, sides) for review, sides in self.sides.items()]
        shared = [decision for decision in OPTIONS if all(decision in each for each in possible)]
        return {"memories": memories, "options": [option for each in shared for option in OPTIONS[each]]}

    def perform(self, data: dict[str, Any]) -> str:
        review_ids = list(self.rows.values_list("pk", flat=True))
        decided = decide_all(self.actor, review_ids, **data)
        needless = len(review_ids) - decided
        return f"{decided} review{pluralize(decided)} decided." + f" That settled {needless} more." * bool(
            needless
        )
