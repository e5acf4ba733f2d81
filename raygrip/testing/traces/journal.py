"""Notes what a test has a Driver do. That is cheap, unless pictures are asked for."""

from __future__ import annotations

import contextlib
import functools
import inspect
import io
import sys
import weakref
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import raygrip
from raygrip._base import supervision
from raygrip.app import App
from raygrip.ecs import Entity, Time
from raygrip.recording.memo import Memo
from raygrip.ui import Widget
from raygrip.xr import DeviceError

from ..tree import tree_of
from .outside import has_clutch

if TYPE_CHECKING:
    from ..stepping import Stepping

T = TypeVar("T", bound=type)

PACKAGE = str(Path(raygrip.__file__).parent / "_")[:-1]
MOST_ACTIONS, MOST_FRAMES, MOST_LINES = 60, 20_000, 1000
PICTURE_SIZE = 960, 540
_ONLY_LOOK = {"audit", "close", "find", "screenshot", "texts", "tracker", "tree", "within"}
_PLAIN = {str, int, float, bool, type(None)}


@dataclass
class Moment:
    """The app at one moment."""

    tree: str
    jpeg: bytes | None = None
    trouble: str = ""
    """Why there is no picture, though one was wanted."""


@dataclass(slots=True)
class Action:
    """A call, or a run of the same call from one line."""

    name: str
    arguments: list[object]
    file: str
    line: int
    call: int = 0
    """The number of the last of them, among its Driver's calls."""
    repeats: int = 0
    frame: int = 0
    seconds: float = 0.0
    failed: bool = False
    sight: Moment | None = None


class Journal:
    """It holds its app weakly, as a test may check that a closed one is let go."""

    def __init__(self, app: App, traced: bool) -> None:
        self.first_frame = app.world.resource(Time).frame
        self.memo = Memo(MOST_FRAMES if traced else 0)
        self.actions: deque[Action] = deque(maxlen=MOST_ACTIONS)
        self.calls = self.left_out = self.number = 0
        self.last_sight: Moment | None = None
        self.is_open, self.inherited, self.busy = True, False, False
        self.steered = False
        self._app = weakref.ref(app)
        self._under: supervision.Supervision | None = None

    def begin(self, under: supervision.Supervision, name: str, arguments: list[object]) -> Action:
        if under is not self._under:  # a fixture may keep a Driver for several tests
            self.inherited, self._under = self._under is not None, under
            self.actions, self.last_sight, self.left_out = deque(maxlen=MOST_ACTIONS), None, 0
            self.number, under.drivers = under.drivers, under.drivers + 1
            under.journals.append(self)
        caller = sys._getframe(2)
        while caller.f_back and caller.f_code.co_filename.startswith((PACKAGE, contextlib.__file__)):
            caller = caller.f_back
        file, line, last = caller.f_code.co_filename, caller.f_lineno, self.actions and self.actions[-1]
        if not last or (last.line, last.name, last.arguments, last.file) != (line, name, arguments, file):
            self.left_out += len(self.actions) == MOST_ACTIONS
            self.actions.append(Action(name if self.calls else "start", arguments, file, line))
        action = self.actions[-1]
        self.calls += 1
        action.call, action.repeats = self.calls, action.repeats + 1
        return action

    def end(self, action: Action, app: App, under: supervision.Supervision) -> None:
        action.frame, action.seconds = self.memo.frames, app.input.time
        if under.pictured and self.is_open and under.pictured(self.number, self.calls):
            action.sight = _sight_of(app, picture=True)

    def take_last_sight(self, *, picture: bool) -> None:
        if self.is_open and (app := self._app()):
            self._note_world(app)
            self.last_sight = _sight_of(app, picture)

    def before_closing(self, error: object = None) -> None:
        """`error` is the class of what is leaving the `with` block. A closed app cannot be drawn.

        A test may expect an app's exception and pass, so only a failed assertion is worth loading OpenGL.
        """
        pictured = self._under is not None and self._under.pictured is not None
        asserted = isinstance(error, type) and issubclass(error, AssertionError)
        if self.is_open and (app := self._app()):
            self._note_world(app)
        if self.last_sight is None and (error or pictured):
            self.take_last_sight(picture=pictured or bool(asserted and self._under and self._under.traced))

    def _note_world(self, app: App) -> None:
        self.memo.note_traffic(app.world)
        self.steered = self.memo.had_traffic or has_clutch(app.world)


def journaled(driver: T) -> T:
    """Has each action of a class noted while pytest watches, and shown if that is in a window."""
    for name, method in inspect.getmembers(driver, inspect.isfunction):
        if not name.startswith("_") and name not in _ONLY_LOOK:
            setattr(driver, name, _noted(name, method))
    return driver


def _noted(name: str, method: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(method)
    def act(user: Stepping, *arguments: Any, **options: Any) -> Any:
        journal, under = user._device.journal, supervision.current
        if journal is None or journal.busy or under is None:
            return method(user, *arguments, **options)
        plain = [each if type(each) in _PLAIN else _label(each) for each in arguments]
        if user._scopes:
            plain += [("within", each if type(each) is str else _label(each)) for each, _ in user._scopes]
        for key, each in options.items():
            plain.append((key, each if type(each) in _PLAIN else _label(each)))
        action, journal.busy = journal.begin(under, name, plain), True
        try:
            result = method(user, *arguments, **options)
        except Exception:
            action.failed = True
            raise
        finally:
            journal.busy = False
            journal.end(action, user.app, under)
        if user._device.monitor and (name != "step" or journal.calls == 1):
            user._device.monitor.linger(f"{under.test}: {words_for(action)}")
        return result

    act.__doc__ = inspect.getdoc(method)  # which it may inherit
    return act


class _Label(str):
    """It is written without quotes."""

    __repr__ = str.__str__


def _label(argument: object) -> _Label:
    if isinstance(argument, type):
        return _Label(argument.__name__)
    if isinstance(argument, Entity | Widget):
        return _Label(argument.name or type(argument).__name__)
    if isinstance(argument, tuple) and all(isinstance(each, int | float) for each in argument):
        return _Label(f"({', '.join(f'{each:.3g}' for each in argument)})")
    return _Label("...")


def words_for(action: Action) -> str:
    """Such as "click 'Stop', within 'Pump 2'"."""
    parts = [f"{each[0]} {each[1]!r}" if type(each) is tuple else repr(each) for each in action.arguments]
    return f"{action.name} {', '.join(parts)}".strip()


def _sight_of(app: App, picture: bool) -> Moment:
    """What fails here must not take the place of the test's own failure."""
    try:
        lines = tree_of(app.world).splitlines()
        rest = [f"and {len(lines) - MOST_LINES:,} more lines"] * (len(lines) > MOST_LINES)
        sight = Moment("\n".join(lines[:MOST_LINES] + rest))
    except Exception as error:
        sight = Moment(f"The tree could not be read: {error!r}")
    if picture:
        _add_picture(sight, app)
    return sight


def _add_picture(sight: Moment, app: App) -> None:
    from PIL import Image

    try:
        pixels = app.screenshot(size=PICTURE_SIZE)
    except DeviceError as error:
        sight.trouble = f"There is no picture, as that needs OpenGL. {error}"
    except Exception as error:
        sight.trouble = f"The picture could not be drawn: {error!r}"
    else:
        Image.fromarray(pixels[..., :3]).save(file := io.BytesIO(), "JPEG", quality=88, subsampling=0)
        sight.jpeg = file.getvalue()
