"""The path of a body that a hand or the user's code moves, as frames sample it and fixed steps need it."""

from raygrip.ecs import Time
from raygrip.scene import Vec3

from .poses import BodyPose

MAX_ACCELERATION = 400.0
"""In metres a second squared: more than an arm can do. Beyond it a move is a jump, which pushes nothing."""


class KinematicPath:
    """Its last two poses. Steps fall between frames, and taking the latest would make its speed flutter."""

    def __init__(self, pose: BodyPose, now: float) -> None:
        self.before = self._start = self.end = pose
        """`before` is where it was a frame earlier, even if it has jumped from there."""
        self._start_time = self._end_time = now
        self._speed = 0.0
        # The same by the real clock, as a hand moves on while time is paused. A jump takes no time.
        self._real_speed = self._real_seconds = 0.0

    def extend(self, pose: BodyPose, time: Time, reach: float, by_hand: bool, size: float) -> bool:
        """Add a frame's pose, and say whether it jumped. `reach` is its radius, and `size` is its mover's."""
        now, real = time.elapsed, time.real_delta
        seconds, limit = now - self._end_time, MAX_ACCELERATION * max(size, 1.0)
        travel = self.end.travel_to(pose, reach)
        speed, real_speed = (travel / span if span > 0 else 0.0 for span in (seconds, real))
        # Only a hand that has lost tracking is perfectly still, and it comes back somewhere else.
        sudden = speed - self._speed > limit * seconds or (by_hand and not self._speed)
        moved = not pose.is_near(self.end)
        jumped = moved and (sudden or seconds <= 0)
        self._real_seconds = 0.0 if real_speed - self._real_speed > limit * real else real
        self.before, self._real_speed = self.end, real_speed
        self._start, self._start_time = pose if jumped else self.end, self._end_time
        self.end, self._end_time, self._speed = pose, now, speed if moved else 0.0
        return jumped

    def carry(self, start: BodyPose, end: BodyPose) -> None:
        poses = self.before, self._start, self.end
        self.before, self._start, self.end = (pose.carried(start, end) for pose in poses)

    def velocity_at(self, point: Vec3) -> Vec3:
        """That of a point of the body in the last frame."""
        if not self._real_seconds:
            return Vec3()
        was = BodyPose(point, self.end.rotation).carried(self.end, self.before).position
        return (point - was) / self._real_seconds

    def at(self, time: float) -> BodyPose:
        if time >= self._end_time or self._start == self.end:
            return self.end
        fraction = (time - self._start_time) / (self._end_time - self._start_time)
        return self._start.blend(self.end, max(fraction, 0.0))
