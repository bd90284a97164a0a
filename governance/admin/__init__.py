from governance.admin import (
    access,
    closing,
    erasures,
    holds,
    home,
    integrity,
    reorganizations,
    reports,
    retention,
    reviews,
    split,
    subjects,
)

__all__ = [
    "access",
    "closing",
    "erasures",
    "holds",
    "home",
    "integrity",
    "reorganizations",
    "reports",
    "retention",
    "reviews",
    "split",
    "subjects",
]
