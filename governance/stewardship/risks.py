"""The bus factor: domains whose knowledge one departure would put out of everyone's reach or care."""

from collections.abc import Iterable
from dataclasses import dataclass

from domains.access import Place, Reach
from governance.stewardship.roster import Reader, Roster, overseen_ids


@dataclass(frozen=True)
class Risk:
    domain: Place
    # In words, such as "No person stewards it".
    warnings: list[str]


def risky_domains(reach: Reach) -> list[Risk]:
    """Among the open domains that the actor oversees, by name."""
    places = [reach.places[pk] for pk in overseen_ids(reach) if not reach.places[pk].archived_at]
    if not places:
        return []
    roster = Roster(reach, [place.id for place in places])
    places.sort(key=lambda place: place.name.casefold())
    risks = (Risk(place, warnings(roster, roster.readers(place.id).values())) for place in places)
    return [risk for risk in risks if risk.warnings]


def warnings(roster: Roster, readers: Iterable[Reader]) -> list[str]:
    """Roles do not count: whoever may inspect a domain does not thereby know it."""
    if sum(not user.is_agent for user in roster.users.values()) < 2:
        return []
    people = [reader for reader in readers if reader.scope and not reader.user.is_agent]
    found = []
    if not any(person.stewards for person in people):
        found.append("No person stewards it")
    if len(people) < 2:
        found.append(f"Only {people[0].user} reads it" if people else "No person reads it")
    return found
