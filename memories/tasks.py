from domains.actors import Actor, acting
from domains.models import Organization
from memories.actions import expire


def record_expiries() -> None:
    for organization in Organization.objects.filter(pk__in=expire.overdue().values("organization")):
        worker = Actor.worker(organization)
        recorded = expire.AT_A_TIME
        while recorded == expire.AT_A_TIME:
            with acting(worker):
                recorded = expire.record_expiries(worker)
