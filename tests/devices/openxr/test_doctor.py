import json
import sys
from types import SimpleNamespace

import pytest

import raygrip as rg
from raygrip import cli
from raygrip.cli import doctor
from raygrip.devices import checkup
from raygrip.devices.gl import cards
from tests.support import python, without_display


def test_without_a_runtime_it_says_what_to_do_and_fails():
    done = python("-m", "raygrip", "doctor", env=without_display())
    assert (done.returncode, done.stderr) == (1, "")
    cure = "Headsets need Windows" if sys.platform == "darwin" else "Start SteamVR"
    for text in ("python", "opengl", cure, "No headset can be used.", "simulator"):
        assert text in " ".join(done.stdout.split())


@pytest.mark.parametrize(
    ("program", "said"),
    [("raise SystemExit(139)", "crashed with status 139"), ("while True: pass", "did not end")],
)
def test_checks_that_crash_or_hang_are_a_finding(monkeypatch, capsys, program, said):
    monkeypatch.setattr(doctor, "CHECKUP", [sys.executable, "-c", program])
    if "while" in program:
        monkeypatch.setattr(doctor, "TIMEOUT_SECONDS", 0.2)
    assert cli.main(["doctor", "--json"]) == 1
    report = json.loads(capsys.readouterr().out)
    assert not report["usable"]
    assert said in report["findings"][-1]["summary"]


def test_a_pyopenxr_that_does_not_load_is_reported_only_to_those_who_need_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "xr", None)
    assert "pyopenxr cannot be loaded" in list(checkup.examine())[-1].summary
    with pytest.raises(rg.DeviceError, match="pyopenxr cannot be loaded"):
        rg.App(mode="tracking").step()
    with rg.App(mode="headless") as app:
        assert app.step().input.focused


@pytest.mark.gl
@pytest.mark.parametrize(
    ("fault", "topic", "status", "cure"),
    [
        (lambda fake: setattr(fake, "plugged", False), "headset", "problem", "Connect and wake"),
        (lambda fake: fake.extensions.remove("XR_KHR_opengl_enable"), "runtime", "problem", "Use SteamVR"),
        (lambda fake: fake.answers.update(xrCreateSession=-38), "session", "problem", "high-performance"),
        (lambda fake: fake.answers.update(xrAcquireSwapchainImage=-2), "session", "problem", "graphics card"),
        (lambda fake: setattr(fake, "image_timeouts", 10**6), "frames", "problem", "graphics card"),
        (lambda fake: setattr(fake, "should_render", False), "frames", "warning", "Wear the headset"),
        (lambda fake: setattr(fake, "refuses_depth", True), "frames", "warning", "LAYER_INVALID"),
        (lambda fake: setattr(fake, "worn", False), "session", "warning", "Wear the headset"),
        (lambda fake: setattr(fake.left, "profile", ""), "left hand", "warning", "Switch it on"),
        (lambda fake: setattr(fake.right, "flags", 0), "right hand", "warning", "Wake it"),
        (lambda fake: fake.refused_profiles.add("htc/vive_controller"), "bindings", "warning", "Update"),
    ],
)
def test_each_fault_gets_its_cure(runtime, monkeypatch, fault, topic, status, cure):
    from raygrip.devices.openxr import survey

    def clock_that_counts_polls():
        return runtime.calls.count("xrPollEvent") / 60 * survey.CONTROLLER_SECONDS

    monkeypatch.setattr(survey, "time", SimpleNamespace(monotonic=clock_that_counts_polls))
    fault(runtime)
    (wrong,) = (finding for finding in survey.survey() if finding.status != "ok")
    assert (wrong.topic, wrong.status) == (topic, status)
    assert cure in wrong.cure


@pytest.mark.gl
def test_it_draws_the_real_shaders_on_the_sessions_context_and_names_the_card(runtime, capsys):
    from .test_pictures import read

    pictures = []
    runtime.after["xrRequestExitSession"] = lambda: pictures.append(read(runtime.frames[-1].eyes[0].color))
    doctor._check_here()
    lines = [line.removeprefix(doctor.MARK) for line in capsys.readouterr().out.splitlines() if line]
    found = {finding["topic"]: finding for finding in map(json.loads, lines)}
    assert found["frames"]["details"] == {"card": found["opengl"]["details"]["card"], "shown": 30}
    assert found["frames"]["details"]["card"] in found["frames"]["summary"]
    red, green, _ = pictures[0][..., :3].astype(int).T
    assert (red > green + 40).sum() > 10


@pytest.mark.parametrize(
    ("card", "cure"),
    [
        ("Intel(R) UHD Graphics 630", "second card"),
        ("Mesa Intel(R) Arc(tm) Graphics (MTL)", "second card"),
        ("AMD Radeon(TM) Graphics", "second card"),
        ("AMD Radeon 780M (radeonsi, phoenix, LLVM 19.1.7)", "second card"),
        ("AMD Radeon(TM) Vega 8 Graphics", "second card"),
        ("GDI Generic", "driver"),
        ("Intel(R) Arc(TM) A770 Graphics", ""),
        ("AMD Radeon RX 7900 XTX (radeonsi, navi31)", ""),
        ("AMD Radeon RX 6800M", ""),
        ("NVIDIA GeForce RTX 4070 Laptop GPU/PCIe/SSE2", ""),
    ],
)
def test_a_slow_card_is_known_by_its_name(card, cure):
    said = checkup._cure_for_card(card)
    assert (bool(said), cure in said) == (bool(cure), True)


def test_the_advice_for_two_cards_suits_the_system(monkeypatch):
    monkeypatch.setattr(cards, "sys", SimpleNamespace(platform="linux"))
    assert "__NV_PRIME_RENDER_OFFLOAD=1" in cards.choosing_the_card()
    assert "DRI_PRIME=1" in cards.choosing_the_card()
    windows = SimpleNamespace(platform="win32", executable="venv.exe", _base_executable="real.exe")
    monkeypatch.setattr(cards, "sys", windows)
    assert "add real.exe under Settings" in cards.choosing_the_card()


@pytest.mark.desktop
def test_the_simulator_opens_where_pyopenxr_does_not_load(monkeypatch, caplog):
    monkeypatch.setitem(sys.modules, "xr", None)
    with rg.App() as app:
        assert app.step().input.focused
    assert "opening the simulator. pyopenxr cannot be loaded" in caplog.text
