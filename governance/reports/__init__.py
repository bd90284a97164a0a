"""Signed reports. Each is a small subclass of `base.Report`; `formats` writes any of them."""

from cerebro.errors import NotFound, suggestion
from governance.reports.base import Report
from governance.reports.decisions import Decisions
from governance.reports.erasures import Erasures
from governance.reports.grants import Grants
from governance.reports.memories import Changes, Knowledge
from governance.reports.readers import Readers
from governance.reports.rights import Rights

REPORTS: dict[str, type[Report]] = {
    report.name: report for report in (Changes, Knowledge, Readers, Rights, Grants, Decisions, Erasures)
}


def report_named(name: str) -> type[Report]:
    if name not in REPORTS:
        raise NotFound(f"There is no such report.{suggestion(name, REPORTS)}", code="unknown_report")
    return REPORTS[name]
