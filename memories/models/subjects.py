"""The people whom memories are about, and the grounds for keeping them. Governance writes the grounds."""

from functools import partial

from django.db import models
from django.db.models import Q
from django.db.models.functions import Upper

from domains.models import Owned
from domains.models.revocable import Revocable
from ledger.fields import IdField, new_id


class Subject(Owned):
    """Everything else names a subject by id, so that erasing this one name leaves nobody named."""

    TEXT = ("name",)

    id = IdField(primary_key=True, default=partial(new_id, "sub"), editable=False)
    # Empty once erased.
    name = models.CharField(max_length=200)

    class Meta:
        verbose_name = "data subject"
        constraints = [
            models.UniqueConstraint(
                "organization", Upper("name"), condition=~Q(name=""), name="subject_name_unique"
            )
        ]

    def __str__(self) -> str:
        return self.name or "An erased subject"


class Basis(models.TextChoices):
    """The lawful bases of GDPR Article 6(1)."""

    CONSENT = "consent"
    CONTRACT = "contract"
    LEGAL_OBLIGATION = "legal_obligation", "Legal obligation"
    VITAL_INTERESTS = "vital_interests", "Vital interests"
    PUBLIC_TASK = "public_task", "Public task"
    LEGITIMATE_INTERESTS = "legitimate_interests", "Legitimate interests"


class Consent(Revocable):
    """A subject's consent, or another basis. Memories about them are read only while one is live."""

    TEXT = ("evidence",)

    id = IdField(primary_key=True, default=partial(new_id, "consent"), editable=False)
    subject = models.ForeignKey(Subject, models.PROTECT, related_name="consents")
    basis = models.CharField(choices=Basis)
    evidence = models.TextField(blank=True, help_text="How it was given, or where that is on record.")

    def __str__(self) -> str:
        return f"{self.get_basis_display()}: {self.subject}"
