from argparse import ArgumentParser

from django.core.management import CommandError

from domains.bootstrap import DEFAULT_ORGANIZATION
from domains.models import Organization

EMPTY = "This store is empty. Check CEREBRO_HOME and DATABASE_URL."


def add_organization_option(parser: ArgumentParser) -> None:
    parser.add_argument("--organization", metavar="SLUG", help="the default one, or the only one, if omitted")


def chosen_organization(slug: str | None) -> Organization:
    known = {each.slug: each for each in Organization.objects.order_by("slug")}
    if not known:
        raise CommandError(EMPTY)
    if slug is None and len(known) == 1:
        return known.popitem()[1]
    if found := known.get((slug or DEFAULT_ORGANIZATION).lower()):
        return found
    raise CommandError(f"Choose an organization with --organization: {', '.join(known)}.")
