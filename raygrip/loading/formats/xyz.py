"""Clouds as tables of text: XYZ, PTS and CSV."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple, TextIO

import numpy as np

from raygrip.scene.columns import Floats

from ..model_file import AGAIN, UNDECODABLE, ModelFile, check_limits, truncated
from ..model_node import ModelNode
from . import clouds
from .make_geometry import Array

MAX_TITLES = 100
MAX_LINE = 1 << 16
BLOCK_CHARACTERS = 1 << 16
"""numpy holds the GIL while it parses, so it is given about a millisecond's worth at a time."""
SEPARATORS = (";", "\t", None, ",")
"""None is any spaces. With the first three, a comma is a decimal point."""
FIXED_COLUMNS = {".xyzn": ["x", "y", "z"], ".xyzrgb": ["x", "y", "z", "red", "green", "blue"]}
"""Where the suffix tells colours from normals, which pure red and a unit vector do not."""
ALIASES = {"easting": "x", "northing": "y", "elevation": "z"}
SEMICOLONS = "put semicolons between numbers that have decimal commas."

_NUMBER = re.compile(r"[-+]?(?:(?:\d+(?:\.\d*|,\d+)?|[.,]\d+)(?:e[-+]?\d+)?|nan|inf)", re.IGNORECASE)
_DECORATION = re.compile(r"^[#/%\s]+| *[(\[][^()\[\]]*[)\]]")
"""Around the names in a header, as in "//X" and "x (m)"."""
_REMARK = re.compile(r"(?:^|(?<=[,;\t]))( *[-+.\d]+(?:e[-+]?\d+)?)[ \t]*#.*|^[ \t]*#.*", re.IGNORECASE)
"""Between separators, # begins a comment only after a number. Elsewhere it is text, as in "point #3"."""
_WORD = re.compile(r'"[^"]*"|\S+')
_WINDOWS_NAN = re.compile(r"1\.#(?:[QS]NAN|IN[DF])\d*")
_CELL_ERROR = re.compile(r"#(?:N/A|DIV/0!|VALUE!|REF!|NUM!|NAME\?)")
_COMMAS_TWICE = re.compile(r"\s*(?:[-+]?\d+,\d+,\s+){2}")
"""As in "1,5, 2,5, 3,5"."""
_SPACED = re.compile(r"(?:^|\t)[-+]?\d{1,3}(?:[ \xa0\u202f]\d{3})+[.,]\d+\t")
"""A number with spaces between its thousands, before a tab."""
_BLANK = ' \t\n,;"\x1a'


class Layout(NamedTuple):
    """`titles` lines come before the first point. `names` are those of the columns, if the file has any."""

    titles: int
    separator: str | None
    names: list[str]


def read(source: ModelFile) -> list[ModelNode]:
    """One cloud, from the columns that a header names, or else from those that the format usually has."""
    suffix = source.path.suffix.lower()
    is_pts = suffix == ".pts"
    pieces, declared, count = [], 0, 0
    with source.path.open(encoding="utf-8-sig", errors=UNDECODABLE) as file:
        blocks = _blocks(source, file)
        start: list[str] = []
        while len(start) <= MAX_TITLES and (more := next(blocks, None)):
            start += more
        titles, separator, names = _layout(source, start[: MAX_TITLES + 1])
        sample = start[titles : titles + MAX_TITLES]
        width = len(names or _cells(sample[0], separator))
        used = {name: names.index(name) for name in names if name in clouds.NAMES}
        columns = list(used.values()) or _before_labels(sample, separator, width)
        _check_marks(sample, titles + 1, separator, columns)
        if is_pts:
            declared = sum(int(line) for line in start[:titles] if line.strip().isdecimal())
        number = titles + 1
        for lines in chain([start[titles:]], blocks):
            rows = [line for line in lines if line.strip(_BLANK) and not _is_comment(line, separator)]
            if is_pts:  # each scan begins with its number of points
                declared += sum(int(row) for row in rows if row.strip().isdecimal())
                rows = [row for row in rows if not row.strip().isdecimal()]
            if long := _too_long(rows, separator, width):
                raise ValueError(
                    f"Line {number + lines.index(long)} is {long[:60]!r}, with more than {width} values. "
                    f"Give each point a line of its own, and {SEMICOLONS}"
                )
            if (values := _parse(rows, separator, columns)) is None:
                wrong = next(row for row in rows if _parse([row], separator, columns) is None)
                wanted = f"numbers for {', '.join(used)}" if used else f"{len(columns)} numbers"
                raise ValueError(
                    f"Line {number + lines.index(wrong)} is {wrong[:60]!r}, where {wanted} should be. "
                    f"It is damaged or truncated. {AGAIN}"
                )
            pieces.append(values)
            number, count = number + len(lines), count + len(values)
            check_limits(points=max(count, declared))
    if count < declared:
        raise truncated(f"it holds {count:,} of its {declared:,} points")
    table = np.concatenate(pieces)
    fixed = FIXED_COLUMNS.get(suffix) if len(columns) == 6 else None
    named: dict[str, Array] = dict(zip(used or fixed or _usual_names(table, is_pts), table.T, strict=False))
    for name in named.keys() & clouds.PACKED:  # as an integer, or as the float that has the same bits
        if ((named[name] == np.floor(named[name])) & (abs(named[name]) < 2**32)).all():
            named[name] = named[name].astype(np.int64)
    return [clouds.from_columns(named)]


def _blocks(source: ModelFile, file: TextIO) -> Iterator[list[str]]:
    done = 0
    while text := file.read(BLOCK_CHARACTERS):
        if len(rest := file.readline(MAX_LINE)) == MAX_LINE:
            raise ValueError(f"It has a line of over {MAX_LINE:,} characters. Give each point its own.")
        yield (text + rest).removesuffix("\n").split("\n")
        done += len(text) + len(rest)
        source.report(0.8 * done / source.size)


def _is_comment(line: str, separator: str | None) -> bool:
    """A row that begins with a spreadsheet's #N/A, or with a name such as #3, is none."""
    if not line.lstrip().startswith("#") or _CELL_ERROR.match(line.lstrip()):
        return False
    return not (separator and line.count(separator) >= 2)


def _without_comment(line: str, separator: str | None) -> str:
    line = _CELL_ERROR.sub("n/a", _WINDOWS_NAN.sub("nan", line))
    return _REMARK.sub(r"\1", line) if separator else line.partition("#")[0]


def _cells(line: str, separator: str | None) -> list[str]:
    text = _without_comment(line, separator).rstrip(" \t;,")
    cells = next(csv.reader([text], delimiter=separator)) if separator else _WORD.findall(text)
    return [cell.strip(' \t"') for cell in cells]


def _numbers(cells: list[str]) -> int:
    return sum(_NUMBER.fullmatch(cell) is not None for cell in cells)


def _before_labels(lines: list[str], separator: str | None, width: int) -> list[int]:
    """The columns up to the last that has a number."""
    rows = [_cells(line, separator) for line in lines if not _is_comment(line, separator)]
    while not any(_numbers(row[width - 1 : width]) for row in rows):
        width -= 1
    return list(range(width))


def _too_long(rows: list[str], separator: str | None, width: int) -> str | None:
    """The first row with surplus values. Only a note in the last column may hold separators."""
    for row in rows:
        may_be = len(row.rstrip(";,\t ").split(separator)) > width  # which is far quicker to tell
        if may_be and len(cells := _cells(row, separator)) > width and _numbers([cells[width - 1]]):
            return row
    return None


def _check_marks(lines: list[str], start: int, separator: str | None, columns: list[int]) -> None:
    """Refuse numbers whose commas or spaces could mean two things."""
    marks: set[str] = set()
    for number, line in enumerate(lines, start):
        cells = _cells(line, separator)
        numbers = [cells[at] for at in columns if at < len(cells) and _NUMBER.fullmatch(cells[at])]
        marks |= {".", ","}.intersection("".join(numbers))
        if separator == "," and ("," in marks or _COMMAS_TWICE.match(line)):
            raise ValueError(f"Line {number} is {line[:60]!r}. Write decimal points, or {SEMICOLONS}")
        if len(marks) > 1 or (separator is None and line.count("\t") > 1 and _SPACED.search(line)):
            raise ValueError(
                f"Line {number} is {line[:60]!r}. Use one decimal mark throughout, and none for thousands."
            )


def _layout(source: ModelFile, lines: list[str]) -> Layout:
    names: list[str] = []
    for titles, line in enumerate(lines):
        for separator in SEPARATORS:
            cells = _cells(line, separator)
            if names and _numbers([cells[i] for i in map(names.index, "xyz") if i < len(cells)]) == 3:
                if len(cells) > len(names) or (separator is None and len(cells) < len(names)):
                    raise ValueError(
                        f"Line {titles + 1} has {len(cells)} values under {len(names)} names. Give each "
                        f"column one name, and {SEMICOLONS}"
                    )
                return Layout(titles, separator, names)
            if not names and _numbers(cells[:3]) == 3:
                _check_titles(source, lines[:titles], separator, len(cells))
                return Layout(titles, separator, [])
        if names and _is_broken_point(line):
            raise ValueError(f"Line {titles + 1} is {line[:60]!r}, where x, y and z should be. {AGAIN}")
        names = _names(line) or names
    raise ValueError(
        f"None of its first {MAX_TITLES} lines begins with three numbers, or lies under a header that names "
        "x, y and z. It is truncated, or it is not a cloud of points, as a chemist's XYZ file is not."
    )


def _is_broken_point(line: str) -> bool:
    """Under a header there may also be the units, or the number of points."""
    cells = re.split(r"[\s;,]+", line.strip().lower())
    has_gaps = len(re.findall(r"[;,\t]", line.lstrip().partition("# ")[0])) > 1
    return _numbers(cells) > 1 or (
        has_gaps and (_numbers(cells) > 0 or not {"na", "n/a", "#n/a"}.isdisjoint(cells))
    )


def _names(line: str) -> list[str]:
    """Those of the columns, if this is a header."""
    for separator in (";", "\t", ",", None):
        names = [ALIASES.get(name, name) for name in _cells(_DECORATION.sub("", line.lower()), separator)]
        if {"x", "y", "z"} <= set(names):
            return names[names[0].endswith(":") :]  # as in "Columns: x y z"
    return []


def _check_titles(source: ModelFile, titles: list[str], separator: str | None, width: int) -> None:
    """Refuse to pass over what may be a point, or to guess at columns that have other names."""
    for number, line in enumerate(titles, 1):
        cells = _cells(line, separator)
        if len(cells) > 1 and _numbers(cells) > len(cells) // 2:
            raise ValueError(f"Line {number} is {line[:60]!r}, where x, y and z should be. {AGAIN}")
        if len(cells) == width and not any(map(str.strip, titles[number:])):
            message = f"Its line {line[:60]!r} does not name the columns x, y and z."
            if source.path.suffix.lower() == ".csv":
                raise ValueError(f"{message} Rename those that hold the points.")
            source.warn(f"{message} The first three are taken.")


def _parse(rows: list[str], separator: str | None, columns: list[int]) -> Floats | None:
    """Those columns, or None if a row lacks a number there."""
    if not rows:
        return np.empty((0, len(columns)))
    rows = [_without_comment(row, separator) if "#" in row else row for row in rows]
    if not all(rows):  # which numpy would pass over
        return None
    if separator != ",":
        rows = "\n".join(rows).replace(",", ".").split("\n")
    try:
        values = np.loadtxt(rows, comments=None, delimiter=separator, usecols=columns, quotechar='"', ndmin=2)
    except ValueError:
        return None
    return values if len(values) == len(rows) else None


def _usual_names(table: Floats, is_pts: bool) -> list[str]:
    """After x, y and z may come an intensity, and then normals and colours in either order."""
    names, rows = ["x", "y", "z"], np.nan_to_num(table[:: len(table) // 1000 + 1]).clip(-1e6, 1e6)
    if table.shape[1] in (7, 10) and not is_pts and _is_color_first(rows[:, 3:7]):
        names += ["red", "green", "blue", "" if (rows[:, 6] == 255).all() else "intensity"]
    elif table.shape[1] in (4, 7, 10):
        names.append("intensity")
    while len(names) + 3 <= table.shape[1]:
        sample = rows[:, len(names) : len(names) + 3]
        lengths = np.linalg.norm(sample, axis=1)
        is_normal = sample.min() < 0 or np.allclose(lengths[lengths > 0], 1, atol=0.01)
        names += ["", "", ""] if is_normal or "red" in names else ["red", "green", "blue"]
    return names


def _is_color_first(four: Floats) -> bool:
    """Whether three bytes come before an opaque alpha, or before something that cannot be their blue."""
    is_byte = [np.isin(column, np.arange(256)).all() for column in four.T]
    is_full = four.min(axis=0) == 255
    is_last_apart = not is_byte[3] or (is_full[3] and not is_full[2])
    return bool(all(is_byte[:3]) and four[:, 1:3].max() > 1 and is_last_apart)
