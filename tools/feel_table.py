"""Writes the table of `Feel`'s settings into the manual: `python -m tools.feel_table`."""

import ast
import inspect
import re
from itertools import pairwise
from pathlib import Path

from raygrip.feel import Feel

PAGE = Path(__file__).parents[1] / "docs" / "interaction.md"
_TABLE = re.compile(r"(?<=<!-- Written by tools/feel_table.py -->\n\n)(\|.*\n)*")


def table() -> str:
    """A row for each setting, with its default and its docstring."""
    (definition,) = ast.parse(inspect.getsource(Feel)).body
    assert isinstance(definition, ast.ClassDef)
    rows = ["| Setting | Default | Meaning |", "|---|---|---|"]
    for statement, following in pairwise(definition.body):
        if isinstance(statement, ast.AnnAssign):
            name = ast.unparse(statement.target)
            assert isinstance(following, ast.Expr), f"Feel.{name} needs a docstring."
            meaning = " ".join(ast.literal_eval(following.value).split())
            rows.append(f"| `{name}` | `{getattr(Feel(), name)}` | {meaning} |")
    return "\n".join(rows) + "\n"


if __name__ == "__main__":
    PAGE.write_text(_TABLE.sub(lambda _: table(), PAGE.read_text("utf-8")), "utf-8")
