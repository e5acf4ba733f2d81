"""Menus, context menus and toasts."""

import threading
from dataclasses import replace
from functools import partial

import pytest

import raygrip as rg
from raygrip import ui
from raygrip.interaction import Access
from raygrip.testing import DriverError
from raygrip.ui.engine.panel_state import PanelState
from raygrip.xr import ButtonState, Mouse, Pose

from .conftest import PLACE, Calls, move, point_in, press, release, show


@pytest.fixture
def done():
    return Calls()


@pytest.fixture
def items(done):
    return {"Hide": partial(done, "hide"), "Undo": None, "Colour": {"Red": partial(done, "red")}}


@pytest.fixture
def cube(user, items):
    return user.app.spawn(rg.Mesh.box(0.3), rg.Transform(PLACE), ui.ContextMenu(items))


def test_a_menu_calls_its_items_and_enters_and_leaves_submenus(user, items, done):
    show(user, menu := ui.Menu("Edit", items))
    user.click("Edit")
    with pytest.raises(DriverError, match="disabled"):
        user.click("Undo")
    for text in ("Colour", "Colour", "Hide", "Edit", "Colour"):
        user.click(text)
    assert user.texts() == ["Edit", "Colour", "Red"] and user.audit() == []
    user.click("Red")
    assert (done, menu.is_open) == (["hide", "red"], False)


def test_the_keys_work_a_menu_whose_items_come_from_a_function(user, items, done):
    show(user, menu := ui.Menu("Edit", lambda: items))
    items["Last"] = partial(done, "last")
    red, last = ("enter", "down", "right", "down", "down", "enter"), ("down", "up", "enter")
    for key in ("tab", *red, *last, "enter", "escape"):
        user.press_key(key)
    assert (done, menu.is_open, menu.focused) == (["red", "last"], False, True)


def test_a_menu_at_the_right_edge_opens_to_the_left(user, items):
    panel = show(user, menu := ui.Menu("Go", items, align_self="end"), width=500)
    user.click(menu)
    x, _, width, _ = menu.children[1].rect
    assert x + width < panel.rect.width


@pytest.mark.parametrize("grabbable", [False, True])
@pytest.mark.parametrize("bare", [False, True])
def test_a_held_press_opens_a_context_menu_and_is_no_click(user, cube, done, bare, grabbable):
    cube.insert(*[rg.Grabbable()] * grabbable)
    user.app.observe(lambda on: on.entity is cube and done("click"), rg.Click)
    user.right.bare = bare
    user.click(cube)
    assert (user.texts(), done) == ([], ["click"])
    user.open_menu(cube)
    assert user.audit() == []
    user.click("Hide")
    assert done == ["click", "hide"] and not len(user.app.world.query(PanelState))


@pytest.mark.parametrize("grabbable", [False, True])
def test_a_squeeze_opens_it_unless_it_grabs_and_a_right_click_always_does(user, cube, monkeypatch, grabbable):
    cube.insert(*[rg.Grabbable()] * grabbable)
    user.hover(cube)
    for user.right.squeeze in (1, 0):
        user.step(3)
    assert ("Hide" in user.texts()) != grabbable
    user.press_key("escape")
    assert user.texts() == []
    poll, aim = user._loop._poll, Pose(user.head.position, rg.Quat(), True, True)
    for state in [(), (1, True, True), (1, True), (0, False, False, True), ()]:
        mouse = Mouse(aim, right=ButtonState(*state))
        monkeypatch.setattr(user._loop, "_poll", lambda feel, mouse=mouse: replace(poll(feel), mouse=mouse))
        user.step()
    assert "Hide" in user.texts()


@pytest.mark.parametrize("clickable", [False, True])
def test_the_gaze_opens_it_after_any_click_and_closes_it_by_turning_away(user, cube, done, clickable):
    user.app.world.resource(Access).gaze = True
    if clickable:
        cube.observe(lambda on: done("click"), rg.Click)
        user.wait(1.1)
        assert (done.pop(), user.texts()) == ("click", [])
    user.wait(1.1)
    user.wait(2)
    user.head.point_at(user.find("Hide"))
    user.wait(1.1)
    assert done == ["hide"]
    user.head.rotation = rg.Quat.from_euler(yaw_deg=30)
    user.step(2)
    user.head.rotation = rg.Quat()
    user.wait_until("Hide")
    user.head.rotation = rg.Quat.from_euler(yaw_deg=60)
    user.step(2)
    assert user.texts() == []


@pytest.mark.parametrize("scale", [10, 0.1, (-1, 1, 1)])
def test_it_works_on_a_tilted_ride_at_any_size_with_time_paused(user, cube, done, scale):
    cab = user.app.spawn(rg.Transform((3, 0, 0), rg.Quat.from_euler(roll_deg=20, yaw_deg=70), scale))
    user.app.origin.entity.parent = cube.parent = cab
    user.app.world.resource(rg.Time).paused = True

    def ride():
        cab[rg.Transform].position += (10 / 90, 0, 0)

    user.app.add_systems(rg.Update, ride)
    user.open_menu(cube)
    user.click("Hide")
    user.app.toast("Hidden")
    user.wait(0.5)
    at = user.app.origin.head[rg.GlobalTransform].to_local(user.find("Hidden")[rg.GlobalTransform].position)
    assert done == ["hide"] and at == pytest.approx((0, -0.2, -0.8), abs=0.03)
    user.wait(2.6)
    assert user.texts() == []


@pytest.mark.parametrize(
    "end",
    [
        lambda user, cube: cube.despawn(),
        lambda user, cube: setattr(cube, "visible", False),
        lambda user, cube: cube.insert(rg.picking.Disabled()),
        lambda user, cube: cube.remove(ui.ContextMenu),
        lambda user, cube: press(user, (0, 9, -1)),
        lambda user, cube: user.app.spawn(ui.Dialog("Sure?")),
    ],
)
def test_it_closes_with_its_owner_or_at_a_press_elsewhere(user, cube, end):
    user.open_menu(cube)
    end(user, cube)
    user.step(2)
    assert "Hide" not in user.texts()


def test_on_a_table_in_a_dialog_it_selects_the_row_first(user, done):
    table = ui.Table({"Part": ["pump", "bolt"]}, height=200)
    table.attach(ui.ContextMenu(lambda: {f"Hide {table.selected}": done}))
    user.app.spawn(ui.Dialog("Parts", table), rg.Transform())
    user.open_menu("bolt")
    user.click("Hide 1")
    assert done == [()]


def test_a_held_slider_or_a_drag_that_stops_opens_nothing(user, items):
    view = ui.ScrollView(ui.Box(height=900), height=300)
    show(user, slider := ui.Slider(), view, width=400).attach(ui.ContextMenu(items))
    press(user, point_in(slider))
    user.wait(1)
    release(user)
    press(user, point_in(view, 50, 200))
    move(user, point_in(view, 50, 160))
    user.wait(1)
    assert user.texts() == [] and slider.value == pytest.approx(0.5)


def test_a_fingertip_that_stays_opens_it_and_pokes_an_item(user, items, done):
    show(user, button := ui.Button("Part", done).attach(ui.ContextMenu(items)), place=(0, 1.5, -0.45))
    user.right.bare, user.right.pointing, user.right.rotation = True, True, rg.Quat()
    for depth in [*range(-30, 6, 2), *[6] * 70, *range(6, -90, -4)]:
        user.right.tip = point_in(button) - (0, 0, depth / 1000)
        user.step()
    user.poke("Hide")
    assert done == ["hide"]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: ui.ContextMenu(["Hide"]), "items of a ContextMenu are a dict"),
        (
            lambda: ui.Menu("Edit", {"More": {"Hide": lambda entity: 1}}),
            "'Hide' of a Menu must be a function without",
        ),
        (lambda: ui.Menu("Edit", {1: print}), "named by a string"),
        (lambda: rg.App().toast(3), "must be a string"),
        (lambda: rg.App().toast("Saved", 0), "greater than zero"),
    ],
)
def test_mistakes_are_refused(make, message):
    with pytest.raises((TypeError, ValueError), match=message):
        make()


def test_repeating_a_toast_never_shortens_it(user):
    for seconds in (1, 0.1):
        user.app.toast("Saved", seconds)
        user.step()
    user.wait(0.5)
    assert user.texts() == ["Saved"]


def test_toasts_stack_come_from_any_thread_take_no_input_and_leave_nothing(user, done):
    show(user, ui.Button("Go", done), place=(0, 1.32, -1.2))
    user.app.toast("Saved", 1)
    user.step()
    thread = threading.Thread(target=lambda: [user.app.toast(text) for text in ("Sent", "Sent", "Done")])
    thread.start()
    thread.join()
    user.right.position = user.head.position
    user.click("Go")
    assert (user.texts(), done, user.audit()) == (["Go", "Saved", "Sent", "Done"], [()], [])
    user.wait(1)
    assert user.texts() == ["Go", "Sent", "Done"]
    for number in range(1000):
        user.app.toast(str(number), 0.1)
    user.step()
    assert user.texts() == ["Go", "996", "997", "998", "999"]
    user.wait(0.2)
    assert len(user.app.world.query(PanelState)) == 1


@pytest.mark.parametrize("seed", range(2))
def test_a_wandering_user_breaks_nothing(user, cube, items, seed):
    data = {"Part": list("abcdefghijklmnop"), "Load": list(range(16))}
    table = ui.Table(lambda: data, key="Part", height=250).attach(ui.ContextMenu(items))
    rows = ui.ListView(40, lambda n: (ui.Slider(), ui.Menu("Do", items), ui.TextInput())[n % 3], height=200)
    show(
        user,
        ui.ScrollView(table, rows, ui.Tree({"a": {"b": [1, 2]}}), height=600),
        width=600,
        place=(0.5, 1.5, -0.7),
    )

    def change():
        for cells in data.values():
            cells.append(cells.pop(0))
        rows.refresh()

    user.app.add_systems(rg.Update, change)
    user.wander(300, seed=seed, travel=True)
    assert not len(user.app.world.query(rg.picking.Pressed))
