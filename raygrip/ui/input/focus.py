"""Which control gets the keys."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from raygrip.ecs import BuiltIn, Entity, Hidden, World, inner
from raygrip.scene.limits import Limits
from raygrip.scene.visible_to import is_desktop_only
from raygrip.xr import Keyboard, Keystroke

from ..engine.node import node_of
from ..engine.preparations import BUDGET, Preparations
from ..keyboards import KeyboardLayout, Keyboards, offered

if TYPE_CHECKING:
    from ..widgets.control import Control

Layouts = tuple[KeyboardLayout, ...]


class Focus:
    """A resource. As on the web, a control that was pressed shows its focus only if it takes text.

    The desktop's own panels have a second one, so that two people do not take it from each other.
    """

    def __init__(
        self, world: World, make_keyboard: Callable[[str, Layouts], object], main: Focus | None = None
    ) -> None:
        self._main = main or self
        self.desktop: Focus = self if main else Focus(world, make_keyboard, self)
        self.typed_into = self
        """Of the main one: which of the two the physical keyboard serves."""
        self.control: Control | None = None
        self.shown = False
        self.keyboard: Entity | None = None
        """The one that is open in the world, until the focus moves."""
        self.keyboard_called = False
        """Whether that goes to the control at the end of the frame, once the head and panels are placed."""
        self._world = world
        self._keys = world.resource(Keyboard)
        self._make_keyboard = make_keyboard
        self._keyboards: dict[tuple[str, Layouts], Entity] = {}  # by kind, and layouts from the one it shows
        self._chosen: dict[Layouts, Layouts] = {}  # by those that a field offers
        self._kind = "text"  # of the last that was called

    @staticmethod
    def of(entity: Entity) -> Focus:
        focus = entity.world.resource(Focus)
        return focus.desktop if entity.world.get_resource(Limits) and is_desktop_only(entity) else focus

    def take_keys(self) -> None:
        """The desktop keeps them until it is left, lest a second Escape close a dialog in the headset."""
        if self is self.desktop:
            self._main.typed_into = self

    def leave_desktop(self) -> None:
        if self.typed_into is not self:
            self.typed_into = self
            self.desktop.move_to(None)

    def move_to(self, control: Control | None, *, shown: bool = False) -> None:
        before, self.control = self.control, control
        takes_text = control is not None and type(control).takes_text
        self.shown = control is not None and (shown or takes_text)
        self._keys.wants_text = self._main.shown or self.desktop.shown
        if control is not None:
            self.take_keys()
        if takes_text and not self.desktop.shown:  # nobody at the desktop is typing, so this field may
            self.leave_desktop()
        for changed in (before, control):
            if changed is not None:
                node_of(changed).ringed = changed is control and shown and not takes_text
                changed.repaint()
        if before is not control:
            try:
                self.close_keyboard()
                if before is not None:
                    type(before).handle_focus_change(before, False)
            finally:
                if control is not None and self.control is control:
                    if node_of(control).panel is None:  # the other's commit has removed it
                        self.move_to(None)
                    else:
                        type(control).handle_focus_change(control, True)

    def send(self, stroke: Keystroke) -> None:
        """A control that was removed keeps the focus until the next frame, but gets no more keys."""
        if self.control is not None and self.shown and node_of(self.control).panel is not None:
            used = self.control.handle_key(stroke)
            if stroke.key == "escape" and not used:
                self.move_to(None)

    def prepare_keyboard(self, control: Control, kind: str) -> None:
        lang = _lang_of(control)
        if any(self._kept((kind, layouts)) is None for layouts in _turns(self._offered(kind, lang))):
            Preparations.of(self._world).add((kind, lang), self._spawn_ahead(kind, lang))

    def switch_layout(self) -> None:
        """The user's choice holds for every field that offers the same layouts."""
        if self.control is not None and self.keyboard is not None:
            own = self._offered(self._kind, _lang_of(self.control))
            now = self._chosen.get(own, own)
            self._chosen[own] = now[1:] + now[:1]
            self.call_keyboard(self._kind)

    def call_keyboard(self, kind: str) -> None:
        if self is self.desktop:
            return
        own = self._offered(kind, _lang_of(self.control) if self.control else None)
        self._kind, which = kind, (kind, self._chosen.get(own, own))
        keyboard = self._kept(which) or self._spawn(which, self._make_keyboard(*which))
        if keyboard is not self.keyboard:
            self.close_keyboard()
            self.keyboard, keyboard.name, keyboard.visible = keyboard, "keyboard", True
        self.keyboard_called = True

    def close_keyboard(self) -> None:
        """It is kept for the next time, hidden and nameless."""
        keyboard, self.keyboard, self.keyboard_called = self.keyboard, None, False
        if keyboard is not None and not inner.is_despawned(keyboard):
            keyboard.name, keyboard.visible = None, False

    def _offered(self, kind: str, lang: str | None) -> Layouts:
        return () if kind == "number" else offered(self._world.get_resource(Keyboards) or Keyboards(), lang)

    def _kept(self, which: tuple[str, Layouts]) -> Entity | None:
        keyboard = self._keyboards.get(which)
        return None if keyboard is None or inner.is_despawned(keyboard) else keyboard

    def _spawn(self, which: tuple[str, Layouts], widget: object) -> Entity:
        keyboard = self._keyboards[which] = self._world.spawn(widget, Hidden(), BuiltIn())
        return keyboard

    def _spawn_ahead(self, kind: str, lang: str | None) -> Iterator[int]:
        for layouts in _turns(self._offered(kind, lang)):
            if self._kept((kind, layouts)) is None:
                widget = self._make_keyboard(kind, layouts)
                yield BUDGET
                if self._kept((kind, layouts)) is None:
                    self._spawn((kind, layouts), widget)
                    yield BUDGET


def _turns(layouts: Layouts) -> list[Layouts]:
    """The same round, from each of them."""
    return [layouts[start:] + layouts[:start] for start in range(max(len(layouts), 1))]


def _lang_of(control: Control) -> str | None:
    return next((node.style.lang for node in node_of(control).lineage() if node.style.lang), None)
