"""What a caller asks of a report. The admin, REST and the command all send these."""

from contextlib import suppress
from datetime import date, datetime, time
from functools import partial
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from cerebro.errors import Invalid
from memories.payloads import ONE_OR_MANY, Mid, Name, Payload, Time


def _day_at(time_of_day: time, value: object) -> object:
    with suppress(ValueError):
        return datetime.combine(date.fromisoformat(str(value).strip()), time_of_day)
    return value


Start = Annotated[Time, BeforeValidator(partial(_day_at, time.min))]
End = Annotated[Time, BeforeValidator(partial(_day_at, time.max))]


class Options(Payload):
    format: Literal["csv", "xlsx", "jsonl", "html"] = Field("csv", description="csv, xlsx, jsonl or html.")
    since: Start | None = Field(None, description="From this time, or from the start of this day.")
    until: End | None = Field(None, description="Up to this time, or to the end of this day.")
    as_of: End | None = Field(None, description="At this time, or at the end of this day. By default now.")
    domain: Annotated[list[Name], ONE_OR_MANY] = Field([], description="Only this domain. Repeat for more.")
    actor: Name | None = Field(None, description="Only this person or agent.")
    mid: Mid | None = Field(None, description="Only this memory.")

    @model_validator(mode="after")
    def _runs_forwards(self) -> Self:
        if self.since and self.until and self.until < self.since:
            raise Invalid("The period ends before it starts. Check the two dates.", field="until")
        return self
