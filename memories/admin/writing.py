"""Saving, correcting, replacing and moving a memory, through the same actions as the API."""

from typing import Any

from django.http import HttpResponse
from django.urls import reverse

from cerebro.errors import Conflict, Refusal
from domains.access import Reach, writable_ids
from domains.admin import ActionPage, Chooser, MomentField, ReasonForm, list_button, row_button, url_of
from domains.admin.choosers import open_domains
from domains.models import Scope
from memories import access
from memories.actions import steps
from memories.actions.restore import is_frozen, successor_of
from memories.actions.save import save_memory
from memories.actions.steps import Outcome
from memories.actions.update import update_memory
from memories.admin.forms import CorrectionForm, NewForm, typed
from memories.admin.showing import log_shown
from memories.drafts import Changes, Draft
from memories.models import Memory, Reason, Status


def may_write(reach: Reach, memory: Memory) -> bool:
    try:
        steps.require_writer(reach, memory)
    except Refusal:
        return False
    return memory.standing(reach.now).status != Status.INACTIVE


class MemoryPage(ActionPage):
    def written(self, outcome: Outcome, message: str) -> HttpResponse:
        memory = outcome.memory
        if not access.readable(self.reach).filter(mid=memory.mid).exists():
            why = (
                "It is withheld until there is consent." if memory.subject_id else "It waits for a decision."
            )
            return self.done(f"{message} {why}", reverse("admin:memories_memory_changelist"))
        return self.done(
            message if outcome.entry else "It already says this. Nothing changed.", url_of(memory)
        )


class TextPage(MemoryPage):
    submit = "Save"

    def initial(self) -> dict[str, Any]:
        return typed(self.row) if self.row else {}

    def context(self) -> dict[str, Any]:
        log_shown(self.reach, whole=[self.row] if self.row else [])
        return {}

    def prepare(self, form: Any) -> None:
        self.form = form
        types = [(each.pk, each.name) for each in access.types_to_save(self.reach)]
        form.fields["knowledge_type_id"].choices = [("", "Choose a type"), *types]

    def edits(self, data: dict[str, Any]) -> dict[str, Any]:
        """Only what the person changed, so that the rest stays character for character."""
        edits = {name: data[name] for name in self.form.changed_data}
        roles = {each["url"]: each.get("role") for each in self.row.references}
        for reference in edits.get("references", ()):
            reference["role"] = roles.get(reference["url"])
        return edits


@list_button(Memory, "add")
class Create(TextPage):
    title, icon, position, form_class = "New memory", "add", 0, NewForm

    def allowed(self) -> bool:
        return bool(writable_ids(self.reach))

    def prepare(self, form: Any) -> None:
        super().prepare(form)
        form.fields["domain"].offer(open_domains(writable_ids(self.reach)))

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        try:
            return self.written(save_memory(self.actor, Draft.parse(data)), "Saved.")
        except Conflict as refusal:
            if refusal.code != "duplicate":
                raise
            twin = refusal.details["mid"]
            raise Conflict(f"{twin} has this title and content already. Correct that one instead.") from None


@row_button(Memory, "replace")
class Replace(Create):
    title, icon, position = "Replace", "swap_horiz", 25
    explanation = "This saves a new memory and retires the old one. Each links to the other."

    def allowed(self) -> bool:
        is_current = self.row.standing(self.reach.now) == Reason.CURRENT
        return is_current and self.reach.holds(Scope.READ_WRITE, self.row.domain_id)

    def initial(self) -> dict[str, Any]:
        return successor_of(self.reach, self.row) | super().initial() | {"content": self.row.live_text()}

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        kept = {name: getattr(self.row, name) for name in ("title", "tags", "references")}
        kept["content"] = self.row.live_text()
        return super().perform(successor_of(self.reach, self.row) | kept | self.edits(data))


@row_button(Memory, "correct")
class Correct(TextPage):
    title, icon, position, form_class = "Correct", "edit", 20, CorrectionForm
    explanation = "This makes a new version. The old one stays in the history."

    def allowed(self) -> bool:
        # A form that was open while the text froze still gets its answer, with what was typed.
        in_time = self.request.method == "POST" or not is_frozen(self.reach, self.row)
        writes = self.reach.holds(Scope.READ_WRITE, self.row.domain_id)
        return in_time and writes and may_write(self.reach, self.row) and not self.row.is_arc

    def initial(self) -> dict[str, Any]:
        parent = successor_of(self.reach, self.row)["parent_mid"]
        seen = {"version": self.row.version, "if_content_hash": self.row.content_hash}
        return super().initial() | seen | {"parent_mid": parent}

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        edits = self.edits(data)
        # If the content differs, the action refuses, and records that it did.
        if edits.pop("version", None) is not None and "if_content_hash" not in edits:
            raise Conflict("Someone changed this memory meanwhile. Open it again, and redo your change.")
        if edits.keys() <= {"reason"}:
            return self.written(Outcome(self.row), "")
        asked = {
            "title": self.row.title,
            **edits,
            "mid": self.row.mid,
            "if_content_hash": data["if_content_hash"],
        }
        changes = Changes.parse(asked | {"clear_references": edits.get("references") == []})
        return self.written(update_memory(self.actor, changes), "Corrected.")


class PlacingPage(MemoryPage):
    """What a person who governs a memory changes at any age."""

    def allowed(self) -> bool:
        in_time = self.reach.now < self.row.editable_until(self.actor.organization)
        return may_write(self.reach, self.row) and (in_time or self.reach.governs(self.row.domain_id))

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        asked = {name: value or "" for name, value in data.items()}
        return self.written(
            update_memory(self.actor, Changes.parse({"mid": self.row.mid, **asked})), "Saved."
        )


class MoveForm(ReasonForm):
    field_order = ["domain"]
    domain = Chooser(label="Move to", gives="slug")


@row_button(Memory, "move")
class Move(PlacingPage):
    title, icon, position, form_class = "Move", "drive_file_move", 45, MoveForm
    explanation = "From then on the members of the other domain read it, and those of this one do not."

    def prepare(self, form: Any) -> None:
        reach = self.reach
        others = open_domains([*writable_ids(reach), *reach.governed_ids]).exclude(pk=self.row.domain_id)
        form.fields["domain"].offer(others)


class ExpiryForm(ReasonForm):
    field_order = ["expires_at"]
    expires_at = MomentField(label="Expires", required=False, help_text="Leave it empty for never.")


@row_button(Memory, "expiry")
class ChangeExpiry(PlacingPage):
    title, icon, position, form_class, submit = "Change expiry", "schedule", 46, ExpiryForm, "Save"
    explanation = "From that instant it is no longer listed or searched."

    def initial(self) -> dict[str, Any]:
        return {"expires_at": self.row.expires_at}
