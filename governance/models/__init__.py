from governance.models.stewardship import Certification, LastUse, Reorganization, UseCursor

__all__ = [
    "Certification",
    "LastUse",
    "Reorganization",
    "UseCursor",
]
