"""The numbers that decide how pointing, pressing and grabbing feel."""

import math
from dataclasses import dataclass, fields

from raygrip._base.checks import number, positive


@dataclass(slots=True, kw_only=True)
class Feel:
    """One resource of settings, which can be changed at any time: `app.feel.ray_length = 30`.

    Lengths are in metres and times in seconds.
    """

    button_on: float = 0.6
    """A trigger or squeeze is pressed from this value..."""
    button_off: float = 0.4
    """...and released below this one."""

    ray_length: float = 10.0
    aim_help: bool = True
    """Steady controllers' rays. It never alters `Input`."""
    smoothing_hz: float = 1.5
    """The cut-off frequency of the one-euro filter on a ray that is held still."""
    smoothing_beta: float = 10.0
    """How many hertz the cut-off rises for each radian a second that the ray turns."""
    smoothing_lag_deg: float = 0.4
    """The furthest that smoothing may leave a ray behind."""
    pull_rewind: float = 0.15
    """A press aims where the ray did when the pull began, but no longer ago than this."""
    click_slack_deg: float = 1.5
    """A ray that slipped off its target by less than this still clicks."""
    double_click: float = 0.5
    long_press: float = 0.6
    """How long a press is held still before it opens a context menu."""

    ray_drag_deg: float = 1.5
    """How far a pressed ray moves before it drags."""
    tip_drag: float = 0.01
    mouse_drag_px: float = 4.0

    near_grab: float = 0.08
    """A hand this close to a grabbable takes it, whatever its ray points at."""
    push_speed: float = 2.0
    """How fast the stick pushes a thing that is held by ray, in its own distances a second."""
    throw_window: float = 0.08
    """A drop's velocity is measured over this long."""
    tracking_grace: float = 0.25
    """How long a grab outlasts a loss of tracking."""

    poke_radius: float = 0.005
    poke_depth: float = 0.005
    """A tip presses when it is this far into a surface..."""
    poke_release: float = 0.002
    """...and lets go this far back from there."""
    poke_near: float = 0.06
    """A tip this close to the front of something that can be poked takes over from the ray..."""
    poke_far: float = 0.09
    """...until it is this far from it."""

    pinch_on: float = 0.01
    """Thumb and index finger pinch when the gap between them is smaller than this..."""
    pinch_off: float = 0.015
    """...until it is wider than this."""
    dwell: float = 1.0
    """How long the gaze rests on something before it acts."""

    stick_dead_zone: float = 0.15
    stick_on: float = 0.7
    """A stick turns the user, or aims a teleport, from this value..."""
    stick_off: float = 0.3
    """...and is at rest again below this one."""
    snap_turn_deg: float = 45.0
    move_speed: float = 1.5
    step_height: float = 0.3
    """The highest step that a walk goes up or down, with `Locomotion.collide`."""
    vignette_deg: float = 25.0
    """How far from the middle of the view the vignette begins, at its narrowest."""
    teleport_range: float = 8.0
    """How far the arc reaches at best, to a point as high as the hand."""
    teleport_fade: float = 0.1
    """How long the view takes to go dark, and again to come back."""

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
