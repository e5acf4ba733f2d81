"""From a path to entities."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from raygrip._base import checks
from raygrip._base.kernels import READERS, await_kernels
from raygrip.ecs import Entity, World
from raygrip.ecs.entity import check_parent
from raygrip.render.plugin import Rendering
from raygrip.scene.geometry import Geometry, form_of
from raygrip.scene.table import TransformTable

from .job import Ending, Job, Jobs, Report
from .model_file import Readers
from .model_node import Afterwards, ModelNode, fit_to, geometries_in
from .sources import ModelSource, reading

G = TypeVar("G", bound=Geometry)

READING_SHARE = 0.5
"""Of a job's progress. The rest is for making the geometry ready to pick."""


class Loader:
    """Reads model files into a world, at once or in the background."""

    def __init__(self, world: World) -> None:
        self._world = world
        self.jobs = Jobs(world)

    def load(
        self,
        path: ModelSource,
        fit: float | None = None,
        parent: Entity | None = None,
        name: str | None = None,
    ) -> Entity:
        """Spawn a file, and return its root."""
        _, read = self._reading(path, fit, parent, name)
        spawning = self._spawn(read(lambda _: None), parent)
        while True:
            try:
                next(spawning)
            except StopIteration as stop:
                root: Entity = stop.value
                return root

    def load_async(
        self,
        path: ModelSource,
        fit: float | None = None,
        parent: Entity | None = None,
        name: str | None = None,
    ) -> Job[Entity]:
        """Like `load`, while frames go on."""
        title, read = self._reading(path, fit, parent, name)

        def work(report: Report) -> Ending[Entity]:
            model = read(lambda share: report(share * READING_SHARE))
            _prepare(geometries_in(model), lambda share: report(READING_SHARE + share * (1 - READING_SHARE)))
            return self._spawn(model, parent)

        return self.jobs.start(f"Loading {title}", work)

    def prepare(self, geometry: G) -> Job[G]:
        """Do in the background what picking and drawing a geometry would first have to."""
        if not isinstance(geometry, Geometry):
            raise TypeError(f"prepare takes a Mesh, a PointCloud or Lines, not {type(geometry).__name__}.")

        def hand_over() -> Ending[G]:
            yield self._sending(geometry)
            return geometry

        def work(report: Report) -> Ending[G]:
            _prepare([geometry], report)
            return hand_over()

        return self.jobs.start(f"Preparing {geometry}", work)

    def _sending(self, *coming: Geometry) -> Callable[[], bool] | None:
        rendering = self._world.get_resource(Rendering)
        return None if rendering is None else rendering.send_ahead(*coming)

    def _reading(
        self, source: ModelSource, fit: float | None, parent: Entity | None, name: str | None
    ) -> tuple[str, Callable[[Report], ModelNode]]:
        """Check the arguments, and return a title and the work, which any thread may do."""
        if isinstance(fit, bool):
            raise TypeError(f"fit is the length of the longest side in metres, such as 0.5, not {fit}.")
        check_parent(self._world, parent)
        size = None if fit is None else checks.positive(fit, "fit")
        title, read = reading(source, name, self._world.resource(Readers))
        return title, lambda report: read_model(read, size, report)

    def _spawn(self, model: ModelNode, parent: Entity | None) -> Ending[Entity]:
        """A model of many nodes takes several frames, and so is hidden until it is whole and can be drawn."""
        root = self._world.spawn(model.transform, name=model.name, parent=parent)
        try:
            root.visible = False
            table = TransformTable.of(self._world)
            pending = [(node, root) for node in reversed(model.children)]
            entities: dict[ModelNode, Entity] = {}
            unfinished: list[tuple[Afterwards, Entity]] = []
            while pending:
                node, above = pending.pop()
                drawn = () if node.geometry is None else (node.geometry, node.material)
                ready = [part for part in node.components if not isinstance(part, Afterwards)]
                entity = self._world.spawn(node.transform, *drawn, *ready, name=node.name, parent=above)
                entities[node] = entity
                unfinished += [(part, entity) for part in node.components if isinstance(part, Afterwards)]
                pending += [(child, entity) for child in reversed(node.children)]
                if len(table.touched) >= 8:  # here, so that what follows from spawns counts as the job's time
                    table.sync()
                yield None
            for afterwards, entity in unfinished:
                afterwards.finish(entity, entities)
            yield self._sending()
            root.visible = True
        except BaseException:
            root.despawn()
            raise
        return root


def read_model(read: Callable[[Report], ModelNode], fit: float | None, report: Report) -> ModelNode:
    """Read a model on any thread."""
    await_kernels(READERS)
    model = read(report)
    if fit is not None:
        fit_to(model, fit)
    report(1)
    return model


def _prepare(geometries: list[Geometry], report: Report) -> None:
    from raygrip.picking import bvh

    total, done = sum(len(form_of(geometry).vertices) for geometry in geometries) or 1, 0.0
    for geometry in geometries:
        bvh.prepare(geometry)
        done += len(form_of(geometry).vertices)
        report(done / total)
