import pytest

import raygrip as rg
from raygrip import ui
from raygrip.interaction import Pointers
from raygrip.interaction.visuals import HandVisual, RayVisual
from raygrip.scene import Highlight
from raygrip.scene.material import Overlay


def test_a_button_ticks_once_on_hover_and_harder_on_press_in_the_hand_that_did_it(user):
    user.click("Reset", "left")
    hover, press = user.pulses
    assert (hover.side, press.side) == ("left", "left")
    assert 0 < hover.amplitude < press.amplitude


def test_a_grabbable_glows_when_hovered_and_more_when_held(user, cube):
    cube.insert(Highlight(0.1))
    user.hover(cube)
    hovered = cube[Highlight].strength
    user.right.squeeze = 1
    user.step()
    assert 0.1 < hovered < cube[Highlight].strength
    user.right.squeeze = 0
    user.step()
    user.hover("Reset")
    assert cube[Highlight] == Highlight(0.1)


def test_a_mesh_that_answers_nothing_does_not_glow(user):
    wall = user.app.spawn(rg.Mesh.box(1), rg.Transform((-2, 1, -2)))
    user.hover(wall)
    assert Highlight not in wall
    wall.observe(print, rg.Click)
    user.step()
    assert Highlight in wall


def test_a_ray_ends_in_a_reticle_on_what_it_hits(user):
    visual = user.app.world.resource(Pointers).right[RayVisual]
    assert (visual.beam.visible, visual.reticle.visible) == (True, False)
    user.hover("Reset")
    user.wait(1)
    button = user.find("Reset")[rg.GlobalTransform].position
    assert visual.reticle.entity[rg.GlobalTransform].position == pytest.approx(button, abs=0.003)
    assert visual.beam.entity[rg.GlobalTransform].to_world((0, 1, 0)) == pytest.approx(button, abs=0.001)
    user.right.tracked = False
    user.step()
    assert not (visual.beam.visible or visual.reticle.visible or user.app.origin.right.visible)


def test_a_loop_can_tell_when_a_panel_has_taken_the_trigger(user):
    def pull():
        for user.right.trigger in (1, 1, 0, 0):
            yield user.app.step().taken("right", "trigger")

    assert list(pull()) == [False] * 4
    user.hover("Reset")
    assert list(pull()) == [True, True, True, False]


def test_moving_the_origin_moves_the_pointers_and_not_the_input(user):
    before = user.app.input.right.aim
    user.app.origin.entity.insert(rg.Transform((1, 0, 1), rg.Quat.from_euler(yaw_deg=40)))
    user.step()
    assert user.app.input.right.aim == before
    user.hover("Reset")


def test_the_hands_come_back_after_every_mesh_was_despawned(user):
    def drawn():
        return sorted(len(e[rg.Mesh].faces) for e in user.app.world.entities if HandVisual in e and e.visible)

    user.left.bare = True
    user.hover("Reset")
    before = drawn()
    for entity, _ in user.app.world.query(rg.Entity, rg.Mesh):
        entity.despawn()
    user.step()
    assert drawn() == before


def test_hands_are_drawn_over_a_panel_that_is_on_top_even_if_they_come_later(user):
    panel = user.app.spawn(ui.Panel(ui.Label("Top"), on_top=True))
    user.step()
    user.right.bare = True
    user.step()
    visuals = [entity for entity in user.app.world.entities if HandVisual in entity]
    assert all(Overlay in entity for entity in visuals)
    panel.despawn()
    user.step()
    assert not any(Overlay in entity for entity in visuals)
