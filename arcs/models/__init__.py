from arcs.models.alarms import Alarm, AlarmDelivery, AlarmEvent, AlarmRight, Severity
from arcs.models.arcs import Arc, ArcStatus, Focus, Region
from arcs.models.edges import Edge, EdgeType
from arcs.models.traces import Trace

__all__ = [
    "Alarm",
    "AlarmDelivery",
    "AlarmEvent",
    "AlarmRight",
    "Arc",
    "ArcStatus",
    "Edge",
    "EdgeType",
    "Focus",
    "Region",
    "Severity",
    "Trace",
]
