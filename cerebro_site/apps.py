from typing import Any

from django.apps import AppConfig, apps
from django.conf import settings
from django.db.models.signals import post_migrate


class SiteConfig(AppConfig):
    name = "cerebro_site"

    def ready(self) -> None:
        post_migrate.connect(sync_schedules, apps.get_app_config("django_q"))


def sync_schedules(**_: Any) -> None:
    """Make django-q2's schedules those of the settings."""
    schedules = apps.get_model("django_q", "Schedule")
    schedules.objects.exclude(func__in=settings.SCHEDULES).delete()
    for task, minutes in settings.SCHEDULES.items():
        every = {"name": task, "schedule_type": schedules.MINUTES, "minutes": minutes}
        schedules.objects.update_or_create(func=task, defaults=every)
