import math

import numpy as np
import pytest

import raygrip as rg
from raygrip import ui
from raygrip.demo.scene import build as build_demo
from tests.samples.survey import write_survey
from tests.support import ROOT, sample

SAMPLES = sorted(
    path.stem for path in (ROOT / "samples").glob("*.py") if "def build(" in path.read_text("utf-8")
)


def build_sample(name, folder):
    if name.startswith("teleop"):
        pytest.importorskip("mujoco")
    if name == "teleop_zenoh":
        from tests.bridges.test_zenoh import free_address  # which skips without Zenoh

        return sample(name)["build"](free_address())
    script = sample(name)
    if name == "teleop":
        return script["build"](folder, script["Camera"]((80, 60), fps=2))
    if name == "inspector":
        write_survey(folder / "survey.ply", 2000)
        return script["build"](folder / "survey.ply")
    return script["build"](folder) if name == "experiment" else script["build"]()


@pytest.mark.parametrize("name", ["demo", *SAMPLES])
def test_the_demo_and_the_samples_pass_and_survive_a_random_user(drive, name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    user = drive(build_demo() if name == "demo" else build_sample(name, tmp_path))
    user.wait(0.2)
    assert [found for found in user.audit() if found.kind != "glyph"] == []  # those depend on the system
    user.wander(400, seed=3)


def test_small_targets_and_text_are_measured_in_degrees_from_the_head(drive):
    user, button = drive(rg.App()), ui.Button("Far", height=50)
    user.app.spawn(ui.Panel(button), rg.Transform((0, 1.6, -4)))
    rod = user.app.spawn(
        rg.Mesh.box((2, 0.02, 0.02)),
        rg.Transform((0, 1.6, 2), rg.Quat.from_euler(roll_deg=45)),
        rg.Grabbable(),
    )
    user.app.spawn(rg.Mesh.box(0.01), rg.Transform((0, 0, -3)), name="scenery")
    found = {(finding.entity, finding.kind): finding.measured for finding in user.audit()}
    assert found == pytest.approx(
        {
            (rod, "target"): math.degrees(0.02 / 2),
            (button.entity, "target"): math.degrees(0.05 / 4),
            (button.children[0].entity, "text"): math.degrees(0.024 * 0.72 / 4),
        },
        rel=0.02,
    )
    assert "The Button 'Far' spans 0.72 degrees, and needs 1" in repr(user.audit())
    user.head.position = (0, 1.6, -3)
    user.step()
    assert [finding.entity for finding in user.audit()] == [rod]


def test_contrast_is_that_of_what_is_really_under_the_text(drive):
    user = drive(rg.App())
    faint, bare = ui.Label("Faint", color="#777777"), ui.Label("On nothing", color="white")
    fine = ui.Label("Fine", color="#777777"), ui.Button("Off", disabled=True, color="#222222")
    photo = ui.Box(ui.Image(np.ones((40, 200))), ui.Label("Caption", position="absolute", color="#1b1f27"))
    panel = ui.Panel(ui.Box(faint, background="white"), ui.Box(*fine, background="black"), photo)
    user.app.spawn(panel, rg.Transform((0, 1.6, -1)))
    user.app.spawn(ui.Panel(bare, background="transparent"), rg.Transform((0.5, 1.6, -1)))
    found = {finding.entity: (finding.kind, round(finding.measured, 2)) for finding in user.audit()}
    assert found == {faint.entity: ("contrast", 4.48), bare.entity: ("contrast", 1.0)}
