"""Things that programs could do with the first release, and that none of its samples or examples does."""

import dataclasses
import enum
import json
import pickle

import numpy as np
import pytest

import raygrip as rg
from raygrip import ui, xr
from raygrip.testing import Driver


class Gait(str, enum.Enum):  # noqa: UP042, as its str() differs from its text
    WALK = "Walk"
    TROT = "Trot, or هرولة"


class Pace(enum.StrEnum):
    WALK = "Walk slowly"
    TROT = "Trotting"


def showing(*widgets, app=None):
    app = app or rg.App()
    app.spawn(ui.Panel(*widgets, width=400), rg.Transform((0, 1.5, -1.2)))
    return app


def tabs(options, **more):
    return ui.Tabs(*map(ui.Tab, options), **more)


@pytest.mark.parametrize("options", [Gait, Pace])
@pytest.mark.parametrize("kind", [ui.RadioGroup, ui.Dropdown, tabs])
def test_options_that_are_members_of_an_enum_show_their_text_and_come_back_as_members(drive, kind, options):
    chosen = []
    user = drive(showing(kind(list(options), on_change=chosen.append, name="gait")))
    if kind is ui.Dropdown:
        user.click("gait")
    user.click(options.TROT.value)
    assert len(chosen) == 1 and chosen[0] is options.TROT


def test_numpys_strings_are_text(drive):
    shown, changed, painted, typed = np.array(["Qa", "Qb", "Qc", "Qd"])

    class Badge(ui.Widget):
        def paint(self, painter):
            painter.text(painted, painter.rect)

    label = ui.Label("")
    user = drive(showing(ui.Label(shown), label, Badge(height=40), ui.TextInput(typed)))
    label.text = changed
    user.step()
    assert user.audit() == [] and {"Qa", "Qb", "Qd"} <= set(user.texts())


def test_input_can_be_sent_as_json(drive):
    sent = json.loads(json.dumps(dataclasses.asdict(drive(rg.App()).app.input)))
    assert sent["head"]["position"] == [0, 1.6, 0]


def test_a_pickled_recentre_loads():
    old = b"\x80\x02craygrip.xr.events\nRecentered\nq\x00)\x81q\x01]q\x02b."
    assert pickle.loads(old).offset is None
    assert pickle.loads(pickle.dumps(xr.Recentered(xr.Pose(valid=True)))).offset.valid


def test_a_subclass_of_texture_keeps_the_names_that_were_free():
    class Camera(rg.Texture):
        def __init__(self):
            super().__init__(self._read())
            self.smooth, self._range = 0.5, 4.0

        def _read(self):
            return np.ones((2, 3))

    camera = Camera()
    camera.update(np.ones((4, 5)))
    assert (camera.size, camera.smooth, camera.repeat) == ((5, 4), 0.5, False)


def test_overrides_are_called_without_the_options_that_are_new():
    class Photographed(rg.App):
        def screenshot(self, path=None, *, size=None):
            return "picture"

    class Translating(Driver):
        def find(self, target):
            return super().find({"Strom": "Power"}.get(target, target))

    power = ui.Toggle("Power")
    with Translating(showing(power, app=Photographed())) as user:
        user.click("Strom")
        assert power.value and user.screenshot() == "picture"


def test_the_driver_reaches_all_of_a_tall_dialog(drive):
    app, first, last = rg.App(), ui.Checkbox("I am 18"), ui.Checkbox("I agree")
    app.spawn(ui.Dialog("Consent", first, "Please read this. " * 120, last))
    user = drive(app)
    user.click("I agree")
    user.click("I am 18")
    assert first.value and last.value


def test_a_subclass_of_mesh_may_override_update_as_it_was():
    class Doubled(rg.Mesh):
        def update(self, vertices=None, faces=None, normals=None, colors=None, uvs=None):
            super().update(2 * np.array(vertices), faces, normals, colors, uvs)

    assert Doubled(np.eye(3), [(0, 1, 2)]).vertices.max() == 2
