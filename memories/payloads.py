"""What every payload has in common: no unknown keys, null as omitted, and errors that say what to do."""

from datetime import UTC, datetime
from typing import Annotated, Any, ClassVar, Self

from django.utils import timezone
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainValidator,
    ValidationError,
    WithJsonSchema,
    model_validator,
)

from cerebro.errors import Invalid, suggestion
from memories.placeholders import is_blank


class Payload(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    # Keys, and keys with the value null, that callers send by mistake, each with the advice to give.
    MISPLACED: ClassVar[dict[str, str]] = {}
    NEVER_NULL: ClassVar[dict[str, str]] = {}

    @classmethod
    def parse(cls, data: object) -> Self:
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            raise _refusal(error) from None

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            raise ValueError("Send a JSON object.")
        fields = cls.model_fields
        for key, value in data.items():
            if key not in fields:
                shown = key[:100].encode(errors="replace").decode()
                instead = suggestion(shown, fields) or f" The keys are: {', '.join(fields) or 'none'}."
                advice = cls.MISPLACED.get(key) or f"Unknown key '{shown}'.{instead}"
                raise Invalid(advice, code="unknown_key", field=shown)
            if value is None and key in cls.NEVER_NULL:
                raise Invalid(cls.NEVER_NULL[key], field=key)
        return {key: value for key, value in data.items() if value is not None}


def _refusal(error: ValidationError) -> Invalid:
    problem, *others = error.errors(include_input=False)
    field = str(problem["loc"][0]) if problem["loc"] else None
    # pydantic also names the branch of a union, as in `list[str]`.
    path = ".".join(str(step) for step in problem["loc"] if "[" not in str(step))
    if problem["type"] == "missing":
        also = [str(each["loc"][0]) for each in others if each["type"] == "missing" and len(each["loc"]) == 1]
        return Invalid(f"Add what is required: {', '.join([path, *also])}.", code="required", field=field)
    message = problem["msg"].removeprefix("Value error, ").rstrip(".") + "."
    return Invalid(f"{path}: {message}" if path else message, field=field)


def _storable(text: str) -> str:
    if "\0" in text:
        raise ValueError("Text cannot hold the NUL character. Remove it.")
    return text


def _filled(text: str) -> str:
    if is_blank(text):
        raise ValueError("This is blank. Give it some text.")
    return text


def _moment(value: object) -> datetime:
    try:
        moment = value if isinstance(value, datetime) else datetime.fromisoformat(value.strip().upper())  # type: ignore[attr-defined]
    except AttributeError, ValueError:
        raise ValueError("Give a time such as 2026-12-31T09:00:00Z or 2026-12-31 09:00:00.") from None
    moment = moment if moment.tzinfo else timezone.make_aware(moment)
    # Near the ends of the calendar, a change of zone or the age of a tier would overflow.
    return max(min(moment, _LAST), _FIRST).astimezone(UTC)


_FIRST, _LAST = datetime(2, 1, 1, tzinfo=UTC), datetime(9999, 12, 29, tzinfo=UTC)


def _id_or_name(value: object) -> int | str:
    if isinstance(value, float) and value.is_integer():  # Some clients have no other kind of number.
        return int(value)
    if type(value) is int or (isinstance(value, str) and len(value) <= 100):
        return value
    raise ValueError("Give the id or the name of a type. `init` lists them.")


def _not_boolean(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("Give a whole number.")
    return value


STORABLE, FILLED = AfterValidator(_storable), AfterValidator(_filled)
ONE_OR_MANY = BeforeValidator(lambda value: [value] if isinstance(value, str) else value)

Name = Annotated[str, Field(min_length=1, max_length=200), STORABLE]
Mid = Annotated[str, Field(min_length=1, max_length=200), STORABLE]
Why = Annotated[str, Field(max_length=2000), STORABLE]
Time = Annotated[datetime, PlainValidator(_moment), WithJsonSchema({"type": "string"})]
TimeOrBlank = Annotated[
    datetime | None,
    PlainValidator(lambda value: None if value == "" else _moment(value)),
    WithJsonSchema({"type": "string"}),
]
Whole = Annotated[int, BeforeValidator(_not_boolean)]
MidOrBlank = Annotated[str, Field(max_length=200), STORABLE]
TypeId = Annotated[int | str, PlainValidator(_id_or_name, json_schema_input_type=int | str)]
