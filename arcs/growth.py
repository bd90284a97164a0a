"""What an arc says once a draft is added to it, and the rules that it must then keep."""

from datetime import UTC, datetime, time
from typing import Any

from django.utils import timezone

from arcs.drafts import UNLINKED, ArcDraft, Details, day_of
from arcs.models import ArcStatus, Region
from cerebro.errors import Conflict, Invalid

_LISTS = ("timeline", "lessons", "tags", "source_sessions")


def grown(before: Details, draft: ArcDraft, now: datetime) -> Details:
    """For a new arc, `before` has only its cluster_id."""
    given = {name: getattr(draft, name) for name in draft.model_fields_set & Details.model_fields.keys()}
    values: dict[str, Any] = dict(before) | given | {"cluster_id": before.cluster_id}
    if not draft.replace:
        values |= {name: _joined(getattr(before, name), getattr(draft, name)) for name in _LISTS}
        values["cadence"] = before.cadence.model_dump() | draft.cadence.model_dump(exclude_unset=True)
        values["extra"] = before.extra | draft.extra
    if not values["title"]:
        raise Invalid("A new arc needs a title.", code="required", field="title")
    if not values["started_at"]:
        day = day_of(before.cluster_id)
        times = [at for at in (values["ended_at"], *(moment.at for moment in values["timeline"])) if at]
        first = now if day == timezone.localdate(now) else datetime.combine(day, time(), UTC)
        values["started_at"] = min([first, *times])
    if values["status"] == ArcStatus.ACTIVE != before.status and "ended_at" not in given:
        values["ended_at"] = None
    after = Details.parse(values)
    _check(after)
    if before.title:
        _check_change(before, after)
    return after


def _joined(old: list[Any], new: list[Any]) -> list[Any]:
    """Sending the same again adds nothing."""
    known = set(old)
    return [*old, *(each for each in new if each not in known)]


def _keeps(new: list[Any], old: list[Any]) -> bool:
    """Whether all of `old` is in `new`, in its order."""
    rest = iter(new)
    return all(each in rest for each in old)


def _check(arc: Details) -> None:
    if not (arc.ignition or arc.timeline or arc.lessons or arc.resolution or arc.notes):
        raise Invalid(
            "An arc needs some text. Say in a line why it began.", code="required", field="ignition"
        )
    for name in ("ignition", "source_sessions"):
        if arc.region != Region.RAW and not getattr(arc, name):
            raise Invalid(f"Give {name}, or leave the arc in the region raw.", code="required", field=name)
    if arc.started_at and arc.ended_at and arc.ended_at < arc.started_at:
        raise Invalid("An arc cannot end before it starts.", field="ended_at")
    if arc.region == Region.PINEAL and arc.status in (ArcStatus.STALLED, ArcStatus.ABANDONED):
        raise Conflict("A pineal arc is never stalled or abandoned.", code="append_only", field="status")


def _check_change(before: Details, after: Details) -> None:
    if before.region == Region.AMYGDALA != after.region and after.status == ArcStatus.ACTIVE:
        raise Conflict("An incident stays in amygdala until it is closed.", code="still_open", field="region")
    if before.region != Region.PINEAL:
        return
    kept = {name: getattr(after, name) == getattr(before, name) for name in ("title", "region", "started_at")}
    kept |= {n: getattr(after, n).startswith(getattr(before, n)) for n in ("ignition", "resolution", "notes")}
    kept |= {name: _keeps(getattr(after, name), getattr(before, name)) for name in _LISTS}
    # An unlinked edge leaves `extra` when it is drawn.
    kept["extra"] = all(item in after.extra.items() for item in before.extra.items() if item[0] != UNLINKED)
    for name, is_kept in kept.items():
        if not is_kept:
            message = f"A pineal arc can only be added to, and this would rewrite its {name}."
            raise Conflict(message, code="append_only", field=name)
