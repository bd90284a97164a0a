"""From a section to the payload of a save."""

from dataclasses import dataclass, field
from urllib.parse import quote

from django.conf import settings
from django.utils.text import slugify

from domains.actors import Actor
from memories.drafts import Draft
from memories.models import Authority, Memory
from sources.matching import Found
from sources.reading.sections import Options

DEFAULT_TYPE = "Product Knowledge"
DOCUMENTS = "documents"


@dataclass(frozen=True)
class Job:
    """Who brings what into which domain."""

    actor: Actor
    origin: str
    domain_id: str
    authority: Authority = Authority.OFFICIAL
    knowledge_type: int | str = DEFAULT_TYPE
    options: Options = field(default_factory=Options)
    # Whether the files are all that their origin has, so that a section can be told to have moved.
    is_whole: bool = True
    dry_run: bool = False


def anchor_of(heading_path: str) -> str:
    return slugify(heading_path.rpartition(" › ")[2], allow_unicode=True)[:60]


def draft_of(job: Job, found: Found, domain: str, before: Memory | None) -> Draft:
    section = found.section
    fields = {name: value for name, value in section.fields.items() if value}
    anchor = anchor_of(section.heading)
    page = f"{settings.PUBLIC_URL}/admin/{DOCUMENTS}/{job.origin}/?file={quote(found.path)}"
    reference = {
        "url": f"{page}#{quote(anchor)}" if anchor else page,
        "title": " › ".join(filter(None, [found.path, section.heading]))[:500],
        "role": "source",
    }
    place = {"origin": job.origin, "file": found.path, "heading": section.heading[:500]}
    # A file may claim less authority than it is given, and never more.
    claimed = fields.get("authority", job.authority)
    if claimed in Authority.values and Authority(claimed).rank < job.authority.rank:
        claimed = job.authority
    return Draft.parse(
        {
            "knowledge_type_id": job.knowledge_type,
            "subject": before.subject.name if before and before.subject else "",
            **fields,
            "title": section.title,
            "content": section.content,
            "domain": domain,
            "authority": claimed,
            "references": [reference, *fields.get("references", [])],
            "metadata": {**fields.get("metadata", {}), "source": place},
        }
    )
