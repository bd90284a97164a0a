"""Small pieces of HTML for lists and facts. Each escapes its text."""

from typing import Literal

from django.db.models import Model
from django.urls import reverse
from django.utils.html import format_html

Tone = Literal["plain", "good", "warning", "bad", "info"]


def url_of(row: Model, slug: str = "change") -> str:
    """The address of a row's page, or of one of its buttons."""
    return reverse(f"admin:{row._meta.app_label}_{row._meta.model_name}_{slug}", args=[row.pk])


def link(row: Model | None, text: str = "") -> str:
    """It shows the row's name, so pass only a row that the caller may see."""
    return format_html('<a class="link" href="{}">{}</a>', url_of(row), text or row) if row else ""


def badge(text: object, tone: Tone = "plain") -> str:
    return format_html('<span class="badge {}">{}</span>', tone, text)
