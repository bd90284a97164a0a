"""The fields of a memory as a person types them. `Draft` and `Changes` have the limits."""

import re
from typing import Any

from django import forms

from domains.admin import Chooser, MomentField, reason_field
from memories.models import Authority


def mid_in(text: str) -> str:
    """The mid that this is, or that ends this address."""
    found = re.fullmatch(r"(?:\S*/)?(mid_\w+)/?", text)
    return found[1] if found else ""


class MidField(forms.CharField):
    def __init__(self, **options: Any) -> None:
        hint = forms.TextInput({"placeholder": "Paste its mid, or the address of its page"})
        super().__init__(required=False, widget=hint, **options)

    def to_python(self, value: Any) -> str:
        text = super().to_python(value) or ""
        return mid_in(text) or text


class VersionField(forms.IntegerField):
    """The version that the page showed."""

    widget = forms.HiddenInput


class TextField(forms.CharField):
    """Browsers rewrite line ends, and drop them from a one-line box. Neither counts as a change."""

    def __init__(self, **options: Any) -> None:
        super().__init__(strip=False, **options)

    def to_python(self, value: Any) -> str:
        return re.sub(r"\r\n?", "\n", super().to_python(value) or "")

    def has_changed(self, initial: Any, data: Any) -> bool:
        before = self.to_python(initial)
        if not isinstance(self.widget, forms.Textarea):
            before = before.replace("\n", "")
        return before != self.to_python(data)


class TextForm(forms.Form):
    title = TextField(max_length=500)
    content = TextField(widget=forms.Textarea({"rows": 12}), help_text="Plain text or Markdown.")
    knowledge_type_id = forms.TypedChoiceField(label="Type", coerce=int)
    tags = TextField(required=False, help_text="Separated by commas.")
    references = TextField(
        label="Sources",
        required=False,
        widget=forms.Textarea({"rows": 2}),
        help_text="One on each line: a web address, then its title if you like.",
    )
    parent_mid = MidField(label="Part of")

    def clean_tags(self) -> list[str]:
        return [tag.strip() for tag in self.cleaned_data["tags"].split(",") if tag.strip()]

    def clean_references(self) -> list[dict[str, str]]:
        lines = (line.strip().split(maxsplit=1) for line in self.cleaned_data["references"].split("\n"))
        return [dict(zip(("url", "title"), line, strict=False)) for line in lines if line]


def typed(memory: Any) -> dict[str, Any]:
    """A memory as the initial values of a `TextForm`, except its parent, which may be hidden."""
    sources = (" ".join([each["url"], *each.get("title", "").split()]) for each in memory.references)
    return {
        "title": memory.title,
        "content": memory.content,
        "knowledge_type_id": memory.knowledge_type_id,
        "tags": ", ".join(memory.tags),
        "references": "\n".join(sources),
    }


class NewForm(TextForm):
    field_order = ["title", "content", "domain", "knowledge_type_id", "authority", "expires_at"]

    domain = Chooser(gives="slug")
    authority = forms.ChoiceField(
        choices=Authority.choices,
        initial=Authority.OFFICIAL,
        help_text="A rule or a policy waits for approval, unless you steward the domain.",
    )
    expires_at = MomentField(label="Expires", required=False, help_text="When it stops being true.")
    subject = forms.CharField(
        label="About a person",
        required=False,
        help_text="It is then withheld from everyone until compliance records their consent.",
    )
    reason = reason_field(required=False)


class CorrectionForm(TextForm):
    reason = reason_field(required=False)
    version = VersionField()
    if_content_hash = forms.CharField(widget=forms.HiddenInput)
