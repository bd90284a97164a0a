"""How a memory is shown on a page, and the note that it was."""

from collections.abc import Iterable
from typing import Any

from django.utils import timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString
from markdown_it import MarkdownIt

from domains.access import Reach
from domains.admin import badge
from domains.admin.markup import Tone
from ledger.access_log import log_access
from memories.models import Memory, Reason, Status

# Past these, odd Markdown takes seconds to render, so a memory is shown as plain text.
MOST_CHARACTERS, MOST_CELLS = 30_000, 10_000
_TONES: dict[Status, Tone] = {Status.APPROVED: "good", Status.PENDING: "warning", Status.INACTIVE: "plain"}


class _Markdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return url.lower().startswith(("http://", "https://", "mailto:"))


# HTML stays text, and an image becomes a link, so that reading a memory fetches nothing.
_markdown = _Markdown("js-default", {"breaks": True}).disable("image")


def rendered(content: str) -> SafeString:
    lines = content.splitlines()
    cells = len(lines) * max((line.count("|") for line in lines), default=0)
    if len(content) > MOST_CHARACTERS or cells > MOST_CELLS:
        return format_html('<p class="source">{}</p>', content)
    return SafeString(_markdown.render(content))


def standing_badge(memory: Memory) -> str:
    standing: Reason = memory.standing(timezone.now())
    return badge(standing.label, _TONES[standing.status])


def log_shown(reach: Reach, *, whole: Iterable[Any] = (), titles: Iterable[Any] = ()) -> None:
    """Put memories, or versions, in the access log: those shown with their content, and those only named."""
    given = {(each.mid, each.version): False for each in titles}
    given |= {(each.mid, each.version): True for each in whole}
    log_access(reach.actor, "view", [(*version, with_content) for version, with_content in given.items()])
