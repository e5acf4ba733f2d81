"""What went wrong, as plain text that keeps nothing of the script alive."""

from __future__ import annotations

import linecache
import textwrap
import traceback
from dataclasses import dataclass
from pathlib import Path

from .sources import SourceFiles

LINES_AROUND = 3
MOST_CALLERS = 3


@dataclass(frozen=True)
class Failure:
    kind: str
    message: str
    where: str = ""
    """The file and line, of the user's own code."""
    line: int = 0
    code: tuple[tuple[int, str], ...] = ()
    """The lines around it, with their numbers."""
    callers: tuple[str, ...] = ()


def describe(error: BaseException, sources: SourceFiles) -> Failure:
    frames = traceback.extract_tb(error.__traceback__)
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
        frames += traceback.extract_tb(error.__traceback__)
    places = [
        (frame.filename, frame.lineno or 0, frame.name) for frame in frames if frame.filename in sources
    ]
    summary = traceback.TracebackException(type(error), error, None)
    message = str(summary)  # which also survives a __str__ that raises
    if isinstance(error, SyntaxError) and error.filename and error.filename in sources:
        places.append((error.filename, error.lineno or 0, "<module>"))
        message = error.msg
    message = "\n".join([message, *map(str, getattr(error, "__notes__", ()))])
    if not places:
        return Failure(type(error).__name__, message)
    where, *callers = (_name(*place, sources) for place in reversed(places[-1 - MOST_CALLERS :]))
    file, line, _ = places[-1]
    return Failure(type(error).__name__, message, where, line, _code(file, line), tuple(callers))


def print_traceback(error: BaseException, sources: SourceFiles) -> None:
    """It begins at the script, as Python's own would."""
    entry = error.__traceback__
    while entry and entry.tb_frame.f_code.co_filename not in sources:
        entry = entry.tb_next
    is_ours = entry is None and not isinstance(error, SyntaxError | OSError)
    traceback.print_exception(type(error), error, error.__traceback__ if is_ours else entry)


def _name(file: str, line: int, function: str, sources: SourceFiles) -> str:
    path = Path(file)
    name = path.name if path == sources.script else path.relative_to(sources.folder).as_posix()
    return name + f", line {line}" * (line > 0) + f", in {function}" * (function != "<module>")


def _code(file: str, line: int) -> tuple[tuple[int, str], ...]:
    linecache.checkcache(file)
    first = max(1, line - LINES_AROUND)
    lines = linecache.getlines(file)[first - 1 : line + LINES_AROUND] if line > 0 else []
    text = textwrap.dedent("".join(lines).expandtabs(4)).rstrip()
    return tuple(enumerate(text.split("\n"), first)) if text else ()
