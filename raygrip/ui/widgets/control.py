"""The bases of the widgets that people operate."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, Generic, Literal, TypeVar, Unpack

from raygrip.ecs import Entity, Event
from raygrip.picking import Compound, Disabled, Hovered, PointerEvent, Pressed, Ray
from raygrip.picking.components import is_disabled
from raygrip.picking.events import DragEvent
from raygrip.scene import Color, ColorLike
from raygrip.scene.color import as_color
from raygrip.xr import Keystroke

from ..input.callbacks import call, checked
from ..input.focus import Focus
from ..painter import Painter
from ..style import StyleOptions
from ..widget import Widget

T = TypeVar("T")


@dataclass(frozen=True)
class Feedback(Event):
    """Asks for the feel of something to be given to the hand behind a pointer."""

    pointer: Entity
    kind: Literal["hover", "press", "detent", "grab"]


class Control(Widget):
    """A widget that takes pointer events and keys, and is repainted when its state changes."""

    focusable: ClassVar[bool] = True
    _takes_text: ClassVar[bool] = False
    _gives_feedback: ClassVar[bool] = True

    def __init__(
        self,
        *children: Widget,
        disabled: bool = False,
        name: str | None = None,
        **style: Unpack[StyleOptions],
    ) -> None:
        super().__init__(*children, name=name, **style)
        self._components[Compound] = Compound()
        self.disabled = disabled

    @property
    def disabled(self) -> bool:
        """A disabled control is faded, and neither it nor anything in it can be operated."""
        return Disabled in (self._entity if self._entity and self._entity.alive else self._components)

    @disabled.setter
    def disabled(self, disabled: bool) -> None:
        self._components.pop(Disabled, None)
        if disabled:
            self._components[Disabled] = Disabled()
        if self._surface is not None:
            if disabled:
                self.entity.insert(Disabled(), overwrite=False)
            else:
                self.entity.remove(Disabled)

    @property
    def hovered(self) -> bool:
        """Whether a pointer is on it."""
        return self._entity is not None and Hovered in self._entity

    @property
    def pressed(self) -> bool:
        """Whether a pointer is pressing it."""
        mark = self._entity.get(Pressed) if self._entity else None
        return mark is not None and bool(mark.selecting)

    @property
    def focused(self) -> bool:
        """Whether it has the keys."""
        return self._entity is not None and Focus.of(self._entity).control is self

    def focus(self) -> None:
        """Give it the keys."""
        self._check_thread()
        Focus.of(self.entity).move_to(self, shown=True)

    def handle(self, event: PointerEvent) -> bool | None:
        """Take an event for it or for a plain widget in it. Button events are those of select only.

        Return true from a `Scroll` to keep it from the controls around this one.
        """
        return None

    def handle_key(self, stroke: Keystroke) -> bool | None:
        """Take a key while it has the focus. An escape takes the focus away, unless this returns true."""
        return None

    def point_of(self, event: PointerEvent) -> tuple[float, float]:
        """Where the pointer is, in pixels from this widget's top left corner, also when dragged outside."""
        plane, point = self._mounted().plane(), event.hit.point
        if plane is None:
            return 0.0, 0.0
        if isinstance(event, DragEvent):
            point, ray = event.point, event.probe
            if isinstance(ray, Ray) and (closing := -ray.direction.dot(plane.normal)) > 0.05:
                point = ray.at(plane.height_of(ray.origin) / closing)
        x, y = plane.to_pixels(point)
        return x - self._rect.x, y - self._rect.y

    def tint(self, color: ColorLike) -> Color:
        """The colour as its state has it: faded when disabled, and shifted when hovered or pressed."""
        theme, color = self._mounted().theme, as_color(color)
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

    def _dimmed(self, color: ColorLike) -> ColorLike:
        """For parts that show only whether it is disabled."""
        return self._mounted().theme.faded(color, 0.6) if is_disabled(self.entity) else color

    def _paint_whole(self, painter: Painter) -> None:
        super()._paint_whole(painter)
        if self.focused and Focus.of(self.entity).shown and not self._takes_text:
            ring, radius = painter.rect.inset(-5, -5, -5, -5), self._style.border_radius + 5
            painter.box(
                ring, "transparent", radius=max(radius, 12), border=3, border_color=painter.theme.text
            )

    def _feel(self, pointer: Entity, kind: Literal["hover", "press", "detent"]) -> None:
        self.entity.world.trigger(Feedback(pointer, kind))

    def _focused(self) -> None:
        pass

    def _blurred(self) -> None:
        pass


class ValueControl(Control, Generic[T]):
    """`on_change(value)` fires for the user's input only, and `on_commit(old, new)` once for each gesture."""

    def __init__(
        self,
        *children: Widget,
        value: T,
        on_change: Callable[[T], object] | None,
        on_commit: Callable[[T, T], object] | None,
        disabled: bool,
        name: str | None,
        style: StyleOptions,
    ) -> None:
        self._on_change = checked(on_change, "on_change", "value")
        self._on_commit = checked(on_commit, "on_commit", "old", "new")
        self._value = self._checked(value)
        super().__init__(*children, disabled=disabled, name=name, **style)
        self._show_value()

    @property
    def value(self) -> T:
        """Setting it calls nothing."""
        return self._value

    @value.setter
    def value(self, value: T) -> None:
        value = self._checked(value)
        if value != self._value:
            self._value = value
            self._show_value()

    def _checked(self, value: T) -> T:
        return value

    def _show_value(self) -> None:
        self.repaint()

    def _change(self, value: T) -> None:
        if value != self._value:
            self.value = value
            call(self.entity.world, self._on_change, value)

    def _commit(self, old: T) -> None:
        if old != self._value:
            call(self.entity.world, self._on_commit, old, self._value)

    def _choose(self, value: T) -> None:
        """A whole gesture at once."""
        old = self._value
        self._change(value)
        self._commit(old)


def activates(stroke: Keystroke) -> bool:
    return stroke.key == "enter" or stroke == Keystroke(text=" ")


def arrow_step(stroke: Keystroke) -> int:
    """1 for an arrow to the next thing, and -1 for one to the previous."""
    return (stroke.key in ("right", "down")) - (stroke.key in ("left", "up"))
