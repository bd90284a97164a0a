from governance.admin.reviews import assignment, bulk, queue, settings

__all__ = ["assignment", "bulk", "queue", "settings"]
