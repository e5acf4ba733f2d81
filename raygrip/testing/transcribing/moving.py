"""Notes travel, lost focus, the clutch, and the buttons and sticks that no other step accounts for."""

from __future__ import annotations

import math
from typing import NamedTuple

from raygrip.devices.scripted import GRIP_PITCH
from raygrip.ecs import Entity, On
from raygrip.interaction import Access, Clutch, Locomotion, Teleported
from raygrip.scene import GlobalTransform, Quat, Transform, Vec3
from raygrip.scene.space import heading_deg
from raygrip.xr import Side
from raygrip.xr.input import BUTTONS, SIDES

from . import source
from .notes import Notes
from .source import Deed, call, hand, number, vector

PATH_SLACK, PATH_SLACK_DEG = 0.03, 15.0
"""How far a hand may stray from a straight stroke before that is written as two."""


class _Sample(NamedTuple):
    time: float
    position: Vec3
    rotation: Quat


class BodyMoves:
    def __init__(self, notes: Notes) -> None:
        self._notes, self._app = notes, notes.user.app
        self._paths: dict[tuple[Side, str], list[_Sample]] = {}
        self._clutched: set[tuple[Side, str]] = set()
        self._engaged: set[Entity] = set()
        self._pushes: dict[Side, list[tuple[float, tuple[float, float]]]] = {}
        self._lost: dict[str, float] = {}
        self._had = {name: getattr(self._app.input, name) for name in ("focused", "present")}
        self._place = self._app.origin.entity[Transform].copy()
        self._turning: tuple[Deed, float] | None = None
        self._walking: Deed | None = None
        self._teleported = -1.0
        notes.listen(Teleported, self._teleport)

    def after_frame(self) -> None:
        self._travel()
        for side in SIDES:
            self._buttons(side)
            self._stick(side)
        engaged = {entity for entity, clutch in self._app.world.query(Entity, Clutch) if clutch.engaged}
        if engaged - self._engaged:
            self._clutched |= {key for key, path in self._paths.items() if len(path) <= 2}
        self._engaged = engaged
        for name, had in self._had.items():
            self._had[name] = has = getattr(self._app.input, name)
            if had and not has:
                self._lost[name] = self._notes.now
            elif has and name in self._lost:
                self._regain(name)

    def finish(self) -> None:
        for side, button in list(self._paths):
            self._release(side, button)
        for name in list(self._lost):
            self._regain(name)

    def _regain(self, name: str) -> None:
        start = self._lost.pop(name)
        away = number(max(0.02, self._notes.now - start))
        self._notes.add(exact=f"user.{name} = False\nuser.wait({away})\nuser.{name} = True", start=start)

    def _teleport(self, on: On[Teleported]) -> None:
        side, self._teleported = self._app.world.resource(Access).main_hand, self._notes.now
        self._pushes.pop(side, None)
        while self._notes.steps and (last := self._notes.steps[-1]).end > self._notes.now - 0.5:
            if last.ways or last.side != side:
                break
            self._notes.steps.pop()  # the push or the pinch that asked for it
        self._notes.add([call("user.teleport", vector(on.event.position))], side=side)

    def _travel(self) -> None:
        notes, given, before = self._notes, self._app.input, self._place
        self._place = now = self._app.origin.entity[Transform].copy()
        locomotion = self._app.world.get_resource(Locomotion)
        if locomotion is None or given.recentered or self._teleported == notes.now:
            return
        yaw, snap = heading_deg(now.rotation * before.rotation.inverse()), self._app.feel.snap_turn_deg
        last = notes.steps[-1] if notes.steps else None
        pushed = [side for side in SIDES if side in self._pushes or math.hypot(*given.hand(side).stick) > 0.2]
        if snap and abs(abs(yaw) - snap) < 0.01:
            step, total = self._turning if self._turning and self._turning[0] is last else (notes.add(), 0.0)
            total += math.copysign(snap, yaw)
            step.ways, step.end = [call("user.turn", number(total))] * bool(total), notes.now
            self._turning = step, total
        elif locomotion.smooth_move and pushed and now.position != before.position:
            if self._walking is None or self._walking is not last:
                self._walking = notes.add()
            x, _, z = self._app.origin.head[GlobalTransform].position
            self._walking.ways = [call("user.walk", vector((x, now.position.y, z)))]
            self._walking.end = notes.now
        else:
            return
        for side in pushed:
            notes.use(side, "stick")

    def _buttons(self, side: Side) -> None:
        read = self._app.input.hand(side)
        pointer = self._notes.hand(side)
        for button in BUTTONS:
            held = getattr(read, button).held
            if pointer.kind == "bare" and button in ("trigger", "squeeze"):
                held = (pointer.reading.select if button == "trigger" else pointer.reading.squeeze).held
            pose = read.aim if button == "trigger" else read.grip
            if held and pose.valid:
                turn = pose.rotation if button == "trigger" else pose.rotation * GRIP_PITCH.inverse()
                self._paths.setdefault((side, button), []).append(
                    _Sample(self._notes.now, pose.position, turn)
                )
            elif not held and (side, button) in self._paths:
                self._release(side, button)

    def _release(self, side: Side, button: str) -> None:
        path, clutched = self._paths.pop((side, button)), (side, button) in self._clutched
        self._clutched.discard((side, button))
        if not clutched and self._notes.used.get((side, button), -1) >= path[0].time:
            return
        first, *rest = corners = _corners(path)
        name, held = source.text(button), self._notes.now - first.time
        tap = call("user.press_button", name, hand(side), f"seconds={number(held, 1)}" * (held > 0.5))
        lines = [source.move(side, first.position, first.rotation)]
        if any(_strays(first, corner) > 1 for corner in rest) or (clutched and rest):
            lines.append(f"with {call('user.hold_button', name, hand(side))}:")
            for before, corner in zip(corners, rest, strict=False):
                lines.append(f"    {source.move(side, *corner[1:], corner.time - before.time)}")
        else:
            lines.append(tap)
        exact = "\n".join(lines)
        # A trigger or a grip is often pulled for no reason, and the other buttons hardly ever.
        ways = [exact] if clutched else [] if button in ("trigger", "squeeze") else [tap]
        self._notes.add(ways, "" if clutched else exact, side, first.time)

    def _stick(self, side: Side) -> None:
        stick, now = self._app.input.hand(side).stick, self._notes.now
        if math.hypot(*stick) > self._app.feel.stick_dead_zone:
            self._pushes.setdefault(side, []).append((now, stick))
        elif (pushes := self._pushes.pop(side, None)) and self._notes.used.get((side, "stick"), -1) < pushes[
            0
        ][0]:
            mean = [sum(push[axis] for _, push in pushes) / len(pushes) for axis in (0, 1)]
            lines = f"user.{side}.stick = {vector(mean)}", f"user.wait({number(now - pushes[0][0])})"
            exact = "\n".join([*lines, f"user.{side}.stick = (0, 0)", "user.step()"])
            self._notes.add(exact=exact, side=side, start=pushes[0][0])


def _strays(one: _Sample, other: _Sample) -> float:
    turned = source.degrees_between(one.rotation, other.rotation)
    return max(one.position.distance(other.position) / PATH_SLACK, turned / PATH_SLACK_DEG)


def _corners(path: list[_Sample]) -> list[_Sample]:
    """The few samples between which the hand moved evenly, by Ramer, Douglas and Peucker's method."""
    if len(path) < 3:
        return path
    first, last = path[0], path[-1]

    def error(index: int) -> float:
        share = (path[index].time - first.time) / ((last.time - first.time) or 1)
        even = _Sample(
            0, first.position.lerp(last.position, share), first.rotation.slerp(last.rotation, share)
        )
        return _strays(even, path[index])

    worst = max(range(1, len(path) - 1), key=error)
    return [first, last] if error(worst) <= 1 else _corners(path[: worst + 1])[:-1] + _corners(path[worst:])
