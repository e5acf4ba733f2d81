"""STL files, binary and text."""

from __future__ import annotations

import codecs

import numpy as np

from raygrip.scene import Mesh

from ..model_file import AGAIN, ModelFile, check_limits, truncated
from ..model_node import ModelNode, named
from .headers import warn_of_surplus
from .make_geometry import Array

HEADER_BYTES = 84
FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("attribute", "<u2")])


def read(source: ModelFile) -> list[ModelNode]:
    """One mesh, or one for each solid of a text file."""
    with source.path.open("rb") as file:
        start = file.read(512)
    count = int.from_bytes(start[80:HEADER_BYTES], "little")
    room = (source.size - HEADER_BYTES) // FACET.itemsize
    # Binary files may start with "solid" too, but text has no zero bytes.
    is_text = count != room and b"\0" not in start
    if is_text and start.removeprefix(codecs.BOM_UTF8).lstrip().lower().startswith(b"solid"):
        return _read_text(source)
    if room < 0:
        raise ValueError(f"It is truncated, or not an STL file: it is shorter than a header. {AGAIN}")
    if is_text:
        raise ValueError(f"It is not an STL file: it is text that does not start with 'solid'. {AGAIN}")
    check_limits(triangles=count)
    if room < count:
        raise truncated(f"it holds {room:,} of its {count:,} triangles")
    if 0 < count < room:
        warn_of_surplus(source, HEADER_BYTES + count * FACET.itemsize)
    facets = np.fromfile(source.path, FACET, count or room, offset=HEADER_BYTES)  # streaming writers leave 0
    source.report(0.4)
    return _parts(facets["corners"].reshape(-1, 3))


def _read_text(source: ModelFile) -> list[ModelNode]:
    from .number_parser import scan

    pieces, count = [], 0
    solids: list[tuple[str, int]] = []
    closed = False
    for block in scan(source):
        lines = block.lines("vertex")
        block.check(lines, 3, "three coordinates")
        for line in block.lines("solid", "endsolid"):
            keyword, name = block.words(line)
            closed = keyword == "endsolid"
            if not closed:
                solids.append((name, count + int(np.searchsorted(lines, line))))
        pieces.append(block.columns(lines, 0, 3))
        count += len(lines)
        check_limits(triangles=count // 3)
    if not closed or not solids:
        raise truncated("it ends without 'endsolid'")
    groups = np.split(np.concatenate(pieces), [first for _, first in solids[1:]])
    if any(len(corners) % 3 for corners in groups):
        raise ValueError(f"It is damaged: a facet does not have three vertices. {AGAIN}")
    return [
        n for (name, _), corners in zip(solids, groups, strict=True) for n in named(name, _parts(corners))
    ]


def _parts(corners: Array) -> list[ModelNode]:
    faces = np.arange(len(corners), dtype=np.int32).reshape(-1, 3)
    return [ModelNode(geometry=Mesh(corners, faces))] if len(faces) else []
