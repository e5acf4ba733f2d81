"""The one-step command, and what the markers do where a rig cannot be had."""

import io
import os
import sys
import time

import pytest

from tests.conftest import INSIDE
from tests.support import python
from tools import run

only_linux = pytest.mark.skipif(sys.platform != "linux", reason="the rigs are for Linux")


def test_a_clone_whose_path_the_output_cannot_spell_is_installed(monkeypatch, tmp_path):
    (venv := tmp_path / "試験").mkdir()
    monkeypatch.setattr(run, "VENV", venv)
    monkeypatch.setattr(run, "is_debian_root", lambda: False)
    monkeypatch.setattr(run, "require", lambda command, cure: None)
    monkeypatch.setattr(run, "call", lambda command: 0)
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(output := io.BytesIO(), "cp1252"))
    assert run.main(["demo"]) == 0
    assert output.getvalue().strip().endswith(b"??")


def test_a_linter_that_fails_ends_the_check_before_the_tests(monkeypatch):
    called = []
    monkeypatch.setattr(run, "is_debian_root", lambda: False)
    monkeypatch.setattr(run, "install_project", lambda extras: None)
    monkeypatch.setattr(run, "call", lambda command, cwd: called.append(command[1:]) or 3)
    with pytest.raises(SystemExit, match="3"):
        run.main(["check"])
    assert called == [["check", "."]]


@only_linux
def test_a_rig_that_cannot_be_set_up_says_why_and_stops_nothing(tmp_path, capsys):
    (tmp_path / "setup.sh").write_text("echo It needs a tool. >&2; exit 2")
    with run.setting_up({"Broken": str(tmp_path)}):
        pass
    assert capsys.readouterr().err == "It needs a tool.\nWithout the Broken rig, its tests cannot run.\n"


@only_linux
def test_a_set_up_is_stopped_if_what_runs_meanwhile_fails(tmp_path):
    (tmp_path / "setup.sh").write_text(f"cd '{tmp_path}'; echo $$ >new; mv new pid; sleep 60; touch done")
    with pytest.raises(SystemExit), run.setting_up({"Slow": str(tmp_path)}):
        while not (tmp_path / "pid").exists():
            time.sleep(0.01)
        raise SystemExit(1)
    assert not (tmp_path / "done").exists()
    with pytest.raises(ProcessLookupError):
        os.kill(int((tmp_path / "pid").read_text()), 0)


@pytest.mark.parametrize(("ci", "outcome"), [("", "4 skipped"), ("true", "4 errors")])
def test_without_the_rigs_their_tests_skip_with_a_reason_but_fail_in_ci(tmp_path, ci, outcome):
    environment = {key: value for key, value in os.environ.items() if key != INSIDE}
    environment |= {"CI": ci, "XR_RIG_DIR": str(tmp_path)}
    done = python(
        "-m", "pytest", "-p", "no:cacheprovider", "tests/devices/desktops/test_input.py", env=environment
    )
    assert outcome in done.stdout
    for rig in ("Wine", "Wayland"):
        assert f"the {rig} rig" in done.stdout
