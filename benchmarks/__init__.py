"""Measures a running Cerebro beside Mem0. README.md gives the set-up and the method."""

from cerebro_site.variables import cap_hub_timeouts

cap_hub_timeouts()  # Mem0 downloads its model in this process.
