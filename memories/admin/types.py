from typing import Any

from django import forms
from django.db.models import QuerySet

from domains.access import Reach
from domains.admin import ActionPage, ModelAdmin, badge, list_button, register
from memories import access
from memories.actions.types import add_knowledge_type
from memories.models import KnowledgeType


@register(KnowledgeType)
class KnowledgeTypeAdmin(ModelAdmin):
    explanation = "Each memory has one type. Among equally relevant ones, the higher priority comes first."
    list_display = ["name", "guidance", "priority", "origin"]
    list_display_links = None

    def visible(self, reach: Reach) -> QuerySet[KnowledgeType]:
        return access.knowledge_types(reach)

    def origin(self, kind: KnowledgeType) -> str:
        return badge("Your own", "info") if kind.organization_id else badge("Built in")

    def facts(self, reach: Reach, row: KnowledgeType) -> dict[str, Any]:
        return {"Guidance": row.guidance, "Priority": str(row.priority), "Origin": self.origin(row)}


class TypeForm(forms.Form):
    name = forms.CharField(max_length=100)
    guidance = forms.CharField(max_length=500, required=False, help_text="Tells agents when to choose it.")
    priority = forms.IntegerField(min_value=0, max_value=100, initial=50, help_text="From 0 to 100.")


@list_button(KnowledgeType, "add")
class AddType(ActionPage):
    title, icon, position, form_class = "Add a type", "add", 0, TypeForm

    def allowed(self) -> bool:
        return self.reach.administers

    def perform(self, data: dict[str, Any]) -> str:
        return f"The type {add_knowledge_type(self.actor, **data)} is added."
