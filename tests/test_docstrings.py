"""The examples in docstrings. One that needs a file or hardware is fenced as `py`, and is not run."""

import re
import textwrap

import numpy as np
import pytest

import raygrip as rg
from raygrip import ui
from tests.support import ROOT

PACKAGE = ROOT / "raygrip"
EXAMPLES = {
    f"{file.relative_to(PACKAGE).as_posix()}-{number}": textwrap.dedent(block)
    for file in sorted(PACKAGE.rglob("*.py"))
    for number, block in enumerate(
        re.findall(r"```python\n(.*?)^ *```", file.read_text("utf-8"), re.S | re.M), 1
    )
}


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_runs(name, monkeypatch, tmp_path):
    monkeypatch.setenv("RAYGRIP_MODE", "headless")
    monkeypatch.chdir(tmp_path)
    app = rg.App()
    try:
        exec(compile(EXAMPLES[name], name, "exec"), {"rg": rg, "ui": ui, "np": np, "app": app})
    finally:
        app.close()
