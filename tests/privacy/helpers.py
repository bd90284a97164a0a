import secrets
import string

from django.db import connection

from governance.actions.erasure import erase_as_operator
from governance.proof.examination import examine
from memories.models import Memory


def rare_word():
    """Committed worlds stay in the database, so each test needs a word of its own."""
    return "zintrovak" + "".join(secrets.choice(string.ascii_lowercase) for _ in range(6))


def tables_with(text):
    """Every table that has this text anywhere in a row."""
    found = []
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f'SELECT 1 FROM "{table}" AS whole WHERE whole::text ILIKE %s', [f"%{text}%"])
            if cursor.fetchone():
                found.append(table)
    return found


def erase(world, mid):
    return erase_as_operator(world.operator, mid, "Case 7")


def ask(member, **target):
    return member.call("erasures", reason="Case 7", **target)["id"]


def approved(world, **target):
    """An erasure that one compliance officer asked for and another approved."""
    asker = world.add(f"officer{world.ledger.seq}", role="compliance")
    return world.compliance.call(f"erasures/{ask(asker, **target)}/approve")


def hold(world, **target):
    return world.compliance.call("holds", case="Kite v. Acme", reason="Discovery", **target)["id"]


def consent(world, name, **fields):
    return world.compliance.call("consents", subject=name, **fields)["consents"][-1]["id"]


def withdraw(world, consent_id, reason="By letter"):
    return world.compliance.call(f"consents/{consent_id}/withdraw", reason=reason)


def findings(world):
    """What the doctor has to say."""
    return [finding.message for finding in examine(world.organization.pk).findings]


def is_erased(mid):
    return Memory.objects.get(mid=mid).status_reason == "erased"


def history(member, mid):
    return member.get(f"memories/{mid}/history").json()["results"]
