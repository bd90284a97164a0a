from django.apps import AppConfig


class GovernanceConfig(AppConfig):
    name = "governance"

    def ready(self) -> None:
        from governance.privacy import journal
        from governance.tasks import reorganizations, screening
        from ledger.followers import register
        from ledger.unit import after_commit

        register(screening.FOLLOWER)
        register(reorganizations.FOLLOWER)
        register(journal.FOLLOWER)
        after_commit(journal.EVENTS, journal.catch_up)
