import hashlib
from functools import cached_property
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import QuerySet

from cerebro.errors import Invalid


class Selection:
    """The rows ticked in a list, or all that match its filters and search, on whichever page."""

    def __init__(self, request: Any, model_admin: Any) -> None:
        self.everything = bool(request.POST.get("_everything"))
        self.ticked: list[str] = request.POST.getlist("_selected_action")
        self._seen = request.POST.get("_seen")
        self.rows: QuerySet[Any] = model_admin.get_changelist_instance(request).queryset
        if not self.everything:
            try:
                self.rows = self.rows.filter(pk__in=self.ticked)
            except ValueError, ValidationError:
                self.rows = self.rows.none()
        if not self.pks:
            raise Invalid("Nothing is selected. Go back to the list and tick some rows.")

    @cached_property
    def pks(self) -> list[Any]:
        return list(self.rows.order_by("pk").values_list("pk", flat=True))

    @property
    def digest(self) -> str:
        """Travels with the form, so that a row that arrives after the preview is not acted on unseen."""
        return hashlib.sha256(repr(self.pks).encode()).hexdigest()

    @property
    def has_changed(self) -> bool:
        return self._seen is not None and self._seen != self.digest
