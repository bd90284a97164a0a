"""The progress and report of an import or a sync."""

from typing import Any

from django.db.models import QuerySet

from domains.access import Reach, writable_ids
from domains.admin import (
    AdminRequest,
    ModelAdmin,
    badge,
    link,
    register,
)
from sources import access
from sources.models import Run
from sources.report import Line, Result, summary


def status(run: Run | None) -> str:
    if not run:
        return badge("Not synced yet")
    if not run.finished_at:
        return badge("Running" if run.started_at else "Waiting", "info")
    if run.error:
        return badge("Failed", "bad")
    return badge("Some failed", "warning") if Result.FAILED in run.counts else badge("Done", "good")


@register(Run)
class RunAdmin(ModelAdmin):
    explanation = "Bring in what your organization has already written. Reports are kept for 30 days."
    when_empty = "You have imported nothing lately."
    row_template = "sources/run.html"
    list_display = ["started", "what", "domain", "status", "result"]
    ordering = ["-created_at"]

    def allowed(self, reach: Reach) -> bool:
        return bool(writable_ids(reach)) or access.may_oversee(reach)

    def visible(self, reach: Reach) -> QuerySet[Run]:
        return access.runs(reach).select_related("domain", "source").defer("lines")

    def started(self, row: Run) -> Any:
        return row.created_at

    def what(self, row: Run) -> str:
        return f"Sync of {row.source}" if row.source else str(row)

    def status(self, row: Run) -> str:
        return status(row)

    def result(self, row: Run) -> str:
        return summary(row.counts)

    def facts(self, reach: Reach, row: Run) -> dict[str, Any]:
        is_visible = access.sources(reach).filter(pk=row.source_id).exists()
        return {
            "Status": status(row),
            "Source": link(row.source) if is_visible else "",
            "Domain": link(row.domain),
            "In the name of": row.user,
            "Started": row.started_at,
            "Finished": row.finished_at,
        }

    def row_context(self, request: AdminRequest, row: Run) -> dict[str, Any]:
        lines = sorted((Line(*line) for line in row.lines), key=lambda line: not line.has_failed)
        return {"lines": lines, "summary": summary(row.counts)}
