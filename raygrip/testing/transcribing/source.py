"""Python source for values, and the steps that are made of it."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass, field

from raygrip.scene import Quat, Vec3
from raygrip.xr import Side


@dataclass
class Deed:
    """One thing that the user did, from `start` to `end` on the recording's clock."""

    start: float
    end: float
    ways: list[str] = field(default_factory=list)
    """Code for it, the most readable first. With none, the step is left out unless it proves to matter."""
    exact: str = ""
    """Longer code that is nearer to what happened, for where that proves to matter."""
    side: Side | None = None
    bare: bool = False
    head: tuple[Vec3, Quat] | None = None


def text(value: str) -> str:
    """A literal in which what can be read stays as it is, and everything else is escaped."""
    quote = "'" if value.count('"') > value.count("'") else '"'
    escaped = (
        f"\\{each}" if each == quote else each if each in "'\"" else repr(each)[1:-1] for each in value
    )
    return quote + "".join(escaped) + quote


def number(value: float, digits: int = 2) -> str:
    return repr(round(float(value), digits) + 0.0).removesuffix(".0")


def vector(values: Iterable[float], digits: int = 2) -> str:
    return f"({', '.join(number(value, digits) for value in values)})"


def call(function: str, *arguments: str) -> str:
    return f"{function}({', '.join(filter(None, arguments))})"


def hand(side: Side) -> str:
    return 'side="left"' if side == "left" else ""


def angles(rotation: Quat) -> list[str]:
    """The arguments of `Quat.from_euler`, to the degree."""
    yaw, pitch = -rotation.forward.azimuth_deg, rotation.forward.elevation_deg
    right = (Quat.from_euler(yaw_deg=yaw, pitch_deg=pitch).inverse() * rotation) * (1, 0, 0)
    named = {"yaw": yaw, "pitch": pitch, "roll": math.degrees(math.atan2(right.y, right.x))}
    return [f"{name}_deg={round(angle)}" for name, angle in named.items() if round(angle)]


def turned_to(rotation: Quat) -> str:
    turns = angles(rotation)
    return f"rotation={call('rg.Quat.from_euler' if turns else 'rg.Quat', *turns)}"


def move(part: str, position: Vec3, rotation: Quat, seconds: float = 0.0) -> str:
    return call("user.move", text(part), vector(position), turned_to(rotation), f"seconds={number(seconds)}")


def degrees_between(one: Quat, other: Quat) -> float:
    cosine = abs(sum(a * b for a, b in zip(one, other, strict=True)))
    return math.degrees(2 * math.acos(min(1.0, cosine)))
