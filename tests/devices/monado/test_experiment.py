"""The experiment sample, against a real OpenXR runtime."""

import pytest

import raygrip as rg
from raygrip.picking import Hovered
from raygrip.testing.targets import find
from raygrip.ui.engine.node import WidgetNode
from raygrip.xr import HeadsetOptions
from tests.samples.test_experiment import SAMPLE, rows

from .conftest import Rig

pytestmark = pytest.mark.monado


def test_a_controller_does_a_trial_that_is_saved(validated, tmp_path):
    with SAMPLE["build"](tmp_path) as app:
        app.mode, app._headset = "headset", HeadsetOptions(render_scale=0.1)
        app.world.resource(rg.Time).speed = 0.01  # so that slow drawing runs into no time limit
        rig = Rig(app)
        rig.until(lambda: app.input.focused and app.input.right.aim.valid)
        rig.step(2)
        app.world.find("id")[WidgetNode].widget.value = "M1"
        for name in ("Continue", "Begin", "home", "target"):
            entity = find(app.world, name)
            rig.point("right", (0.2, 1.3, -0.2), entity)
            rig.until(lambda entity=entity: Hovered in entity)
            rig.step(4)
            for rig.remote.right.trigger in (1, 0):
                rig.step(2)
        rig.remote.close()
    (row,) = rows(tmp_path / "participant-M1-1")
    assert (row["participant"], row["trial"], row["outcome"]) == ("M1", "1", "hit")
    assert float(row["error_deg"]) <= int(row["width_deg"]) / 2
