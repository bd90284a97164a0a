"""Everything that shared memory holds about one subject."""

import json
from collections import defaultdict
from datetime import datetime
from itertools import groupby
from operator import attrgetter
from typing import Any, TypedDict

from django.db.models import Q
from django.utils import timezone

from domains.models import User
from ledger.models import Access
from ledger.sql import AnyOf
from memories.models import Consent, Memory, Sharing, Subject

FORMAT = 1


class Ground(TypedDict):
    id: str
    basis: str
    evidence: str
    recorded_at: datetime
    expires_at: datetime | None
    withdrawn_at: datetime | None


class Version(TypedDict):
    version: int
    changed_at: datetime
    domain: str
    title: str
    content: str
    tags: list[str]
    metadata: dict[str, Any]
    references: list[dict[str, str]]
    status: str
    status_reason: str
    reason: str


class Remembered(TypedDict):
    mid: str
    author: str
    given_to: list[str]
    versions: list[Version]


class Dossier(TypedDict):
    format: int
    made_at: datetime
    subject: str
    consents: list[Ground]
    memories: list[Remembered]


def of(subject: Subject) -> Dossier:
    # A version from before the subject was named is about them too. One that names someone else is not.
    named_later = Q(subject=None, mid__in=Memory.objects.filter(subject=subject).values("mid"))
    versions = Memory.history.filter(
        Q(subject=subject) | named_later, organization=subject.organization_id, scope=Sharing.SHARED
    )
    rows = list(versions.exclude(salt="").select_related("author", "domain").order_by("mid", "version"))
    readers = _readers(subject.organization_id, list({row.mid for row in rows}))
    by_memory = ((mid, list(group)) for mid, group in groupby(rows, attrgetter("mid")))
    return {
        "format": FORMAT,
        "made_at": timezone.now(),
        "subject": subject.name,
        "consents": [ground(consent) for consent in subject.consents.order_by("created_at")],
        "memories": [
            {
                "mid": mid,
                "author": group[0].author.username,
                "given_to": sorted(readers[mid]),
                "versions": [_version(row) for row in group],
            }
            for mid, group in by_memory
        ],
    }


def ground(consent: Consent) -> Ground:
    return {
        "id": consent.pk,
        "basis": consent.basis,
        "evidence": consent.evidence,
        "recorded_at": consent.created_at,
        "expires_at": consent.expires_at,
        "withdrawn_at": consent.revoked_at,
    }


def _readers(organization_id: str, mids: list[str]) -> dict[str, list[str]]:
    names = dict(User.objects.filter(organization=organization_id).values_list("pk", "username"))
    given = Access.objects.filter(AnyOf("subject", mids), organization_id=organization_id)
    readers = defaultdict(list)
    for mid, user_id in given.values_list("subject", "user_id").distinct():
        readers[mid].append(names.get(user_id, "the operator"))
    return readers


def _version(row: Any) -> Version:
    return {
        "version": row.version,
        "changed_at": row.history_date,
        "domain": row.domain.slug,
        "title": row.title,
        "content": row.content,
        "tags": row.tags,
        "metadata": json.loads(row.metadata),
        "references": row.references,
        "status": row.status,
        "status_reason": row.status_reason,
        "reason": row.history_change_reason,
    }
