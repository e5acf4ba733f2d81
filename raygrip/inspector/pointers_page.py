"""Each pointer's hits, with the reason why each won or lost."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from raygrip import ui
from raygrip.ecs import Entity
from raygrip.picking import HoverMap, Pointer, Ray, RayMap

from .hits import MOST_HITS, distance_to_box, explained, hits_along, pressed_by, unpickable
from .parts import ORANGE, SMALL, InspectorPage, Remark, RemarkList
from .subject import Subject, title_of

TESTED_IN_A_FRAME = 30
_PROBES = {"Ray": "Points", "Tip": "Pokes", "Sphere": "Reaches"}


class PointersPage(InspectorPage):
    picks = False

    def __init__(self, subject: Subject) -> None:
        self._list = RemarkList(subject)
        self._reports: dict[Entity, list[Remark]] = {}
        self._unseen: dict[Entity, list[tuple[Entity, str]]] = {}
        self._scan: Iterator[None] | None = None
        hint = ui.Label("Point at something. Each pointer keeps its last hits.", muted=True, font_size=SMALL)
        super().__init__(subject, hint, self._list)

    def refresh(self) -> None:
        world = self.subject.world
        self._scan = self._scan or self._scanning()
        for pointer, probe in world.resource(RayMap).items():
            hovered = world.resource(HoverMap).get(pointer, ())
            if Pointer not in pointer or any(map(self.subject.owns, hovered)):
                continue
            hits = hits_along(self.subject, probe)
            remarks = list(explained(world, pointer, hits))
            if isinstance(probe, Ray):
                remarks += self._passed_through(pointer, probe)
            pressed = pressed_by(world, pointer)
            if remarks or pressed:
                doing = f"{_PROBES[type(probe).__name__]} with a {type(probe).__name__}"
                if pressed:
                    doing = f"Captured by {title_of(pressed)} until the release"
                self._reports[pointer] = [Remark(title_of(pointer).capitalize(), doing), *remarks]
        self._reports = {pointer: report for pointer, report in self._reports.items() if pointer.alive}
        self._list.show([remark for report in self._reports.values() for remark in report])

    def work(self) -> None:
        if self._scan and sum(1 for _ in islice(self._scan, TESTED_IN_A_FRAME)) < TESTED_IN_A_FRAME:
            self._scan = None

    def _passed_through(self, pointer: Entity, ray: Ray) -> list[Remark]:
        met = [(distance_to_box(entity, ray), entity, why) for entity, why in self._unseen.get(pointer, ())]
        return [
            Remark(title_of(entity), why, f"{distance:.2f} m", ORANGE, entity)
            for distance, entity, why in met
            if distance is not None
        ]

    def _scanning(self) -> Iterator[None]:
        """Picking has no tree of what it leaves out, so those things are tested a few in each frame."""
        probes = self.subject.world.resource(RayMap)
        rays = {pointer: probe for pointer, probe in probes.items() if isinstance(probe, Ray)}
        met: dict[Entity, list[tuple[float, tuple[Entity, str]]]] = {pointer: [] for pointer in rays}
        for found in unpickable(self.subject, hidden=True):
            for pointer, ray in rays.items():
                if found and (distance := distance_to_box(found[0], ray)) is not None:
                    met[pointer].append((distance, found))
                yield
        self._unseen = {
            pointer: [each for _, each in sorted(along, key=lambda each: each[0])[:MOST_HITS]]
            for pointer, along in met.items()
        }
