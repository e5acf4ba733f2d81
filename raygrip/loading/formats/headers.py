"""The headers with which PLY, PCD and STL files begin."""

from __future__ import annotations

import codecs
import re

from ..model_file import AGAIN, UNDECODABLE, ModelFile, truncated

MAX_BYTES = 1 << 20


def read_header(source: ModelFile, last: str) -> tuple[list[str], int]:
    """The lines up to the one whose first word is `last`, and the offset of what follows that."""
    with source.path.open("rb") as file:
        start = file.read(MAX_BYTES)
    lines: list[str] = []
    # Where lines end in a bare CR, an LF after the last one is the first byte of the data.
    ending = rb"\r" if re.match(rb"[^\r\n]*\r(?![\r\n])", start) else rb"\r*\n"
    at = 0
    for end in re.finditer(rb"(?<!\r)" + ending, start):
        lines.append(start[at : end.start()].removeprefix(codecs.BOM_UTF8).decode(errors=UNDECODABLE).strip())
        at = end.end()
        if lines[-1].lower().split()[:1] == [last]:
            return lines, at
    raise truncated(f"its header has no end, which is a line with {last!r}")


def warn_of_surplus(source: ModelFile, end: int) -> None:
    """`end` is where the header says that binary data ends. Only padding may follow."""
    with source.path.open("rb") as file:
        file.seek(end)
        if file.read(MAX_BYTES).strip(b"\0\t\n\r\x1a "):
            source.warn(
                f"It has {source.size - end:,} bytes more than its header declares, so it may be incomplete "
                f"or garbled. {AGAIN}"
            )
