"""The page that says whether anyone has tampered with the store, and hands out the evidence."""

from itertools import islice
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django_q.tasks import async_task

from domains.admin import ActionPage, Page, page
from governance.actions import exports, signing
from governance.models import Checkup, Repair
from governance.proof import access, checkpoints, keys
from governance.proof.records import entries_of
from ledger.models import Ledger

LISTED = 10


@page("integrity/", "integrity")
class Integrity(Page):
    title = "Integrity"
    explanation = "Whether the store still matches its ledger, and the evidence to check that for yourself."
    template_name = "governance/proof/integrity.html"

    def allowed(self) -> bool:
        return bool(self.reach.roles)

    def context(self) -> dict[str, Any]:
        organization_id = self.actor.organization_id
        ledger = Ledger.objects.get(pk=organization_id)
        sizes = [
            each.checkpoint.size for each in islice(checkpoints.Evidence(organization_id).standing(), LISTED)
        ]
        times = dict(entries_of(organization_id).filter(seq__in=sizes).values_list("seq", "at"))
        current = keys.current(organization_id)
        buttons = {"check": Check, "checkpoint": MakeCheckpoint}
        return {
            "buttons": [(button, reverse(f"admin:integrity_{name}")) for name, button in buttons.items()],
            "ledger": ledger,
            "checkup": Checkup.objects.filter(pk=organization_id).first(),
            "sees_findings": access.sees_findings(self.reach),
            "may_export": access.audits_everything(self.reach),
            "may_rotate": self.reach.administers,
            "checkpoints": [(size, times.get(size)) for size in sizes],
            "unsigned": max(0, ledger.seq - max(sizes, default=0)),
            "key": current,
            "earlier_keys": [key for key in keys.public_keys(organization_id) if key != current],
            "repairs": Repair.objects.filter(organization=organization_id).order_by("-created_at"),
        }


class _Below(Page):
    def allowed(self) -> bool:
        return bool(self.reach.roles)

    def trail(self) -> list[tuple[str, str]]:
        return [(Integrity.title, reverse("admin:integrity"))]


@page("integrity/check/", "integrity_check")
class Check(_Below, ActionPage):
    title, icon = "Check now", "troubleshoot"
    explanation = (
        "Compare every record with the ledger, and the ledger with its checkpoints. It runs in the "
        "background. If it finds damage, the store takes no more changes until its operator repairs it."
    )

    def perform(self, data: dict[str, Any]) -> str:
        async_task("governance.tasks.integrity.check", self.actor.organization_id)
        return "The check is under way. Reload this page in a moment to see the result."


@page("integrity/checkpoint/", "integrity_checkpoint")
class MakeCheckpoint(_Below, ActionPage):
    title, icon = "Make a checkpoint", "approval"
    explanation = "Sign the ledger as it stands. After that, no entry so far can be changed unnoticed."

    def perform(self, data: dict[str, Any]) -> str:
        return f"A checkpoint covers all {signing.make_checkpoint(self.actor).checkpoint.size:,} entries."


@page("integrity/rotate/", "integrity_rotate")
class RotateKey(_Below, ActionPage):
    title, danger = "Replace the signing key", True
    explanation = (
        "The present key vouches for a new one, and is then destroyed. Auditors can go on using the key that "
        "they kept. If the key may have been stolen, give them the new one yourself."
    )

    def allowed(self) -> bool:
        return self.reach.administers

    def perform(self, data: dict[str, Any]) -> str:
        signing.rotate_key(self.actor)
        return "The new key signs from now on."


@page("integrity/checkpoints/<int:size>/", "integrity_download_checkpoint")
class DownloadCheckpoint(_Below):
    def get(self, request: HttpRequest, **_: Any) -> HttpResponse:
        size = self.kwargs["size"]
        note = checkpoints.of_size(self.actor.organization_id, size, "size").note
        disposition = {"Content-Disposition": f'attachment; filename="checkpoint-{size}.txt"'}
        return HttpResponse(note, "text/plain; charset=utf-8", headers=disposition)


@page("integrity/export/", "integrity_export")
class DownloadExport(_Below):
    def post(self, request: HttpRequest) -> Any:
        return exports.download(self.actor)

    http_method_names = ["post"]
