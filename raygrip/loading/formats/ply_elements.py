"""The tables in a PLY file, whatever they mean."""

from __future__ import annotations

import codecs
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from raygrip._base.jit import kernel
from raygrip.scene.arrays import Bytes

from ..model_file import AGAIN, ModelFile, truncated
from .headers import read_header, warn_of_surplus
from .make_geometry import Array
from .number_parser import Ints, ranges, scan

ORDERS = {"ascii": "", "binary_little_endian": "<", "binary_big_endian": ">"}
TYPES = {
    "char": "i1",
    "short": "i2",
    "int": "i4",
    "uchar": "u1",
    "ushort": "u2",
    "uint": "u4",
    "float": "f4",
    "double": "f8",
    "float16": "f2",
    "float32": "f4",
    "float64": "f8",
    **{f"{kind}{bits}": f"{kind[0]}{bits // 8}" for kind in ("int", "uint") for bits in (8, 16, 32, 64)},
}


class Property(NamedTuple):
    """A column, as declared. A list has a type for its length too."""

    type: str
    length_type: str | None = None


@dataclass
class Element:
    """A table. A list's items lie end to end in `values`, with the number for each row in `lengths`."""

    count: int
    properties: dict[str, Property] = field(default_factory=dict)
    values: dict[str, Array] = field(default_factory=dict)
    lengths: dict[str, Ints] = field(default_factory=dict)

    def first_of(self, *choices: str) -> list[str]:
        """The first of these sets of names, such as "x y z", that it has; or else no names."""
        return next((c.split() for c in choices if all(n in self.properties for n in c.split())), [])

    def columns(self, *choices: str) -> Array | None:
        """Those properties side by side."""
        names = self.first_of(*choices)
        return np.column_stack([self.values[name] for name in names]) if names else None


class PlyFile:
    """The header is read at once, and the rest by `read_values`."""

    def __init__(self, source: ModelFile) -> None:
        self.elements: dict[str, Element] = {}
        self.textures: list[str] = []
        self._source = source
        self._order = ""
        self._widths: list[Ints] = []
        """Of the lines of a text file."""
        with source.path.open("rb") as file:
            if file.read(64).removeprefix(codecs.BOM_UTF8).lower().split()[:1] != [b"ply"]:
                raise ValueError(f"It is truncated, or not a PLY file: its first line is not 'ply'. {AGAIN}")
        lines, self._offset = read_header(source, "end_header")
        for line in lines[1:-1]:
            try:
                self._declare(line)
            except (KeyError, IndexError, ValueError):
                raise ValueError(f"Its header has the unknown line {line[:60]!r}. {AGAIN}") from None

    def read_values(self) -> None:
        """Fill in every element."""
        data = np.fromfile(self._source.path, np.uint8, offset=self._offset) if self._order else self._text()
        at = rows = 0
        ends = {}
        for name, element in self.elements.items():
            if element.properties:
                end = self._read_element(element, data, at)
                if end < 0:
                    raise truncated(f"it ends before the last of its {element.count:,} {name} rows")
                at, rows = end, rows + element.count
                ends[rows] = at // 8
        if self._order:
            warn_of_surplus(self._source, self._offset + at)
        elif at < len(data):
            # Only if each table ends with a line is it the last that is too long, and the others sound.
            before = np.concatenate([[0], *self._widths]).cumsum()
            if any(row >= len(before) or before[row] != end for row, end in ends.items()):
                raise ValueError("It has more numbers than its header declares. Correct the header.")
            self._source.warn(f"Rows beyond those in its header are left out: {len(before) - 1 - rows:,}.")

    def _declare(self, line: str) -> None:
        match line.lower().split():
            case ["format", order, _]:
                self._order = ORDERS[order]
            case ["element", name, count] if count.isdigit():
                self.elements[name] = Element(int(count))
            case ["property", "list", length, kind, name] if TYPES[length][0] != "f":
                [*self.elements.values()][-1].properties[name] = Property(TYPES[kind], TYPES[length])
            case ["property", kind, *words] if words:
                properties = [*self.elements.values()][-1].properties
                name = " ".join(words)
                properties[f"{name} {len(properties)}" if name in properties else name] = Property(
                    TYPES[kind]
                )
            case ["comment", "texturefile", _, *_]:
                self.textures.append(line.split(maxsplit=2)[2])
            case ["format" | "element" | "property", *_]:  # any other line is a comment, even if unmarked
                raise ValueError(line)

    def _text(self) -> Bytes:
        """The numbers as doubles, which are then read like a binary file."""
        pieces = [np.empty(0)]
        for block in scan(self._source, self._offset):
            every = np.arange(len(block))
            block.refuse(np.delete(every, block.lines("")), "numbers")
            block.check(every, 1, "numbers")
            pieces.append(block.values.copy())
            self._widths.append(block.widths.copy())
        return np.concatenate(pieces).view(np.uint8)

    def _stored(self, kind: str) -> np.dtype[Any]:
        return np.dtype(self._order + kind if self._order else np.float64)

    def _read_element(self, element: Element, data: Bytes, at: int) -> int:
        """Where the element ends, or -1 if that is beyond the data."""
        layout = np.array(
            [
                (self._stored(kind).itemsize, self._stored(length).itemsize if length else 0)
                for kind, length in element.properties.values()
            ],
            np.int64,
        )
        least = sum(length or item for item, length in layout.tolist())
        if at + element.count * least > len(data):
            return -1
        if not layout[:, 1].any():
            row = np.dtype([(name, self._stored(kind)) for name, (kind, _) in element.properties.items()])
            rows = np.frombuffer(data, row, element.count, at)
            element.values = {name: _native(rows[name]) for name in element.properties}
            return at + rows.nbytes
        starts, lengths = np.empty((2, len(layout), element.count), np.int64)
        numbers = np.empty(0) if self._order else data.view(np.float64)
        end = _walk(data, numbers, at, layout, self._order == ">", starts, lengths)
        if end >= 0:
            for column, (name, (kind, _)) in enumerate(element.properties.items()):
                stored = self._stored(kind)
                at_any_byte = np.ndarray(max(len(data) - stored.itemsize + 1, 0), stored, data, strides=(1,))
                places = ranges(starts[column], lengths[column], stored.itemsize)
                element.values[name] = _native(at_any_byte[places])
                element.lengths[name] = lengths[column]
        return end


def _native(values: Array) -> Array:
    return values.astype(values.dtype.newbyteorder("="), copy=False)


@kernel(
    "int64(uint8[::1], float64[::1], int64, int64[:, ::1], boolean, int64[:, ::1], int64[:, ::1])", nogil=True
)
def _walk(data: Bytes, numbers: Array, at: int, layout: Ints, big: bool, starts: Ints, lengths: Ints) -> int:
    """Find each property of each row, where lists make rows differ in size."""
    for row in range(starts.shape[1]):
        for column in range(len(layout)):
            length, size = 1, layout[column, 1]
            if at + size > len(data):
                return -1
            if size and len(numbers):
                length = int(numbers[at // 8])
            elif size:
                length = 0
                for byte in range(size):
                    length = length << 8 | data[at + (byte if big else size - 1 - byte)]
            starts[column, row], lengths[column, row] = at + size, length
            at += size + length * layout[column, 0]
            if not 0 <= length <= len(data) or at > len(data):
                return -1
    return at
