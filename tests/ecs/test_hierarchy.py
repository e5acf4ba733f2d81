import pytest

from raygrip.ecs import Commands, Despawn, MissingError, Reparent, World, WorldError

from .parts import Hit, notes, run, where


def test_children_keep_the_order_in_which_they_were_attached(world):
    parent, first = world.spawn(), world.spawn()
    second = world.spawn(parent=parent)
    first.parent = parent
    assert parent.children == (second, first)
    second.parent = None
    assert (parent.children, second.parent) == ((first,), None)


def test_descendants_are_walked_and_searched_depth_first(world):
    root = world.spawn(name="root")
    arm, leg = world.spawn(name="arm", parent=root), world.spawn(name="leg", parent=root)
    hand = world.spawn(name="hand", parent=arm)
    assert list(root.descendants()) == [arm, hand, leg]
    assert list(hand.lineage()) == [hand, arm, root]
    assert root.find("hand") is hand
    with pytest.raises(MissingError, match="Nothing below"):
        leg.find("hand")


def test_children_are_despawned_after_their_parent_is_gone(world, log):
    root = world.spawn(name="root")
    world.spawn(name="hand", parent=world.spawn(name="arm", parent=root))
    world.spawn(name="leg", parent=root)
    world.observe(lambda on: log.append((on.entity.name, root.alive)), Despawn)
    root.despawn()
    assert log == [("root", True), ("arm", False), ("hand", False), ("leg", False)]
    assert world.entities == ()


def test_visibility_is_inherited(world):
    parent = world.spawn()
    child = world.spawn(parent=parent)
    parent.visible = False
    child.visible = True
    assert not child.visible
    child.parent = None
    assert child.visible and not parent.visible


def test_only_a_real_change_of_parent_is_an_event(world, log):
    world.observe(lambda on: log.append(on.entity.parent), Reparent)
    parent = world.spawn()
    child = world.spawn(parent=parent)
    child.parent = parent
    child.parent = None
    assert log == [None]


def test_a_hierarchy_ten_thousand_deep_works(world, log):
    root = leaf = world.spawn()
    for _ in range(10_000):
        leaf = world.spawn(parent=leaf)
    leaf.name = "leaf"
    root.observe(lambda on: log.append(on.original), Hit)
    world.trigger(Hit(), leaf)
    root.visible = False
    assert (log, root.find("leaf"), leaf.visible) == ([leaf], leaf, False)
    with pytest.raises(WorldError, match="its own ancestor"):
        root.parent = leaf
    root.despawn()
    assert world.entities == ()


def test_a_parent_cycle_is_refused_and_changes_nothing(world):
    top = world.spawn()
    middle = world.spawn(parent=top)
    bottom = world.spawn(parent=middle)
    for parent in (middle, bottom):
        with pytest.raises(WorldError, match=r"its own ancestor\. \w"):
            middle.parent = parent
    assert list(bottom.lineage()) == [bottom, middle, top]


def test_a_queued_parent_cycle_names_the_system_that_asked(world):
    a, b = world.spawn(), world.spawn()

    def tangle(commands: Commands):
        commands.entity(a).set_parent(b)
        commands.entity(b).set_parent(a)

    with pytest.raises(WorldError) as caught:
        run(world, tangle)
    assert where(tangle) in notes(caught)
    assert (a.parent, b.parent) == (b, None)


def test_a_parent_is_an_entity_of_the_same_world(world):
    with pytest.raises(WorldError, match="another world"):
        world.spawn(parent=World().spawn())
    with pytest.raises(TypeError, match="must be an Entity"):
        world.spawn().parent = "wall"
