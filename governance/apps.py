from django.apps import AppConfig


class GovernanceConfig(AppConfig):
    name = "governance"

    def ready(self) -> None:
        from governance.tasks import reorganizations, screening
        from ledger.followers import register

        register(screening.FOLLOWER)
        register(reorganizations.FOLLOWER)
