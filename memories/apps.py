from django.apps import AppConfig


class MemoriesConfig(AppConfig):
    name = "memories"

    def ready(self) -> None:
        from ledger.followers import register
        from memories.search import embedding

        register(embedding.FOLLOWER)
