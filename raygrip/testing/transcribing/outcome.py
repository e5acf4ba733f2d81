"""What an app has come to, as facts that can be compared between runs and asserted."""

from __future__ import annotations

import math
import traceback
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from numbers import Real
from typing import Any, Literal, TypeAlias

from raygrip import ui
from raygrip.ecs import Entity
from raygrip.interaction import Grabbable
from raygrip.interaction.handles import Handle
from raygrip.picking import Intangible
from raygrip.scene import GlobalTransform, Material, Quat, Transform
from raygrip.ui.engine.node import WidgetNode
from raygrip.ui.widgets.keyboard import VirtualKeyboard
from raygrip.ui.widgets.virtual import VirtualView

from ..script_driver import ScriptDriver
from . import source
from .naming import kind_of, names_of, widget_of

SETTLE_SECONDS = 1.0
RESTLESS_SECONDS = 1.1
"""What still changes in so long a time, such as a clock, is no outcome."""
MOST_ASSERTIONS = 6
NEAR, STANDS_NEAR, TURNED_DEG = 0.05, 0.35, 20.0

Aspect: TypeAlias = Literal[
    "value", "selected", "text", "position", "scale", "rotation", "color", "visible", "place", "row"
]
_ORDER = ("value", "selected", "text", "position", "place", "scale", "color", "visible", "row")


@dataclass(frozen=True)
class Fact:
    value: Any
    slack: float
    entity: Entity

    def agrees(self, other: Fact | None, share: float = 1.0) -> bool:
        if other is None or not self.slack or not other.slack:
            return other is not None and self.value == other.value
        if isinstance(self.value, tuple):
            measure: Any = source.degrees_between if isinstance(self.value, Quat) else math.dist
            return not measure(self.value, other.value) > self.slack * share
        return not abs(self.value - other.value) > self.slack * share


Facts: TypeAlias = dict[tuple[str, Aspect], Fact]
"""By the entity's path in the tree, which is the same in each run."""


@dataclass
class Outcome:
    facts: Facts = field(default_factory=dict)
    restless: set[tuple[str, Aspect]] = field(default_factory=set)
    error: Exception | None = None

    @staticmethod
    def settled(user: ScriptDriver, *, restless: bool = True) -> Outcome:
        try:
            user.wait(SETTLE_SECONDS)
            facts = facts_of(user)
            user.wait(RESTLESS_SECONDS * restless)
        except Exception:  # the app has closed, or fails only after what was recorded
            return Outcome(facts_of(user))
        return Outcome(facts, set(_changed(facts, facts_of(user), 0.1)))

    def differences(self, test: Outcome) -> list[str]:
        """How the test's outcome differs from this one, in words."""
        if self.error or test.error:
            same = _origin(self.error) == _origin(test.error)
            return [] if same else [f"the replay raised {_told(self.error)}, the steps {_told(test.error)}"]
        return [
            f"the {key[1]} of {key[0]} is {_shown(self.facts.get(key))} in the replay, "
            f"and {_shown(test.facts.get(key))} after the steps"
            for key in _changed(self.facts, test.facts, 1.0)
            if key not in self.restless and key[1] != "row"  # which depend on how far a list was scrolled
        ]

    def assertions(self, user: ScriptDriver, before: Facts) -> list[str]:
        """Code for what has changed, the most telling first."""
        keys = [key for key in _changed(before, self.facts, 1.0) if key not in self.restless]
        keys = [key for key in keys if key in self.facts and key[1] in _ORDER]
        keys.sort(key=lambda key: (key[1] == "row", key not in before, _ORDER.index(key[1])))
        rows = [key for key in keys if key[1] == "row"]
        keys = keys[: len(keys) - len(rows[1:])]  # one row shows that a list was scrolled or sorted
        keys = keys or [key for key in self.facts if key[1] == "text" and key not in self.restless][:1]
        known = {fact.value for key, fact in before.items() if key[1] == "text"}
        kept = {fact.value for key, fact in self.facts.items() if key[1] == "text"}
        claims = [_claim(user, key[1], self.facts[key]) for key in keys[: 4 * MOST_ASSERTIONS]]
        if not kept - known:
            claims[:0] = [f"{source.text(gone)} not in user.texts()" for gone in sorted(known - kept)[:1]]
        return [f"assert {claim}" for claim in dict.fromkeys(claims) if claim]


def facts_of(user: ScriptDriver) -> Facts:
    origin = user.app.origin
    x, _, z = origin.head[GlobalTransform].position
    place = origin.entity[Transform]
    facts: Facts = {
        ("the user", "place"): Fact((x, place.position.y, z), STANDS_NEAR, origin.entity),
        ("the user", "rotation"): Fact(place.rotation, TURNED_DEG, origin.entity),
        ("the user", "scale"): Fact(place.scale, 0.1 * place.scale.length, origin.entity),
    }
    roots = [entity for entity in user.app.world.entities if entity.parent is None]
    for path, entity in _walk(roots, ""):
        worn = origin.entity in entity.lineage()
        facts |= {(path, aspect): Fact(value, slack, entity) for aspect, value, slack in _read(entity, worn)}
    return facts


def _walk(entities: list[Entity], above: str) -> Iterator[tuple[str, Entity]]:
    """The app's own entities, without the toolkit's rays, gizmos, keyboards, tooltips and toasts."""
    seen: Counter[str] = Counter()
    for entity in entities:
        widget = entity[WidgetNode].widget if WidgetNode in entity else None
        passing = entity.name in ("tooltip", "toasts", "gizmo") or isinstance(widget, VirtualKeyboard)
        if passing or (widget is None and Intangible in entity and entity.name in (None, "socket preview")):
            continue
        if widget is None and not entity.name and not entity.children and Material not in entity:
            continue
        label = entity.name or (type(widget).__name__ if widget else "entity")
        path = f"{above}{label}{f'[{seen[label]}]' if seen[label] else ''}"
        seen[label] += 1
        yield path, entity
        yield from _walk(list(entity.children), f"{path}/")


def _read(entity: Entity, worn: bool) -> Iterator[tuple[Aspect, Any, float]]:
    if node := entity.get(WidgetNode):
        widget: Any = node.widget
        in_list = any(isinstance(above.widget, VirtualView) for above in node.lineage()[1:])
        if isinstance(widget, ui.ValueControl) and not in_list:
            span = abs(widget.max - widget.min) if isinstance(widget, ui.Slider) else 0.0
            yield "value", _plain(widget.value), 0.01 * span
        elif isinstance(widget, ui.Table | ui.Tree):
            yield "selected", _plain(widget.selected), 0.0
        elif entity.visible and not _is_mute(entity) and (text := node.text()):
            yield "row" if in_list else "text", text, 0.0
        if Grabbable not in entity:
            return
    if worn or Transform not in entity:
        return
    place = entity[Transform]
    if handle := next((part for part in entity.components if isinstance(part, Handle)), None):
        yield "value", handle.value, 0.02 * max(abs(handle.value), 0.5)
    yield "position", place.position, NEAR
    yield "scale", place.scale, 0.1 * place.scale.length
    yield "visible", entity.visible, 0.0
    if node is None:
        yield "rotation", place.rotation, TURNED_DEG
    if Material in entity:
        yield "color", tuple(entity[Material].color), 0.05


def _is_mute(entity: Entity) -> bool:
    """Whether it is part of a slider, whose number is compared with some slack as the slider's value."""
    return any(widget_of(above, ui.Slider) for above in entity.lineage())


def _plain(value: object) -> object:
    """What is equal between runs, as an instance of the script's own class is not."""
    if isinstance(value, tuple | list):
        return tuple(map(_plain, value))
    if isinstance(value, Real) and not isinstance(value, int):
        return float(value)
    return (
        value if type(value) in (str, int, bool, type(None)) else _Opaque(str(value).partition(" at 0x")[0])
    )


class _Opaque(str):
    """The text of a value that has no literal."""


def _literal(value: object) -> str | None:
    if isinstance(value, tuple | _Opaque) or (isinstance(value, float) and not math.isfinite(value)):
        return None
    return source.text(value) if isinstance(value, str) else repr(value)


def _claim(user: ScriptDriver, aspect: Aspect, fact: Fact) -> str | None:
    entity, value = fact.entity, fact.value
    if aspect in ("text", "row"):
        return f"{source.text(value)} in user.texts()"
    if aspect == "place":
        head = user.app.origin.head[GlobalTransform].position
        return f"user.app.origin.head[rg.GlobalTransform].position.distance({source.vector(head, 1)}) < 0.5"
    if not entity.alive or not (names := names_of(user, entity, by_parts=False)):
        return None
    found = names[0].entity
    if aspect in ("position", "scale"):
        return f"{found}[rg.Transform].{aspect}.distance({source.vector(value)}) < {fact.slack + 0.01:.1g}"
    if aspect == "color":
        return f"{found}[rg.Material].color == pytest.approx({source.vector(value)}, abs=0.06)"
    if aspect == "visible":
        return f"{'not ' * (not value)}{found}.visible"
    if WidgetNode in entity:
        read = f"{found}[ui.{kind_of(entity[WidgetNode].widget)}].{aspect}"
    else:
        kinds = (type(part).__name__ for part in entity.components if isinstance(part, Handle))
        read = f"{found}[rg.{next(kinds)}].value"
    if fact.slack:
        digits = -math.floor(math.log10(fact.slack))
        return f"{read} == pytest.approx({source.number(value, digits)}, abs={2 * fact.slack:.1g})"
    literal = _literal(value)
    return literal and f"{read} {'is' if value is None or isinstance(value, bool) else '=='} {literal}"


def _changed(one: Facts, other: Facts, share: float) -> list[tuple[str, Aspect]]:
    return [key for key in one | other if key not in one or not one[key].agrees(other.get(key), share)]


def _origin(error: Exception | None) -> object:
    """Its class and its line, as its message may hold numbers that differ a little."""
    if error is None:
        return None
    last = traceback.extract_tb(error.__traceback__)[-1]
    return type(error).__name__, last.filename, last.lineno


def _told(error: Exception | None) -> str:
    return "nothing" if error is None else f"{type(error).__name__} ({str(error).partition(chr(10))[0]})"


def _shown(fact: Fact | None) -> str:
    if fact is None:
        return "missing"
    if isinstance(fact.value, Quat):
        return f"({', '.join(source.angles(fact.value)) or 'none'})"
    return source.vector(fact.value) if fact.slack and isinstance(fact.value, tuple) else repr(fact.value)
