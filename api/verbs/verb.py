"""What a verb is, and how one is carried out."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from api.alarms_shapes import carried, carrying
from api.verbs.options import Options
from domains.access import Reach, reach_of
from domains.actors import Actor, acting
from memories.payloads import Payload


@dataclass(frozen=True)
class Verb[Asked: Payload, Reply: Mapping[str, object]](ABC):
    name: str
    title: str
    description: str
    payload: type[Asked]
    reply: type[Reply]

    @property
    def output(self) -> type:
        return carrying(self.reply)

    def __call__(self, actor: Actor, data: object) -> Mapping[str, Any]:
        with acting(actor):
            reply, reach = self._answer(actor, self.payload.parse(data))
            # First, where a client that cuts a long reply short still shows them.
            return {"alarms": carried(actor, reach), **reply}

    @abstractmethod
    def _answer(self, actor: Actor, asked: Asked) -> tuple[Reply, Reach | None]:
        """The reply, and the actor's reach if that is known to hold still."""


@dataclass(frozen=True)
class Read[Asked: Payload, Reply: Mapping[str, object]](Verb[Asked, Reply]):
    """A verb that changes nothing."""

    run: Callable[[Reach, Asked], Reply]

    def _answer(self, actor: Actor, asked: Asked) -> tuple[Reply, Reach]:
        if isinstance(asked, Options):
            asked.begin()
        reach = reach_of(actor)
        return self.run(reach, asked), reach


@dataclass(frozen=True)
class Act[Asked: Payload, Reply: Mapping[str, object]](Verb[Asked, Reply]):
    """A verb that may change something. Its action reads the actor's reach, inside its unit of work."""

    run: Callable[[Actor, Asked], Reply]

    def _answer(self, actor: Actor, asked: Asked) -> tuple[Reply, None]:
        return self.run(actor, asked), None
