"""Reviews: what screening finds, who may see it, and how it is shown."""
