"""System parameters: from an annotation to the value that is passed on each run."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple, TypeAlias, TypeVar, get_args, get_origin

from .access import SystemAccess
from .commands import Commands
from .errors import MissingError, ScheduleError
from .messages import MessageReader, MessageWriter, Removed
from .query import Query, QuerySpec, Single, unpack
from .view import WorldView

if TYPE_CHECKING:
    from .system import BoundSystem

T = TypeVar("T")

Res: TypeAlias = Annotated[T, "Res"]
"""A system parameter: `Res[Score]` receives the `Score` resource.

`Res[Score | None]` allows it to be missing.
"""

ResMut: TypeAlias = Annotated[T, "ResMut"]
"""Like `Res`, and declares that the system writes to the resource."""

Local: TypeAlias = Annotated[T, "Local"]
"""A system parameter: `Local[Counter]` receives a `Counter()` that the system keeps between runs."""

Fetch: TypeAlias = Callable[[], object]

KINDS = (
    *("Query", "Single", "Res", "ResMut", "Local", "Commands"),
    *("MessageReader", "MessageWriter", "Removed", "WorldView", "World"),
)


class SkipSystem(Exception):
    """A parameter says that the system has nothing to do."""


class Constant(NamedTuple):
    """An argument that is the same object in every run, and so need not be fetched."""

    value: object


@dataclass(frozen=True, slots=True)
class Param:
    bind: Callable[[BoundSystem], Fetch | Constant]
    impurity: str | None = None
    """Why a condition may not have it."""


def parse(annotation: object, access: SystemAccess) -> Param | None:
    """The parameter that the annotation asks for, if any. Adds what it touches to `access`."""
    bare, metadata, optional = unpack(annotation)
    origin = get_origin(bare) or bare
    if "Res" in metadata or "ResMut" in metadata:
        return _resource(bare, optional, "ResMut" in metadata, access)
    if "Local" in metadata:
        return _local(origin)
    if origin in (Query, Single):
        return _query(origin, QuerySpec.parse(_arguments(bare), metadata), optional, access)
    if origin in (MessageReader, MessageWriter, Removed):
        return _messages(origin, _arguments(bare)[0], access)
    if origin is Commands:
        access.has_commands = True
        return Param(lambda system: Constant(system.commands), "changes the world")
    if origin is WorldView:
        access.reads_everything = True
        return Param(lambda system: Constant(WorldView(system.world)))
    if isinstance(origin, type) and issubclass(origin, WorldView):
        access.exclusive = True
        return Param(lambda system: Constant(system.world), "can change the world; ask for a WorldView")
    return None


def _arguments(generic: Any) -> tuple[Any, ...]:
    if not get_args(generic):
        raise ScheduleError(f"{generic.__name__} needs a type in brackets, as in {generic.__name__}[Health].")
    return get_args(generic)


def _resource(kind: Any, optional: bool, writes: bool, access: SystemAccess) -> Param:
    if not isinstance(kind, type):
        raise ScheduleError("Res and ResMut need a class in brackets, as in Res[Score].")
    (access.writes if writes else access.reads).add(("resource", kind))

    def bind(system: BoundSystem) -> Fetch:
        resources = system.world._resources

        def fetch() -> object:
            resource = resources.get(kind)
            if resource is None and not optional:
                adder = "add_state" if issubclass(kind, Enum) else "insert_resource"
                raise MissingError(
                    f"{system.system} needs a {kind.__name__} resource, and the world has none. "
                    f"Add one with world.{adder}(), or ask for Res[{kind.__name__} | None]."
                )
            return resource

        return fetch

    return Param(bind, "writes to a resource; ask for Res" if writes else None)


def _local(kind: Any) -> Param:
    if kind in (int, float, bool, str, tuple) or not isinstance(kind, type):
        raise ScheduleError("Local needs a class whose objects can change, such as a dataclass or a list.")
    return Param(lambda _: Constant(kind()), "keeps state")


def _query(origin: type, spec: QuerySpec, optional: bool, access: SystemAccess) -> Param:
    access.queries.append(spec)

    def bind(system: BoundSystem) -> Fetch | Constant:
        query: Query[*tuple[Any, ...]] = Query(system.world, spec)
        if origin is Query and not (spec.added or spec.changed):
            return Constant(query)

        def fetch() -> object:
            query._since = system.last_run
            if origin is Query:
                return query
            if len(query) == 1:
                return Single(next(iter(query)))
            if optional:
                return None
            raise SkipSystem

        return fetch

    if spec.writes:
        return Param(bind, "writes to components; drop Mut")
    return Param(bind, "detects changes, which is state" if spec.added or spec.changed else None)


def _messages(origin: type, kind: type, access: SystemAccess) -> Param:
    if not isinstance(kind, type):
        raise ScheduleError(f"{origin.__name__} takes one class. Use one parameter for each.")
    if origin is MessageWriter:
        access.writes.add(("message", kind))
        return Param(lambda system: Constant(MessageWriter(system.world._messages, kind)), "sends messages")
    key = (Removed, kind) if origin is Removed else kind
    access.reads.add(("message", key))
    return Param(
        lambda system: Constant(origin(system.world._messages, key)),
        "remembers what it has read, which is state",
    )
