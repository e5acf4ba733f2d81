"""The numbers that decide how pointing, pressing and grabbing feel."""

from dataclasses import dataclass, fields

from raygrip.checks import number


@dataclass(slots=True)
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

    def __setattr__(self, name: str, value: object) -> None:
        if any(field.name == name and field.type is float for field in fields(self)):
            value = number(value, f"Feel.{name}", 0, 1 if name.startswith("button") else float("inf"))
        object.__setattr__(self, name, value)
