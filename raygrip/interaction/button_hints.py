"""Labels at a controller's buttons, for someone who has never held one."""

from __future__ import annotations

import math
from dataclasses import KW_ONLY, dataclass, fields

import numpy as np

from raygrip import ui
from raygrip._base import checks
from raygrip.ecs import Component, Entity, World
from raygrip.picking import Intangible
from raygrip.scene import GlobalTransform, Lines, Material, PointCloud, Transform, Vec3
from raygrip.scene.material import Overlay
from raygrip.xr import Hand, Input, Origin, Side
from raygrip.xr.input import SIDES

from .hand_models import button_places
from .pointing.hand_gestures import bare_joints
from .visuals import show

PIXEL_SIZE, ROW = 0.00045, 0.034
GAP = 0.055
"""From the controller's middle to the labels on either side."""
_INK = Material("#ffc857", unlit=True)
_LABEL: ui.StyleOptions = {
    "padding": (5, 14),
    "gap": 0,
    "border_radius": 14,
    "font_size": 26,
    "max_width": 420,
}
_INWARDS = ("secondary", "primary", "squeeze")
_OUTWARDS = ("stick", "menu", "trigger")
_FINGERS = {"trigger": "index finger", "squeeze": "middle finger"}
"""Of the buttons that are out of sight."""


@dataclass(frozen=True)
class ButtonHints(Component):
    """A component that shows labels beside the buttons of a controller.

    A label lights up while its button is used. The labels are hidden while the hand is bare or not tracked.
    To change the texts, insert a new `ButtonHints`.

    ```python
    app.spawn(rg.ButtonHints("right", trigger="Select", squeeze="Hold to steer"))
    ```
    """

    side: Side = "right"
    """Which controller is labelled: "left" or "right"."""
    _: KW_ONLY
    trigger: str = ""
    squeeze: str = ""
    stick: str = ""
    primary: str = ""
    """The label of the A or X button."""
    secondary: str = ""
    """The label of the B or Y button."""
    menu: str = ""

    requires = (Transform,)

    def __post_init__(self) -> None:
        checks.one_of(self.side, SIDES, "side")
        for field in fields(self):
            if not isinstance(text := getattr(self, field.name), str):
                raise TypeError(f"The hint for {field.name} must be a text, not {text!r}.")

    def on_insert(self, entity: Entity) -> None:
        entity.parent = entity.world.resource(Origin).hand(self.side)

    def on_discard(self, entity: Entity) -> None:
        if board := entity.get(_Board):
            board.root.despawn()
            entity.remove(_Board)


class _Board:
    """Two columns of labels that face the user, so that they never hide each other."""

    def __init__(self, entity: Entity, hints: ButtonHints) -> None:
        world, self._places = entity.world, button_places(hints.side)
        self.root = world.spawn(Transform(self._places["stick"]), ui.FaceUser(upright=False), parent=entity)
        self._lines, self._dots = (
            Lines(np.empty((0, 3)), width=0.0007),
            PointCloud(np.empty((0, 3)), size=0.004),
        )
        for marks in (self._lines, self._dots):  # on top, as a button may be on the far side
            world.spawn(marks, _INK, Intangible(), Overlay(), parent=self.root)
        self._labels: dict[str, tuple[ui.Panel, Vec3]] = {}
        outwards = 1 if hints.side == "right" else -1
        for way, column in ((-outwards, _INWARDS), (outwards, _OUTWARDS)):
            for row, button in enumerate(name for name in column if getattr(hints, name)):
                label = ui.Panel(
                    ui.Label(getattr(hints, button), font_weight="bold"), pixel_size=PIXEL_SIZE, **_LABEL
                )
                if button in _FINGERS:
                    label.add(ui.Label(_FINGERS[button], font_size=24))
                self._labels[button] = label, Vec3(way * GAP, (0.6 - row) * ROW, 0)
                world.spawn(label, Intangible(), parent=self.root)

    def update(self, hand: Hand) -> None:
        if not (show(self.root, bare_joints(hand) is None) and self.root.visible and self.root.parent):
            return
        theme = self.root.world.resource(ui.Theme)
        ends: list[Vec3] = []
        to_world, to_local = self.root.parent[GlobalTransform].to_world, self.root[GlobalTransform].to_local
        for button, (label, edge) in self._labels.items():
            used = (
                any(abs(axis) > 0.3 for axis in hand.stick)
                if button == "stick"
                else getattr(hand, button).held
            )
            if label.style.background != (fill := theme.accent if used else None):
                label.restyle(background=fill, color=theme.accent_text if used else None)
            place = edge + Vec3(math.copysign(label.rect.width * label.pixel_size / 2, edge.x), 0, 0)
            if label.entity[Transform].position != place:
                label.entity[Transform].position = place
            ends += edge, to_local(to_world(self._places[button]))
        points = np.array(ends).reshape(-1, 3)
        if points.shape != self._lines.points.shape or not np.allclose(points, self._lines.points, atol=1e-5):
            self._lines.update(points, np.arange(len(points)).reshape(-1, 2))
            self._dots.update(points[1::2])

    def is_whole(self) -> bool:
        return self.root.alive and all(label.entity.alive for label, _ in self._labels.values())


class HintKeeper:
    def __init__(self, world: World) -> None:
        self.hinted = world.query(Entity, ButtonHints)
        self._world = world

    def update(self) -> None:
        for entity, hints in self.hinted:
            board = entity.get(_Board)
            if board is None or not board.is_whole():
                if board is not None:
                    board.root.despawn()
                entity.insert(board := _Board(entity, hints))
            board.update(self._world.resource(Input).hand(hints.side))
