import functools
from enum import IntEnum

import numpy as np
import pytest

import raygrip as rg
from raygrip.ecs import Add, Component, EntityEvent, ScheduleError


class Ping(EntityEvent):
    strength = 3


@pytest.mark.parametrize(
    ("given", "cure"),
    [
        (rg.Mesh.box, r"The function Mesh.box cannot be a component\. Call it"),
        (lambda: None, "Call it"),
        (functools.partial(print), "Call it"),
        (rg.Locomotion(), "Locomotion is a plugin: write app.world.add_plugin"),
        ((0, 1, -1), r"\(0, 1, -1\) cannot be a component\. For a position, write Transform"),
        ([0.5, 1, -1], "write Transform"),
        (tuple(np.zeros(3)), "write Transform"),
        (np.zeros((300, 3)), "^This ndarray cannot be a component"),
        (list(range(1000)), "^This list cannot be a component"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_what_is_plainly_no_component_is_refused_briefly(world, given, cure):
    for attempt in (world.spawn, world.spawn().insert, lambda item: world.spawn_batch([item])):
        with pytest.raises(TypeError, match=cure) as caught:
            attempt(given)
        assert len(str(caught.value)) < 160


def test_what_only_resembles_a_plugin_or_a_number_is_a_component(world):
    class Recipe:
        def build(self): ...

    class Blueprint(Component):
        def build(self, world): ...

    Level = IntEnum("Level", "LOW HIGH")
    assert len(world.spawn(Recipe(), Blueprint(), (Level.LOW,)).components) == 3
    with pytest.raises(ValueError, match="given twice"):
        world.spawn((Level.LOW, Level.HIGH))


@pytest.mark.parametrize(
    ("name", "cure"), [("position", "Transform"), ("color", "Material"), ("mesh", "Mesh")]
)
def test_an_entity_says_which_component_has_the_attribute(world, name, cure):
    entity = world.spawn(rg.Transform())
    with pytest.raises(AttributeError, match=rf"Write entity\[{cure}\]"):
        getattr(entity, name)
    with pytest.raises(AttributeError, match=rf"Write entity\[{cure}\]"):
        setattr(entity, name, 1)
    assert name not in dir(entity)


def test_a_class_in_quotes_is_told_to_lose_them(world):
    with pytest.raises(TypeError, match="Write Transform without quotes"):
        world.spawn()["Transform"]


@pytest.mark.parametrize(("label", "meant"), [("Update", "Update"), ("post_update", "PostUpdate")])
def test_a_built_in_schedule_in_quotes_is_refused(world, log, label, meant):
    with pytest.raises(ScheduleError, match=f"Write {meant} without quotes"):
        world.add_systems(label, lambda: None)
    with pytest.raises(ScheduleError, match="without quotes"):
        world.run_schedule(label)
    world.add_systems("mine", lambda: log.append("ran"))
    world.run_schedule("mine")
    assert log == ["ran"]


def test_a_system_that_wants_the_time_is_told_how(world):
    def by_seconds(dt: float): ...

    def by_class(time: rg.Time): ...

    for system in (by_seconds, lambda dt: None):
        with pytest.raises(ScheduleError, match=r"Res\[Time\]` and read time.delta"):
            world.add_systems(rg.Update, system)
    with pytest.raises(ScheduleError, match=r"Write Res\[Time\] for a resource"):
        world.add_systems(rg.Update, by_class)


def test_observers_that_are_swapped_or_async_get_their_cure(world):
    async def later(on): ...

    for pattern in (rg.Click, Add[rg.Transform]):
        with pytest.raises(ScheduleError, match=r"The function comes first: observe\(function, (Click|Add)"):
            world.spawn().observe(pattern, lambda on: None)
    with pytest.raises(ScheduleError, match=r"call app\.start"):
        world.observe(later, Ping)


@pytest.mark.parametrize("name", ["strength", "nonsense"])
def test_an_observer_that_takes_on_for_the_event_is_told_so(world, name):
    entity = world.spawn()
    entity.observe(lambda event: getattr(event, name), Ping)
    with pytest.raises(AttributeError) as caught:
        world.trigger(Ping(), entity)
    assert (f"Write on.event.{name}." in " ".join(caught.value.__notes__)) == (name == "strength")
