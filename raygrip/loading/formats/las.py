"""LAS and LAZ files of laser scans, by laspy."""

from __future__ import annotations

import struct
from typing import BinaryIO

import numpy as np

from raygrip._base.extras import require

from ..model_file import AGAIN, ModelFile, check_limits, truncated
from ..model_node import Z_UP, ModelNode
from . import clouds
from .extras import refusals
from .make_geometry import Array

CHUNK_BYTES = 1 << 20
"""laspy copies them under the GIL."""
RECORD_HEADER_BYTES = 54
COMPRESSED = 0x80
LAYERS = {6: (30, 9), 7: (36, 10), 8: (38, 11), 9: (59, 10), 10: (67, 12)}
"""The bytes of a point and the layers of a LAZ chunk, in formats that have layers. An extra byte adds one."""


def read(source: ModelFile) -> list[ModelNode]:
    """One cloud in map coordinates. Memory grows with what is found, and not with what is declared."""
    laspy, lazrs = require("A LAS file", "las", "laspy[lazrs]", "laspy", "lazrs")
    source._upright = Z_UP
    with source.path.open("rb") as file:
        _check_layout(file, source.size)
        with refusals():
            reader = laspy.open(file, read_evlrs=False, laz_backend=laspy.LazBackend.Lazrs)
        count, form = reader.header.point_count, reader.header.point_format
        check_limits(points=count)
        if not np.isfinite([reader.header.scales, reader.header.offsets]).all():
            raise ValueError(f"It is damaged: the scale or offset of its points is not finite. {AGAIN}")
        room = (source.size - reader.header.offset_to_point_data) // form.size
        if not reader.header.are_points_compressed and room < count:
            raise truncated(f"it holds {room:,} of its {count:,} points")
        if reader.header.are_points_compressed:
            with refusals():
                given = reader.header.vlrs.get("LasZipVlr")[0].record_data
                usual = lazrs.LazVlr.new_for_compression(form.id, form.num_extra_bytes).record_data()
            if _items(given) != _items(usual):
                raise ValueError(f"It is damaged: its compression does not suit its points. {AGAIN}")
        names = ["x", "y", "z", *clouds.NAMES.intersection(form.standard_dimension_names)]
        pieces: dict[str, list[Array]] = {name: [] for name in names}
        step = CHUNK_BYTES // form.size
        for done in range(0, count, step):
            source.report(0.8 * done / count)
            with refusals(), np.errstate(all="ignore"):
                points = reader.read_points(step)
                for name in names:
                    pieces[name].append(np.array(points[name]))
    return [clouds.from_columns({name: np.concatenate(pieces.pop(name)) for name in names})] if count else []


def _items(record: bytes) -> list[bytes]:
    """The kind and the size of each part of a compressed point."""
    return [record[at : at + 4] for at in range(34, len(record), 6)]


def _check_layout(file: BinaryIO, size: int) -> None:
    """The libraries trust these counts, and lazrs ends the process if it is refused the memory for one."""
    header = file.read(107)
    if not b"LASF".startswith(header[:4]):
        raise ValueError(f"It is not a LAS file: it does not begin with 'LASF'. {AGAIN}")
    start, records, form, point = struct.unpack_from("<IIBH", header.ljust(107, b"\xff"), 96)
    if not records * RECORD_HEADER_BYTES <= start <= size:
        raise truncated("it ends before its points")
    if form & COMPRESSED:
        file.seek(start)
        table = int.from_bytes(file.read(8), "little", signed=True)
        if table == -1:  # it was written to a stream, and says so at its end
            file.seek(-8, 2)
            table = int.from_bytes(file.read(8), "little", signed=True)
        file.seek(min(max(table, 0) + 4, size))
        if (
            not start < table <= size - 8
            or int.from_bytes(file.read(4), "little") > (table - start) // 16 + 1
        ):
            raise truncated("its table of chunks is lost")
        if form & 0x3F in LAYERS:
            plain, layers = LAYERS[form & 0x3F]
            _check_layers(file, start + 8, table, point, layers + max(point - plain, 0))
    file.seek(0)


def _check_layers(file: BinaryIO, at: int, end: int, point: int, layers: int) -> None:
    """A chunk has its first point, the number of its points, the size of each layer, and the layers."""
    while at < end:
        file.seek(at + point + 4)
        sizes = np.frombuffer(file.read(4 * layers).ljust(4 * layers, b"\xff"), "<u4")
        at += point + 4 + sizes.nbytes + int(sizes.sum(dtype=np.int64))
    if at > end:
        raise truncated("a chunk is longer than the file")
