from governance.admin import (
    access,
    closing,
    erasures,
    holds,
    integrity,
    reorganizations,
    reports,
    reviews,
    split,
    subjects,
)

__all__ = [
    "access",
    "closing",
    "erasures",
    "holds",
    "integrity",
    "reorganizations",
    "reports",
    "reviews",
    "split",
    "subjects",
]
