"""The list of memories, and the page of one."""

import json
from typing import Any

from django.contrib.admin import display
from django.db.models import Case, Q, QuerySet, When
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.text import Truncator

from domains.access import Reach
from domains.admin import AdminRequest, ModelAdmin, Page, badge, link, register, row_button
from domains.models import Domain
from memories import access
from memories.actions.restore import is_frozen
from memories.admin import relations
from memories.admin.filters import AuthorFilter, KindFilter, ReadableDomainFilter, StatusFilter, TypeFilter
from memories.admin.forms import mid_in
from memories.admin.showing import log_shown, rendered, standing_badge
from memories.kinds import KindOf, is_of
from memories.models import Memory, Reason
from memories.search import engine
from memories.search.query import Query

BEST_MATCHES, LONGEST_QUERY = 100, 2000


@register(Memory)
class MemoryAdmin(ModelAdmin):
    explanation = "What your organization knows, in the domains that you can read."
    when_empty = "Nothing is current in the domains that you can read."
    list_template, row_template = "memories/list.html", "memories/memory.html"
    list_display = ["name", "domain", "type", "kind_badge", "standing", "author", "saved"]
    list_filter = [StatusFilter, ReadableDomainFilter, TypeFilter, KindFilter, "authority", AuthorFilter]
    search_fields = ["title"]
    search_help_text = "Search by meaning, words or mid"
    ordering = ["-created_at", "-mid"]

    def visible(self, reach: Reach) -> QuerySet[Memory]:
        memories = access.readable(reach).select_related("domain", "knowledge_type", "author")
        return memories.annotate(kind=KindOf())

    def get_search_results(
        self, request: Any, queryset: QuerySet[Memory], search_term: str
    ) -> tuple[QuerySet[Memory], bool]:
        words = search_term.strip()[:LONGEST_QUERY]
        if mid := mid_in(words):  # It is found whatever its status.
            queryset = self.visible(request.reach).filter(mid=mid)
        elif words and not queryset.query.is_empty():
            queryset = _matching(request, queryset, words)
        return queryset.defer("content", "metadata", "references", "retirements"), False

    def shown(self, reach: Reach, rows: list[Any]) -> None:
        log_shown(reach, titles=rows)

    def list_context(self, request: AdminRequest) -> dict[str, Any]:
        return {"best_matches": BEST_MATCHES}

    @display(description="Title")
    def name(self, memory: Memory) -> str:
        return Truncator(str(memory)).chars(140)

    def type(self, memory: Memory) -> str:
        return memory.knowledge_type.name

    @display(description="Kind")
    def kind_badge(self, memory: Any) -> str:
        return badge(memory.kind, "info")

    @display(description="Status")
    def standing(self, memory: Memory) -> str:
        return standing_badge(memory)

    def saved(self, memory: Memory) -> Any:
        return memory.created_at

    def facts(self, reach: Reach, row: Memory) -> dict[str, Any]:
        frozen = is_frozen(reach, row)
        return {
            "Status": standing_badge(row),
            "Domain": link(row.domain),
            "Type": row.knowledge_type.name,
            "Kind": self.kind_badge(row),
            "Authority": row.get_authority_display(),
            "Author": link(row.author),
            "About": row.subject,
            "Tags": format_html_join(" ", "{}", ((badge(tag),) for tag in row.tags)),
            "Saved": row.created_at,
            "Occurred": row.occurred_at != row.created_at and row.occurred_at,
            "Expired" if row.has_expired(reach.now) else "Expires": row.expires_at,
            "Text": frozen and "Frozen: it can be replaced, but not corrected.",
            "Editable until": not frozen and row.editable_until(reach.actor.organization),
            "Version": row.version,
            "Mid": format_html('<span class="mono">{}</span>', row.mid),
        }

    def row_context(self, request: AdminRequest, row: Memory) -> dict[str, Any]:
        reach = request.reach
        lineage, disputes = relations.lineage(reach, row), relations.disputes(reach, [row])[row.mid]
        # Before this view is logged, so that it is not among them.
        readers = list(relations.last_readers(reach, row)) if relations.sees_readers(reach, row) else None
        log_shown(reach, whole=[row], titles=[*disputes, *(other for _, other in lineage)])
        standing = row.standing(reach.now)
        recorded = standing != Reason.CURRENT and standing == row.status_reason
        versions = access.versions(reach).filter(mid=row.mid).select_related("history_user").defer("content")
        metadata = json.loads(row.metadata)
        return {
            "text": rendered(row.content),
            "standing": standing,
            "version": versions.filter(version=row.version).first() if recorded else None,
            "metadata": metadata and json.dumps(metadata, indent=2, ensure_ascii=False),
            "lineage": [(words, other, standing_badge(other)) for words, other in lineage],
            "disputes": disputes,
            "readers": readers,
        }


def _matching(request: AdminRequest, memories: QuerySet[Memory], words: str) -> QuerySet[Memory]:
    """Best first. The index holds only what is current, so the rest is matched by its title."""
    reach, chosen = request.reach, {name: str(value) for name, value in request.GET.items() if value}
    status, ranked = chosen.get("status", StatusFilter.default), []
    if status in ("current", "all"):
        narrowed = Q(**{name: chosen[name] for name in ("knowledge_type", "authority") if name in chosen})
        narrowed &= is_of(chosen["kind"]) if "kind" in chosen else Q()
        narrowed &= Q(author=author.pk) if (author := AuthorFilter.chosen(request)) else Q()
        domain_ids = [domain.pk] if (domain := ReadableDomainFilter.chosen(request)) else None
        ranking = engine.rank(reach, Query(words, BEST_MATCHES, domain_ids, condition=narrowed))
        ranked = [match.memory.mid for match in ranking.matches]
    by_title = Q() if status == "current" else ~access.is_current(reach.now) & Q(title__icontains=words)
    place = Case(*(When(mid=mid, then=n) for n, mid in enumerate(ranked)), default=len(ranked))
    found = memories.filter(Q(mid__in=ranked) | by_title)
    return found.order_by(place.asc(), *MemoryAdmin.ordering) if ranked else found


@row_button(Domain, "memories")
class MemoriesOfDomain(Page):
    title, icon, position = "Memories", "library_books", 0

    def allowed(self) -> bool:
        return self.row.pk in self.reach.readable_ids

    def get(self, request: Any, **_: Any) -> HttpResponse:
        return redirect(reverse("admin:memories_memory_changelist", query={"domain": self.row.pk}))
