"""Finds recurring patterns and standing commitments in shared memory, by rule and with no model."""
