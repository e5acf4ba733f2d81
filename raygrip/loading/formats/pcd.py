"""The PCD files of the Point Cloud Library."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from ..model_file import AGAIN, ModelFile, check_limits, truncated
from ..model_node import ModelNode
from . import clouds
from .headers import read_header, warn_of_surplus
from .make_geometry import Array

TYPES = {"f4", "f8", *(f"{kind}{size}" for kind in "iu" for size in (1, 2, 4, 8))}


class Field(NamedTuple):
    name: str
    type: np.dtype[Any]
    repeats: int

    @property
    def size(self) -> int:
        return self.type.itemsize * self.repeats


def read(source: ModelFile) -> list[ModelNode]:
    """One cloud. An organised one keeps its NaNs, so that an index is still row * width + column."""
    lines, offset = read_header(source, "data")
    header = {words[0]: words[1:] for line in lines if (words := line.lower().partition("#")[0].split())}
    fields, count = _fields(header), _count(header)
    check_limits(points=count)
    readers = {"ascii": _text, "binary": _binary, "binary_compressed": _compressed}
    if (form := " ".join(header["data"])) not in readers:
        raise ValueError(f"Its data is {form[:40]!r}, and not one of {', '.join(readers)}. {AGAIN}")
    if not count:
        return []
    columns = readers[form](source, offset, fields, count)
    source.report(0.8)
    return [clouds.from_columns(columns)]


def _fields(header: dict[str, list[str]]) -> list[Field]:
    """Old files say COLUMNS, and leave out what is the same for all."""
    names = header.get("fields") or header.get("columns", [])
    if not {"x", "y", "z"} <= set(names):
        raise ValueError(
            f"Its points need x, y and z, but have {', '.join(names[:9]) or 'no FIELDS'}. {AGAIN}"
        )
    kinds, sizes, counts = (
        header.get(keyword, [default] * len(names))
        for keyword, default in (("type", "f"), ("size", "4"), ("count", "1"))
    )
    types = [kind + size for kind, size in zip(kinds, sizes, strict=False)]
    if not len(names) == len(kinds) == len(sizes) == len(counts) or not TYPES.issuperset(types):
        raise ValueError(f"It is damaged: its SIZE, TYPE and COUNT do not suit its FIELDS. {AGAIN}")
    rows = zip(names, types, counts, strict=True)
    return [Field(name, np.dtype(f"<{kind}"), _whole([count], "COUNT", 1)) for name, kind, count in rows]


def _count(header: dict[str, list[str]]) -> int:
    if "points" in header:
        return _whole(header["points"], "POINTS")
    return _whole(header.get("width", []), "WIDTH") * _whole(header.get("height", ["1"]), "HEIGHT")


def _whole(words: list[str], keyword: str, least: int = 0) -> int:
    if len(words) != 1 or not words[0].isdecimal() or int(words[0]) < least:
        raise ValueError(f"It is damaged: its {keyword} is {' '.join(words)[:40]!r}, and no count. {AGAIN}")
    return int(words[0])


def _used(fields: list[Field], widths: list[int]) -> list[tuple[Field, int]]:
    """The fields that make the cloud, each with the sum of the widths before it."""
    starts = np.cumsum([0, *widths]).tolist()
    return [
        (field, start) for field, start in zip(fields, starts, strict=False) if field.name in clouds.NAMES
    ]


def _text(source: ModelFile, offset: int, fields: list[Field], count: int) -> dict[str, Array]:
    from .number_parser import scan

    widths = [field.repeats for field in fields]
    used, width = _used(fields, widths), sum(widths)
    pieces, found = [], 0
    for block in scan(source, offset):
        every, wanted = np.arange(len(block)), f"{width} numbers"
        block.refuse(np.delete(every, block.lines("")), wanted)
        block.refuse(every[block.widths != width], wanted)
        block.check(every, width, wanted)
        if len(block):
            pieces.append(block.values.reshape(-1, width)[:, [start for _, start in used]])
        found += len(block)
        check_limits(points=found)
    if found < count:
        raise truncated(f"it holds {found:,} of its {count:,} points")
    if found > count:
        source.warn(f"Its header declares {count:,} points, but it has {found:,}. All are shown.")
    columns = dict(zip((field.name for field, _ in used), np.concatenate(pieces).T, strict=True))
    with np.errstate(invalid="ignore"):  # the type says how a colour is packed, and how bright it can be
        return {field.name: _typed(field, columns[field.name]) for field, _ in used}


def _typed(field: Field, values: Array) -> Array:
    """Some writers declare a packed colour as a float and print it as an integer, or the other way round."""
    if field.name in clouds.PACKED:
        is_whole = (values == np.floor(values)).all()
        is_opaque = ((values >= 0xFF000000) & (values <= 0xFFFFFFFF)).all()
        return values.astype(np.int64) if is_whole and (is_opaque or field.type.kind != "f") else values
    return values if field.type.kind == "f" else values.astype(np.int64).astype(field.type)


def _binary(source: ModelFile, offset: int, fields: list[Field], count: int) -> dict[str, Array]:
    sizes = [field.size for field in fields]
    if (room := (source.size - offset) // sum(sizes)) < count:
        raise truncated(f"it holds {room:,} of its {count:,} points")
    warn_of_surplus(source, offset + count * sum(sizes))
    data = np.fromfile(source.path, np.uint8, count * sum(sizes), offset=offset)
    return {
        f.name: np.ndarray(count, f.type, data, start, (sum(sizes),)) for f, start in _used(fields, sizes)
    }


def _compressed(source: ModelFile, offset: int, fields: list[Field], count: int) -> dict[str, Array]:
    """Each field of all the points comes in turn, except for the padding that is named "_"."""
    from . import lzf

    if source.size < offset + 8:
        raise truncated("it ends with its header")
    packed, unpacked = np.fromfile(source.path, "<u4", 2, offset=offset).tolist()
    if source.size < offset + 8 + packed:
        raise truncated(f"it holds {source.size - offset - 8:,} of its {packed:,} bytes of points")
    if unpacked != count * sum(field.size for field in fields):
        fields = [field for field in fields if field.name != "_"]
    sizes = [count * field.size for field in fields]
    if unpacked == sum(sizes) <= packed * lzf.BEST_RATIO:
        data = np.empty(unpacked, np.uint8)
        if lzf.unpack(np.fromfile(source.path, np.uint8, packed, offset=offset + 8), data):
            return {f.name: np.ndarray(count, f.type, data, at, (f.size,)) for f, at in _used(fields, sizes)}
    raise ValueError(f"It is damaged: its data does not unpack to {count:,} points. {AGAIN}")
