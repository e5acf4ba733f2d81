"""The plugin, and the gestures that open it."""

from __future__ import annotations

import math
from collections.abc import Iterator

from raygrip import ui
from raygrip.ecs import Close, Entity, PostUpdate, Res, Stage, World, WorldError, group
from raygrip.xr import Hand, Input

from .window import InspectorWindow

KEY = "f12"
HOLD_SECONDS = 1.0
"""For the gestures of the mouse and of bare hands, which could otherwise be made by accident."""
THUMB_TIP, INDEX_TIP, PINCH = 5, 10, 0.025


class Inspector:
    """A plugin that lets the user look into the running app and change it.

    ```python
    from raygrip.inspector import Inspector

    app.world.add_plugin(Inspector())
    ```

    F12 then opens and closes it, and so does a click of both sticks. The plugin is also a resource, so
    `app.world.resource(Inspector)` returns it.
    """

    def __init__(self) -> None:
        self._world: World | None = None
        self._window: InspectorWindow | None = None
        self._leaving: Iterator[bool] | None = None
        self._held_since: float | None = None

    def build(self, world: World) -> None:
        """Add the system that opens the inspector. `World.add_plugin` calls this."""
        if self._world is not None:
            raise WorldError("This Inspector belongs to another app. Make one for each.")
        self._world = world
        ui.Icon("x")  # which loads the icons now, and not in a frame
        world.insert_resource(self)
        world.add_systems(PostUpdate, group(self._update).after(Stage.SCRIPTS).before(Stage.PANELS))
        world.add_systems(Close, self._close_at_once)

    @property
    def is_open(self) -> bool:
        """Whether the inspector's panel is shown."""
        return self._window is not None

    @property
    def selected(self) -> Entity | None:
        """The selected entity, or None if the inspector is closed or nothing is selected."""
        return self._window.subject.entity if self._window else None

    def open(self, entity: Entity | None = None) -> None:
        """Show the panel beside the user's view, and select the entity if one is given."""
        if self._world is None:
            raise WorldError("The Inspector has no app yet. Write app.world.add_plugin(inspector) first.")
        if not isinstance(entity, Entity | None):
            raise TypeError(f"The Inspector shows an Entity, not {entity!r}. For a widget, pass its .entity.")
        if entity is not None and not (entity.alive and entity.world is self._world):
            raise WorldError(f"{entity} cannot be inspected, as it is not in this app.")
        if self._window is None:
            self._close_at_once()
            self._window = InspectorWindow(self._world, self.close)
        if entity is not None:
            self._window.subject.select(entity)

    def close(self) -> None:
        """Remove the panel, the outlines and the gizmo. The user's edits are kept."""
        window, self._window = self._window, None
        if window is not None:
            window.close()
            self._leaving = window.take_apart()

    def _close_at_once(self) -> None:
        self.close()
        while self._leaving:
            self._remove_more()

    def _remove_more(self) -> None:
        if self._leaving and not next(self._leaving, False):
            self._leaving = None

    def _update(self, given: Res[Input]) -> None:
        if self._is_called(given):
            self.close() if self._window else self.open()
        elif self._window and not self._window.is_whole:  # the app has despawned it
            self.close()
        elif self._window:
            self._window.update()
        elif self._leaving:
            self._remove_more()

    def _is_called(self, given: Input) -> bool:
        left, right, mouse = given.left, given.right, given.mouse
        if given.typed and any(stroke.key == KEY for stroke in given.typed):
            return True
        for one, other in (left.stick_click, right.stick_click), (left.trackpad_click, right.trackpad_click):
            if one.held and other.held and (one.pressed or other.pressed):
                return True
        by_hands = left.joints is not None and all(_pinches_overhead(hand, given) for hand in (left, right))
        if not (by_hands or (mouse.left.held and mouse.right.held)):
            self._held_since = None
        elif self._held_since is None:
            self._held_since = given.time
        elif given.time - self._held_since >= HOLD_SECONDS:
            self._held_since = math.inf  # once for each hold
            return True
        return False


def _pinches_overhead(hand: Hand, given: Input) -> bool:
    if hand.joints is None or not given.focused or hand.joints[INDEX_TIP, 1] < given.head.position.y:
        return False
    return math.dist(hand.joints[THUMB_TIP, :3], hand.joints[INDEX_TIP, :3]) < PINCH
