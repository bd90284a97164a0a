"""JSON Schemas that stand alone. Some MCP clients reject a `$ref`."""

from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema


class _Untitled(GenerateJsonSchema):
    """Titles that repeat a key, and notes for programmers, only fill an agent's context."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def schema_of(shape: Any) -> dict[str, Any]:
    schema = TypeAdapter(shape).json_schema(schema_generator=_Untitled)
    definitions = schema.pop("$defs", {})
    for definition in (schema, *definitions.values()):
        definition.pop("title", None)
        definition.pop("description", None)

    def inlined(node: Any) -> Any:
        if isinstance(node, list):
            return [inlined(each) for each in node]
        if not isinstance(node, dict):
            return node
        target = definitions[node["$ref"].rpartition("/")[2]] if "$ref" in node else {}
        return {key: inlined(value) for key, value in (target | node).items() if key != "$ref"}

    return dict(inlined(schema))
