"""Who can read each domain, recertifying that, and offboarding."""

from typing import Any

from django.urls import reverse

from domains.access import Reach, reach_of
from domains.admin import ActionPage, Page, ReasonForm, page, panel, row_button, url_of
from domains.admin.paging import page_of
from domains.models import Domain, Role, User
from governance.actions.offboard import offboard
from governance.actions.recertify import recertify
from governance.actions.reorganize import Stage, own_orders
from governance.models import Certification
from governance.stewardship import attention, departure
from governance.stewardship.roster import Roster, overseen_ids, readers_of
from governance.stewardship.self_grants import self_grants

PERIODS = {
    "expiring_days": attention.EXPIRING_WITHIN.days,
    "unused_days": attention.UNUSED_AFTER.days,
    "certified_days": attention.CERTIFIED_FOR.days,
}
CERTIFICATIONS_LISTED = 5


@page("access/", "access")
class Overview(Page):
    title = "Access review"
    explanation = "Who can read the domains that you answer for, and which of that access needs a look."
    template_name = "governance/stewardship/overview.html"

    def allowed(self) -> bool:
        return bool(self.reach.governed_ids or self.reach.roles)

    def context(self) -> dict[str, Any]:
        reach, ids = self.reach, overseen_ids(self.reach)
        return {
            **PERIODS,
            "domains": attention.survey(reach, ids),
            "expiring": attention.standings(reach, ids, "expires_at", expiring=True),
            "unused": attention.standings(reach, ids, "content_object__name", unused=True),
            "is_compliance": Role.COMPLIANCE in self.reach.roles,
            "self_grants": self_grants(self.reach),
        }


@row_button(Domain, "access")
class WhoReads(Page):
    title, icon, position = "Who can read", "group", 20
    explanation = "Everyone who can read this domain's shared memories now, and why."
    template_name = "governance/stewardship/access.html"

    def allowed(self) -> bool:
        return self.row.pk in overseen_ids(self.reach)

    def context(self) -> dict[str, Any]:
        reach, here = self.reach, [self.row.pk]
        shown = page_of(self.request, readers_of(reach, here), "readers")
        certifications = Certification.objects.filter(domain=self.row).select_related("certified_by")
        return {
            **PERIODS,
            "access": attention.survey(reach, here)[0],
            "shown": shown,
            "readers": Roster(reach, here, shown).readers(self.row.pk).values(),
            "grants": attention.standings(reach, here),
            "certifications": certifications.order_by("-created_at")[:CERTIFICATIONS_LISTED],
            "governs": self.reach.governs(self.row.pk),
        }


@row_button(Domain, "recertify")
class Recertify(ActionPage):
    title, icon, position, form_class = "Recertify access", "verified_user", 21, ReasonForm
    explanation = (
        "Tick the grants that are no longer needed. You vouch for the rest, and the ledger records it."
    )
    template_name = "governance/stewardship/recertify.html"

    def allowed(self) -> bool:
        return self.reach.governs(self.row.pk)

    def context(self) -> dict[str, Any]:
        sent = self.request.POST
        # Taken first, and kept from page to page: they vouch for the access as it was when they began.
        fingerprint = sent.get("fingerprint") if sent.get("_step") == "turn" else None
        fingerprint = fingerprint or attention.fingerprint(self.reach, self.row.pk)
        shown = page_of(self.request, attention.standings(self.reach, [self.row.pk]), "grants")
        ticked = set(sent.getlist("revoke"))
        elsewhere = sorted(ticked - {grant.pk for grant in shown})
        return {"fingerprint": fingerprint, "shown": shown, "ticked": ticked, "elsewhere": elsewhere}

    def perform(self, data: dict[str, Any]) -> Any:
        sent = self.request.POST
        recertify(
            self.actor,
            self.row.pk,
            sent.get("fingerprint", ""),
            data["reason"],
            revoke=sent.getlist("revoke"),
        )
        # They may have revoked their own grant.
        remains = self.row.pk in overseen_ids(reach_of(self.actor))
        return self.done(
            "Access is recertified.", url_of(self.row, "access") if remains else reverse("admin:index")
        )


@row_button(User, "offboard")
class Offboard(ActionPage):
    title, icon, position, danger, form_class = "Offboard", "person_off", 90, True, ReasonForm
    explanation = "End all their access at once. What they wrote stays, under their name."
    template_name = "governance/stewardship/offboard.html"

    def allowed(self) -> bool:
        return self.reach.administers and self.row != self.actor.user

    def context(self) -> dict[str, Any]:
        return {
            "held": departure.holdings(self.reach, self.row),
            "risks": departure.risks_of_losing(self.reach, self.row),
        }

    def perform(self, data: dict[str, Any]) -> str:
        offboard(self.actor, self.row, data["reason"])
        return f"{self.row} is offboarded, and has no access left."


@panel(Domain, "governance/stewardship/domain_panel.html", position=0)
def notices(reach: Reach, domain: Domain) -> dict[str, Any]:
    confirmed = own_orders(reach).filter(source=domain, stage__in=[Stage.WAITING, Stage.FAILED])
    access = attention.survey(reach, [domain.pk])[0] if domain.pk in overseen_ids(reach) else None
    return {"orders": confirmed, "access": access}
