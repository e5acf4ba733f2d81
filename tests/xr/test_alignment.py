"""The rigid fit, and the touches that lead to one."""

import numpy as np
import pytest

import raygrip as rg
from raygrip import ui
from raygrip.testing import Driver
from raygrip.xr import Pose

POINTS = {"a": (0, 0, 0), "b": (0.5, 0, 0), "c": (0, 0, 0.3), "d": (0.1, 0.4, 0)}
OWN = np.array(list(POINTS.values()))
REAL = Pose(rg.Vec3(0.3, 0.8, -0.6), rg.Quat.from_euler(yaw_deg=50, pitch_deg=3))
TOUCHED = np.array([REAL.position + REAL.rotation * point for point in POINTS.values()])


def test_random_poses_are_found_with_no_more_error_than_the_true_one_has():
    random = np.random.default_rng(1)
    for count in (3, 4, 9) * 40:
        own = np.vstack([OWN[:3], random.uniform(-0.5, 0.5, (count - 3, 3)) * (1, random.integers(2), 1)])
        true = Pose(
            rg.Vec3(*random.normal(size=3)),
            rg.Quat.from_axis_angle(random.normal(size=3), random.uniform(0, 360)),
        ).matrix
        noise = random.normal(0, 0.001, own.shape)
        touched = own @ true[:3, :3].T + true[:3, 3] + noise
        fit = rg.Alignment(own, touched)
        found = fit.pose.matrix
        assert found == pytest.approx(true, abs=0.03)
        assert fit.errors == pytest.approx(
            np.linalg.norm(own @ found[:3, :3].T + found[:3, 3] - touched, axis=1)
        )
        assert 0 < fit.error <= np.sqrt((noise**2).sum() / count)


@pytest.mark.parametrize(
    ("points", "touched", "why"),
    [
        (OWN[:2], TOUCHED[:2], "at least three"),
        ([], [], "at least three"),
        (OWN, TOUCHED[:3], "one for each"),
        (OWN[:, :2], TOUCHED, "shape"),
        (OWN * (1, 0, 0), TOUCHED, "The points lie on a line"),
        (OWN, np.ones((4, 3)), "touched points lie on a line"),
        (OWN, [*TOUCHED[:3], (0, np.nan, 0)], "Row 3"),
        (OWN * (1, 1, -1), TOUCHED, "mirror"),
        (OWN * 1000, TOUCHED, "The points lie 1,000.0 times.*millimetres"),
        (OWN, TOUCHED / 0.0254, "The touched points lie.*inches"),
    ],
)
def test_bad_points_are_refused(points, touched, why):
    with pytest.raises(ValueError, match=why):
        rg.Alignment(points, touched)


@pytest.mark.parametrize("text", ["", "[]", "{}", '{"points": 1, "touched": "x"}'])
def test_a_file_that_is_no_alignment_is_named(tmp_path, text):
    (tmp_path / "a.json").write_text(text)
    with pytest.raises(ValueError, match=r"a\.json holds no alignment"):
        rg.Alignment.load(tmp_path / "a.json")


def cell(**options):
    app = rg.App(headset=rg.HeadsetOptions(**options))
    root = app.spawn(rg.Transform((2, 0, -1), rg.Quat.from_euler(yaw_deg=-20)))
    return app, root, app.spawn(rg.Transform((0, 0.1, 0), rg.Quat.from_euler(pitch_deg=-90)), parent=root)


def touch(user, points):
    for point in points:
        user.right.tip = point
        for user.left.trigger in (1, 0):
            user.step(2)


def seen(app, base, points=OWN):
    return app.origin.entity[rg.GlobalTransform].to_local(base[rg.GlobalTransform].to_world(points))


@pytest.mark.parametrize("move", ["entity", "parent", "origin"])
def test_touched_points_align_a_scaled_model_for_a_moved_user(move):
    app, root, base = cell()
    base[rg.Transform].scale = 0.002
    app.origin.entity.insert(rg.Transform((1, 0, 3), rg.Quat.from_euler(yaw_deg=100), 2))
    points = dict(zip(POINTS, OWN * 1000, strict=True))
    points["d"] = app.spawn(rg.Transform(points["d"]), parent=base)
    moved = {"entity": base, "parent": root, "origin": app.origin.entity}[move]
    others = {each: each[rg.Transform].position for each in (base, root, app.origin.entity) if each != moved}
    script = app.start(app.align(base, points, move=moved))
    with Driver(app) as user:
        touch(user, TOUCHED)
        user.wait_until("The error is 0.0 mm")
        user.click("Apply")
        assert script.result().pose.matrix == pytest.approx(REAL.matrix)
        assert seen(app, base, OWN * 1000) == pytest.approx(TOUCHED)
        assert {each: each[rg.Transform].position for each in others} == others
        user.recenter()
        user.wait_until("Tracking space has moved, so the scene is no longer aligned.", timeout=1)


def test_it_is_kept_for_the_next_run(tmp_path):
    app, _, base = cell(space="stage")
    app.start(app.align(base, POINTS, file=tmp_path / "cell.json"))
    with Driver(app) as user:
        touch(user, TOUCHED)
        user.click("Apply")
    app, _, base = cell(space="stage")
    app.start(app.align(base, POINTS, file=tmp_path / "cell.json"))
    with Driver(app) as user:
        assert (seen(app, base), user.texts()) == (pytest.approx(TOUCHED), [])
        script = app.start(app.align(base, POINTS, file=tmp_path / "cell.json", again=True))
        user.step()
        touch(user, TOUCHED + 0.1)
        user.click("Cancel")
        assert (script.result(), seen(app, base)) == (None, pytest.approx(TOUCHED))
    assert rg.Alignment.load(tmp_path / "cell.json").pose.matrix == pytest.approx(REAL.matrix)


def test_slips_cost_only_their_touches_and_nothing_else_is_clicked():
    (app, _, base), clicks = cell(), []
    app.spawn(ui.Panel(ui.Button("Go", on_click=lambda: clicks.append(1))), rg.Transform((0, 1.2, -1)))
    script = app.start(app.align(base, POINTS))
    with Driver(app) as user:
        user.left.point_at((0, 1.2, -1))
        user.right.estimated = True
        touch(user, TOUCHED[:1])
        assert {"Touch a (1 of 4)", "The right hand is not tracked. Bring it into view."} <= set(user.texts())
        user.right.estimated = False
        touch(user, TOUCHED[:2])
        assert "Touch c (3 of 4)" in user.texts()
        user.recenter()
        touch(user, [TOUCHED[0]] * 4)
        user.wait_until("The points do not fit")
        user.click("Touch again")
        assert "Touch a (1 of 4)" in user.texts()
        script.cancel()
        user.step(2)
        assert (clicks, "Touch a (1 of 4)" in user.texts()) == ([], False)
        user.click("Go")
        assert clicks == [1]


def test_what_cannot_work_is_refused_before_any_touch(tmp_path):
    app, root, base = cell()
    with pytest.raises(ValueError, match='space="stage"'):
        app.align(base, POINTS, file=tmp_path / "cell.json")
    with pytest.raises(ValueError, match="cannot align"):
        app.align(root, POINTS, move=base)
    with pytest.raises(ValueError, match="at least three"):
        app.align(base, {"a": (0, 0, 0)})
    with pytest.raises(TypeError, match="must be a dict"):
        app.align(base, OWN)


def test_a_bare_hand_touches_while_the_other_pinches():
    app, _, base = cell()
    script = app.start(app.align(base, POINTS))
    with Driver(app) as user:
        user.left.bare = user.right.bare = user.right.pointing = True
        user.left.position, user.left.rotation = (-0.2, 1.3, -0.4), rg.Quat()
        for point in TOUCHED:
            user.right.tip = point
            for user.left.trigger in (0, 1):
                user.wait(0.3)
        user.left.bare = user.right.bare = False
        user.left.trigger = 0
        user.step(2)
        user.click("Apply")
        assert script.result().pose.matrix == pytest.approx(REAL.matrix, abs=1e-3)


@pytest.mark.parametrize("touches", [2, 4])
def test_recentring_behind_a_dialog_restarts_it_too(touches):
    app, _, base = cell()
    script = app.start(app.align(base, POINTS))
    with Driver(app) as user:
        touch(user, TOUCHED[:touches])
        if touches < len(POINTS):
            app.spawn(ui.Dialog("Low battery", buttons=["OK"]))
        user.step(2)
        user.recenter()
        user.step(2)
        if touches < len(POINTS):
            user.click("OK")
        assert "Touch a (1 of 4)" in user.texts() and "Apply" not in user.texts()
        touch(user, TOUCHED + 0.1)
        user.click("Apply")
        assert script.done and seen(app, base) == pytest.approx(TOUCHED + 0.1)
