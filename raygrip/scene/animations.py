"""Plays the animations of a model."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from raygrip._base import checks
from raygrip.ecs import Component, Entity, First, Time, World, WorldError
from raygrip.ecs.entity import mark_all_changed
from raygrip.ecs.store import store_of

from .clips import COLUMN, TARGET, TIMES, WEIGHTS, Clip
from .columns import Floats, Rows
from .morphs import Morphs, number_of
from .table import TransformTable
from .transform import Transform


class _Bound(NamedTuple):
    """A clip, and what it moves in one model."""

    clip: Clip
    rows: Rows  # of each track, or -1
    moved: Rows
    morphs: list[tuple[Morphs, slice]]


class Animations(Component):
    """A component that plays the animations of a glTF model.

    `app.load` adds it to the root entity of a model that has animations. Nothing plays until you call `play`.
    Animations set the `Transform` and `Morphs` of the model's nodes at the start of each frame, so your own
    systems can override the result. They pause when `Time` is paused.

    ```py
    fox = app.load("Fox.glb")
    fox[rg.Animations].play("Walk")
    ```
    """

    _player: _Player
    _clips: Sequence[Clip]
    _nodes: Sequence[Entity]
    _morphs: dict[int, Morphs]  # by the place of their first weight
    _rest: Floats
    _rest_weights: Floats
    _weights: Floats
    _chosen: tuple[int, ...] = ()
    _bound: Sequence[_Bound] = ()
    _time, _duration, _speed, _loop, _removals = 0.0, 0.0, 1.0, True, 0
    _attached = False

    def __init__(self) -> None:
        raise TypeError("Animations come with a model that has some. Load one, and use model[Animations].")

    @property
    def names(self) -> list[str]:
        """The names of the animations. Unnamed ones are called "animation 0", "animation 1" and so on."""
        return [clip.name for clip in self._clips]

    def play(
        self, name: str | int | Sequence[str | int] | None = None, *, loop: bool = True, speed: float = 1.0
    ) -> None:
        """Play an animation in place of the current one.

        `name` is the animation's name or index, or a list of them to play together. The animation starts from
        its beginning, unless it is already playing. Without a `name`, the current animation resumes from
        `time`, or the first one starts. With `loop=False`, it plays once and keeps its last pose.

        Nodes that only the previous animation moved return to the pose that they have in the file.
        """
        if not self._attached:
            raise WorldError("These Animations cannot play, as their model is gone. Load it again.")
        speed, chosen = checks.number(speed, "speed"), self._chosen
        if name is not None:
            wanted = name if isinstance(name, list | tuple) and name else [name]
            chosen = tuple(number_of(each, self.names, "animation") for each in wanted)
        restart = name is not None and not (self.playing and chosen == self._chosen)
        self._choose(chosen)
        start, end = (0.0, self._duration) if speed >= 0 else (self._duration, 0.0)
        self._loop, self._speed = bool(loop), speed
        if restart or not self.playing:
            self.time = start if restart or self._time == end else self._time
        self._player.start(self)

    def stop(self) -> None:
        """Stop playing and keep the current pose. Calling `play()` resumes from the same time."""
        self._player.playing.pop(self, None)

    @property
    def playing(self) -> bool:
        """Whether an animation is playing. It becomes false when one that does not loop has ended."""
        return self in self._player.playing

    @property
    def time(self) -> float:
        """The current time in the animation, in seconds.

        Setting it poses the model at once, even while the animation is stopped.
        """
        return self._time

    @time.setter
    def time(self, time: float) -> None:
        time = checks.number(time, "time")
        self._choose(self._chosen)
        beyond = self._loop and self._duration and not 0 <= time <= self._duration
        self._time = time % self._duration if beyond else min(max(time, 0.0), self._duration)
        self._player.pose([self])

    @property
    def duration(self) -> float:
        """The length of the current animation in seconds, at speed 1.

        Until you play an animation, the first one is the current one.
        """
        return self._duration

    @property
    def speed(self) -> float:
        """The playback speed, where 1 is normal. A negative speed plays the animation backwards."""
        return self._speed

    @speed.setter
    def speed(self, speed: float) -> None:
        self._speed = checks.number(speed, "speed")

    def on_insert(self, entity: Entity) -> None:
        self._attached = True

    def on_discard(self, entity: Entity) -> None:
        self._attached = False
        self.stop()

    def __repr__(self) -> str:
        return f"<Animations {self.names}>"

    def _choose(self, chosen: tuple[int, ...]) -> None:
        if (chosen := chosen or (0,)) == self._chosen:
            return
        table = self._player.table
        with table.guard:
            self._find_rows(table)
            for clip, rows, moved, _ in self._bound:
                for (node, column, width, *_), row in zip(clip.tracks[:, :TIMES].tolist(), rows, strict=True):
                    if row >= 0:
                        table.local[row, column : column + width] = self._rest[node, column : column + width]
                self._player.note(moved)
            left = [morphs for bound in self._bound for morphs in bound.morphs]
            self._chosen, self._duration = chosen, max(self._clips[index].duration for index in chosen)
            self._find_rows(table)
        for morphs, span in left:
            morphs.weights = self._rest_weights[span]

    def _find_rows(self, table: TransformTable) -> None:
        """A node that is gone has the row -1, and is left out."""
        self._removals, self._bound = table.removals, []
        self._rows = np.array([*(table.rows.get(node, -1) for node in self._nodes), -1], np.int32)
        self._generations = table.generations[self._rows].tobytes()
        for index in self._chosen:
            clip = self._clips[index]
            targets, blends = clip.tracks[:, TARGET], clip.tracks[:, COLUMN] == WEIGHTS
            rows = self._rows[np.where(blends, -1, targets)]
            spans = [
                (self._morphs[first], slice(first, first + len(self._morphs[first].names)))
                for first in targets[blends].tolist()
            ]
            self._bound.append(_Bound(clip, rows, np.unique(rows[rows >= 0]), spans))


def make_animations(
    world: World, clips: Sequence[Clip], nodes: Sequence[Entity], morphs: Sequence[Morphs]
) -> Animations:
    """For nodes that are at rest. The tracks count the nodes, and the weights of the morphs, in order."""
    made = object.__new__(Animations)
    made._player = world.get_resource(_Player) or world.insert_resource(_Player(world))
    made._clips, made._nodes, made._duration = clips, nodes, clips[0].duration
    made._morphs = dict(
        zip(accumulate((len(each.names) for each in morphs), initial=0), morphs, strict=False)
    )
    table = made._player.table
    made._rest = table.local[[table.rows.get(node, 0) for node in nodes]]
    made._rest_weights = np.concatenate([np.empty(0), *(each.weights for each in morphs)])
    made._weights = made._rest_weights.copy()
    return made


class _Player:
    """Advances the animations of a world. Its system is added when the first one plays."""

    def __init__(self, world: World) -> None:
        from raygrip._base.jit import undispatched

        from . import posing

        self.table = TransformTable.of(world)
        self.playing: dict[Animations, None] = {}
        self._world, self._scheduled = world, False
        self._transforms, self._sample = store_of(world, Transform), undispatched(posing.sample)

    def start(self, animations: Animations) -> None:
        if not self._scheduled:
            self._world.add_systems(First, self.play_animations)
            self._scheduled = True
        self.playing[animations] = None

    def play_animations(self, world: World) -> None:
        if not (self.playing and (delta := world.resource(Time).delta)):
            return
        moving = [each for each in self.playing.copy() if each._speed]
        for each in moving:
            time, duration = each._time + delta * each._speed, each._duration
            if each._loop:
                time = time % duration if duration else 0.0
            elif not 0 < time < duration:
                time = min(max(time, 0.0), duration)
                each.stop()
            each._time = time
        self.pose(moving)

    def pose(self, models: Sequence[Animations]) -> None:
        table, sample, moved, morphed = self.table, self._sample, [], []
        with table.guard:
            for each in models:
                if each._removals != table.removals:
                    each._removals = table.removals
                    if table.generations[each._rows].tobytes() != each._generations:
                        each._find_rows(table)
                for clip, rows, distinct, morphs in each._bound:
                    sample(clip.tracks, clip.keys, rows, each._time, table.local, each._weights)
                    moved.append(distinct)
                    if morphs:
                        morphed += [(target, each._weights[span]) for target, span in morphs]
            if moved:
                self.note(np.concatenate(moved))
        for target, weights in morphed:
            target.weights = weights

    def note(self, rows: Rows) -> None:
        """These rows were written. Hold the table's guard."""
        if len(rows):
            self.table.note_written(rows)
            if self._transforms.changed is not None:
                entities = [entity for row in rows.tolist() if (entity := self.table.entities[row])]
                mark_all_changed(entities, Transform)
