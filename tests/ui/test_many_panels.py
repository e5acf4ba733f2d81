"""Panels are turned and picked as arrays, with the results that one at a time would give."""

import random
from typing import Annotated

import pytest

import raygrip as rg
from raygrip import ui
from raygrip.ecs import Changed, Entity, Query
from raygrip.picking import Ray, Sphere, Tip
from raygrip.ui.engine.backend import PanelBackend
from raygrip.ui.engine.panel_state import PanelState
from raygrip.ui.engine.panel_table import PanelTable

from .conftest import show


def point(rng, reach=1.0):
    return rg.Vec3(*(rng.uniform(-reach, reach) for _ in range(3)))


def anyhow(rng):
    turn = rg.Quat.from_euler(
        **{name: rng.uniform(-180, 180) for name in ("yaw_deg", "pitch_deg", "roll_deg")}
    )
    return rg.Transform(point(rng, 0.5), turn, [rng.choice([1, 1, 0.5, 2, -1]) for _ in range(3)])


def disturb(rng, entities, spawn):
    entities[:] = [entity for entity in entities if entity.alive]
    entity, luck = rng.choice(entities) if entities else None, rng.random()
    if entity is None or luck < 0.4:
        entities.append(spawn(entity if rng.random() < 0.3 else None))
    elif luck < 0.5:
        entity.despawn()
    elif luck < 0.6:
        entity.remove(rg.Transform)
    elif luck < 0.7:
        entity.visible = not entity.visible
    else:
        entity.insert(anyhow(rng))
    entities[:] = [entity for entity in entities if entity.alive]


@pytest.mark.parametrize("seed", range(4))
def test_the_table_passes_over_no_panel_that_a_probe_meets(seed, monkeypatch):
    rng, app, entities, met = random.Random(seed), rg.App(), [], 0

    def spawn(parent):
        outside = ui.Box(position="absolute", left=-300, top=-200, width=250, height=250)
        panel = ui.Panel(
            outside, width=rng.uniform(50, 700), height=400, pixel_size=rng.choice([0.001, 0.002])
        )
        return app.spawn(panel, anyhow(rng), parent=parent)

    def everything(self, *path):
        return [entity[PanelState] for entity in entities if entity[ui.Panel].on_top is path[-1]]

    def hits(probes):
        backends = PanelBackend(app.world, False), PanelBackend(app.world, True)
        return [[(hit.entity, hit.distance) for hit in each.cast(p)] for p in probes for each in backends]

    for _ in range(40):
        disturb(rng, entities, spawn)
        for panel in [entity[ui.Panel] for entity in entities if rng.random() < 0.2]:
            panel.on_top = rng.random() < 0.3
            panel.children[0].restyle(left=rng.uniform(-600, 600))
        probes = [Ray(point(rng), point(rng)), Ray(point(rng, 0.3), (0, 0, -1), 0.5)]
        probes += [Tip(point(rng), point(rng), 0.05), Sphere(point(rng), 0.3)]
        found = hits(probes)
        with monkeypatch.context() as patch:
            patch.setattr(PanelTable, "near", everything)
            assert found == hits(probes)
        met += sum(map(bool, found))
    assert met > 10


def test_python_sees_only_the_panels_that_are_touched_or_changed(user, monkeypatch):
    labels = [ui.Label("0") for _ in range(20)]
    panels = [show(user, label, place=(number - 10, 1.6, -3)) for number, label in enumerate(labels)]
    for panel in panels:
        panel.entity.insert(ui.FaceUser())
    user.left.tracked = False
    user.right.point_at(panels[10].entity)
    user.screenshot(size=(32, 18))
    user.step(3)
    seen = set()
    for name in ("shape", "paint", "box", "restore_places"):
        method = getattr(PanelState, name)
        monkeypatch.setattr(PanelState, name, lambda self, call=method: seen.add(self.entity) or call(self))
    user.head.position, labels[11].text = (0.01, 1.6, 0), "1000"
    user.step()
    user.screenshot(size=(32, 18))
    assert seen == {panels[10].entity, panels[11].entity}


@pytest.mark.parametrize("seed", range(4))
def test_whatever_faces_the_user_does_so_under_any_parent(user, seed):
    rng, entities = random.Random(seed), []

    def spawn(parent):
        wishes = [ui.FaceUser(rng.random() < 0.5)] if rng.random() < 0.7 else []
        return user.app.spawn(anyhow(rng), wishes, parent=parent)

    for _ in range(50):
        disturb(rng, entities, spawn)
        if entities and rng.random() < 0.3:
            entity = rng.choice(entities)
            entity.remove(ui.FaceUser) if rng.random() < 0.5 else entity.insert(
                ui.FaceUser(rng.random() < 0.5)
            )
        placed = [entity for entity in entities if rg.Transform in entity]
        others = {entity: entity[rg.Transform].rotation for entity in placed if ui.FaceUser not in entity}
        user.head.position = head = point(rng, 2)
        user.step()
        for entity in placed:
            if entity in others:
                assert entity[rg.Transform].rotation == others[entity]
            else:
                frame = entity[rg.GlobalTransform]
                wanted = rg.Quat.looking((frame.position - head) * (1, not entity[ui.FaceUser].upright, 1))
                assert frame.rotation * (1, 2, 3) == pytest.approx(wanted * (1, 2, 3), abs=1e-4)


@pytest.mark.parametrize("height", [-1, 4])
def test_a_label_straight_above_or_below_the_head_faces_it(user, height):
    label = user.app.spawn(ui.WorldLabel("Here"), rg.Transform((0, height, 0)))
    far = user.app.spawn(ui.FaceUser(), rg.Transform((1.7e308, 0, 0)))
    user.step()
    wanted = rg.Quat.looking((0, height - 1.6, 0))
    assert label[rg.Transform].rotation * (1, 2, 3) == pytest.approx(wanted * (1, 2, 3))
    assert far[rg.Transform].rotation == (0, 0, 0, 1)


def test_turning_to_the_user_counts_as_a_change_and_facing_them_does_not(user):
    label, changes = user.app.spawn(ui.WorldLabel("Here"), rg.Transform((1, 1, -2))), []

    def note(changed: Annotated[Query[Entity], Changed[rg.Transform]]):
        changes.append(label in changed)

    user.app.world.add_systems(rg.ecs.Last, note)
    user.step(2)
    user.head.position = (0.1, 1.6, 0)
    user.step(2)
    assert changes == [True, False, True, False]
