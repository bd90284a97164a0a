"""An invented fortnight in March, with one step at nine each morning, in Paris."""

from datetime import datetime

from domains.actions.grants import give_grant, revoke_grant
from domains.actions.organizations import change_organization
from domains.actions.roles import give_role
from domains.actions.teams import create_team, join_team, leave_team
from domains.actions.users import set_active
from domains.models import Role, Scope
from governance.actions.erasure import approve_erasure, request_erasure
from governance.actions.holds import place_hold, release_hold
from governance.actions.privacy_steps import Target
from tests.cast import World
from tests.reports.helpers import ZONE
from tests.reviews.helpers import FORTNIGHT, MONTH, resolve, the_review

CAFE = "The café in Évry opens at nine."
LOCKER = "The locker word is zintrovak."


def morning(day):
    return datetime(2026, 3, day, 9, tzinfo=ZONE)


def on(day):
    return str(morning(day))


class Story(World):
    def __init__(self, clock):
        def day(number):
            clock.move_to(morning(number).timestamp())

        day(1)
        super().__init__()
        change_organization(self.operator, name="Acme", time_zone=ZONE.key, edit_window_days=15)
        writer, steward, administrator = self.writer, self.steward, self.administrator
        compliance, _, reader, outsider = self.compliance, self.auditor, self.reader, self.outsider
        self.north_auditor = self.add("north-auditor")
        give_role(
            self.operator, self.north_auditor.user, Role.AUDITOR, domain=self.north, reason="Spring audit"
        )

        day(2)
        self.refund = writer.save(FORTNIGHT, title="Refunds", tags=["billing"])
        self.cafe = writer.save("The café in Évry opens at eight.", title="Café")
        self.locker = writer.save(LOCKER, title="Locker", domain="south")
        self.private = writer.save("Orchid rollout is paused.", scope="private")
        day(3)
        reader.memory(self.cafe)
        writer.memory(self.private)
        day(4)
        writer.call("update", mid=self.cafe, content=CAFE, reason="Winter hours")
        team = create_team(administrator.actor, "Kite")
        give_grant(
            administrator.actor, team, "south", Scope.READ_ONLY, expires_at=morning(20), reason="Pilot"
        )
        day(5)
        membership = join_team(administrator.actor, team, outsider.user, reason="New hire")
        self.month = writer.save(MONTH, title="Longer refunds")
        self.review = the_review(self)
        day(6)
        resolve(steward, self.review, "keep_one", keep=self.month)
        give_grant(steward.actor, reader.user, "north", Scope.READ_WRITE, reason="Promoted")
        day(7)
        writer.call("update", mid=self.cafe, domain="south", reason="Wrong region")
        outsider.mids(mode="list", domain="south")
        day(8)
        self.hold = place_hold(compliance.actor, Target(domain="south"), "Case 12", "Counsel asked")
        revoke_grant(steward.actor, reader.user, "north", reason="Moved on")
        day(9)
        release_hold(compliance.actor, self.hold.pk, "Settled")
        self.erasure = request_erasure(steward.actor, Target(mids=[self.locker]), "Saved by mistake")
        day(10)
        approve_erasure(compliance.actor, self.erasure.pk)
        leave_team(administrator.actor, membership, reason="Left")
        set_active(administrator.actor, outsider.user, False, reason="Dismissed")

    def shortened(self, text):
        """With names for the ids, and without the suffix that keeps user names unique."""
        ids = {name: getattr(self, name) for name in ("refund", "cafe", "locker", "month")}
        ids |= {name: getattr(self, name).pk for name in ("review", "hold", "erasure")}
        for name, pk in ids.items():
            text = text.replace(pk, name.upper())
        return text.replace(f"-{self.suffix}", "")
