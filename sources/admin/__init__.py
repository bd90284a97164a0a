from sources.admin import connections, documents, imports, runs

__all__ = ["connections", "documents", "imports", "runs"]
