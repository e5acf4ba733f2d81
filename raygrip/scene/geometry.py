"""What meshes, lines and point clouds have in common."""

from __future__ import annotations

import contextlib
import threading
import weakref
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import ArrayLike

from raygrip.ecs import Component, Discard, Entity, Insert, MissingError, World
from raygrip.ecs.mistakes import explain
from raygrip.ecs.store import CHANGE_MARKERS, store_of

from . import arrays
from .arrays import Bytes
from .columns import Floats, Rows
from .table import TransformTable
from .transform import Transform

if TYPE_CHECKING:
    from .skins import Skin

MAX_TRIANGLES = 50_000_000
MAX_POINTS = 100_000_000

KINDS: list[type[Geometry]] = []


class GeometryForm(NamedTuple):
    """A geometry but for its colours. It never changes, so its indices always fit its vertices."""

    vertices: Floats
    bounds: Floats
    margin: float = 0.0
    """How far what is drawn reaches beyond the vertices."""
    faces: Rows | None = None
    segments: Rows | None = None
    normals: Floats | None = None
    uvs: Floats | None = None
    second_uvs: Floats | None = None
    skin: Skin | None = None
    """With one, the vertices, normals and bounds are as stored, and it gives the posed ones."""

    def changed(self, vertices: Floats, **parts: Any) -> GeometryForm:
        bounds = self.bounds if vertices is self.vertices else arrays.box_around(vertices)
        return GeometryForm(vertices, bounds, **parts)


class Snapshot(NamedTuple):
    """A geometry at one moment. Any thread may swap in another, so take it once and read all from that."""

    form: GeometryForm
    colors: Bytes | None = None
    translucent: bool = False


_NOTHING = Snapshot(GeometryForm(arrays.frozen(np.empty((0, 3))), arrays.frozen(np.zeros((2, 3)))))


class GeometryUser(Protocol):
    def updated(self, geometry: Geometry, reshaped: bool) -> None:
        """Only take note, without waiting: this is the updating thread, which may be any."""


class Geometry(Component):
    """Vertices with colours, which any number of entities may share and any thread may update."""

    requires = (Transform,)
    _one_color: Bytes | None = None
    """The colour that was given for all vertices, which fits any number of them."""

    def __init_subclass__(cls) -> None:
        if Geometry in cls.__bases__:
            KINDS.append(cls)
            CHANGE_MARKERS[cls] = _ChangeMarker
            explain(cls, exact=True)

    def __init__(self) -> None:
        self._now = _NOTHING
        self._writing = threading.RLock()  # so that no update undoes another. Readers never take it.
        self._users: set[weakref.ref[GeometryUser]] = set()  # a WeakSet cannot be read while it grows

    @property
    def colors(self) -> Bytes | None:
        """The colour of each vertex as a read-only (n, 4) array of sRGBA bytes, or `None`."""
        colors = self._now.colors
        return None if colors is None else arrays.frozen(colors.view())

    @property
    def bounds(self) -> Floats:
        """The bounding box of the vertices, as a (2, 3) array of its lowest and highest corner."""
        return form_of(self).bounds

    def recolor(self, indices: ArrayLike, colors: ArrayLike) -> None:
        """Change the colours of some vertices. Any thread may call this.

        `indices` is a list of indices or a boolean mask. `colors` is one colour, or one for each of those
        vertices.
        """
        with self._writing:
            form, painted, translucent = self._now
            chosen, count = np.atleast_1d(indices), len(form.vertices)
            if chosen.dtype == bool and chosen.shape == (count,):
                chosen = np.flatnonzero(chosen)
            if not chosen.size:
                return
            if chosen.ndim != 1 or chosen.dtype.kind not in "iu":
                raise TypeError(
                    f"recolor takes a list of indices or a mask of {count}, "
                    f"not {chosen.dtype} of the shape {chosen.shape}."
                )
            if chosen.min() < -count or chosen.max() >= count:
                raise IndexError(
                    f"Indices are from {chosen.min()} to {chosen.max()}, but {self} has {count}."
                )
            values = arrays.colors(colors, "colors", len(chosen))
            self._one_color = None
            if painted is None:
                painted = np.full((count, 4), 255, np.uint8)
            painted[chosen] = values  # in place, as a brush must not cost a copy. Their number stays.
            self._publish(Snapshot(form, painted, _is_translucent(painted if translucent else values)))

    def for_entity(self, entity: Entity) -> Self:
        self._check_alone(entity)
        return self

    def on_add(self, entity: Entity) -> None:
        self._check_alone(entity)  # for two that came together

    def _check_alone(self, entity: Entity) -> None:
        for kind in KINDS:
            if kind in entity and not isinstance(self, kind):
                raise ValueError(
                    f"{entity} cannot have both {kind.__name__} and {type(self).__name__}. "
                    "Give one of them to a child."
                )

    def _set(self, form: GeometryForm, colors: ArrayLike | None, what: str) -> None:
        """With the colours given, or else the old ones if they still fit. Hold `_writing`."""
        old, count = self._now, len(form.vertices)
        if colors is None and count != len(old.form.vertices):
            colors = self._one_color
        if colors is not None:
            painted = arrays.colors(colors, what, count)
            self._one_color = arrays.colors(colors, what, 1)[0] if arrays._is_one_color(colors) else None
            self._publish(Snapshot(form, painted, _is_translucent(painted)))
        elif count == len(old.form.vertices):
            self._publish(Snapshot(form, old.colors, old.translucent))
        else:
            self._publish(Snapshot(form))

    def _publish(self, snapshot: Snapshot) -> None:
        reshaped, self._now = snapshot.form is not self._now.form, snapshot
        for reference in self._users.copy():
            if (user := reference()) is not None:
                user.updated(self, reshaped)

    def _add_user(self, user: GeometryUser) -> None:
        """Call it before taking a snapshot, or an update in between would be missed."""
        self._users.add(weakref.ref(user, self._users.discard))

    def _remove_user(self, user: GeometryUser) -> None:
        self._users.discard(weakref.ref(user))


def _is_translucent(colors: Bytes) -> bool:
    return bool(len(colors) and colors[:, 3].min() < 255)


class _ChangeMarker:
    """Tells a world's `Changed` filters of each update to the geometries of one kind."""

    def __init__(self, world: World, kind: type[Geometry]) -> None:
        self._kind = kind
        self._holders: dict[Geometry, set[Entity]] = {}
        world.observe(lambda on: self._add(on.entity), Insert, components=(kind,))
        world.observe(lambda on: self._discard(on.entity), Discard, components=(kind,))
        for entity in store_of(world, kind).holders:
            self._add(entity)

    def updated(self, geometry: Geometry, reshaped: bool) -> None:
        for entity in self._holders.get(geometry, set()).copy():
            with contextlib.suppress(MissingError):  # the app's thread may have just despawned it
                entity.mark_changed(self._kind)

    def _add(self, entity: Entity) -> None:
        geometry = entity[self._kind]
        self._holders.setdefault(geometry, set()).add(entity)
        geometry._add_user(self)

    def _discard(self, entity: Entity) -> None:
        geometry = entity[self._kind]
        self._holders[geometry].discard(entity)
        if not self._holders[geometry]:
            del self._holders[geometry]
            geometry._remove_user(self)


explain(
    Geometry,
    assigned="Call update({}=...).",
    on_entity={"mesh": "entity[Mesh], or entity.insert(Mesh(...))"},
)
explain(np.ndarray, as_component="Make a Transform, a PointCloud or a Mesh of it.")


def form_of(geometry: Geometry) -> GeometryForm:
    """Its arrays as they are now, and posed. Take it once, as another thread may update the geometry."""
    form = geometry._now.form
    return form if form.skin is None else form.skin.current(form)


def twin_of(geometry: Geometry) -> Geometry:
    """Another with the same arrays, which can be changed on its own."""
    twin, now = object.__new__(type(geometry)), geometry._now
    Geometry.__init__(twin)
    twin._now = now._replace(colors=None if now.colors is None else now.colors.copy())
    twin._one_color = geometry._one_color
    return twin


def geometry_of(entity: Entity) -> Geometry | None:
    """The entity's mesh, lines or point cloud."""
    for kind in KINDS:
        if (geometry := entity.get(kind)) is not None:
            return geometry
    return None


def world_bounds(root: Entity) -> Floats | None:
    """The lowest and highest corner around every finite vertex, or None if there is none."""
    from .propagation import enclose

    table = TransformTable.of(root.world)
    table.sync()
    box = np.array([[np.inf] * 3, [-np.inf] * 3])
    for entity in (root, *root.descendants()):
        if (row := table.rows.get(entity)) is not None and (geometry := geometry_of(entity)) is not None:
            enclose(form_of(geometry).vertices, table.matrices[row], box)
    return box if box[0, 0] <= box[1, 0] else None
