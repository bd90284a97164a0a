"""E-mail about reviews: counts and links, and no memory's text, which could not be erased from it."""

import logging
from collections.abc import Iterator
from smtplib import SMTPRecipientsRefused

from django.conf import settings
from django.core.mail import EmailMessage
from django.db.models import Count, Min, Q, QuerySet
from django.template.loader import render_to_string
from django.urls import reverse

from domains.access import Reach, reach_of
from domains.actors import Actor, acting
from domains.models import Grant, Organization, Role, RoleAssignment, Scope, TeamGrant, User
from governance.models import Kind, Review
from governance.models.reviews import OPEN
from governance.reviews import access
from ledger.sql import AnyOf
from memories.actions.steps import stewards

logger = logging.getLogger(__name__)


def announce_approvals() -> None:
    """Tell stewards, once, of what has begun to wait for their approval."""
    if not settings.SENDS_EMAIL:
        return
    untold = Review.objects.filter(OPEN, kind=Kind.APPROVAL, announced=False)
    for organization in Organization.objects.all():
        with acting(Actor.worker(organization)):
            if not (ids := list(untold.filter(organization=organization).values_list("pk", flat=True))):
                continue
            news, messages = Q(AnyOf("id", ids)), []
            for reach in _people(organization):
                stewarded = AnyOf("domain", [pk for pk in reach.governed_ids if stewards(reach, pk)])
                reviews = access.waiting(reach).filter(news, stewarded)
                messages += _message(reach, "Waiting for your approval", reviews, f"?kind={Kind.APPROVAL}")
        _send(messages)
        with acting(Actor.worker(organization)):
            untold.filter(news).update(announced=True)


def send_digests() -> None:
    """Tell each person who has reviews to decide how many there are."""
    if not settings.SENDS_EMAIL:
        return
    for organization in Organization.objects.all():
        with acting(Actor.worker(organization)):
            messages = [
                message
                for reach in _people(organization)
                for message in _message(reach, "Your open reviews", access.waiting(reach))
            ]
        _send(messages)


def _people(organization: Organization) -> Iterator[Reach]:
    people = User.objects.filter(organization=organization, is_agent=False, is_active=True).exclude(email="")
    # Working a reach out takes several queries, and few people govern anything.
    stewarding = {"permission__codename": Scope.STEWARD}
    people = people.filter(
        Q(pk__in=Grant.objects.filter(**stewarding).values("user"))
        | Q(pk__in=TeamGrant.objects.filter(**stewarding).values("group__memberships__user"))
        | Q(pk__in=RoleAssignment.objects.filter(role=Role.COMPLIANCE).values("user"))
    )
    reaches = (reach_of(Actor.signed_in(person)) for person in people.select_related("organization"))
    return (reach for reach in reaches if reach.governed_ids)


def _message(reach: Reach, subject: str, reviews: QuerySet[Review], query: str = "") -> list[EmailMessage]:
    """One message, or none if there is nothing to tell."""
    groups = reviews.order_by("domain__name", "kind").values("domain__name", "kind")
    lines = groups.annotate(count=Count("id"), oldest=Min("opened_at"))
    if not (lines and reach.actor.user):
        return []
    url = settings.PUBLIC_URL + reverse("admin:governance_review_changelist") + query
    body = render_to_string("governance/reviews/mail.txt", {"subject": subject, "lines": lines, "url": url})
    return [EmailMessage(f"Cerebro: {subject}", body, to=[reach.actor.user.email])]


def _send(messages: list[EmailMessage]) -> None:
    for message in messages:
        try:
            message.send()
        except SMTPRecipientsRefused as refusal:
            # Trying again would only send everyone else their message twice.
            logger.warning("The mail server refused an address: %s", [*refusal.recipients.values()])
