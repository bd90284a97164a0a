"""An operation for migrations."""

from typing import Any

from django.db.migrations import CreateModel
from django.db.migrations.operations.base import Operation
from django.db.migrations.state import ProjectState


class CreateModels(Operation):
    """Many new tables at once. After each `CreateModel` alone, Django would rebuild every linked model."""

    def __init__(self, models: list[CreateModel]) -> None:
        self.models = models

    def describe(self) -> str:
        return f"Create models {', '.join(each.name for each in self.models)}"

    def state_forwards(self, app_label: str, state: ProjectState) -> None:
        vars(state).pop("apps", None)  # A cached property: the models are built when they are next needed.
        for each in self.models:
            each.state_forwards(app_label, state)

    def database_forwards(self, *args: Any, **kwargs: Any) -> None:
        for each in self.models:
            each.database_forwards(*args, **kwargs)

    def database_backwards(self, *args: Any, **kwargs: Any) -> None:
        for each in reversed(self.models):
            each.database_backwards(*args, **kwargs)
