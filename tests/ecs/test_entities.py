import itertools
from dataclasses import dataclass

import pytest

from raygrip.ecs import Add, Bundle, Component, Entity, MissingError, Remove, World, WorldError

from .parts import A, B, C, Score, notes


@dataclass
class Kit(Bundle):
    a: A
    b: B | None = None


def test_components_are_read_by_exact_type(world):
    class Special(A):
        pass

    a = A(1)
    entity = world.spawn(a, B(2))
    assert entity[A] is a
    assert (entity.get(B), entity.get(C), A in entity, C in entity) == (B(2), None, True, False)
    assert entity.components == (A(1), B(2))
    assert A not in world.spawn(Special())


def test_insert_overwrites_unless_told_not_to(world):
    entity = world.spawn(A(1))
    entity.insert(A(2))
    entity.insert(A(3), B(3), overwrite=False)
    assert entity.components == (A(2), B(3))
    entity.remove(A, C, A)
    assert entity.components == (B(3),)


def test_bundles_tuples_and_lists_are_unpacked(world):
    assert world.spawn(Kit(A(1)), [(C(3),)]).components == (A(1), C(3))
    assert world.spawn(Kit(A(1), B(2))).components == (A(1), B(2))


def test_a_batch_makes_one_entity_of_each_item(world):
    parent = world.spawn()
    made = world.spawn_batch(iter([A(0), (A(1), B()), Kit(A(2))]), parent=parent)
    assert [entity[A].value for entity in made] == [0, 1, 2]
    assert parent.children == tuple(made)


def test_a_batch_with_a_bad_item_makes_nothing(world):
    with pytest.raises(TypeError):
        world.spawn_batch([A(), A])
    assert world.entities == ()


def test_a_stale_handle_never_reaches_a_new_entity(world):
    stale = world.spawn(A(1))
    stale.despawn()
    fresh = world.spawn(A(2))
    stale.despawn()
    assert (stale.alive, stale.get(A), fresh.alive) == (False, None, True)
    assert stale != fresh and stale.id != fresh.id
    assert stale not in world.query(A)


@pytest.mark.parametrize(
    "use",
    [
        lambda e: e.insert(A()),
        lambda e: e.remove(A),
        lambda e: setattr(e, "name", "x"),
        lambda e: setattr(e, "parent", None),
        lambda e: e.world.spawn(parent=e),
        lambda e: e.observe(lambda on: None, Add),
    ],
)
def test_changing_a_despawned_entity_is_refused(world, use):
    entity = world.spawn(name="door")
    entity.despawn()
    with pytest.raises(WorldError, match=r"'door', despawned> is gone.*\.alive"):
        use(entity)


def test_a_missing_component_is_named_with_the_cure(world):
    with pytest.raises(MissingError, match=r"'door'> has no A. Use \.get\(\)"):
        world.spawn(name="door")[A]


@pytest.mark.parametrize(
    ("value", "cure"),
    [(A, r"Write A\(\)"), ("door", "name='door'"), (3, "Wrap it"), (None, "Wrap it"), ({}, "Wrap it")],
)
def test_what_is_no_component_is_refused_with_the_cure(world, value, cure):
    with pytest.raises(TypeError, match=cure):
        world.spawn(value)
    assert world.entities == ()


def test_an_entity_or_a_generator_is_no_component(world):
    with pytest.raises(TypeError, match="parent="):
        world.spawn(A(), world.spawn())
    with pytest.raises(TypeError, match="spawn_batch"):
        world.spawn(A(i) for i in range(3))


def test_a_type_given_twice_is_refused(world):
    with pytest.raises(ValueError, match="A is given twice"):
        world.spawn(A(), Kit(A()))


def test_a_value_in_place_of_a_type_is_refused(world):
    with pytest.raises(TypeError, match="Write A"):
        world.spawn(A()).remove(A())


def test_required_components_are_added_where_missing(world):
    class Wheel(Component):
        requires = (A, B)

    class Car(Component):
        requires = (Wheel,)

    entity = world.spawn(A(7))
    entity.insert(Car())
    assert (entity[A], entity[B], Wheel in entity) == (A(7), B(0), True)


def test_a_requirement_that_needs_arguments_says_who_required_it(world):
    class Car(Component):
        requires = (Kit,)

    with pytest.raises(TypeError) as caught:
        world.spawn(Car())
    assert "Kit(), which Car requires" in notes(caught)
    assert world.entities == ()


def test_a_component_can_choose_what_is_stored(world):
    @dataclass
    class Owned(Component):
        owner: Entity | None = None

        def for_entity(self, entity):
            return Owned(entity)

    entity = world.spawn(Owned())
    assert entity[Owned].owner is entity


def test_a_component_that_refuses_changes_nothing(world):
    class Fussy(Component):
        def for_entity(self, entity):
            raise ValueError("no")

    class Forgetful(Component):
        def for_entity(self, entity):
            pass

    entity = world.spawn(A(1))
    with pytest.raises(ValueError, match="no"):
        entity.insert(A(2), Fussy())
    with pytest.raises(TypeError, match="must return a Forgetful"):
        world.spawn(Forgetful())
    assert (world.entities, entity.components) == ((entity,), (A(1),))


def test_names_follow_renames_and_despawns(world):
    first, second = world.spawn(name="door"), world.spawn(name="door")
    assert world.find("door") is first
    first.name = "gate"
    assert (world.find("door"), world.find("gate")) == (second, first)
    second.despawn()
    with pytest.raises(MissingError, match="No entity is named 'door'"):
        world.find("door")
    with pytest.raises(MissingError, match="Did you mean 'gate'"):
        world.find("gat")


def test_resources_are_stored_by_type(world):
    world.insert_resource(Score(1))
    score = world.insert_resource(Score(2))
    assert world.resource(Score) is score
    world.remove_resource(Score)
    assert world.get_resource(Score) is None
    with pytest.raises(MissingError, match=r"no Score resource.*insert_resource"):
        world.resource(Score)
    with pytest.raises(TypeError, match="Call the class"):
        world.insert_resource(Score)


def test_a_plugin_is_built_once_for_each_world(log):
    class Plugin:
        def build(self, world):
            log.append(world)

    first, second = World(), World()
    for world in (first, first, second):
        world.add_plugin(Plugin())
    assert log == [first, second]


def test_a_familiar_combination_of_components_is_checked_and_observed_like_a_new_one(world):
    old = world.spawn(A(1))
    world.spawn(A(2)).despawn()
    with pytest.raises(ValueError, match="given twice"):
        world.spawn(A(3), A(4))
    with world.read_only("here"):
        with pytest.raises(WorldError, match="here"):
            world.spawn(A(5))
        with pytest.raises(WorldError, match="here"):
            old.despawn()

    query, seen = world.query(A), []
    world.spawn(A(6))
    world.observe(lambda on: seen.append(on.entity[A].value), Add[A])
    world.observe(lambda on: seen.append(-on.entity[A].value), Remove[A])
    world.spawn(A(7))
    old.despawn()
    assert seen == [7, -1]
    assert [a.value for a in query] == [6, 7]


def test_what_is_kept_for_combinations_of_components_is_bounded(world, monkeypatch):
    monkeypatch.setattr("raygrip.ecs.archetypes.MAX_ARCHETYPES", 8)
    markers = [type(f"Marker{number}", (), {})() for number in range(5)]
    for order in itertools.permutations(markers):
        world.spawn(*order).despawn()
    assert len(world._structure.archetypes) <= 8
    assert len(world._observers._routes) <= 8 * 5
