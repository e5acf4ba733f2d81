"""A glTF file's JSON, and the bytes and arrays that it points to."""

from __future__ import annotations

import binascii
import json
import re
import struct
from pathlib import Path
from typing import Any, TypeAlias
from urllib.parse import unquote

import numpy as np

from raygrip.scene.arrays import Bytes

from ...model_file import AGAIN, ModelFile, truncated
from ..make_geometry import Array

Json: TypeAlias = dict[str, Any]

COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4}
PIECE_BYTES = 1 << 16
"""How much base64 is decoded in one hold of the GIL."""

_EMBEDDED = re.compile(rb'"uri"\s*:\s*"(data:[^",]*;base64,)')


class Document:
    """The JSON is read at once, and buffers when they are needed."""

    def __init__(self, source: ModelFile) -> None:
        self.source = source
        self._buffers: dict[int, Bytes] = {}
        self._embedded: list[memoryview] = []
        self._binary_offset: int | None = None
        text = self._without_embedded(self._read_text())
        try:
            # With a hook in Python, the parser lets other threads run between objects.
            self.json: Json = json.loads(text, object_hook=lambda found: found)
        except ValueError as error:
            raise ValueError(
                f"It is truncated, or not glTF: its JSON is invalid ({error}). {AGAIN}"
            ) from None
        if not isinstance(self.json, dict) or "asset" not in self.json:
            raise ValueError(f"It is JSON, but not glTF: it has no 'asset'. {AGAIN}")
        _check_version(str(self.json["asset"].get("version")))

    def item(self, kind: str, index: int) -> Json:
        """One of the "nodes", "meshes" and so on."""
        items = self.json.get(kind, ())
        if not (isinstance(index, int) and 0 <= index < len(items)):
            raise ValueError(f"It is damaged: it uses number {index} of its {len(items)} {kind}. {AGAIN}")
        item: Json = items[index]
        return item

    def resolve(self, uri: str) -> Path | Bytes | None:
        """The bytes in a URI, or the local file that it names, if there is one."""
        if uri.startswith("data:"):
            return _decode(self._embedded[int(uri.removeprefix("data:"))])
        return self.source.find(unquote(uri)) or self.source.find(uri)

    def view(self, index: int) -> Bytes:
        """The bytes of a buffer view."""
        view = self.item("bufferViews", index)
        start, length = view.get("byteOffset", 0), view["byteLength"]
        data = self._buffer(view["buffer"])[start : start + length]
        if start < 0 or len(data) != length:
            raise truncated(f"buffer view {index} lies beyond its buffer")
        return data

    def array(self, index: int) -> Array:
        """An accessor's rows, as floats if it is normalised."""
        accessor = self.item("accessors", index)
        kind, width = accessor["componentType"], WIDTHS[accessor["type"]]
        if "bufferView" in accessor:
            rows = self._rows(accessor, kind, accessor["count"], width)
        else:
            rows = np.zeros((accessor["count"], width), COMPONENTS[kind])
        if sparse := accessor.get("sparse"):
            places = self._rows(sparse["indices"], sparse["indices"]["componentType"], sparse["count"], 1)
            rows = rows.copy()
            rows[places[:, 0]] = self._rows(sparse["values"], kind, sparse["count"], width)
        if accessor.get("normalized") and rows.dtype.kind != "f":
            return np.maximum(rows / np.float32(np.iinfo(rows.dtype).max), -1)
        return rows

    def _rows(self, place: Json, kind: int, count: int, width: int) -> Array:
        dtype = np.dtype(COMPONENTS[kind])
        data, start = self.view(place["bufferView"]), place.get("byteOffset", 0)
        size = width * dtype.itemsize
        stride = self.item("bufferViews", place["bufferView"]).get("byteStride") or size
        if count and start + (count - 1) * stride + size > len(data):
            raise truncated(f"buffer view {place['bufferView']} is too short for {count:,} rows")
        return np.ndarray((count, width), dtype, data, start, (stride, dtype.itemsize))

    def _buffer(self, index: int) -> Bytes:
        if index not in self._buffers:
            buffer = self.item("buffers", index)
            uri, length = buffer.get("uri"), buffer["byteLength"]
            if uri is None and self._binary_offset is None:
                raise ValueError(f"It is damaged: buffer {index} has no data. {AGAIN}")
            found = self.source.path if uri is None else self.resolve(uri)
            if found is None:
                raise ValueError(
                    f"Its data file {unquote(uri or '')!r} is not on this computer. Put it beside the model."
                )
            name = found.name if isinstance(found, Path) else f"buffer {index}"
            if isinstance(found, Path):
                found = np.fromfile(found, np.uint8, offset=0 if uri else self._binary_offset or 0)
            if len(found) < length:
                raise truncated(f"{name} has {len(found):,} of {length:,} bytes")
            self._buffers[index] = found
        return self._buffers[index]

    def _read_text(self) -> bytes:
        with self.source.path.open("rb") as file:
            header = file.read(20)
            if not b"glTF".startswith(header[:4]):
                return self.source.path.read_bytes()
            if len(header) < 20:
                raise truncated("it ends in its header")
            version, size, text_size = struct.unpack_from("<3I", header, 4)
            _check_version(str(version))
            if self.source.size < size:
                raise truncated(f"it has {self.source.size:,} of its {size:,} bytes")
            text = file.read(min(text_size, size))
            if file.read(8)[4:] == b"BIN\0":
                self._binary_offset = file.tell()
            return text.rstrip(b"\0")

    def _without_embedded(self, text: bytes) -> bytes:
        """Set base64 aside as "data:0" and so on, since the JSON parser would hold the GIL through it."""
        kept, at = [], 0
        while (found := _EMBEDDED.search(text, at)) and (end := text.find(b'"', found.end())) >= 0:
            kept += [text[at : found.start(1)], b"data:%d" % len(self._embedded)]
            self._embedded.append(memoryview(text)[found.end() : end])
            at = end
        return b"".join([*kept, text[at:]])


def _decode(text: memoryview) -> Bytes:
    pieces, rest = [], b""
    for start in range(0, len(text), PIECE_BYTES):
        piece = rest + bytes(text[start : start + PIECE_BYTES]).replace(b"\\", b"")  # JSON may escape "/"
        whole = len(piece) // 4 * 4 if start + PIECE_BYTES < len(text) else len(piece)
        pieces.append(binascii.a2b_base64(piece[:whole] + b"=="))
        rest = piece[whole:]
    return np.frombuffer(b"".join(pieces), np.uint8)


def _check_version(version: str) -> None:
    if version.partition(".")[0] != "2":
        raise ValueError(f"It is glTF version {version}, which is not supported. Export it as glTF 2.0.")


def extension(item: Json, name: str) -> Json:
    """What an extension adds to an item, which may be nothing."""
    found: Json = item.get("extensions", {}).get(name, {})
    return found
