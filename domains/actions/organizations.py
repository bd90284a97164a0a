from django.db import transaction

from cerebro.errors import Conflict
from domains.access import reach_of
from domains.actions.checks import lock_organization, validate
from domains.actors import Actor
from domains.models import GLOBAL, Domain, Organization
from ledger.events import Event
from ledger.models import Ledger
from ledger.unit import unit_of_work


@transaction.atomic
def create_organization(slug: str, name: str = "") -> Organization:
    """Only the operator does this, so it is the one action that makes its own actor."""
    organization = Organization(slug=slug.lower(), name=name or slug)
    validate(organization, "organization_")
    if Organization.objects.filter(slug=organization.slug).exists():
        raise Conflict(f"The organization '{slug}' exists. Choose another slug.", field="organization")
    Ledger.objects.create(organization_id=organization.pk)
    with unit_of_work(Actor.operator(organization)) as unit:
        unit.record(Event.ORGANIZATION_CREATED, organization)
        everyone = Domain(organization=organization, slug=GLOBAL, name="Global", restricted=True)
        unit.record(Event.DOMAIN_CREATED, everyone)
    return organization


def change_organization(
    actor: Actor, *, name: str, time_zone: str, edit_window_days: int, reason: str = ""
) -> Organization:
    with unit_of_work(actor) as unit:
        reach = reach_of(actor)
        reach.require_administrator()
        organization = lock_organization(reach)
        organization.name = name
        organization.time_zone = time_zone
        organization.edit_window_days = edit_window_days
        validate(organization)
        unit.record(Event.ORGANIZATION_CHANGED, organization, reason=reason)
    return organization
