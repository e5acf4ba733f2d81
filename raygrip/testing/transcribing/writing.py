"""The source of the test file."""

from __future__ import annotations

import builtins
import os
import re
import textwrap
import traceback
from collections.abc import Sequence
from pathlib import Path

from . import source
from .rehearsal import Draft

LINE_LENGTH = 110
_IMPORTS = {
    r"pytest\.": "import pytest\n",
    r"rg\.": "import raygrip as rg",
    r"ui\.": "from raygrip import ui",
    "": "from raygrip.testing import ScriptDriver",
    "Keyboard": "from raygrip.xr import Keyboard",
}
_LITERAL = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'""")


def source_of_test(
    draft: Draft, script: Path, arguments: Sequence[str], output: Path, replay: Path | None = None
) -> str:
    """With `replay`, the test plays that recording, and the draft's steps are only told in a comment."""
    lines, options = list(draft.lines), [_path(script, output), *map(source.text, arguments)]
    if replay:
        told = [f"#   {line}" for line in "\n".join(lines).splitlines()]
        heading = "# Steps did not end as the recording does, so it is played. They began like this:"
        lines = [*([heading, *told[:20]] if told else ()), "user.play()"]
        options.append(f"replay={_path(replay, output)}")
    if draft.error:
        lines[-1:] = _expecting(draft.error, lines[-1])
    body = "\n".join([*lines, *draft.assertions]) or "user.step()"
    code = _LITERAL.sub("", "\n".join(line for line in body.split("\n") if not line.startswith("#")))
    used = [line for name, line in _IMPORTS.items() if re.search(rf"\b{name}", code)]
    name = re.sub(r"\W+", "_", output.stem.removeprefix("test_"), flags=re.ASCII).strip("_").lower()
    text = "\n".join(
        [
            "from pathlib import Path\n",
            *used,
            "\nHERE = Path(__file__).parent\n\n",
            f"def test_{name or 'recording'}():",
            f"    with {source.call('ScriptDriver', *options)} as user:",
            *(f"        {line}" for line in body.split("\n")),
        ]
    )
    # A user's text is not ours to wrap, nor are its letters mistakes for Latin ones.
    excused = ["E501"] * (max(map(len, text.split("\n"))) > LINE_LENGTH) + ["RUF001", "RUF003"] * (
        not text.isascii()
    )
    return f"# ruff: noqa: {', '.join([*excused, 'RUF100'])}\n" * bool(excused) + text + "\n"


def _path(path: Path, output: Path) -> str:
    try:
        return f"HERE / {source.text(Path(os.path.relpath(path, output.parent)).as_posix())}"
    except ValueError:  # it is on another drive
        return source.text(path.as_posix())


def _expecting(error: Exception, code: str) -> list[str]:
    """The script's own classes cannot be imported, and numbers in a message may differ a little."""
    kind = next(kind for kind in type(error).__mro__ if getattr(builtins, kind.__name__, None) is kind)
    words = max(re.split(r"[\d\n.^$*+?{}\[\]\\|()]+", str(error)), key=len).strip(" -")
    match = f"match={source.text(words)}" if words else ""
    last = traceback.extract_tb(error.__traceback__)[-1]
    place = source.text(f"{Path(last.filename).name}:{last.lineno}")[1:-1]
    return [
        f"# The replay raised {type(error).__name__} here, at {place}.",
        "# Once that is mended, take out pytest.raises and assert what should happen.",
        f"with {source.call('pytest.raises', kind.__name__, match)}:",
        textwrap.indent(code, "    "),
    ]
