"""From a path to entities."""

from __future__ import annotations

import logging
from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import TypeVar

from raygrip._base import checks
from raygrip._base.kernels import await_readers
from raygrip.ecs import Entity, World
from raygrip.ecs.entity import check_parent
from raygrip.render.plugin import Rendering
from raygrip.scene.geometry import Geometry, form_of
from raygrip.scene.table import TransformTable

from .job import Ending, Job, Jobs, Report
from .model_file import ModelFile, Readers
from .model_node import ModelNode, fit_to, geometries_in

G = TypeVar("G", bound=Geometry)

READING_SHARE = 0.5
"""Of a job's progress. The rest is for making the geometry ready to pick."""

_log = logging.getLogger("raygrip")


class Loader:
    """Reads model files into a world, at once or in the background."""

    def __init__(self, world: World) -> None:
        self._world = world
        self.jobs = Jobs(world)

    def load(
        self, path: str | PathLike[str], fit: float | None = None, parent: Entity | None = None
    ) -> Entity:
        """Spawn a file, and return its root."""
        file, size = self._checked(path, fit, parent)
        spawning = self._spawn(read_model(file, self._world.resource(Readers), size, lambda _: None), parent)
        while True:
            try:
                next(spawning)
            except StopIteration as stop:
                root: Entity = stop.value
                return root

    def load_async(
        self, path: str | PathLike[str], fit: float | None = None, parent: Entity | None = None
    ) -> Job[Entity]:
        """Like `load`, while frames go on."""
        file, size = self._checked(path, fit, parent)
        readers = self._world.resource(Readers)

        def work(report: Report) -> Ending[Entity]:
            model = read_model(file, readers, size, lambda share: report(share * READING_SHARE))
            _prepare(geometries_in(model), lambda share: report(READING_SHARE + share * (1 - READING_SHARE)))
            return self._spawn(model, parent)

        return self.jobs.start(f"Loading {file.name}", work)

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

    def _checked(
        self, path: str | PathLike[str], fit: float | None, parent: Entity | None
    ) -> tuple[Path, float | None]:
        if not isinstance(path, str | PathLike):
            raise TypeError(f"A model is loaded from a file's path, not from {type(path).__name__}.")
        if isinstance(path, str) and "://" in path:
            raise ValueError(
                f"{path} cannot be loaded, as raygrip never uses the network. Download it first."
            )
        if isinstance(fit, bool):
            raise TypeError(f"fit is the length of the longest side in metres, such as 0.5, not {fit}.")
        check_parent(self._world, parent)
        return Path(path).expanduser().absolute(), None if fit is None else checks.positive(fit, "fit")

    def _spawn(self, model: ModelNode, parent: Entity | None) -> Ending[Entity]:
        """A model of many nodes takes several frames, and so is hidden until it is whole and can be drawn."""
        root = self._world.spawn(model.transform, name=model.name, parent=parent)
        try:
            root.visible = False
            table = TransformTable.of(self._world)
            pending = [(node, root) for node in reversed(model.children)]
            while pending:
                node, above = pending.pop()
                drawn = () if node.geometry is None else (node.geometry, node.material)
                entity = self._world.spawn(
                    node.transform, *drawn, *node.components, name=node.name, parent=above
                )
                pending += [(child, entity) for child in reversed(node.children)]
                if len(table.touched) >= 8:  # here, so that what follows from spawns counts as the job's time
                    table.sync()
                yield None
            yield self._sending()
            root.visible = True
        except BaseException:
            root.despawn()
            raise
        return root


def read_model(path: Path, readers: Readers, fit: float | None, report: Report) -> ModelNode:
    """Read a file on any thread. Errors and warnings name it."""
    await_readers()
    if not path.exists():
        nearby = (entry.name for entry in path.parent.iterdir()) if path.parent.is_dir() else ()
        raise FileNotFoundError(f"There is no model file {path}.{checks.suggestion(path.name, nearby)}")
    source = ModelFile(path, readers, report)
    model = ModelNode(path.stem, source._nodes())
    if not geometries_in(model):
        source.warn("It has nodes, but nothing to draw.")
    if fit is not None:
        fit_to(model, fit)
    report(1)
    for warning in source._warnings:
        _log.warning("raygrip: %s: %s", path, warning)
    return model


def _prepare(geometries: list[Geometry], report: Report) -> None:
    from raygrip.picking import bvh

    total, done = sum(len(form_of(geometry).vertices) for geometry in geometries) or 1, 0.0
    for geometry in geometries:
        bvh.prepare(geometry)
        done += len(form_of(geometry).vertices)
        report(done / total)
