"""The bases of the widgets that people operate."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, Generic, Literal, TypeVar, Unpack

import numpy as np

from raygrip._base.checks import one_of
from raygrip.ecs import Entity, Event
from raygrip.picking import Compound, Disabled, Hovered, PointerEvent, Pressed, Probe, Ray, Tip
from raygrip.picking.components import is_disabled
from raygrip.picking.events import DragEvent
from raygrip.picking.probes import moved_by
from raygrip.scene import Color, ColorLike, Vec3
from raygrip.scene.color import as_color
from raygrip.xr import Keystroke

from ..binding import Binding
from ..engine.node import node_of
from ..engine.sources import follow
from ..input.callbacks import call, checked
from ..input.focus import Focus
from ..style import StyleOptions
from ..widget import Live as Live
from ..widget import Widget

T = TypeVar("T")

KEYBOARDS = ("text", "number", "multiline")


@dataclass(frozen=True)
class Feedback(Event):
    """Asks for the feel of something to be given to the hand behind a pointer."""

    pointer: Entity
    kind: Literal["hover", "press", "detent", "grab"]


class Control(Widget):
    """A widget that takes pointer events and keys, and is repainted when its state changes."""

    focusable: ClassVar[bool] = True
    takes_text: ClassVar[bool] = False
    """Whether a press gives it the keys, as for a text field. It then has to show its focus itself.

    The keyboard in the world is made ahead for such a control: the one that its `keyboard` names, or "text".
    """
    gives_feedback: ClassVar[bool] = True
    """Whether a hand feels it when a pointer comes onto it or presses it."""

    def __init__(
        self,
        *children: Widget,
        disabled: Live[bool] = False,
        name: str | None = None,
        **style: Unpack[StyleOptions],
    ) -> None:
        super().__init__(*children, name=name, **style)
        node_of(self).components[Compound] = Compound()
        self.disabled = disabled

    @property
    def disabled(self) -> bool:
        """A disabled control is faded, and neither it nor anything in it can be operated."""
        node = node_of(self)
        return Disabled in (node.entity if node.entity and node.entity.alive else node.components)

    @disabled.setter
    def disabled(self, disabled: Live[bool]) -> None:
        Widget.follow_data(self, "disabled", disabled, self.__disable)

    def __disable(self, disabled: object) -> None:
        node = node_of(self)
        if bool(disabled) == (Disabled in node.components) == self.disabled:
            return
        node.components.pop(Disabled, None)
        if disabled:
            node.components[Disabled] = Disabled()
        if node.panel is not None:
            if disabled:
                self.entity.insert(Disabled(), overwrite=False)
            else:
                self.entity.remove(Disabled)

    @property
    def hovered(self) -> bool:
        """Whether a pointer is on it."""
        return (entity := node_of(self).entity) is not None and Hovered in entity

    @property
    def pressed(self) -> bool:
        """Whether a pointer is pressing it."""
        mark = entity.get(Pressed) if (entity := node_of(self).entity) else None
        return mark is not None and bool(mark.selecting)

    @property
    def focused(self) -> bool:
        """Whether it has the keys."""
        return (entity := node_of(self).entity) is not None and Focus.of(entity).control is self

    def focus(self) -> None:
        """Give it the keys."""
        node_of(self).check_thread()
        Focus.of(self.entity).move_to(self, shown=True)

    def release_focus(self) -> None:
        """Give up the keys, if it has them."""
        node_of(self).check_thread()
        if self.focused:
            Focus.of(self.entity).move_to(None)

    def open_world_keyboard(self, kind: Literal["text", "number", "multiline"] = "text") -> None:
        """If it has the focus, open a keyboard by its panel, or call that back. It closes with the focus."""
        one_of(kind, KEYBOARDS, "kind")
        node_of(self).check_thread()
        if self.focused:
            Focus.of(self.entity).call_keyboard(kind)

    def on_add(self, entity: Entity) -> None:
        super().on_add(entity)
        if type(self).takes_text and (focus := entity.world.get_resource(Focus)):
            layout = getattr(self, "keyboard", "text")
            if isinstance(layout, str) and layout in KEYBOARDS:
                focus.prepare_keyboard(self, layout)

    def handle(self, event: PointerEvent) -> bool | None:
        """Take an event for it or for a plain widget in it. Button events are those of select only.

        Return true from a `Scroll` to keep it from the controls around this one.
        """
        return None

    def handle_key(self, stroke: Keystroke) -> bool | None:
        """Take a key while it has the focus. An escape takes the focus away, unless this returns true."""
        return None

    def handle_focus_change(self, focused: bool) -> None:
        """Called when it has got the focus, and when it has lost it."""

    def point_of(self, event: PointerEvent) -> tuple[float, float]:
        """Where the pointer is, in pixels from this widget's top left corner, also when dragged outside.

        In a drag only the hand counts: if the user is moved, it is where the pointer would have been.
        """
        if isinstance(event, DragEvent):
            return self.__pixels_of(event.point, event, event.probe)
        return self.__pixels_of(event.hit.point)

    def start_of(self, event: DragEvent) -> tuple[float, float]:
        """Where the press was that led to a drag, in the pixels of `point_of`."""
        return self.__pixels_of(event.point - event.offset, event)

    def __pixels_of(
        self, point: Vec3, drag: DragEvent | None = None, probe: Probe | None = None
    ) -> tuple[float, float]:
        node = node_of(self)
        if (shape := node.mounted().shape()) is None:
            return 0.0, 0.0
        # A tip's probe stays on the surface whatever the user does.
        foothold = (
            node.mounted().footholds.get(drag.pointer) if drag and not isinstance(drag.probe, Tip) else None
        )
        if foothold and (correction := foothold.correction()):
            point, probe = correction.to_world(point), probe and moved_by(probe, correction)
        x, y = shape.to_pixels((shape.pointed_at(probe) if isinstance(probe, Ray) else None) or point)
        left, top, _, _ = node.scrolled_rect()
        return x - left, y - top

    def tint(self, color: ColorLike) -> Color:
        """The colour as its state has it: faded when disabled, and shifted when hovered or pressed."""
        theme, color = node_of(self).mounted().theme, as_color(color)
        if is_disabled(self.entity):
            return theme.faded(color, 0.6)
        if self.pressed:
            return color.lerp((0, 0, 0, color.alpha), 0.25)
        if self.hovered:
            pale = sum(color[:3]) > 2.2
            return (
                color.lerp((0, 0, 0, color.alpha), 0.08) if pale else color.lerp((1, 1, 1, color.alpha), 0.16)
            )
        return color

    def fade_if_disabled(self, color: ColorLike) -> Color:
        """Like `tint`, for the parts that do not show whether it is hovered or pressed."""
        return (
            node_of(self).mounted().theme.faded(color, 0.6) if is_disabled(self.entity) else as_color(color)
        )


class ValueControl(Control, Generic[T]):
    """The base of controls that have a `value`.

    A subclass calls `change_value` for the user's input, and `commit_value` at the end of a gesture.
    Those call `on_change(value)` and `on_commit(old, new)`. The value may be a function, which it
    then follows, or a `bind`, which it also sets.
    """

    def __init__(
        self,
        *children: Widget,
        value: Live[T],
        on_change: Callable[[T], object] | None = None,
        on_commit: Callable[[T, T], object] | None = None,
        disabled: Live[bool] = False,
        name: str | None = None,
        **style: Unpack[StyleOptions],
    ) -> None:
        self.__on_change = checked(on_change, "on_change", "value")
        self.__on_commit = checked(on_commit, "on_commit", "old", "new")
        self.__value = self.__seen = self.__first_value(value)
        super().__init__(*children, disabled=disabled, name=name, **style)
        type(self).adapt_to_value(self)

    @property
    def value(self) -> T:
        """What it is set to. Setting it calls no callback, but does set what it is bound to."""
        return self.__value

    @value.setter
    def value(self, value: Live[T]) -> None:
        if callable(value):
            self.__show(self.__first_value(value))
            return
        value = type(self).coerce_to_value(self, value)
        if (source := node_of(self).sources.get("value")) and isinstance(source.read, Binding):
            try:
                source.read.set(value)
            except Exception as error:
                source.explain(error, "takes")
                raise
            self.__seen = value
        self.__show(value)

    def __first_value(self, value: Live[T]) -> T:
        if not callable(value):
            return type(self).coerce_to_value(self, value)
        follow(node_of(self), "value", value, self.__take_value)
        try:
            return type(self).coerce_to_value(self, type(self).value_for_data(self, value()))
        except Exception as error:
            node_of(self).sources["value"].explain(error)
            raise

    def __take_value(self, data: T) -> None:
        """A press keeps its value whatever the data does, and typed text gives way only to new data."""
        if data is self.__value is self.__seen:
            return
        value = type(self).coerce_to_value(self, type(self).value_for_data(self, data))
        is_news = _differ(value, self.__seen)
        if (is_news or _differ(value, self.__value)) and not self.__is_in_use(is_news):
            self.__seen = value
            self.__show(value)

    def __is_in_use(self, despite_typing: bool) -> bool:
        typist = Focus.of(self.entity).control
        typing = typist is not None and type(typist).takes_text and node_of(self) in node_of(typist).lineage()
        return Pressed in self.entity or (typing and not (despite_typing and typist is self))

    def __show(self, value: T) -> None:
        if _differ(value, self.__value):
            self.__value = value
            type(self).adapt_to_value(self)

    @property
    def on_change(self) -> Callable[[T], object] | None:
        """What is called with each value that the user gives it."""
        return self.__on_change

    @on_change.setter
    def on_change(self, on_change: Callable[[T], object] | None) -> None:
        self.__on_change = checked(on_change, "on_change", "value")

    @property
    def on_commit(self) -> Callable[[T, T], object] | None:
        """What is called with the old and the new value, once for each gesture."""
        return self.__on_commit

    @on_commit.setter
    def on_commit(self, on_commit: Callable[[T, T], object] | None) -> None:
        self.__on_commit = checked(on_commit, "on_commit", "old", "new")

    def change_value(self, value: T, *, commit: bool = False) -> None:
        """Set the value for the user, and call `on_change` if it is new. `commit` ends the gesture too."""
        old, value = self.__value, type(self).coerce_to_value(self, value)
        if _differ(value, old):
            self.value = value
            call(self.entity.world, self.__on_change, value)
        if commit:
            ValueControl.commit_value(self, old)

    def commit_value(self, old: T) -> None:
        """End a gesture that began at the value `old`, and call `on_commit` if it has another now."""
        if _differ(old, self.__value):
            call(self.entity.world, self.__on_commit, old, self.__value)

    def coerce_to_value(self, value: T) -> T:
        """Override it to correct or refuse a value, before that is set. It gets the first one too."""
        return value

    def value_for_data(self, data: T) -> T:
        """Override it to make what a function or binding gives fit to be shown, as by clamping it."""
        return data

    def adapt_to_value(self) -> None:
        """Called when it has a new value, and once by `__init__`. By default it repaints."""
        self.repaint()

    def point_for_value(self, value: T) -> tuple[float, float] | None:
        """The pixels, as in `point_of`, to which a drag goes for a value. It lets the Driver drag to one."""
        return None


def _differ(one: object, other: object) -> bool:
    if isinstance(one, np.ndarray) or isinstance(other, np.ndarray):
        return not np.array_equal(np.asarray(one), np.asarray(other))
    return one != other


def key_as_if_ltr(widget: Widget, stroke: Keystroke) -> str | None:
    """Left and right change places in a mirrored widget, so that the arrows go as they point."""
    if node_of(widget).direction() == "rtl" and stroke.key in ("left", "right"):
        return "left" if stroke.key == "right" else "right"
    return stroke.key


def activates(stroke: Keystroke) -> bool:
    return stroke.key == "enter" or stroke == Keystroke(text=" ")


def arrow_step(widget: Widget, stroke: Keystroke) -> int:
    """1 for an arrow to the next thing, and -1 for one to the previous."""
    key = key_as_if_ltr(widget, stroke)
    return (key in ("right", "down")) - (key in ("left", "up"))
