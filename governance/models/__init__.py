from governance.models.activity import Activity
from governance.models.privacy import Erasure, Hold, Retention, Tombstone
from governance.models.proof import Checkup, Repair, Subtree
from governance.models.reviews import Cause, Kind, Resolution, Review, ReviewSettings
from governance.models.stewardship import Certification, LastUse, Reorganization

__all__ = [
    "Activity",
    "Cause",
    "Certification",
    "Checkup",
    "Erasure",
    "Hold",
    "Kind",
    "LastUse",
    "Reorganization",
    "Repair",
    "Resolution",
    "Retention",
    "Review",
    "ReviewSettings",
    "Subtree",
    "Tombstone",
]
