"""The graph is SVG from the server, and each box a plain link, so it needs no script."""

from collections import Counter
from typing import Any

from arcs import access, heat, layout
from arcs.models import Arc, EdgeType, Region
from domains.admin import Page, page, url_of
from memories.admin.showing import log_shown

HOTTEST, MOST = 40, 120
# An arrow runs from a parent to its child, as a story does.
_DRAWN = {EdgeType.CHILD, EdgeType.SIBLING, EdgeType.UNBLOCKS, EdgeType.SUPERSEDES, EdgeType.RELATED}
_SHIFTS = (0, 14, -14, 7, -7)

type Line = tuple[str, EdgeType, str]


@page("graph/", "graph")
class Graph(Page):
    title, template_name = "Graph of arcs", "arcs/graph.html"
    explanation = f"The {HOTTEST} hottest arcs, and those that they are linked to. Click one to read it."

    def context(self) -> dict[str, Any]:
        around = self.request.GET.get("around")
        hottest = access.outlines(self.reach).order_by(*access.HOTTEST_FIRST)[:HOTTEST]
        centre = access.fetch(self.reach, around) if around else None
        arcs, lines = self._linked_to([centre] if centre else list(hottest))
        log_shown(self.reach, titles=[arc.memory for arc in arcs.values()])
        children = {end for _, kind, end in lines if kind == EdgeType.CHILD}
        order = sorted(arcs, key=lambda mid: (mid in children, arcs[mid].started_at, mid))
        places = layout.positions(order, [(start, end) for start, _, end in lines])
        return {
            "centre": centre,
            "boxes": [
                {"arc": arc, "url": url_of(arc), "at": places[mid], "heat": heat.heat_of(arc, self.reach.now)}
                for mid, arc in arcs.items()
            ],
            "lines": _curves(lines, places),
            "box": layout.Point(layout.WIDTH, layout.HEIGHT),
            "width": max((at.x for at in places.values()), default=0) + layout.COLUMN,
            "height": max((at.y for at in places.values()), default=0) + layout.ROW,
            "regions": Region.choices,
            "is_cut": len(arcs) == MOST,
        }

    def _linked_to(self, newest: list[Arc]) -> tuple[dict[str, Arc], list[Line]]:
        arcs, lines = {arc.pk: arc for arc in newest}, []
        while newest:
            found, newest = access.links(self.reach, [arc.pk for arc in newest]), []
            for mid, links in found.items():
                for kind, other in links:
                    if other.pk not in arcs and len(arcs) < MOST:
                        arcs[other.pk] = other
                        newest.append(other)
                    if other.pk in arcs and kind in _DRAWN and (kind.mirror != kind or mid < other.pk):
                        lines.append((mid, kind, other.pk))
        return arcs, lines


def _curves(lines: list[Line], places: dict[str, layout.Point]) -> list[dict[str, Any]]:
    curves, between = [], Counter[frozenset[str]]()
    for start, kind, end in lines:
        pair = frozenset((start, end))
        path, middle = layout.curve(places[start], places[end], _SHIFTS[between[pair] % len(_SHIFTS)])
        between[pair] += 1
        curves.append({"type": kind, "path": path, "middle": middle, "has_arrow": kind.mirror != kind})
    return curves
