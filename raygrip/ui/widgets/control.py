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
    """An event that requests haptic feedback for the hand that holds a pointer.

    `kind` is "hover", "press", "detent" (one step of a slider) or "grab".
    """

    pointer: Entity
    kind: Literal["hover", "press", "detent", "grab"]


class Control(Widget):
    """The base class of widgets that receive pointer events and keys.

    Override `handle` and `handle_key`. A control is repainted when its state, such as `hovered`, changes.
    """

    focusable: ClassVar[bool] = True
    takes_text: ClassVar[bool] = False
    """Whether this is a text field, which gets the keyboard focus on a press and draws its own focus.

    A virtual keyboard is prepared for it in advance, of the kind in its `keyboard` attribute or else "text".
    """
    gives_feedback: ClassVar[bool] = True
    """Whether hovering over the control or pressing it gives haptic feedback."""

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
        """Whether the control and its children are faded and ignore input. It can be set to a function."""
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
        """Whether a pointer is over the control."""
        return (entity := node_of(self).entity) is not None and Hovered in entity

    @property
    def pressed(self) -> bool:
        """Whether a pointer is pressing the control."""
        mark = entity.get(Pressed) if (entity := node_of(self).entity) else None
        return mark is not None and bool(mark.selecting)

    @property
    def focused(self) -> bool:
        """Whether the control has the keyboard focus."""
        return (entity := node_of(self).entity) is not None and Focus.of(entity).control is self

    def focus(self) -> None:
        """Give the control the keyboard focus."""
        node_of(self).check_thread()
        Focus.of(self.entity).move_to(self, shown=True)

    def release_focus(self) -> None:
        """Give up the keyboard focus, if the control has it."""
        node_of(self).check_thread()
        if self.focused:
            Focus.of(self.entity).move_to(None)

    def open_world_keyboard(self, kind: Literal["text", "number", "multiline"] = "text") -> None:
        """Open the virtual keyboard next to the panel, or move it there if it is already open.

        This does nothing unless the control has the focus. The keyboard closes when the focus is lost.
        """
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
        """Override this to receive pointer events on the control, or on children that are not controls.

        Only the select button is reported. Return true for a `Scroll` to keep it from enclosing controls.
        """
        return None

    def handle_key(self, stroke: Keystroke) -> bool | None:
        """Override this to receive keys while focused. Escape releases the focus unless you return true."""
        return None

    def handle_focus_change(self, focused: bool) -> None:
        """Override this to be told when the control gains or loses the keyboard focus."""

    def point_of(self, event: PointerEvent) -> tuple[float, float]:
        """Return the pointer's position in pixels from the widget's top left corner, even outside the widget.

        During a drag, only the hand's own motion counts. Moving the user through the world has no effect.
        """
        if isinstance(event, DragEvent):
            return self.__pixels_of(event.point, event, event.probe)
        return self.__pixels_of(event.hit.point)

    def start_of(self, event: DragEvent) -> tuple[float, float]:
        """Return the position of the press that began a drag, in the same coordinates as `point_of`."""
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
        """Adjust a colour to the control's state: faded if disabled, and shaded if hovered or pressed."""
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
        """Fade a colour if the control is disabled. Unlike `tint`, this ignores hovering and pressing."""
        return (
            node_of(self).mounted().theme.faded(color, 0.6) if is_disabled(self.entity) else as_color(color)
        )


class ValueControl(Control, Generic[T]):
    """The base class of controls that have a `value`, such as sliders and text fields.

    A subclass calls `change_value` for each input, which calls `on_change(value)`. At the end of a gesture it
    calls `commit_value`, which calls `on_commit(old, new)`. The value may be given as a function, which the
    control reads in each frame, or as a binding, which the control also writes.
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
        """The current value. Setting it updates a bound object, but calls no callback."""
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
        """The callback that receives the new value each time the user changes it."""
        return self.__on_change

    @on_change.setter
    def on_change(self, on_change: Callable[[T], object] | None) -> None:
        self.__on_change = checked(on_change, "on_change", "value")

    @property
    def on_commit(self) -> Callable[[T, T], object] | None:
        """The callback that receives the old and the new value when a gesture, such as a drag, ends."""
        return self.__on_commit

    @on_commit.setter
    def on_commit(self, on_commit: Callable[[T, T], object] | None) -> None:
        self.__on_commit = checked(on_commit, "on_commit", "old", "new")

    def change_value(self, value: T, *, commit: bool = False) -> None:
        """Apply the user's input, and call `on_change` if it differs. `commit=True` also ends the gesture."""
        old, value = self.__value, type(self).coerce_to_value(self, value)
        if _differ(value, old):
            self.value = value
            call(self.entity.world, self.__on_change, value)
        if commit:
            ValueControl.commit_value(self, old)

    def commit_value(self, old: T) -> None:
        """End a gesture that began with the value `old`, and call `on_commit` if the value has changed."""
        if _differ(old, self.__value):
            call(self.entity.world, self.__on_commit, old, self.__value)

    def coerce_to_value(self, value: T) -> T:
        """Override this to convert or reject each value before it is stored, including the first."""
        return value

    def value_for_data(self, data: T) -> T:
        """Override this to adjust the result of a function or binding for display, such as by clamping."""
        return data

    def adapt_to_value(self) -> None:
        """Override this to react to a new value. `__init__` calls it too. The default repaints."""
        self.repaint()

    def point_for_value(self, value: T) -> tuple[float, float] | None:
        """Override this to tell the Driver where to drag for a value, in the coordinates of `point_of`."""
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
