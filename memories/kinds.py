"""What kind of memory each one is. It is worked out as the row is read, so no writer can choose it."""

from typing import Any

from django.db import models
from django.db.models import Q
from django.db.models.lookups import Exact


class Kind(models.TextChoices):
    FACT = "Fact"
    SUMMARY = "Summary"
    IDENTITY = "Identity"
    BASIC = "Basic"
    KNOWLEDGE = "Knowledge"
    RAW = "Raw"
    SCHEMA = "Schema"
    INTENTION = "Intention"


# Cognition finds these two. Every saved memory has one of the others.
DERIVED = (Kind.SCHEMA, Kind.INTENTION)

# The numbers are those of the built-in knowledge types. `octet_length` does not fetch a long text.
_KIND = r"""CASE
    WHEN octet_length({content}) = 0 THEN 'Raw'
    WHEN {knowledge_type} = 1 OR {authority} = 'policy' THEN 'Basic'
    WHEN {knowledge_type} = 5 OR {subject} IS NOT NULL THEN 'Identity'
    WHEN {title} COLLATE "C" ~* '\m(summary|recap|overview|digest|retrospective|tl;?dr)\M' THEN 'Summary'
    WHEN {knowledge_type} IN (3, 4, 6, 7) THEN 'Knowledge'
    WHEN octet_length({content}) > 400 THEN 'Raw'
    WHEN strpos(btrim({content}, E' \r\n'), E'\n') > 0 THEN 'Raw'
    ELSE 'Fact'
END"""
_COLUMNS = ("content", "knowledge_type", "authority", "subject", "title")


class KindOf(models.Func):
    """The kind of a saved memory, or of a version. `Case` would take longer to compile than this to run."""

    output_field = models.CharField()

    def __init__(self) -> None:
        super().__init__(*_COLUMNS)

    def as_sql(self, compiler: Any, connection: Any, *args: Any, **kwargs: Any) -> tuple[str, Any]:
        columns = (compiler.compile(column)[0] for column in self.get_source_expressions())
        return _KIND.format_map(dict(zip(_COLUMNS, columns, strict=True))), ()


def is_of(kind: str) -> Q:
    return Q(Exact(KindOf(), str(kind)))
