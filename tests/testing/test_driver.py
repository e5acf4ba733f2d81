import pytest

import raygrip as rg
from raygrip import ui
from raygrip.testing import Driver, DriverError
from tests.support import python, sample

WITHOUT_GRAPHICS = """
import runpy, sys
sys.modules.update(xr=None, OpenGL=None, glfw=None)
import raygrip as rg
from raygrip.testing import Driver

with Driver(runpy.run_path("samples/hello.py")["build"]()) as user:
    cube = user.find("cube")
    user.right.position = (0.2, 1.3, -0.2)
    user.right.point_at(cube)
    user.step(30)
    user.right.squeeze = 1.0
    user.step()
    user.right.position += (0, 0.4, 0)
    user.step()
    user.right.squeeze = 0.0
    user.step()
    print(cube[rg.Transform].position)
    user.click("Reset")
    print(cube[rg.Transform].position)
"""


@pytest.fixture
def user():
    with Driver(sample("hello")["build"]()) as user:
        yield user


def test_it_carries_and_clicks_with_pyopenxr_opengl_and_glfw_unimportable():
    done = python("-c", WITHOUT_GRAPHICS)
    assert done.stdout.splitlines() == ["Vec3(0.5, 1.7, -1.2)", "Vec3(0.5, 1.3, -1.2)"], done.stderr


@pytest.mark.gl
def test_a_whole_test_with_a_screenshot(user):
    user.click("Reset")
    user.right.position = (0.2, 1.3, -0.2)
    user.right.point_at(user.find("cube"))
    user.step(30)
    user.right.squeeze = 1.0
    user.step()
    assert user.texts() == ["Grab the cube", "Reset"]
    pixels = user.screenshot()
    assert (pixels.shape, pixels.dtype, pixels[..., 3].min()) == ((720, 1280, 4), "uint8", 255)
    assert pixels[0, 0, 2] > pixels[0, 0, 0] + 40, "the top row is the sky"


def test_hands_start_tracked_at_the_hips_pointing_at_the_floor(user):
    for hand in (user.app.input.left, user.app.input.right):
        assert hand.aim.valid
        assert hand.aim.position.y == pytest.approx(0.95)
        assert hand.aim.rotation.forward == pytest.approx((0, -1, 0))


def test_a_covered_target_names_what_covers_it(user):
    user.app.spawn(rg.Mesh.box((3, 3, 0.1)), rg.Transform((0, 1.5, -0.8)), name="wall")
    with pytest.raises(DriverError, match=r"^The Button 'Reset' is covered: the mesh 'wall' is in the way"):
        user.click("Reset")


def test_a_translucent_cover_says_how_to_point_through_it(user):
    pane = user.app.spawn(rg.Mesh.box((3, 3, 0.1)), rg.Material((0, 0, 1, 0.2)), rg.Transform((0, 1.5, -0.8)))
    with pytest.raises(DriverError, match=r"in the way.*Intangible"):
        user.click("Reset")
    pane.insert(rg.picking.Intangible())
    user.click("Reset")


def test_a_name_wins_over_a_label_with_the_same_text(user):
    slider, caption = ui.Slider(name="elbow"), ui.Label("elbow")
    panel = ui.Panel(ui.Row(caption, slider))
    user.app.spawn(panel, rg.Transform((-1, 1, -1)))
    user.step()
    assert user.find("elbow") is slider.entity
    assert user.find("elbow", nth=0) is caption.entity
    panel.add(ui.Button("elbow"))
    user.step()
    with pytest.raises(DriverError, match="ambiguous"):
        user.find("elbow")


def test_a_target_that_only_the_eyes_can_see_is_still_clicked(user):
    user.app.spawn(rg.Mesh.box((3, 1.3, 0.1)), rg.Transform((0, 0.65, -0.4)))
    user.find("cube")[rg.Transform].position = (5, 5, 5)
    user.click("Reset")
    assert user.find("cube")[rg.Transform].position == (0.5, 1.3, -1.2)


def test_a_ring_is_hit_on_its_surface(user):
    ring = user.app.spawn(
        rg.Mesh.torus(0.3, 0.05), rg.Transform((-1, 1.3, -2), rg.Quat.from_euler(pitch_deg=90))
    )
    clicks = []
    ring.observe(clicks.append, rg.Click)
    user.click(ring)
    assert len(clicks) == 1


def test_other_failures_say_which_they_are(user):
    app = user.app
    app.spawn(
        ui.Panel(ui.Button("Twice"), ui.Button("Twice"), ui.Button("Off", disabled=True)),
        rg.Transform((-1, 1, -1)),
    )
    app.spawn(rg.Mesh.box(1), rg.Transform((0, 9, -30)), name="far")
    app.spawn(rg.Mesh.box(1), name="unseen").visible = False
    expected = {
        "Rest": "Did you mean 'Reset'",
        "Twice": "ambiguous",
        "Off": "disabled",
        "far": "out of reach",
        "unseen": "hidden",
    }
    for target, message in expected.items():
        with pytest.raises(DriverError, match=message):
            user.click(target)


def test_an_exception_in_a_callback_comes_out_of_the_action(user):
    user.app.spawn(ui.Panel(ui.Button("Fail", on_click=lambda: 1 / 0)), rg.Transform((-0.6, 1.5, -1)))
    with pytest.raises(ZeroDivisionError):
        user.click("Fail")
    user.click("Reset")


def test_a_misspelt_or_impossible_setting_is_refused(user):
    with pytest.raises(AttributeError):
        user.right.triger = 1
    with pytest.raises(ValueError, match="trigger must be from 0 to 1"):
        user.right.trigger = 2


def test_a_panel_that_faces_away_and_a_hand_without_a_ray_are_told_apart_from_cover(user):
    away = rg.Transform((-1, 1.5, -1)).look_at(user.head.position)
    user.app.spawn(ui.Panel(ui.Button("Back")), away)
    with pytest.raises(DriverError, match="faces away"):
        user.click("Back")
    user.app.spawn(rg.Mesh.box(0.02), rg.Transform((0, 0.5, -0.6)), rg.Grabbable(), name="bead").observe(
        print, rg.Click
    )
    user.right.position = (0, 0.5, -0.58)
    with pytest.raises(DriverError, match=r"so near to .*'bead'"):
        user.click("Reset")


def test_a_name_of_the_users_wins_over_a_built_in_one(user):
    head = user.app.spawn(rg.Mesh.sphere(0.1), name="head")
    assert user.find("head") is head


def test_a_sample_with_a_loop_of_its_own_is_driven_from_a_system(drive):
    user = drive(rg.App())

    def operator():
        frame = user.app.world.resource(rg.Time).frame
        user.right.position, user.right.squeeze = (frame / 100, 1, 0), float(frame < 10)
        if frame == 20:
            user.app.quit()

    user.app.add_systems(rg.Update, operator)
    sample("follow")["teleoperate"](user.app)
    assert user.find("tip")[rg.Transform].position == pytest.approx((0.09, 1, -0.5))
