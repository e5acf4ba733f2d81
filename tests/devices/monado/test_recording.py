import pytest

import raygrip as rg
from raygrip.interaction import Held
from raygrip.picking import Hovered
from raygrip.recording import Recording
from raygrip.testing.targets import find
from tests.support import history, sample

from .conftest import Rig

pytestmark = pytest.mark.monado


def test_a_recording_of_a_real_runtime_replays_to_identical_events_and_transforms(tmp_path, drive):
    with sample("hello")["build"]() as app:
        recorded, cube = history(app), app.world.find("cube")
        app.record(tmp_path / "monado.mcap")
        rig = Rig(app)
        rig.point("left", (-0.2, 1.3, -0.2), find(app.world, "Reset"))
        rig.point("right", (0.2, 1.3, -0.2), cube)
        rig.until(lambda: Hovered in cube)
        for rig.remote.left.trigger in (0.3, 0.7, 1.0, 0.2, 0.0):
            rig.step()
        rig.remote.right.squeeze_force = 1.0
        rig.until(lambda: Held in cube)
        for step in range(20):
            rig.point("right", (0.2, 1.3 + step / 100, -0.2), (0.5 - step / 30, 1.3 + step / 20, -1.2))
            rig.remote.right.squeeze_force = float(step < 18)
            rig.step()
        expected = recorded()
    assert {"Click", "Grab", "Drop"} <= {event[1] for event in expected[0]}
    assert cube[rg.Transform].position.y > 1.8
    assert Recording(tmp_path / "monado.mcap")["right.profile"][-1] == "valve/index_controller"

    again = sample("hello")["build"]()
    replayed = history(again)
    drive(again, replay=tmp_path / "monado.mcap").play()
    assert replayed() == expected
