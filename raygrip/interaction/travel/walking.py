"""Walking among solid things. Points are in tracking space."""

from __future__ import annotations

import math

from raygrip.ecs import Entity
from raygrip.feel import Feel
from raygrip.scene import Quat, Vec3

from ..teleport import HEAD_RADIUS, greatest_climb, judge
from .rig import LEVEL, UP, Place, Rig, place_on
from .surroundings import Surroundings

RADIUS = 0.2
"""Of the balls that make up the body, from a step's height to the top of the head."""
SKIN = 1e-5
"""They stop this short of a wall, so that sliding along it does not touch it."""
STRIDE, MOST_STRIDES = 0.1, 50
"""The ground is looked at this often, however long the frame."""
CRACK = 0.15
"""A gap or a steep patch that is narrower than this is stepped over."""
LEAN = 0.5
"""A head may be this far out over an edge, while the feet are still on the ground."""
EASING = 0.06
"""The time constant with which the eyes follow the ground's height."""
HESITATION = 0.5
"""How long the user must push against a drop before they are taken down it."""
_AROUND = [Vec3.from_angles(azimuth_deg=10 + 45 * n) * reach for reach in (RADIUS, LEAN) for n in range(8)]


class Walker:
    def __init__(self, rig: Rig) -> None:
        self._rig = rig
        self._stood = Vec3()  # where the feet last were, which is not under a head that leans over an edge
        self.reset()

    def reset(self) -> None:
        self._owed = 0.0  # how far the ground is above the user's floor, which has yet to follow
        self._pushed_for = 0.0

    def walk(self, offset: Vec3, seconds: float, may_jump: bool) -> tuple[Vec3, Place | None]:
        """Go as far as things allow. Returns that, and where to teleport to if the user insists on a drop.

        That needs a teleport which they `may_jump` back by, unless they are in the air already.
        """
        body = _Body(self._rig, self._rig.floor + self._owed)
        feet, count = body.footing(self._stood), math.ceil(offset.length / STRIDE - 1e-9) or 1
        wish, held_back = offset / count, False
        for _ in range(min(count, MOST_STRIDES)):
            step = body.stride(feet, wish) if feet else body.slide(wish)
            body.moved += step
            held_back = step.length < wish.length / 2
        self._stood, self._owed = feet or self._stood, body.level - self._rig.floor
        self._pushed_for = self._pushed_for + seconds if feet is None or (held_back and may_jump) else 0.0
        below = None
        if self._pushed_for >= HESITATION:
            self._pushed_for = 0.0
            below = body.foot_of_drop(feet, wish.normalized()) if feet else body.ground_below()
        self._rig.shift(body.moved)
        return body.moved, below

    def settle(self, seconds: float, walking: bool) -> None:
        if not walking:
            self._pushed_for = 0.0
        if self._owed:
            rise = self._owed * (1 if abs(self._owed) < 1e-4 else -math.expm1(-seconds / EASING))
            self._rig.shift(UP * rise)
            self._owed -= rise


class _Body:
    """The user during one frame's walk, before the origin is moved."""

    def __init__(self, rig: Rig, level: float) -> None:
        self.moved = Vec3()
        self.level = level
        """The height of the ground that it stands on."""
        self._rig, self._around, self._feel = rig, Surroundings(rig), rig.world.resource(Feel)
        self._head, self._top = rig.head * LEVEL, rig.head.y - rig.floor + HEAD_RADIUS
        lowest = self._feel.step_height + RADIUS
        span = max(0.0, self._top - RADIUS - lowest)
        gaps = math.ceil(span / (1.5 * RADIUS))
        self._heights = [lowest + span * index / (gaps or 1) for index in range(gaps + 1)]

    def footing(self, stood: Vec3) -> Vec3 | None:
        """Where it has ground beneath it, if anywhere."""
        recent = [stood] if stood.distance(self._head) <= LEAN + SKIN else []
        places = (self._head, *recent, *(self._head + offset for offset in _AROUND))
        return next((place for place in places if self._ground_at(place) is not None), None)

    def stride(self, feet: Vec3, wish: Vec3) -> Vec3:
        """The step that walls and edges leave of a wish. It takes on the level of the ground there."""
        feet += self.moved
        step = self.slide(wish)
        if step.length < SKIN:
            return step
        level = self._ground_at(feet + step)
        if level is None and self._ground_at(feet + step + step.normalized() * CRACK) is not None:
            return step
        if level is None:
            step = self.slide(max((self._veer(feet, step, side) for side in (1, -1)), key=step.dot))
            level = self._ground_at(feet + step)
        if level is None or self._bumps_head(step, level):
            return Vec3()
        self.level = level
        return step

    def slide(self, wish: Vec3) -> Vec3:
        """As much of it as goes up to walls and along them."""
        gone, rest = Vec3(), wish
        for _ in range(3):
            if rest.length < SKIN:
                break
            start = self._head + self.moved + gone
            walls = [self._wall(start + UP * (self.level + height), rest) for height in self._heights]
            if not any(walls):
                return gone + rest
            distance, normal = min(filter(None, walls))
            closing = max(SKIN, -rest.normalized().dot(normal))
            free = rest.normalized() * max(0.0, distance - 2 * SKIN / closing)
            gone, rest = gone + free, rest - free
            rest -= normal * rest.dot(normal)
            if rest.dot(wish) <= 0:  # a corner
                break
        return gone

    def foot_of_drop(self, feet: Vec3, direction: Vec3) -> Place | None:
        leap = direction * (2 * RADIUS)
        above = feet + self.moved + leap + UP * (self.level + self._heights[0])
        ground = self._around.ray(above, above._replace(y=self.level - greatest_climb(self._feel)))
        if ground and ground.point.y < self.level - self._feel.step_height and self.slide(leap) == leap:
            return judge(self._around, self._rig.head, ground).landing
        return None

    def ground_below(self) -> Place | None:
        head = self._rig.head + self.moved
        ground = self._around.ray(head, head - UP * 1000)
        return (
            place_on(ground.entity, self._rig.to_world(ground.point)) if ground and ground.is_ground else None
        )

    def _ground_at(self, place: Vec3) -> float | None:
        """Its height, if that is within a step. It is looked for from higher up, to see what is too high."""
        reach = self._feel.step_height + SKIN
        ground = self._around.ray(
            place + UP * (self.level + reach + RADIUS), place + UP * (self.level - reach)
        )
        return (
            ground.point.y if ground and ground.is_ground and ground.point.y <= self.level + reach else None
        )

    def _veer(self, feet: Vec3, step: Vec3, side: int) -> Vec3:
        """What is left of a step when it is turned to one side just far enough to stay on the ground."""
        best, low, high, angle = Vec3(), 0.0, 88.0, 88.0
        for _ in range(9):
            turned = Quat.from_euler(yaw_deg=side * angle) * step * math.cos(math.radians(angle))
            if self._ground_at(feet + turned) is not None:
                best, high = turned, angle
            elif angle == high:
                break
            else:
                low = angle
            angle = (low + high) / 2
        return best

    def _bumps_head(self, step: Vec3, level: float) -> bool:
        place = self._head + self.moved + step + UP * self._top
        below, above = place + UP * (self.level - HEAD_RADIUS), place + UP * level
        return level > self.level + SKIN and self._around.ray(below, above) is not None

    def _wall(self, center: Vec3, step: Vec3) -> tuple[float, Vec3] | None:
        """How far one ball can go, and the level normal of what stops it."""
        around, passed = self._around, set[Entity]()

        def counts(entity: Entity) -> bool:
            return entity not in passed and around.is_solid(entity)

        touch = around.sweep(center, center + step, RADIUS)
        if touch and not touch.distance:  # the user has leaned into it, and may come no nearer
            while (near := around.ball(center, RADIUS, counts)) and near.distance <= 2 * SKIN:
                passed.add(near.entity)  # or is inside, and may leave
            touch = around.sweep(center, center + step, (near.distance if near else RADIUS) - SKIN, counts)
        if touch is None:
            return None
        normal = (center + step.normalized() * touch.distance - touch.point) * LEVEL
        return touch.distance, (normal if normal.length > 1e-9 else -step).normalized()
