"""How the inspector comes and goes, and what it costs."""

import subprocess
import sys

import pytest

import raygrip as rg
from raygrip import ui
from raygrip.inspector import Inspector
from raygrip.picking import Modality
from raygrip.testing import Driver
from tests.support import ROOT, record

PAGES = ("Tree", "Layout", "Pointers", "Events", "Times", "Entity")


def calls_in(action):
    calls = []
    sys.setprofile(lambda frame, event, _: calls.append(frame.f_code) if event == "call" else None)
    try:
        action()
    finally:
        sys.setprofile(None)
    return calls


def test_f12_opens_it_and_its_button_closes_it(user):
    user.press_key("f12")
    user.step()
    assert user.inspector.is_open and "Inspector" in user.texts()
    user.click("close inspector")
    assert not user.inspector.is_open and user.texts() == []


@pytest.mark.parametrize(("height", "opens"), [(1.9, True), (1.2, False)])
def test_bare_hands_open_it_once_by_pinching_overhead(user, height, opens):
    for hand, x in ((user.left, -0.2), (user.right, 0.2)):
        hand.tracked, hand.bare, hand.position, hand.trigger = True, True, (x, height, -0.3), 1
    user.wait(0.5)
    assert not user.inspector.is_open
    user.wait(2)
    assert user.inspector.is_open == opens


def test_closed_it_leaves_no_trace_and_only_looks_for_its_gestures(user, cube):
    def state():
        return {entity: set(map(type, entity.components)) for entity in user.app.world.entities}

    user.hover(cube)
    user.right.tracked = False
    user.step(30)
    before, calls = state(), calls_in(user.step)
    user.right.tracked = True
    user.look(cube)
    user.click("Gizmo")
    for page in PAGES:
        user.click(page)
    user.step(20)
    user.click("Transform.position.x")
    user.press_key("f12")
    user.right.tracked = False
    user.step(30)
    assert state() == before and user.app.world.resource(Modality) == Modality()
    assert not user.app.world.is_observed(rg.Use)
    ours = [
        code.co_name
        for code in calls_in(user.step)
        if "raygrip/inspector" in code.co_filename.replace("\\", "/")
    ]
    assert ours == ["_update", "_is_called"]
    with Driver(rg.App()) as plain:
        plain.left.tracked = plain.right.tracked = False
        plain.app.spawn(rg.Mesh.box())
        plain.step(30)
        assert len(calls) - len(calls_in(plain.step)) <= 8


def test_it_is_imported_only_when_it_is_asked_for():
    code = (
        "import sys; from raygrip.cli import main\n"
        "for flags in ([], ['--inspect']):\n"
        "    main(['run', 'samples/hello.py', '--mode=headless', '--frames=1', *flags])\n"
        "    print('raygrip.inspector' in sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True, timeout=200)
    assert done.stdout.split() == ["False", "True"], done.stderr


def test_it_works_over_a_dialog_and_leaves_that_modal(user, cube):
    clicks = record(cube, rg.Click)
    user.app.spawn(ui.Dialog("Save?"))
    user.look(cube)
    user.click("Pick")
    user.click("Visible")
    assert not cube.visible
    cube.visible = True
    user.press_on(cube)
    assert not clicks


def test_the_driver_says_that_pick_is_in_the_way(user, cube):
    user.look()
    with pytest.raises(AssertionError, match="Pick is on"):
        user.click(cube)


def test_what_a_plugin_spawns_meanwhile_stays(user):
    user.look()
    helper = user.app.spawn(rg.ecs.BuiltIn(), rg.ecs.Hidden(), ui.Panel())
    user.inspector.close()
    assert helper.alive


def test_an_app_that_despawns_it_closes_it(user):
    user.look()
    user.app.world.find("inspector").despawn()
    user.step()
    assert not user.inspector.is_open and user.app.world.resource(Modality) == Modality()


def test_mistakes_are_named(app):
    with pytest.raises(rg.ecs.WorldError, match="add_plugin"):
        Inspector().open()
    with pytest.raises(TypeError, match=r"\.entity"):
        app.world.resource(Inspector).open(ui.Label("a"))
    with pytest.raises(rg.ecs.WorldError, match="not in this app"):
        app.world.resource(Inspector).open(rg.App().spawn())


def test_no_frame_looks_at_every_one_of_ten_thousand_entities(user, cube):
    mesh = rg.Mesh.box(0.01)
    user.app.world.spawn_batch(
        (mesh, rg.Transform((index, 0, 5)), rg.ecs.Hidden()) for index in range(10_000)
    )
    user.look(cube)
    for page in ("Tree", "Pointers"):
        user.click(page)
        assert max(len(calls_in(user.step)) for _ in range(30)) < 20_000
    user.click("Tree")
    user.wait_until("cube")


def test_opening_and_closing_are_spread_over_frames(user, cube):
    def counts(action):
        before = len(user.app.world.entities)
        action()
        for _ in range(30):
            user.step()
            yield abs(before - (before := len(user.app.world.entities)))

    for action in (lambda: user.inspector.open(cube), user.inspector.close):
        changes = list(counts(action))
        assert 0 < max(changes) < sum(changes) / 2


@pytest.mark.parametrize("then", ["open", "despawn", "end"])
def test_a_half_removed_panel_is_in_nobodys_way(user, cube, then):
    world = user.app.world
    user.look(cube)
    root = world.find("inspector")
    user.inspector.close()
    user.step(3)
    assert root.alive and user.texts() == [] and "inspector" not in user.tree()
    if then == "open":
        user.look()
        assert world.find("inspector").visible
    elif then == "despawn":
        root.despawn()
        user.step(30)
    else:
        user.close()
    assert not root.alive
