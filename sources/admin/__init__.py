from sources.admin import connections, documents, imports

__all__ = ["connections", "documents", "imports"]
