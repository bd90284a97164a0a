"""What a report says of itself: to its reader, and without any name to the ledger."""

from typing import Any

from governance.reports.base import Report
from ledger.chain import timestamp


def filters(report: Report) -> dict[str, Any]:
    """The filters as they were applied. None is no limit."""
    options = report.options
    applied = {
        "since": options.since,
        "until": options.until,
        "as_of": report.as_of,
        "domain": sorted(set(report.domain_ids)) if options.domain or not report.remit.is_whole else None,
        "actor": report.actor_id,
        "mid": options.mid,
    }
    return {name: applied[name] for name in report.filters}


def named_filters(report: Report) -> dict[str, Any]:
    named = filters(report)
    return named | {
        "domain": named["domain"] and sorted(map(report.slug, named["domain"])),
        "actor": report.username(named["actor"]),
    }


def for_ledger(report: Report) -> dict[str, Any]:
    return {
        "id": report.id,
        "report": report.name,
        "format": report.options.format,
        "filters": _with_timestamps(filters(report)),
        "ledger_seq": report.ledger.seq,
        "rows": report.row_count,
    }


def for_seal(report: Report) -> dict[str, Any]:
    return for_ledger(report) | {
        "filters": _with_timestamps(named_filters(report)),
        "organization": report.reach.actor.organization.slug,
        "made_at": timestamp(report.made_at),
        "made_by": _maker(report),
        "ledger_chain": report.ledger.chain,
        "store_state": report.ledger.state,
        "leaves_out": report.leaves_out,
    }


def for_people(report: Report) -> dict[str, Any]:
    organization = report.reach.actor.organization
    labels = {
        "since": ("From", "the beginning"),
        "until": ("Until", "when it was made"),
        "as_of": ("As of", ""),
        "domain": ("Domains", "all"),
        "actor": (report.actor_label, "anyone"),
        "mid": ("Memory", "any"),
    }
    applied = {
        labels[name][0]: ", ".join(value) if isinstance(value, list) else value or labels[name][1]
        for name, value in named_filters(report).items()
    }
    return {
        "Report": report.title,
        "Organization": organization.slug,
        **applied,
        "Made at": report.made_at,
        "Made by": _maker(report),
        "Time zone": organization.time_zone,
        "Ledger position": report.ledger.seq,
        "State of the store": report.ledger.state,
        "Report id": report.id,
        "Chain value": report.ledger.chain,
        "Leaves out": report.leaves_out,
    }


def _maker(report: Report) -> str:
    return report.username(report.reach.user_id) or "the operator"


def _with_timestamps(applied: dict[str, Any]) -> dict[str, Any]:
    times = {"since", "until", "as_of"}
    return {name: timestamp(value) if value and name in times else value for name, value in applied.items()}
