import pytest

import raygrip as rg
from raygrip.demo.scene import DUSK, build
from raygrip.demo.tour import tour
from raygrip.testing import Driver
from tests.support import names, record


def test_the_tour_clicks_both_buttons_and_ends_holding_the_cube():
    with Driver(build()) as user:
        events = record(user.app, rg.Click, rg.Grab, rg.Drop)
        for _ in tour(user):
            user.step()
        assert names(events) == ["Click", "Click", "Grab"]
        assert "Holding the cube." in user.texts()


def test_every_control_of_the_demo_works():
    with Driver(build()) as user:
        ball = user.find("ball")
        home = ball[rg.Transform].position
        user.click("Dusk")
        assert user.app.world.resource(rg.Environment) is DUSK
        user.click("Stack")
        assert ball[rg.Transform].position.y == pytest.approx(1.31)
        user.click("Reset")
        assert ball[rg.Transform].position == home
        user.right.point_at(user.find("size")[rg.GlobalTransform].to_world((0.155, 0, 0)))
        user.wait(0.5)
        user.right.trigger = 1
        user.step()
        assert ball[rg.Transform].scale == (1.5, 1.5, 1.5)


def test_the_demo_greets_by_name_and_its_floor_takes_a_teleport():
    with Driver(build()) as user:
        user.click("name")
        user.type("Ada")
        assert "Hello, Ada." in user.texts()
        user.teleport((-2, 0, 1))
        assert user.app.origin.entity[rg.Transform].position.x == pytest.approx(-2, abs=0.1)
