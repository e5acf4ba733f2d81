"""Python for Windows, with WGL and the real OpenXR loader. Nothing in raygrip is patched."""

import json
import sys

import numpy as np
import pytest

import raygrip as rg
from raygrip import cli, ui
from raygrip.cli import doctor
from raygrip.devices.openxr.manifest import active_manifest
from tests.support import ROOT, blocks, extent_of, mask_of, pixel_of, python

pytestmark = pytest.mark.wine

CHECKUP_WITH_RUNTIME = """
from raygrip.devices.openxr import load_openxr

load_openxr()
from tests.devices.openxr.fake.windows import WindowsRuntime

fake = WindowsRuntime()
from raygrip.cli import doctor
doctor._check_here()
assert (fake.violations, fake.objects) == ([], {})
"""


def test_the_readmes_app_passes_its_test(tmp_path):
    (tmp_path / "hello.py").write_text("\n".join(blocks(ROOT / "README.md")), encoding="utf-8")
    done = python("-c", "import hello; print(hello.rg.__file__, hello.cube.name)", cwd=tmp_path)
    assert done.stdout.strip() == f"{ROOT / 'raygrip' / '__init__.py'} cube", done.stderr


def test_a_headset_session_draws_both_eyes_and_takes_a_click(runtime):
    from tests.devices.openxr.fake.frames import EYE_SIZE, EYES
    from tests.devices.openxr.test_pictures import read

    ball, clicks = (0.4, 1.7, -1), []
    with rg.App(mode="headset") as app:
        app.spawn(rg.Mesh.sphere(0.15), rg.Material("purple", unlit=True), rg.Transform(ball))
        app.spawn(ui.Panel(ui.Button("Go", on_click=lambda: clicks.append(1))), rg.Transform((0, 1.5, -1)))
        runtime.right.point_at((0, 1.5, -1))
        assert any(app.step().input.focused for _ in range(3000))
        for trigger in [0] * 5 + [1] * 3 + [0] * 3:
            runtime.right.inputs["trigger/value"] = trigger
            app.step()
        assert clicks == [1]
        for eye, (position, rotation, fov) in zip(runtime.frames[-1].eyes, EYES, strict=True):
            left, top, right, bottom = extent_of(mask_of(read(eye.color), (128, 0, 128)))
            middle = pixel_of(ball, EYE_SIZE, np.tan(fov), position, rotation)
            assert ((left + right) / 2, (top + bottom) / 2) == pytest.approx(middle, abs=1.5)
    assert "xrConvertWin32PerformanceCounterToTimeKHR" in runtime.calls


def test_without_a_runtime_the_doctor_says_to_start_one():
    done = python("-m", "raygrip", "doctor")
    assert done.returncode == 1, done.stderr
    for text in ("on Windows", "llvmpipe", "No OpenXR runtime", "No headset can be used."):
        assert text in " ".join(done.stdout.split())


def test_with_a_runtime_the_doctor_finds_no_problem(monkeypatch, capsys):
    monkeypatch.setattr(doctor, "CHECKUP", [sys.executable, "-c", CHECKUP_WITH_RUNTIME])
    monkeypatch.setattr(doctor, "TIMEOUT_SECONDS", 240)
    status = cli.main(["doctor", "--json"])
    report = json.loads(capsys.readouterr().out)
    assert [finding for finding in report["findings"] if finding["status"] == "problem"] == [], report["log"]
    assert (status, report["usable"]) == (0, True)
    assert any("FakeVR" in finding["summary"] for finding in report["findings"])
    assert any(finding["details"].get("shown") for finding in report["findings"])


def test_an_administrator_is_told_that_the_variable_is_ignored(monkeypatch):
    monkeypatch.setenv("XR_RUNTIME_JSON", "chosen.json")
    assert active_manifest() is None
    with pytest.raises(rg.DeviceError, match="XR_RUNTIME_JSON is ignored for an administrator"):
        rg.App(mode="tracking").step()


def test_an_administrator_is_told_why_validation_is_missing(runtime, monkeypatch):
    monkeypatch.setenv("RAYGRIP_VALIDATE", "1")
    with pytest.raises(rg.DeviceError, match=r"validation layer was not found.*administrator"):
        rg.App(mode="tracking").step()


def test_a_runtime_that_fails_behind_the_loader_is_used_once_it_is_well(runtime):
    runtime.answers["xrEnumerateInstanceExtensionProperties"] = -2
    with pytest.raises(rg.DeviceError, match="No OpenXR runtime is running"):
        rg.App(mode="tracking").step()
    runtime.answers.clear()
    with rg.App(mode="tracking") as app:
        assert any(app.step().input.focused for _ in range(3000))


def test_without_the_cpp_runtime_the_error_names_the_redistributable(tmp_path):
    import winreg

    # This hides the DLL from processes that start later.
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, r"Software\Wine\DllOverrides") as key:
        winreg.SetValueEx(key, "msvcp140", 0, winreg.REG_SZ, "")
    script = "import raygrip as rg; app = rg.App(); app.spawn(rg.Mesh.box(1)); "
    for arguments in (
        ("-m", "raygrip", "demo", "--mode", "headless", "--frames", "1"),
        ("-c", script + "list(app.raycast((0, 0, 2), (0, 0, -1)))"),
    ):
        done = python(*arguments, cwd=tmp_path)
        assert done.returncode == 1
        assert "Visual C++ Redistributable" in done.stderr.splitlines()[-1], done.stderr
