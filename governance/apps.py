from django.apps import AppConfig


class GovernanceConfig(AppConfig):
    name = "governance"

    def ready(self) -> None:
        from governance.tasks import screening
        from ledger.followers import register

        register(screening.FOLLOWER)
