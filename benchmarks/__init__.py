"""Measures a running Cerebro beside Mem0. README.md gives the set-up and the method."""
