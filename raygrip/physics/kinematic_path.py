"""The path of a body that a hand or the user's code moves, as frames sample it and fixed steps need it."""

from .poses import BodyPose

MAX_ACCELERATION = 400.0
"""In metres a second squared: more than an arm can do. Beyond it a move is a jump, which pushes nothing."""


class KinematicPath:
    """Its last two poses. Steps fall between frames, and taking the latest would make its speed flutter."""

    def __init__(self, pose: BodyPose, now: float) -> None:
        self._start = self._end = pose
        self._start_time = self._end_time = now
        self._speed = 0.0

    def extend(self, pose: BodyPose, now: float, reach: float, by_hand: bool) -> bool:
        """Add a frame's pose, and say whether it jumped there. `reach` is the body's radius."""
        seconds = now - self._end_time
        travel = self._end.position.distance(pose.position) + reach * self._end.angle_to(pose)
        speed = travel / seconds if seconds > 0 else 0.0
        # Only a hand that has lost tracking is perfectly still, and it comes back somewhere else.
        sudden = speed - self._speed > MAX_ACCELERATION * seconds or (by_hand and not self._speed)
        moved = not pose.is_near(self._end)
        jumped = moved and (sudden or seconds <= 0)
        self._start, self._start_time = pose if jumped else self._end, self._end_time
        self._end, self._end_time, self._speed = pose, now, speed if moved else 0.0
        return jumped

    def at(self, time: float) -> BodyPose:
        if time >= self._end_time or self._start == self._end:
            return self._end
        fraction = (time - self._start_time) / (self._end_time - self._start_time)
        return self._start.blend(self._end, max(fraction, 0.0))
