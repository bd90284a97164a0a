"""The bus factor: domains whose knowledge one departure would put out of everyone's reach or care."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from django.db.models import Q, Value

from domains.access import Place, Reach, colleagues
from domains.models import Grant, Membership, Scope, TeamGrant
from domains.models.revocable import live
from governance.stewardship.roster import Reader, overseen_ids
from ledger import sql

_COUNT = """
    SELECT domain, count(*) FILTER (WHERE NOT is_agent), count(*) FILTER (WHERE is_agent),
        bool_or(stewards AND NOT is_agent), min(username) FILTER (WHERE NOT is_agent)
    FROM (
        SELECT domain, member, bool_or(scope = 'steward') AS stewards
        FROM ({held}) AS held (domain, member, scope) GROUP BY domain, member
    ) AS members JOIN domains_user ON id = member
    WHERE is_active AND id <> %s GROUP BY domain
"""


class Headcount(NamedTuple):
    """A domain's members. Roles do not count: whoever may inspect a domain does not thereby know it."""

    people: int = 0
    agents: int = 0
    has_steward: bool = False
    a_person: str = ""

    @classmethod
    def of(cls, readers: Iterable[Reader]) -> Headcount:
        members = [reader for reader in readers if reader.scope]
        people = [str(member.user) for member in members if not member.user.is_agent]
        has_steward = any(member.stewards for member in members)
        return cls(len(people), len(members) - len(people), has_steward, min(people, default=""))

    @property
    def warnings(self) -> list[str]:
        found = [] if self.has_steward else ["No person stewards it"]
        if self.people < 2:
            found.append(f"Only {self.a_person} reads it" if self.people else "No person reads it")
        return found


class Risk(NamedTuple):
    domain: Place
    warnings: list[str]


def headcounts(reach: Reach, domain_ids: list[str], *, without: str = "") -> dict[str, Headcount]:
    """By domain, as they are, or as they would be without the user of that id."""
    here = live(reach.now) & Q(sql.AnyOf("content_object", domain_ids))
    direct = Grant.objects.filter(here).values_list("content_object", "user", "permission__codename")
    joined = Membership.objects.filter(live(reach.now), team__grants__in=TeamGrant.objects.filter(here))
    by_team = joined.values_list("team__grants__content_object", "user", "team__grants__permission__codename")
    everyone = colleagues(reach) if reach.global_id in domain_ids else colleagues(reach).none()
    in_global = everyone.values_list(Value(reach.global_id), "pk", Value(Scope.READ_ONLY.value))
    held, params = direct.union(by_team, in_global, all=True).query.sql_with_params()
    counted = sql.run(_COUNT.format(held=held), [*params, without])
    return defaultdict(Headcount, {pk: Headcount(*counts) for pk, *counts in counted})


def could_share(reach: Reach) -> bool:
    """A one-person organization is not warned."""
    return colleagues(reach).filter(is_active=True, is_agent=False)[1:].exists()


def risky_domains(reach: Reach, domain_ids: list[str] | None = None, *, without: str = "") -> list[Risk]:
    """Those of the open domains that have a warning, by name. By default, of all that the actor oversees."""
    ids = overseen_ids(reach) if domain_ids is None else domain_ids
    if not (ids and could_share(reach)):
        return []
    counts = headcounts(reach, ids, without=without)
    places = sorted((reach.places[pk] for pk in ids), key=lambda place: place.name.casefold())
    risks = (Risk(place, counts[place.id].warnings) for place in places if not place.archived_at)
    return [risk for risk in risks if risk.warnings]
