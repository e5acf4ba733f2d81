import pytest

import raygrip as rg
from raygrip.interaction import Pulled


def test_the_goal_follows_the_hand_and_the_thing_stays(drive):
    app = rg.App()
    shelf = app.spawn(rg.Transform((0, 1, -1), scale=2))
    crate = app.spawn(rg.Mesh.box(0.1), Pulled(), parent=shelf)
    user = drive(app)
    assert crate[Pulled].goal is None
    user.grab(crate)
    user.right.position += (0.1, 0, 0)
    user.wait(0.5)
    assert crate[Pulled].goal.position == pytest.approx((0.05, 0, 0), abs=1e-3)
    assert crate[rg.Transform].position == (0, 0, 0)
    user.drop()
    assert crate[Pulled].goal is None and crate[rg.Transform].position == (0, 0, 0)
