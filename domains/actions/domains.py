from cerebro.errors import Conflict, Forbidden
from domains.access import folded, reach_of
from domains.actions.checks import lock_organization, one_line, validate
from domains.actions.grants import permission_for
from domains.actors import Actor
from domains.models import GLOBAL, Domain, Grant, Scope
from ledger.events import Event
from ledger.unit import unit_of_work


def create_domain(
    actor: Actor, slug: str, name: str, *, restricted: bool = False, reason: str = ""
) -> Domain:
    """Any member may create a domain, and becomes its steward."""
    with unit_of_work(actor) as unit:
        reach = reach_of(actor)
        reach.require_unnarrowed("create a domain")
        organization = lock_organization(reach)
        domain = Domain(organization=organization, slug=slug, name=one_line(name), restricted=restricted)
        check_names(domain)
        unit.record(Event.DOMAIN_CREATED, domain, reason=reason)
        if actor.user:
            stewardship = Grant(
                organization=organization,
                user=actor.user,
                content_object=domain,
                permission=permission_for(Scope.STEWARD),
                granted_by=actor.user,
                purpose="Created the domain",
            )
            unit.record(Event.GRANT_GIVEN, stewardship)
    return domain


def change_domain(
    actor: Actor,
    existing: str,
    *,
    slug: str | None = None,
    name: str | None = None,
    restricted: bool | None = None,
    reason: str = "",
) -> Domain:
    """Rename a domain, or change who may add members. Its former slugs keep working."""
    with unit_of_work(actor) as unit:
        reach = reach_of(actor)
        place = reach.place(existing, "existing_domain")
        if place.slug == GLOBAL:
            raise Forbidden("'global' cannot be renamed or opened up.", field="existing_domain")
        if not reach.administers:
            reach.require(Scope.STEWARD, place.id, "existing_domain")
        lock_organization(reach)
        domain = Domain.objects.get(pk=place.id)
        before = domain.recorded_values()
        if slug is not None and slug != domain.slug:
            domain.former_slugs = [*(former for former in domain.former_slugs if former != slug), domain.slug]
            domain.slug = slug
        if name is not None:
            domain.name = one_line(name)
        if restricted is not None:
            domain.restricted = restricted
        if domain.recorded_values() != before:
            check_names(domain)
            unit.record(Event.DOMAIN_CHANGED, domain, reason=reason)
    return domain


def check_names(domain: Domain) -> None:
    """Slugs, former slugs and names all address a domain, so no two domains may share any of them."""
    validate(domain, "domain_")
    others = Domain.objects.filter(organization=domain.organization_id).exclude(pk=domain.pk)
    taken = {
        folded(label)
        for slug, name, former_slugs in others.values_list("slug", "name", "former_slugs")
        for label in (slug, name, *former_slugs)
    }
    for field, label in (("domain_slug", domain.slug), ("domain_name", domain.name)):
        if folded(label) in taken:
            raise Conflict(f"'{label}' is not available. Choose another.", code="domain_exists", field=field)
