"""JSON Schemas that stand alone. Some MCP clients reject a `$ref`."""

from datetime import datetime
from typing import Annotated, Any

from pydantic import TypeAdapter, WithJsonSchema
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue

# A time in a reply. The server builds it as a datetime, and the Python client gives the text that was sent.
Timestamp = Annotated[datetime | str, WithJsonSchema({"type": "string", "format": "date-time"})]

# pydantic gives the bounds that follow a validator under its own names for them.
_KEYWORDS = {"ge": "minimum", "le": "maximum"}


class _Untitled(GenerateJsonSchema):
    """Titles that repeat a key, and notes for programmers, only fill an agent's context."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def default_schema(self, schema: Any) -> JsonSchemaValue:
        """An empty default stands for "left out". It is no value to send, and some fields refuse it."""
        described = super().default_schema(schema)
        if not described.get("default") or isinstance(described["default"], dict):
            described.pop("default", None)
        return described


class Terse(_Untitled):
    """For a model, which reads a tool's input schema at every turn. Null only means what omission does."""

    def nullable_schema(self, schema: Any) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])


def schema_of(shape: Any, generator: type[GenerateJsonSchema] = _Untitled) -> dict[str, Any]:
    schema = TypeAdapter(shape).json_schema(schema_generator=generator)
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
        return {_KEYWORDS.get(key, key): inlined(it) for key, it in (target | node).items() if key != "$ref"}

    return dict(inlined(schema))
