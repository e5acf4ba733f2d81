"""The numbers that decide how pointing, pressing and grabbing feel."""

import math
from dataclasses import dataclass, fields

from raygrip._base.checks import number, positive


@dataclass(slots=True, kw_only=True)
class Feel:
    """The thresholds and speeds of pointing, pressing, grabbing and moving.

    An app's `Feel` is `app.feel`, and can be changed at any time. Lengths are in metres at the user's own
    scale. Of a pair such as `button_off` and `button_on`, the lower one cannot be set above the higher.

    ```python
    app.feel.ray_length = 30
    app.feel.snap_turn_deg = 30
    ```
    """

    button_on: float = 0.6
    """The value, from 0 to 1, at which a trigger or squeeze button counts as pressed."""
    button_off: float = 0.4
    """The value below which a pressed trigger or squeeze button is released."""

    ray_length: float = 10.0
    """How far the ray of a built-in pointer reaches, in metres."""
    aim_help: bool = True
    """Whether rays are steadied, as the next five settings describe."""
    smoothing_hz: float = 1.5
    """The cut-off frequency of the one-euro filter that smooths a ray, while the ray is still."""
    smoothing_beta: float = 10.0
    """How much that cut-off frequency rises with the ray's turning speed, in Hz per rad/s."""
    smoothing_lag_deg: float = 0.4
    """The largest angle by which the smoothed ray may lag behind the real one."""
    pull_rewind: float = 0.15
    """A press aims where the ray did when the trigger began to move, at most this many seconds ago."""
    click_slack_deg: float = 1.5
    """A ray that slips off the pressed entity by less than this angle still clicks."""
    double_click: float = 0.5
    """The longest pause within a double click, in seconds."""
    long_press: float = 0.6
    """How many seconds a press must be held still to open a context menu."""

    ray_drag_deg: float = 1.5
    """How far a pressed ray must move to start a drag."""
    tip_drag: float = 0.01
    """How far a poking fingertip or controller tip must move to start a drag, in metres."""
    mouse_drag_px: float = 4.0
    """How far the mouse must move to start a drag, in pixels."""

    near_grab: float = 0.08
    """A hand within this many metres of a grabbable entity grabs it directly, without the ray."""
    push_speed: float = 2.0
    """How fast the stick pushes an object that is held by ray, in multiples of its distance per second."""
    throw_window: float = 0.08
    """The velocity of a dropped object is measured over this many seconds."""
    tracking_grace: float = 0.25
    """How many seconds a grab survives after the hand loses tracking."""

    poke_radius: float = 0.005
    """The radius of the tip that pokes, in metres."""
    poke_depth: float = 0.005
    """How far a tip must go into a surface to press it, in metres."""
    poke_release: float = 0.002
    """How far a tip must then move back to release, in metres."""
    poke_near: float = 0.06
    """A hand switches from its ray to its tip within this many metres of a surface that can be poked."""
    poke_far: float = 0.09
    """The hand switches back to its ray at this distance, in metres."""

    pinch_on: float = 0.01
    """A pinch begins when the gap between thumb and index finger is below this, in metres."""
    pinch_off: float = 0.015
    """A pinch ends when the gap is wider than this, in metres."""
    dwell: float = 1.0
    """How many seconds the gaze must rest on an entity to click or grab it."""

    stick_dead_zone: float = 0.15
    """Stick deflections below this, from 0 to 1, do not walk, scroll or push."""
    stick_on: float = 0.7
    """The deflection at which a stick turns the user or starts to aim a teleport."""
    stick_off: float = 0.3
    """The deflection below which that stick counts as released."""
    snap_turn_deg: float = 45.0
    """How far one flick of the stick turns the user."""
    move_speed: float = 1.5
    """The walking speed at full deflection, in metres per second."""
    step_height: float = 0.3
    """The highest step that the user walks up or down with `Locomotion.collide`, in metres."""
    vignette_deg: float = 25.0
    """The angle from the centre of the view at which the vignette begins, when it is narrowest."""
    teleport_range: float = 8.0
    """How far the teleport arc reaches at best, in metres, to a point as high as the hand."""
    teleport_fade: float = 0.1
    """How many seconds a teleport takes to fade out, and again to fade in. 0 turns the fade off."""

    def __setattr__(self, name: str, value: object) -> None:
        if name in _NUMBERS:
            value = number(value, f"Feel.{name}", 0, 1 if name.startswith(("button", "stick")) else math.inf)
            if name in ("poke_radius", "teleport_range"):
                positive(value, f"Feel.{name}")
            self._check_order(name, value)
        object.__setattr__(self, name, value)

    def __setstate__(self, state: tuple[None, dict[str, object]]) -> None:
        """A pickle from an earlier release lacks the later settings."""
        for field in fields(self):
            object.__setattr__(self, field.name, state[1].get(field.name, field.default))

    def _check_order(self, name: str, value: float) -> None:
        for pair in _ORDERED:
            # While it is being made, the other of the two may not be there yet.
            low, high = (value if one == name else getattr(self, one, None) for one in pair)
            if low is not None and high is not None and low > high:
                raise ValueError(
                    f"Feel.{pair[0]} ({low:g}) cannot be above Feel.{pair[1]} ({high:g}). "
                    f"Change {pair[pair[0] == name]} first."
                )


_NUMBERS = frozenset(field.name for field in fields(Feel) if field.type is float)
_ORDERED = (
    ("button_off", "button_on"),
    ("poke_release", "poke_depth"),
    ("poke_near", "poke_far"),
    ("pinch_on", "pinch_off"),
    ("stick_off", "stick_on"),
)
