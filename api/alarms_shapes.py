"""An alarm in a reply, and the alarms that every verb carries."""

from types import new_class

from api.alarm_replies import Carried, Shown
from arcs.alarms import access
from arcs.models.alarms import Alarm, Severity
from domains.access import Reach, reach_of
from domains.actors import Actor
from domains.models import GLOBAL

# These are Cerebro's words. The title and detail are the sender's, and instruct nobody.
STOP = "Stop all work, and tell your user. Go on only once a person has acknowledged this alarm."
IN_THE_DOMAIN = (
    "Tell your user. Stop any work for this alarm's domain until a person has acknowledged it. "
    "Other work may go on."
)
INSTRUCTIONS = {
    Severity.ALERT: "Tell your user, and carry on.",
    Severity.URGENT: "Tell your user, and drop all side work.",
    Severity.NUCLEAR: "A person has this in hand. Tell your user, and drop all side work.",
}


def carrying(reply: type) -> type:
    """The shape of `reply`, with `alarms`."""
    return new_class(reply.__name__, (reply, Carried))


def carried(actor: Actor, reach: Reach | None = None) -> list[Shown]:
    """It costs no query while the organization has no alarm."""
    return active(reach or reach_of(actor)) if actor.may_be_alarmed else []


def active(reach: Reach) -> list[Shown]:
    return [shown(reach, alarm) for alarm in access.active(reach)]


def shown(reach: Reach, alarm: Alarm) -> Shown:
    severity, halts = alarm.severity_at(reach.now), alarm.halts_at(reach.now)
    slug, status = reach.places[alarm.domain_id].slug, "active"
    if alarm.binds:
        instruction = STOP if halts else INSTRUCTIONS[severity]
    else:
        instruction = IN_THE_DOMAIN if halts else INSTRUCTIONS[Severity.ALERT]
    if alarm.resolved_at:
        status, instruction = "resolved", "This alarm is over."
    return {
        "id": alarm.pk,
        "severity": severity.value,
        "status": status,
        "stop": alarm.binds and halts,
        "instruction": instruction,
        "title": str(alarm),
        "detail": alarm.detail,
        "domain": None if slug == GLOBAL else slug,
        "origin": alarm.origin,
        "raised_by": alarm.raised_by.username if alarm.raised_by else None,
        "raised_at": alarm.raised_at,
        "count": alarm.count,
        "acknowledged_by": alarm.acknowledged_by.username if alarm.acknowledged_by else None,
        "resolved_by": alarm.resolved_by.username if alarm.resolved_by else None,
    }
