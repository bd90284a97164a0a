from django.apps import AppConfig, apps
from django.core import checks
from django.db.models.signals import post_migrate

from cerebro_site.checks import database_log


class SiteConfig(AppConfig):
    name = "cerebro_site"

    def ready(self) -> None:
        checks.register(database_log, checks.Tags.security, deploy=True)
        from cerebro_site import policies, schedules

        schedules.distrust_rows()
        # Sent once for each app that has models, when all have been migrated.
        post_migrate.connect(policies.install, apps.get_app_config("ledger"))
        post_migrate.connect(schedules.sync, apps.get_app_config("django_q"))
