"""Wavefront OBJ files."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np

from raygrip.scene import Mesh
from raygrip.scene.arrays import Bytes
from raygrip.scene.columns import Floats
from raygrip.scene.geometry import Geometry

from ..model_file import ModelFile, check_limits, truncated
from ..model_node import ModelNode, named
from . import make_geometry
from .mtl import Library, MtlMaterial
from .number_parser import SCANNING_SHARE, Block, Ints, ranges, scan
from .polygons import triangulate

ABSENT = np.iinfo(np.int64).min
"""In place of the index of a uv or a normal that a corner does not have."""
IGNORED = (
    *("", "vp", "mg", "usemap", "maplib", "bevel", "c_interp", "d_interp", "lod", "shadow_obj", "trace_obj"),
    *("cstype", "deg", "bmat", "step", "curv", "curv2", "surf", "parm", "trim", "hole", "scrv", "sp", "end"),
    *("con", "ctech", "stech"),
)
"""The format's other statements."""


@dataclass
class ObjPart:
    """What one object or group draws in one material, in the pieces in which it was read."""

    corners: list[Ints] = field(default_factory=list)
    """Rows of the indices of a vertex, a uv and a normal."""
    sizes: list[Ints] = field(default_factory=list)
    segments: list[Ints] = field(default_factory=list)
    points: list[Ints] = field(default_factory=list)


def read(source: ModelFile) -> list[ModelNode]:
    """A node for each object and group, with a child for each material. Bare vertices are a cloud."""
    contents = Contents(source)
    for block in scan(source):
        contents.add(block)
    builder = Builder(contents)
    if not contents.parts:
        if len(builder.uvs):
            raise truncated("it has texture coordinates, but no faces")
        return (
            [ModelNode(geometry=make_geometry.cloud(builder.vertices, builder.colors))]
            if contents.counts[0]
            else []
        )
    library = Library(source, contents.libraries)
    objects: dict[str, dict[str, list[ModelNode]]] = defaultdict(lambda: defaultdict(list))
    for done, ((name, group, material), part) in enumerate(contents.parts.items()):
        source.report(SCANNING_SHARE + (1 - SCANNING_SHARE) * done / len(contents.parts))
        objects[name]["" if group == name else group] += builder.nodes(part, library.surface(material))
    library.warn_of_missing()
    return [
        node
        for name, groups in objects.items()
        for node in named(name, [child for group, nodes in groups.items() for child in named(group, nodes)])
    ]


class Contents:
    """The statements of a file, sorted by kind."""

    def __init__(self, source: ModelFile) -> None:
        self.vertices, self.uvs, self.normals = ([np.empty((0, width))] for width in (3, 2, 3))
        self.colors: list[Floats | None] = [None]
        self.counts = np.zeros(3, np.int64)
        """Of vertices, uvs and normals."""
        self.libraries: list[str] = []
        self.parts: dict[tuple[str, str, str], ObjPart] = defaultdict(ObjPart)
        self._source = source
        self._current = {"o": "", "g": "", "usemtl": ""}
        self._triangles = 0
        self._has_strays = False

    def add(self, block: Block) -> None:
        """Take in the next lines."""
        vertices, uvs, normals = defined = [block.lines(keyword) for keyword in ("v", "vt", "vn")]
        faces, paths, points = drawn = [block.lines(keyword) for keyword in ("f", "l", "p")]
        block.check(vertices, 3, "three coordinates")
        block.check(uvs, 1, "texture coordinates")
        block.check(normals, 3, "a normal")
        block.check(faces, 9, "three or more indices")
        block.check(paths, 6, "two or more indices")
        block.check(points, 1, "indices")
        self.vertices.append(block.columns(vertices, 0, 3))
        self.uvs.append(block.columns(uvs, 0, 2))
        self.normals.append(block.columns(normals, 0, 3))
        colored = (block.widths[vertices] >= 6).any()
        self.colors.append(block.columns(vertices, 3, 6, np.nan) if colored else None)
        self.libraries += [block.words(line)[1] for line in block.lines("mtllib")]
        if len(block.lines("curv", "surf")):
            self._source.warn("Its free-form curves and surfaces are ignored. Export them as polygons.")
        if not self._has_strays:
            self._warn_of_strays(block)

        changes = block.lines(*self._current)
        runs = zip(*(np.split(lines, np.searchsorted(lines, changes)) for lines in drawn), strict=True)
        for change, run in zip([None, *changes], runs, strict=True):
            if change is not None:
                keyword, name = block.words(change)
                self._current |= {"o": name, "g": ""} if keyword == "o" else {keyword: name}
            if any(map(len, run)):
                self._add_run(block, defined, *run)
        self.counts += [len(lines) for lines in defined]
        check_limits(triangles=self._triangles, points=self.counts[0])

    def _warn_of_strays(self, block: Block) -> None:
        """A garbled vertex would silently shift the indices of all that follow it."""
        usual = block.lines("v", "vt", "vn", "f", "l", "p", "s", "mtllib", *self._current)
        for line in np.delete(np.arange(len(block)), usual).tolist():
            keyword = block.words(line)[0].lstrip("\ufeff")  # which files that were joined have inside
            if keyword.partition("#")[0] not in IGNORED:
                self._source.warn(f"{block.quote(line)}, which is ignored, as are any other unknown lines.")
                self._has_strays = True
                return

    def _add_run(self, block: Block, defined: list[Ints], faces: Ints, paths: Ints, points: Ints) -> None:
        part = self.parts[self._current["o"], self._current["g"], self._current["usemtl"]]
        if len(faces):
            part.corners.append(self._indices(block, faces, defined))
            part.sizes.append(block.widths[faces] // 3)
            self._triangles += len(part.corners[-1]) - 2 * len(faces)
        if len(paths):
            indices, sizes = self._indices(block, paths, defined)[:, 0], block.widths[paths] // 3
            starts = ranges(sizes.cumsum() - sizes, sizes - 1)
            part.segments.append(np.column_stack([indices[starts], indices[starts + 1]]))
        if len(points):
            part.points.append(self._indices(block, points, defined[:1]).ravel())

    def _indices(self, block: Block, lines: Ints, defined: list[Ints]) -> Ints:
        """The lines' indices from 0. In the file they count from 1, or back from the latest if negative."""
        width = len(defined)
        numbers = block.numbers(lines).reshape(-1, width)
        owners = np.repeat(lines, block.widths[lines] // width)
        block.refuse(owners[numbers[:, 0] == 0], "indices that count from 1")
        whole = (numbers == np.floor(numbers)) & (abs(numbers) < 2**53)
        block.refuse(owners[np.flatnonzero(~whole) // width], "whole numbers")
        given = numbers.astype(np.int64)
        indices = np.where(given == 0, ABSENT, given - 1)
        if given.min() < 0:
            so_far = (
                np.column_stack([np.searchsorted(kind, owners) for kind in defined]) + self.counts[:width]
            )
            indices = np.where(given < 0, given + so_far, indices)
        return indices


class Builder:
    """Makes geometry for each part, out of the vertices that all of them share."""

    def __init__(self, contents: Contents) -> None:
        self.vertices, self.uvs, self.normals = map(
            np.concatenate, (contents.vertices, contents.uvs, contents.normals)
        )
        self.colors: Bytes | None = None
        if any(piece is not None for piece in contents.colors):
            pieces = zip(contents.vertices, contents.colors, strict=True)
            given = np.concatenate([np.full(v.shape, np.nan) if c is None else c for v, c in pieces])
            self.colors = make_geometry.color_bytes(given)
            self.colors[np.isnan(given[:, 2])] = 255
        self._alone = len(contents.parts) == 1

    def nodes(self, part: ObjPart, surface: MtlMaterial) -> list[ModelNode]:
        """Its faces, lines and points."""
        made: list[Geometry] = []
        if part.corners:
            made.append(self._mesh(np.concatenate(part.corners), np.concatenate(part.sizes), surface))
        if part.segments:
            used, segments = self._used(np.concatenate(part.segments).ravel())
            made.append(make_geometry.lines(self.vertices[used], segments.reshape(-1, 2), self._colors(used)))
        if part.points:
            used = np.concatenate(part.points)
            make_geometry.check_indices(used, len(self.vertices), base=1)
            made.append(make_geometry.cloud(self.vertices[used], self._colors(used)))
        bare = surface.material.replace(texture=None)
        mapped = [isinstance(geometry, Mesh) and geometry.uvs is not None for geometry in made]
        return [
            ModelNode(geometry=g, material=surface.material if m else bare)
            for g, m in zip(made, mapped, strict=True)
        ]

    def _used(self, indices: Ints) -> tuple[Ints, Ints]:
        """The vertices that a part keeps, in the file's order, and the indices into those."""
        make_geometry.check_indices(indices, len(self.vertices), base=1)
        if self._alone:
            return np.arange(len(self.vertices)), indices
        used, renumbered = np.unique(indices, return_inverse=True)
        return used, renumbered

    def _colors(self, used: Ints) -> Bytes | None:
        return None if self.colors is None else self.colors[used]

    def _mesh(self, corners: Ints, sizes: Ints, surface: MtlMaterial) -> Mesh:
        used, vertex = self._used(corners[:, 0])
        triangles = triangulate(self.vertices, corners[:, 0], sizes)
        for column, (values, what) in enumerate([(self.uvs, "uvs"), (self.normals, "normals")], 1):
            if not len(values):  # some exporters write indices for what they leave out
                corners[:, column] = ABSENT
            make_geometry.check_indices(
                corners[corners[:, column] != ABSENT, column], len(values), what, base=1
            )
        span = len(self.normals) + 1
        looks = (np.maximum(corners[:, 1], -1) + 1) * span + np.maximum(corners[:, 2], -1) + 1
        used, vertex, looks = _split_seams(used, vertex, looks)
        uvs, normals = _rows(self.uvs, looks // span), _rows(self.normals, looks % span)
        if uvs is not None:
            uvs = (uvs * surface.uv_scale + surface.uv_offset) * (1, -1) + (0, 1)
        return make_geometry.mesh(self.vertices[used], vertex[triangles], normals, self._colors(used), uvs)


def _split_seams(used: Ints, vertex: Ints, looks: Ints) -> tuple[Ints, Ints, Ints]:
    """Give each vertex one look, which is a uv and a normal. Copies for its other looks go at the end."""
    kept = np.zeros(len(used), np.int64)
    kept[vertex] = looks
    others = np.flatnonzero(kept[vertex] != looks)
    kinds, kind = np.unique(looks[others], return_inverse=True)
    copies, copy = np.unique(vertex[others] * len(kinds) + kind, return_inverse=True)
    vertex = vertex.copy()
    vertex[others] = len(used) + copy
    originals, kind = np.divmod(copies, max(len(kinds), 1))
    return np.concatenate([used, used[originals]]), vertex, np.concatenate([kept, kinds[kind]])


def _rows(values: Floats, numbers: Ints) -> Floats | None:
    """The rows with these numbers from 1, and zeros for 0. None if all are 0."""
    return np.where(numbers[:, None] > 0, values[numbers - 1], 0) if numbers.any() else None
