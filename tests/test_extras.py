import sys

import pytest

from raygrip._base.extras import require


def test_the_command_for_a_missing_extra_survives_a_shell(monkeypatch):
    monkeypatch.setattr(sys, "executable", r"C:\Program Files\python.exe")
    with pytest.raises(ImportError, match="Flying needs raygrip's extra `wings`") as caught:
        require("Flying", "wings", "left>=2 right tail[long]", "math", "no_such_wing")
    assert caught.value.name == "no_such_wing"
    assert str(caught.value).endswith(
        r'"C:\Program Files\python.exe" -m pip install "left>=2" right "tail[long]"'
    )
