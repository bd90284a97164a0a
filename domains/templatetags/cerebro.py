"""`row|url_of:"slug"`, and tags that cut a table into pages, each by its own parameter in the address:

{% paged grants "members" as shown %} {% for grant in shown %}...{% endfor %} {% pager shown %}
"""

from typing import Any

from django import template

from domains.admin.markup import url_of
from domains.admin.paging import page_of

register = template.Library()
register.filter(url_of)


@register.simple_tag(takes_context=True)
def paged(context: Any, rows: Any, parameter: str) -> Any:
    return page_of(context.request, rows, parameter)


@register.inclusion_tag("admin/parts/pager.html", takes_context=True)
def pager(context: Any, shown: Any, *, in_form: bool = False) -> dict[str, Any]:
    """`in_form`, it sends the form along, so that an `ActionPage` can keep what was entered."""
    query, turns = context.request.GET.copy(), []
    for words, number in (("Previous", shown.number - 1), ("Next", shown.number + 1)):
        if number in shown.paginator.page_range:
            query[shown.parameter] = number
            turns.append((words, f"?{query.urlencode()}#{shown.parameter}"))
    return {"shown": shown, "turns": turns, "in_form": in_form}
