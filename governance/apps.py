from django.apps import AppConfig


class GovernanceConfig(AppConfig):
    name = "governance"

    def ready(self) -> None:
        from governance.privacy import journal
        from ledger.unit import after_commit

        after_commit(journal.EVENTS, journal.catch_up)
