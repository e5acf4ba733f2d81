"""Writes a recording as CSV or npz, or as MCAP with standard messages."""

from __future__ import annotations

import csv
import math
import re
import zipfile
from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from raygrip._base.checks import one_of

from .outputs import drafts_of
from .reader import Recording, Series
from .stream import Stream

SCHEMAS = ("foxglove", "ros2")

# Spreadsheets read as a formula, number, date or truth value nearly all that does not start with a letter.
_MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_NOT_TEXT = re.compile(rf"[\W\d]|(true|false|{_MONTHS})\s*$|({_MONTHS})[a-z]*\W*\d", re.IGNORECASE)
# A reader that splits at semicolons or tabs sees none of our quotes, so a cell starts after each of these.
_CELL_ENDS = re.compile(r"(?<=[;\t\r\n])")
_ROWS = 1024


def export(
    recording: str | PathLike[str],
    path: str | PathLike[str],
    *,
    overwrite: bool = False,
    schemas: Literal["foxglove", "ros2"] | None = None,
) -> list[Path]:
    """Convert a recording to a .csv, .npz or .mcap file, and return the paths that were written.

    A CSV has one row per frame, and markers, logs, channels and keys go into NAME.notes.csv beside it. An
    .mcap file needs `schemas`, which is "ros2" or "foxglove". Only an .mcap file includes the images.
    """
    target = Path(path)
    suffix = target.suffix.lower()
    if suffix not in ((".csv", ".npz") if schemas is None else (".mcap",)):
        raise ValueError(
            f"{target.name} must end in .csv or .npz, "
            "or in .mcap if the schemas foxglove or ros2 are asked for."
        )
    if schemas is not None:
        from .schemas.converting import convert, load_family

        one_of(schemas, SCHEMAS, "schemas")
        stream = Stream(recording)
        with drafts_of([target], stream.path, overwrite) as (draft,):
            convert(stream, draft, load_family(schemas))
        return [target]

    read = Recording(recording)
    notes = {
        "markers": read.markers,
        "typed": read.typed,
        **{f"logs.{name}": s for name, s in read.logs.items()},
        **{f"channels.{name}": s for name, s in read.channels.items()},
        **{f"images.{name}": Series(s.time, s.frame, np.arange(len(s))) for name, s in read.images.items()},
    }
    paths = [target]
    beside = target.with_suffix(".notes.csv")
    # Notes that were left from another export would pass for this one's.
    if suffix == ".csv" and (beside.exists() or any(len(series.time) for series in notes.values())):
        paths.append(beside)
    with drafts_of(paths, Path(recording), overwrite) as drafts:
        if suffix == ".npz":
            _write_npz(drafts[0], read, notes)
        else:
            for draft, rows in zip(drafts, (_frame_rows(read), _note_rows(notes)), strict=False):
                with draft.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
                    csv.writer(file).writerows(rows)
    return paths


def as_text(text: str) -> str:
    """With an apostrophe wherever a spreadsheet would take it, or a part of it, for anything but text."""
    first, *rest = _CELL_ENDS.split(text)
    parts = (f"'{part}" if _NOT_TEXT.match(part.lstrip()) else part for part in rest)
    return "'" * bool(_NOT_TEXT.match(first)) + first + "".join(parts)


def _write_npz(path: Path, read: Recording, notes: dict[str, Series]) -> None:
    def arrays() -> Iterator[tuple[str, NDArray[Any]]]:
        yield "time", read.time
        yield from read.items()
        for name, series in notes.items():
            yield from ((f"{name}.{part}", array) for part, array in series._asdict().items())
        yield from ((f"logs.{name}.names", np.array(names)) for name, names in read.names.items())

    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, array in arrays():  # one at a time, which savez cannot do
            with archive.open(f"{name}.npy", "w", force_zip64=True) as file:
                np.lib.format.write_array(file, array, allow_pickle=False)


def _cells(values: Iterable[Any]) -> list[Any]:
    return [
        as_text(v) if isinstance(v, str) else "" if isinstance(v, float) and math.isnan(v) else v + 0
        for v in values
    ]


def _part_names(shape: tuple[int, ...]) -> list[str]:
    if len(shape) == 2:
        return [
            f".{joint}.{part}"
            for joint in range(shape[0])
            for part in ("x", "y", "z", "qx", "qy", "qz", "qw", "radius")
        ]
    return [f".{axis}" for axis in "xyzw"[: shape[0]]] if shape else [""]


def _frame_rows(read: Recording) -> Iterator[list[Any]]:
    # Joints are 416 columns, so a hand that never had any leaves them out.
    table = {name: array for name, array in read.items() if array.ndim < 3 or not np.isnan(array).all()}
    yield [
        "frame",
        "time",
        *(as_text(name + part) for name, array in table.items() for part in _part_names(array.shape[1:])),
    ]
    for start in range(0, len(read.time), _ROWS):
        blocks = [array[start : start + _ROWS] for array in (read.time, *table.values())]
        for frame, parts in enumerate(
            zip(*(block.reshape(len(block), -1).tolist() for block in blocks), strict=True), start
        ):
            yield [frame, *_cells(cell for part in parts for cell in part)]


def _note_rows(notes: dict[str, Series]) -> Iterator[list[Any]]:
    """An array is spread over as many columns as it has numbers."""
    width = max(math.prod(series.value.shape[1:]) for series in notes.values())
    yield ["frame", "time", "name", "value", *(f"value.{index}" for index in range(1, width))]
    order = sorted(
        (time, name, index)
        for name, series in notes.items()
        for index, time in enumerate(series.time.tolist())
    )
    for time, name, index in order:
        cells = _cells(notes[name].value[index].reshape(-1).tolist())
        frame = int(notes[name].frame[index])
        # Split at semicolons, the whole line is one cell, which a minus sign would start as a formula.
        yield [
            frame if frame >= 0 else f" {frame}",
            time,
            as_text(name),
            *cells,
            *[""] * (width - len(cells)),
        ]
