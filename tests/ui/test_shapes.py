"""Curved panels: where they lie, and that everything on them works as on a flat one."""

import math
import random

import pytest

import raygrip as rg
from raygrip import ui
from raygrip.testing import Driver
from raygrip.ui.engine.panel_state import PanelState

from .conftest import Calls, show

RADIUS = 0.6
SCALES = [1, 10, 0.1, (-1, 1, 1), (1, 2, 3), (2, 1, -0.5)]


@pytest.mark.parametrize("bare", [False, True])
def test_a_bent_panel_is_operated_as_a_flat_one_is(user, bare):
    user.left.bare = user.right.bare = bare
    clicks, slider, field = Calls(), ui.Slider(max=20, step=1), ui.TextInput(name="field")
    menu, view = (
        ui.Dropdown(list("abcde"), name="menu"),
        ui.ListView(50, lambda n: ui.Label(str(n)), height=120),
    )
    ends = ui.Row(
        ui.Button("Left", clicks).attach(ui.Tooltip("Hint")), field, justify_content="space-between"
    )
    last = ui.Row(view, menu, justify_content="space-between", align_items="end")
    show(user, ends, slider, last, width=1200, curve_radius=RADIUS, place=(0, 1.6, -0.6))
    user.hover("Left")
    user.wait(0.6)
    assert "Hint" in user.texts()
    user.click("Left")
    user.poke("Left", "left")
    user.drag(slider, 19)
    user.scroll(view, 1)
    for target in ("menu", "d", "field", "q"):
        user.click(target)
    assert (len(clicks), slider.value, menu.value, field.value, user.audit()) == (2, 19, "d", "q", [])
    assert view.offset == pytest.approx(60, abs=15)


@pytest.mark.parametrize("scale", SCALES)
def test_widgets_lie_on_the_curve_and_are_hit_there_from_the_front_alone(scale):
    app, rng = rg.App(), random.Random(1)
    boxes = [ui.Box(width=100, height=60) for _ in range(12)]
    view = ui.ScrollView(ui.Box(height=200), ui.Row(ui.Row(*boxes[:5]), ui.Row(*boxes[5:])), height=100)
    panel = ui.Panel(view, curve_radius=RADIUS)
    entity = app.spawn(
        panel, rg.Transform((1, 2, 3), rg.Quat.from_euler(yaw_deg=40, pitch_deg=20, roll_deg=10), scale)
    )
    frame, view.offset = entity[rg.GlobalTransform], 999
    for panel.curve_radius in (RADIUS, 0.5, None, 2):
        for box in rng.sample(boxes, 4):
            x, y = (
                (box.rect.center[0] - panel.rect.width / 2) / 1000,
                box.rect.center[1] - panel.rect.height / 2,
            )
            radius = panel.curve_radius or 1e9
            front = rg.Vec3(-math.sin(x / radius), 0, math.cos(x / radius))
            place = rg.Vec3(-front.x * radius, -y / 1000, radius * (1 - front.z))
            ends = [frame.to_world(place + front * height) for height in (0, 0.05, -0.05)]
            own = box.entity[rg.GlobalTransform]
            assert [own.position, own.to_world((0, 0, 0.05))] == [
                pytest.approx(e, abs=1e-7) for e in ends[:2]
            ]
            hit, back = (next(app.raycast(start, ends[0] - start)) for start in ends[1:])
            assert (hit.entity, hit.point, back.entity) == (box.entity, pytest.approx(ends[0]), entity)
            assert hit.normal.dot(own.to_world((1, 0, 0)) - ends[0]) == pytest.approx(0, abs=1e-7)
            assert hit.normal.dot(ends[1] - ends[0]) > 0


def test_a_widget_that_is_added_or_turned_is_put_on_the_curve(user):
    row = ui.Row(ui.Box(width=800))
    show(user, row, curve_radius=RADIUS)
    row.add(button := ui.Button("New"))
    user.step()
    before = button.entity[rg.Transform].rotation
    assert before.forward.angle_deg((0, 0, -1)) == pytest.approx(math.degrees(0.406 / RADIUS))
    button.entity[rg.Transform].rotation = rg.Quat()
    user.step()
    assert button.entity[rg.Transform].rotation == before


def test_the_audit_measures_what_faces_the_user_however_far_they_are(user):
    left, right = ui.Button("Left"), ui.Button("Right")
    show(user, ui.Row(left, right, justify_content="space-between"), width=1200, curve_radius=0.4)
    user.head.position = 6, 1.6, 0
    user.step()
    assert {finding.entity for finding in user.audit()} == {left.entity, left.children[0].entity}


def test_a_tooltip_stays_before_the_sides_of_a_curve_that_is_on_top(user):
    button = ui.Button("Go", align_self="center").attach(ui.Tooltip("A hint that is long enough to be wide"))
    panel = show(user, button, width=600, curve_radius=0.25, on_top=True)
    user.hover(button)
    user.wait(0.6)
    corners = user.find("tooltip")[PanelState].shape().corners
    assert min(map(panel.entity[PanelState].shape().height_of, corners)) > 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"curve_radius": 1200}, r"in metres.*write curve_radius=1\.2\."),
        ({"curve_radius": 0}, "above 0.*None"),
        ({"curve_radius": -1}, "above 0"),
        ({"curve_radius": math.inf}, "finite"),
        ({"curve_radius": "1"}, "must be a number"),
        ({"curve_radius": 0.2, "width": 1600}, r"overlap itself.*at least 0\.255 m"),
        ({"curve_radius": 0.2, "min_width": 1600}, "overlap itself"),
    ],
)
def test_a_bad_radius_is_refused(options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        ui.Panel(**options)


def test_a_panel_never_overlaps_itself(caplog):
    app, wide = rg.App(), ui.Box(width=1000, height=50)
    app.spawn(panel := ui.Panel(wide, curve_radius=0.2), rg.Transform((0, 1.6, -1)))
    with pytest.raises(ValueError, match="overlap itself"):
        panel.curve_radius = 0.1
    with pytest.raises(ValueError, match="overlap itself"):
        panel.restyle(width=2000)
    assert (panel.curve_radius, panel.style.width) == (0.2, None)
    with Driver(app) as user:
        for width in (2000, 3000):
            wide.restyle(width=width)
            user.step()
    assert caplog.text.count("too wide for its curve_radius") == 1
    first, _, last, _ = panel.entity[PanelState].shape().corners
    assert first == pytest.approx(last)
