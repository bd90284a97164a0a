from governance.admin import access, closing, erasures, holds, reorganizations, reviews, reports, split, subjects

__all__ = ["access", "closing", "erasures", "holds", "reorganizations", "reviews", "reports", "split", "subjects"]
