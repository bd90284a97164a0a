from django_q.models import OrmQ

from domains.actions.roles import give_role
from domains.models import Role
from governance.proof import checkpoints, keys
from governance.tasks import integrity
from tests.proof.helpers import doctor, tamper

PAGE = "/admin/integrity/"


def test_it_is_for_people_with_a_role(world):
    for path in ("", "check/", "checkpoint/", "rotate/", "checkpoints/4/"):
        assert world.steward.admin.get(PAGE + path).status_code == 403
    assert world.auditor.admin.post(PAGE + "rotate/").status_code == 403
    assert "Download the export" in world.auditor.admin.get(PAGE).text
    assert "Download the export" not in world.administrator.admin.get(PAGE).text


def test_a_check_is_asked_for_and_its_result_shown(world):
    assert "has not been checked yet" in world.auditor.admin.get(PAGE).text
    world.auditor.admin.post(PAGE + "check/")
    task = OrmQ.objects.latest("pk").task
    assert (task["func"], task["args"]) == ("governance.tasks.integrity.check", (world.organization.pk,))
    integrity.check(*task["args"])
    assert "No sign of tampering" in world.auditor.admin.get(PAGE).text


def test_damage_and_its_repair_are_shown_to_those_who_see_all_domains(world):
    mid, compliance, confined = world.writer.save("Refunds."), world.compliance.admin, world.outsider.admin
    give_role(world.operator, world.outsider.user, Role.AUDITOR, domain=world.south)
    tamper("UPDATE memories_memory SET title = 'Other' WHERE mid = %(mid)s", mid=mid)
    doctor(world)
    assert all(words in compliance.get(PAGE).text for words in ("changed outside Cerebro", mid))
    assert mid not in confined.get(PAGE).text

    doctor(world, "--repair", "--reason", "<b>Incident 7</b>")
    assert all(words in compliance.get(PAGE).text for words in ("&lt;b&gt;Incident 7", mid))
    assert mid not in confined.get(PAGE).text


def test_a_checkpoint_is_made_and_downloaded_and_the_key_replaced(world):
    admin = world.administrator.admin
    admin.post(PAGE + "checkpoint/")
    downloaded = admin.get(f"{PAGE}checkpoints/{world.ledger.seq}/")
    assert downloaded.content == checkpoints.latest(world.organization.pk).note
    assert admin.get(f"{PAGE}checkpoints/1/").status_code == 404

    old = keys.current(world.organization.pk)
    admin.post(PAGE + "rotate/")
    new = keys.current(world.organization.pk)
    assert new != old
    assert str(new) in admin.get(PAGE).text
