"""Components, events and small helpers that the tests share."""

from dataclasses import dataclass

from raygrip.ecs import EntityEvent, Event, Schedule


@dataclass
class A:
    value: int = 0


@dataclass
class B:
    value: int = 0


@dataclass
class C:
    value: int = 0


@dataclass
class Score:
    value: int = 0


@dataclass
class Ping(Event):
    value: int = 0


@dataclass
class Poke(EntityEvent):
    value: int = 0


@dataclass
class Hit(EntityEvent, bubbles=True):
    value: int = 0


def says(log, word, answer=None):
    """A system, condition or observer that logs a word."""

    def function(*_):
        log.append(word)
        return answer

    function.__qualname__ = word
    return function


def schedule_of(*members, **settings):
    schedule = Schedule(**settings)
    schedule.add(*members)
    return schedule


def run(world, *members, **settings):
    schedule_of(*members, **settings).run(world)


def where(function):
    """How an error names a function that is defined at the top of a module or a test."""
    code = function.__code__
    return f"{function.__qualname__.rpartition('<locals>.')[2]} ({code.co_filename}:{code.co_firstlineno})"


def notes(caught):
    return "\n".join(getattr(caught.value, "__notes__", ()))
