from governance.admin import access, closing, erasures, holds, reorganizations, split, subjects

__all__ = ["access", "closing", "erasures", "holds", "reorganizations", "split", "subjects"]
