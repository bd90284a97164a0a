from governance.models.reviews import Cause, Kind, Resolution, Review, ReviewSettings
from governance.models.stewardship import Certification, LastUse, Reorganization, UseCursor

__all__ = [
    "Cause",
    "Certification",
    "Kind",
    "LastUse",
    "Reorganization",
    "Resolution",
    "Review",
    "ReviewSettings",
    "UseCursor",
]
