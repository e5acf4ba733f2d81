"""Functions made into systems: checked once, bound to a world, then run."""

from __future__ import annotations

import contextlib
import inspect
import re
from collections.abc import Callable
from time import perf_counter
from typing import TYPE_CHECKING, Any

from . import hints, params
from .access import SystemAccess
from .commands import Commands
from .errors import ScheduleError, blame, describe, unwrap
from .mistakes import parameter_cure

if TYPE_CHECKING:
    from .world import World

_LAZY = (inspect.iscoroutinefunction, inspect.isgeneratorfunction, inspect.isasyncgenfunction)


class System:
    """A function with its parameters understood. An observer's first parameter is left to its caller."""

    def __init__(self, function: Callable[..., Any], role: str = "system") -> None:
        if not callable(function):
            raise ScheduleError(f"A {role} must be a function, not {function!r}. Pass it without calling it.")
        self.function = function
        self.role = role
        self.access = SystemAccess()
        self.params: dict[str, params.Param] = {}
        self.first_annotation: object = None
        if any(test(unwrap(function)) for test in _LAZY):
            raise ScheduleError(
                f"{self} is async or yields, so its body would never run. "
                "Make it a plain def, and call app.start(...) from it for what has to wait."
            )

        try:
            parameters = hints.open_parameters(function)
        except ValueError as error:
            raise ScheduleError(f"{self}: {error}. Wrap it in a def or a lambda.") from None
        if role == "observer":
            if not parameters or parameters[0].kind >= inspect.Parameter.KEYWORD_ONLY:
                raise ScheduleError(f"{self} takes no positional argument. Give it one for the event: `on`.")
            self.first_annotation = self._annotation(parameters.pop(0))
        for parameter in parameters:
            if parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
                self._add(parameter)

    def __str__(self) -> str:
        return f"{self.role} {describe(self.function)}"

    def _annotation(self, parameter: inspect.Parameter) -> object:
        if parameter.annotation is parameter.empty:
            return None
        try:
            return hints.resolve(self.function, parameter)
        except Exception as error:
            words = set(re.findall(r"\w+", str(parameter.annotation)))
            if parameter.default is not parameter.empty and words.isdisjoint(params.KINDS):
                return None  # not ours to fill
            cure = "Import it at run time, not under TYPE_CHECKING, or define it at module level."
            raise ScheduleError(
                f"{self}: in the annotation of {parameter.name!r}, {error}. "
                + (cure if isinstance(error, NameError) else "Correct the annotation.")
            ) from None

    def _add(self, parameter: inspect.Parameter) -> None:
        annotation = self._annotation(parameter)
        try:
            param = params.parse(annotation, self.access)
        except ScheduleError as error:
            raise ScheduleError(f"{self}, parameter {parameter.name!r}: {error}") from None
        if param is None:
            if parameter.default is not parameter.empty:
                return
            fault = "has no annotation" if annotation is None else f"is annotated {annotation!r}"
            raise ScheduleError(
                f"{self}: parameter {parameter.name!r} {fault}. {parameter_cure(annotation)}"
                f"A parameter is one of {', '.join(params.KINDS)}, or keeps a default of its own."
            )
        if parameter.kind is parameter.POSITIONAL_ONLY:
            raise ScheduleError(f"{self}: parameter {parameter.name!r} is passed by name. Remove the '/'.")
        if self.role == "condition" and param.impurity:
            raise ScheduleError(
                f"{self} must be pure, but parameter {parameter.name!r} {param.impurity}. "
                "Do such work in a system that leaves its answer in a resource."
            )
        self.params[parameter.name] = param


class BoundSystem:
    """A system with its state in one world."""

    __slots__ = ("_constants", "_fetchers", "_function", "commands", "last_run", "system", "world")

    def __init__(self, system: System, world: World) -> None:
        self.system = system
        self.world = world
        self.commands = Commands(world)
        self.last_run: int | None = None
        try:
            bound = [(name, param.bind(self)) for name, param in system.params.items()]
        except Exception as error:  # from the class of a Local
            blame(error, f"the parameters of {system}")
            raise
        self._function = system.function
        self._constants = {name: b.value for name, b in bound if isinstance(b, params.Constant)}
        self._fetchers = [(name, b) for name, b in bound if not isinstance(b, params.Constant)]

    def arguments(self) -> dict[str, object] | None:
        """What to call the function with, or `None` if it is to be skipped."""
        arguments = self._constants.copy()
        try:
            for name, fetch in self._fetchers:
                arguments[name] = fetch()
        except params.SkipSystem:
            return None
        return arguments

    def call(self, arguments: dict[str, object]) -> object:
        queued_before = len(self.commands._queue)
        try:
            return self._function(**arguments)
        except BaseException as error:
            self._fail(error, queued_before)
            raise

    def finish(self) -> None:
        """Everything up to now, its own writes included, is old news to the system."""
        self.last_run = self.world._tick
        self.world._tick += 1

    def run(self, *first: object) -> object:
        arguments = self.arguments() if self._fetchers else self._constants
        if arguments is None:
            return None
        # `call` and `finish` are written out, as every frame comes here dozens of times.
        world, queued_before, start = self.world, len(self.commands._queue), perf_counter()
        try:
            result = self._function(*first, **arguments)
        except BaseException as error:
            self._fail(error, queued_before)
            raise
        if perf_counter() - start > world._slow_calls.threshold:
            world._slow_calls.note(self.system.role, self._function, start)
        self.last_run = world._tick
        world._tick += 1
        return result

    def _fail(self, error: BaseException, queued_before: int) -> None:
        if self.system.role == "system":
            del self.commands._queue[queued_before:]  # half of a system's commands may make no sense
        blame(error, str(self.system))

    def holds(self) -> bool:
        """Evaluate it as a condition."""
        structure = self.world._structure
        outer, structure.lock = structure.lock, "in a condition. Make the change in a system."
        try:
            arguments = self.arguments()
            answer = arguments is not None and self.call(arguments)
        finally:
            structure.lock = outer
        if answer is not None and not callable(answer):
            with contextlib.suppress(ValueError):  # as from a numpy array
                return bool(answer)
        raise ScheduleError(f"{self.system} returned {answer!r}. Return True or False.")
