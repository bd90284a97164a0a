from domains.access import reach_of
from domains.actions.checks import validate
from domains.actors import Actor
from governance.actions import review_steps
from governance.models import ReviewSettings
from ledger.events import Event
from ledger.unit import unit_of_work
from memories.actions import steps


def set_review_settings(
    actor: Actor, domain: str, *, interval_days: int | None, supersedes_automatically: bool, reason: str
) -> ReviewSettings:
    with unit_of_work(actor) as unit:
        review_steps.take_turn(actor)
        reach = reach_of(actor)
        place = reach.place(domain)
        steps.require_governor(reach, place.id, "change how it is reviewed")
        steps.require_reason(reason)
        key = {"organization": actor.organization, "domain_id": place.id}
        settings = ReviewSettings.objects.filter(**key).first() or ReviewSettings(**key)
        before = settings.recorded_values()
        settings.interval_days, settings.supersedes_automatically = interval_days, supersedes_automatically
        if settings.recorded_values() != before:
            validate(settings)
            unit.record(Event.REVIEW_SETTINGS_CHANGED, settings, reason=reason)
    return settings
