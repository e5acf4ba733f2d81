"""A glTF file's JSON, and the bytes and arrays that it points to."""

from __future__ import annotations

import binascii
import json
import re
import struct
from pathlib import Path
from typing import Any, TypeAlias
from urllib.parse import unquote, unquote_to_bytes

import numpy as np

from raygrip.scene.arrays import Bytes

from ...model_file import AGAIN, ModelFile, truncated
from ..make_geometry import Array, check_indices
from .compression import unpack_meshopt

Json: TypeAlias = dict[str, Any]

COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
DRACO, MESHOPT = "KHR_draco_mesh_compression", ("EXT_meshopt_compression", "KHR_meshopt_compression")
FREE_BYTES, GROWTH = 64_000_000, 200
"""A file may unpack to so many bytes, and so many more for each of its own."""
VERTEX_BYTES = 100
"""What a vertex that the file does not declare counts as, such as a node's own copy of a skinned one."""
LARGEST = 3.5e38
"""Of a number, as glTF's are 32-bit floats."""
PIECE_BYTES = 1 << 16
"""How much base64 is decoded in one hold of the GIL."""

_EMBEDDED = re.compile(rb'"uri"\s*:\s*"(data:[^",]*;(?i:base64),)')
_ESCAPE = re.compile(rb"[\\%]")


class Document:
    """The JSON is read at once, and buffers when they are needed."""

    def __init__(self, source: ModelFile) -> None:
        self.source = source
        self.left_out: dict[str, None] = {}
        self._allowance = FREE_BYTES + GROWTH * source.size
        self._buffers: dict[int, Bytes] = {}
        self._files: dict[tuple[Path, int], Bytes] = {}
        self._unpacked: dict[int, Bytes] = {}
        self._arrays: dict[int, Array] = {}
        self._embedded: list[memoryview] = []
        self._binary_offset: int | None = None
        text = self._without_embedded(self._read_text())
        try:
            # With a hook in Python, the parser lets other threads run between objects.
            self.json: Json = json.loads(text, object_hook=lambda found: found, parse_float=_number)
        except UnicodeDecodeError:
            raise ValueError("It is not glTF, or its text is in a code page. Save it as UTF-8.") from None
        except ValueError as error:
            raise ValueError(
                f"It is truncated, or not glTF: its JSON is invalid ({error}). {AGAIN}"
            ) from None
        if not isinstance(self.json, dict) or "asset" not in self.json:
            raise ValueError(f"It is JSON, but not glTF: it has no 'asset'. {AGAIN}")
        _check_version(str(self.json["asset"].get("version")))
        if (least := self.json["asset"].get("minVersion", "2.0")) not in ("2.0", 2):
            raise ValueError(f"It needs glTF version {least}, which is not supported. Export it as glTF 2.0.")

    def index(self, kind: str, given: object) -> int:
        """A reference to one of the "nodes", "meshes" and so on, which need not exist."""
        if type(given) is not int:
            raise damaged(f"it refers to one of its {kind} by {given!r:.40}, which is not a whole number")
        return given

    def item(self, kind: str, index: int, owner: Json | None = None) -> Json:
        """One of the "nodes", "meshes" and so on."""
        items = (owner or self.json).get(kind, ())
        if not 0 <= self.index(kind, index) < len(items):
            raise damaged(f"it uses number {index} of its {len(items)} {kind}")
        item: Json = items[index]
        return item

    def title(self, kind: str, index: int) -> str:
        """What a message calls an item."""
        name = self.item(kind, index).get("name")
        return f"{kind[:-1]} {index}" + (f" ({name!r:.60})" if name else "")

    def leave_out(self, what: str) -> None:
        self.left_out[what] = None

    def spend(self, size: int) -> None:
        """Call it before making bytes that the file does not hold, as its counts may be lies."""
        self._allowance -= size
        if self._allowance < 0:
            raise damaged(f"its counts would unpack it to more than {GROWTH} times its size")

    def resolve(self, uri: str) -> Path | Bytes | None:
        """The bytes in a URI, or the local file that it names, if there is one."""
        if uri.startswith("data:") and "," in uri:  # which is not base64, or it would have been set aside
            return np.frombuffer(unquote_to_bytes(uri.partition(",")[2]), np.uint8)
        if uri.startswith("data:"):
            return _decode(self._embedded[int(uri.removeprefix("data:"))])
        return self.source.find(unquote(uri)) or self.source.find(uri)

    def view(self, index: int) -> Bytes:
        """The bytes of a buffer view."""
        view = self.item("bufferViews", index)
        packed = extension(view, MESHOPT[0]) or extension(view, MESHOPT[1])
        if not packed or self._has_fallback(view):
            return self._stretch(view, index)
        if index not in self._unpacked:
            data, count, stride = (
                self._stretch(packed, index),
                whole(packed, "count"),
                whole(packed, "byteStride"),
            )
            self.spend(count * stride)
            how = packed["mode"], packed.get("filter", "NONE")
            self._unpacked[index] = unpack_meshopt(data, count, stride, *how)
        return self._unpacked[index]

    def count(self, accessor: int) -> int:
        return whole(self.item("accessors", accessor), "count")

    def array(self, index: int, decoded: Array | None = None) -> Array:
        """An accessor's rows, as floats if it is normalised. Draco has them `decoded` from elsewhere."""
        accessor = self.item("accessors", index)
        if decoded is not None:
            return _normalised(decoded, accessor)
        if index in self._arrays:
            return self._arrays[index]
        kind, count, width = accessor["componentType"], self.count(index), WIDTHS[accessor["type"]]
        rows = self._rows(accessor, kind, count, width) if "bufferView" in accessor else None
        if rows is None or accessor.get("sparse") or accessor.get("normalized"):
            self.spend(4 * count * width)
        if rows is None:
            rows = np.zeros((count, width), COMPONENTS[kind])
        if sparse := accessor.get("sparse"):
            changed = whole(sparse, "count")
            places = self._rows(sparse["indices"], sparse["indices"]["componentType"], changed, 1)[:, 0]
            check_indices(places, count, f"rows in accessor {index}")
            rows = rows.copy()
            rows[places] = self._rows(sparse["values"], kind, changed, width)
        rows = _normalised(rows, accessor)
        if "bufferView" in accessor:  # the others are mostly morph targets, which are large and read once
            self._arrays[index] = rows
        return rows

    def finite(self, index: int, width: int | None, what: str, *, copies: bool = False) -> Array:
        """An accessor's rows, which must all be numbers. Say if the caller `copies` them, as many may."""
        rows = self.array(index)
        if copies and "bufferView" in self.item("accessors", index):
            self.spend(8 * rows.size)
        if width not in (None, rows.shape[1]):
            raise damaged(f"a row in {what} has {rows.shape[1]} numbers, and not {width}")
        if not np.isfinite(rows).all():
            raise damaged(f"a number in {what} is not finite")
        return rows

    def _has_fallback(self, view: Json) -> bool:
        """Whether the file also holds a compressed view's plain bytes, which need no library."""
        buffer = self.item("buffers", view["buffer"])
        return view["buffer"] == 0 and not any(extension(buffer, name).get("fallback") for name in MESHOPT)

    def _stretch(self, place: Json, index: int) -> Bytes:
        start, length = whole(place, "byteOffset", 0), whole(place, "byteLength")
        data = self._buffer(place["buffer"])[start : start + length]
        if len(data) != length:
            raise truncated(f"buffer view {index} lies beyond its buffer")
        return data

    def _rows(self, place: Json, kind: int, count: int, width: int) -> Array:
        dtype = np.dtype(COMPONENTS[kind])
        data, start = self.view(place["bufferView"]), whole(place, "byteOffset", 0)
        size = width * dtype.itemsize
        stride = whole(self.item("bufferViews", place["bufferView"]), "byteStride", 0) or size
        if stride < size:
            raise damaged(f"the rows of buffer view {place['bufferView']} overlap")
        if start + ((count - 1) * stride + size if count else 0) > len(data):
            raise truncated(f"buffer view {place['bufferView']} is too short for {count:,} rows")
        return np.ndarray((count, width), dtype, data, start, (stride, dtype.itemsize))

    def _buffer(self, index: int) -> Bytes:
        buffer = self.item("buffers", index)
        if index not in self._buffers:
            uri, length = buffer.get("uri"), whole(buffer, "byteLength")
            if uri is None and self._binary_offset is None:
                raise damaged(f"buffer {index} has no data")
            found = self.source.path if uri is None else self.resolve(uri)
            if found is None:
                raise ValueError(
                    f"Its data file {unquote(uri or '')!r} is not on this computer. Put it beside the model."
                )
            name = found.name if isinstance(found, Path) else f"buffer {index}"
            if isinstance(found, Path):
                if (key := (found.resolve(), 0 if uri else self._binary_offset or 0)) not in self._files:
                    self._files[key] = np.fromfile(found, np.uint8, offset=key[1])
                    self._allowance += GROWTH * len(self._files[key]) * bool(uri)
                found = self._files[key]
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
    """Base64 with the escapes of JSON and of URIs: .NET escapes "+", Gson "=" and PHP "/"."""
    pieces, rest, start = [], b"", 0
    while start < len(text):
        end = start + PIECE_BYTES
        while _ESCAPE.search(text[end - 5 : end]):  # which must not be cut in two
            end += 1
        try:
            piece = rest + b"".join(
                unquote_to_bytes(json.loads(b'"%b"' % bytes(text[start:end]), strict=False)).split()
            )
            whole = len(piece) // 4 * 4 if end < len(text) else len(piece)
            pieces.append(binascii.a2b_base64(piece[:whole] + b"=="))
        except ValueError:
            raise damaged("the data that is embedded in it is not base64") from None
        rest, start = piece[whole:], end
    return np.frombuffer(b"".join(pieces), np.uint8)


def _normalised(rows: Array, accessor: Json) -> Array:
    if accessor.get("normalized") and rows.dtype.kind != "f":
        return np.maximum(rows / np.float32(np.iinfo(rows.dtype).max), -1)
    return rows


def _number(text: str) -> float:
    """JSON has one kind of number, so `2.0` is an index too."""
    value = float(text)
    return int(value) if value.is_integer() and abs(value) < 2**53 else value


def _check_version(version: str) -> None:
    if version.partition(".")[0] != "2":
        raise ValueError(f"It is glTF version {version}, which is not supported. Export it as glTF 2.0.")


def damaged(detail: str) -> ValueError:
    return ValueError(f"It is damaged: {detail}. {AGAIN}")


def whole(item: Json, key: str, default: int | None = None) -> int:
    """A count, a length or an offset."""
    value = item[key] if default is None else item.get(key, default)
    if type(value) is not int or value < 0:
        raise damaged(f"a {key} is {value!r:.40}, and not a whole number from 0 up")
    return value


def numbers(given: object, count: int, what: str) -> list[float]:
    """A list of so many finite numbers."""
    if not (isinstance(given, list | tuple) and len(given) == count):
        raise damaged(f"{what} must be {count} numbers, not {given!r:.80}")
    for value in given:
        if not (isinstance(value, int | float) and abs(value) < LARGEST):
            raise damaged(f"there is {value!r:.40} in {what}, which is not a finite 32-bit number")
    return [float(value) for value in given]


def extension(item: Json, name: str) -> Json:
    """What an extension adds to an item, which may be nothing."""
    found: Json = item.get("extensions", {}).get(name, {})
    return found
