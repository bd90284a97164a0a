from governance.admin import access, closing, reorganizations, split

__all__ = ["access", "closing", "reorganizations", "split"]
