from typing import Any

from django.core.management import BaseCommand, CommandError
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from memories.models import Passage, Space
from memories.search import embedding, spaces
from memories.search.embedders import ModelUnavailable


class Command(BaseCommand):
    help = (
        "Move the index to the embedding model that the environment names. Search goes on with the "
        "old model until the new one is ready. If it is interrupted, run it again: it resumes."
    )
    requires_system_checks = []

    def handle(self, **_: Any) -> None:
        try:
            space = spaces.for_settings()
            self.fill(space, f"Embedding with {space}")
            spaces.activate(space)
            # The worker makes new vectors from here on. These are of what was saved just before.
            self.fill(space, "Catching up")
        except ModelUnavailable as error:
            raise CommandError(f"{error}\nNothing is lost. Run this again to resume.") from error
        spaces.drop_all_but(space)
        self.stdout.write(f"The index uses {space}, with {space.dimension} dimensions.")

    def fill(self, space: Space, label: str) -> None:
        waiting, after = embedding.unembedded(space), 0
        total = Passage.objects.count()
        columns = (*Progress.get_default_columns(), MofNCompleteColumn())
        if not (missing := waiting.count()):
            return
        with Progress(*columns, console=Console(stderr=True)) as progress:
            bar = progress.add_task(label, total=total, completed=total - missing)
            while passages := list(waiting.filter(id__gt=after)[: embedding.AT_A_TIME]):
                embedding.embed(space, passages)
                after = passages[-1].pk
                progress.advance(bar, len(passages))
