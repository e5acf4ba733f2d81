import math

import numpy as np
import pytest

from raygrip.ecs import Despawn, Insert, Remove, WorldError
from raygrip.picking import BoxCollider, Hit, Intangible, Pointer, Ray, Sensor, Sphere, SphereCollider, Tip
from raygrip.scene import GlobalTransform, Material, Mesh, Quat, Transform, Vec3

from .oracle import Oracle, world_matrix
from .rig import FORWARD, SQUARE, names, ray_at

BOTH_SIDES = Material(double_sided=True)
CUBES = [Mesh.box(1.0), BoxCollider(1.0)]
NAN = math.nan


@pytest.mark.parametrize("shape", [*CUBES, SphereCollider(0.5)], ids=repr)
@pytest.mark.parametrize("scale", [(1, 1, 1), (3, 0.5, 2), (-1, 1, 2), (1, 1, -2), (-2, -2, -2)])
def test_distance_is_in_metres_and_outsides_stay_outside_under_any_scale(rig, shape, scale):
    parent = rig.world.spawn(Transform((0, 0, -10), scale=(1, 1, 3)))
    rig.world.spawn(shape, Transform(scale=scale), parent=parent)
    (hit,) = rig.cast(Ray((0, 0, 0), (0, 0, -7)))
    assert hit.distance == pytest.approx(10 - 1.5 * abs(scale[2]))
    assert hit.point == pytest.approx((0, 0, -hit.distance))
    assert hit.normal == pytest.approx((0, 0, 1))


@pytest.mark.parametrize("shape", [*CUBES, SphereCollider(0.5)], ids=repr)
@pytest.mark.parametrize("mirror", [1, -1])
def test_a_normal_is_square_to_a_sheared_surface(rig, shape, mirror):
    parent = rig.world.spawn(Transform((0, 0, -5), scale=(3 * mirror, 1, 0.5)))
    rig.world.spawn(shape, Transform(rotation=Quat.from_euler(yaw_deg=30, pitch_deg=20)), parent=parent)
    hit, beside, above = (rig.cast(ray_at(0.1 + x, 0.1 + y))[0] for x, y in ((0, 0), (1e-6, 0), (0, 1e-6)))
    measured = (beside.point - hit.point).cross(above.point - hit.point).normalized()
    assert hit.normal == pytest.approx(measured, abs=1e-4)


def test_vertex_normals_are_interpolated_and_then_transformed(rig):
    normals = [(0, 0, 1), (1, 0, 0), (0, 1, 0)]
    triangle = Mesh([(0, 0, 0), (1, 0, 0), (0, 1, 0)], [(0, 1, 2)], normals)
    rig.world.spawn(triangle, Transform((0, 0, -1), scale=(2, 1, 1)))
    (hit,) = rig.cast(ray_at(0.5, 0.25))
    assert hit.normal == pytest.approx(Vec3(0.25 / 2, 0.25, 0.5).normalized())


def test_a_hit_names_the_face_and_a_collider_has_none(rig):
    square = rig.square("square")
    assert [rig.cast(ray_at(x, -x))[0].index for x in (0.2, -0.2)] == [0, 1]
    square.insert(BoxCollider(0.5))
    (hit,) = rig.cast(ray_at(0.2))
    assert (hit.index, hit.distance) == (None, pytest.approx(1.75))
    assert rig.cast(ray_at(0.4)) == [], "the collider is picked in place of the mesh"


def test_box_order_is_not_hit_order(rig):
    corners = [(-1, -1, 0), (1, -1, -10), (0, 3, -5)]
    rig.world.spawn(Mesh(corners, [(0, 1, 2)]), Transform((0, 0, -1)), name="slope")
    rig.square("square", depth=3)
    assert names(rig.cast(ray_at(0))) == ["square", "slope"]


def test_a_mesh_gives_its_nearest_hit_alone(rig):
    rig.world.spawn(Mesh.box(1.0), BOTH_SIDES, Transform((0, 0, -2)))
    assert [hit.distance for hit in rig.cast(ray_at(0))] == [1.5]


def test_both_ends_of_a_ray_count_and_nothing_beyond_them(rig):
    for depth in (-0.001, 0, 2, 2.001):
        rig.square(str(depth), depth=depth)
    assert names(rig.cast(Ray((0, 0, 0), FORWARD, 2))) == ["0", "2"]


@pytest.mark.parametrize("x, y", [(0.5, 0), (-0.5, 0), (0, 0.5), (0.5, 0.5), (-0.5, -0.5), (0.25, 0.25)])
def test_edges_and_corners_count(rig, x, y):
    rig.square("square")
    assert names(rig.cast(ray_at(x, y))) == ["square"]


@pytest.mark.parametrize("away", [0, 1000])
def test_no_ray_slips_through_a_shared_edge_or_vertex(rig, away):
    random, mesh = np.random.default_rng(1), Mesh.sphere(1, subdivisions=2)
    ball = rig.world.spawn(mesh, BOTH_SIDES, Transform((away, 0.3, -away), (1, 2, 3, 4), (0.7, -1.3, 1.1)))
    matrix = world_matrix(ball)
    corners = (mesh.vertices @ matrix[:3, :3].T + matrix[:3, 3])[mesh.faces]
    along = random.random((len(corners), 3, 1))
    targets = [*corners[:, 0], *(corners * along + np.roll(corners, 1, axis=1) * (1 - along)).reshape(-1, 3)]
    for target in targets:
        inside = matrix[:3, 3] + random.uniform(-0.2, 0.2, 3)
        for origin in (inside, target + (target - inside) * 2):
            (hit,) = rig.cast(Ray(origin, target - origin))
            assert hit.distance == pytest.approx(math.dist(origin, target), abs=1e-8)


def test_no_ray_slips_between_the_cells_of_a_flat_grid(rig):
    ticks = np.linspace(-1, 1, 15)
    index = np.arange(15 * 15).reshape(15, 15)
    a, b, c, d = (part.ravel() for part in (index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]))
    vertices = [(x, y, -1) for y in ticks for x in ticks]
    rig.world.spawn(Mesh(vertices, [*zip(a, b, c, strict=True), *zip(a, c, d, strict=True)]))
    for target in np.array(vertices)[index[1:-1, 1:-1].ravel()]:
        for origin in ((*target[:2], 0), (target[0], 0.3, 0.7), (0.1, 0.2, 0.3)):
            assert len(rig.cast(Ray(origin, target - origin))) == 1


@pytest.mark.parametrize("in_mesh", [True, False], ids=["small vertices", "small scale"])
@pytest.mark.parametrize("origin", [(0, 0, 1), (0, 0, 1000), (700, -500, 500)])
@pytest.mark.parametrize("place", [(0, 0, 0), (700, -500, -500)])
def test_a_tenth_of_a_millimetre_is_resolved_across_a_kilometre(rig, in_mesh, origin, place):
    size, place = 1e-4, Vec3(*place)
    corners = np.array([(0, 0, 0), (1, 0, 0), (0, 1, 0)]) * (size if in_mesh else 1)
    rig.world.spawn(Mesh(corners, [(0, 1, 2)]), Transform(place, scale=1 if in_mesh else size))
    inside, outside = (place + Vec3(share, share, 0) * size for share in (0.49, 0.51))
    (hit,) = rig.cast(Ray(origin, inside - origin))
    assert hit.point.distance(inside) < 1e-9
    assert hit.normal == pytest.approx((0, 0, 1))
    assert rig.cast(Ray(origin, outside - origin)) == []
    (touch,) = rig.cast(Tip(inside + Vec3(0, 0, 0.01), inside - Vec3(0, 0, 0.01), size))
    assert touch.distance == pytest.approx(0.01 - size)
    assert rig.cast(Sphere(inside + Vec3(0, 0, size / 2), size))[0].distance == pytest.approx(size / 2)


def test_surfaces_that_coincide_are_all_hit_whatever_the_rounding(rig):
    for turn in range(8):
        rig.world.spawn(SQUARE, Transform(rotation=Quat.from_euler(roll_deg=turn * 11), scale=1 + turn / 9))
    for origin in np.random.default_rng(2).uniform(0.001, 0.01, (100, 3)):
        assert len(rig.cast(Ray(origin, -origin))) == 8


def test_the_nearest_point_of_a_badly_sheared_box_is_exact(rig):
    parent = rig.world.spawn(Transform(scale=(50, 1, 1)))
    rig.world.spawn(BoxCollider(), Transform(rotation=(1, 2, 3, 4)), parent=parent)
    oracle = Oracle(rig.world)
    for centre in np.random.default_rng(3).normal(size=(40, 3)) * (20, 1, 1):
        (hit,) = rig.cast(Sphere(centre, 100))
        assert {hit.entity: hit.distance} == pytest.approx(oracle.cast(Sphere(centre, 100)))


@pytest.mark.parametrize("probe", [Ray((0, 0, -3), (0, 0, 1)), Tip((0, 0, -3), (0, 0, 0))], ids=repr)
def test_backfaces_are_hit_only_on_a_double_sided_material(rig, probe):
    square = rig.square("square")
    assert rig.cast(probe) == []
    square.insert(BOTH_SIDES)
    assert rig.cast(probe)[0].normal == pytest.approx((0, 0, -1))
    square.remove(Material)
    assert rig.cast(probe) == []


@pytest.mark.parametrize("shape", [*CUBES, SphereCollider(0.5)], ids=repr)
def test_a_ray_from_inside_hits_only_a_double_sided_shape(rig, shape):
    room = rig.world.spawn(shape, Transform(scale=4))
    assert rig.cast(ray_at(0)) == []
    room.insert(BOTH_SIDES)
    (hit,) = rig.cast(ray_at(0))
    assert (hit.distance, *hit.normal) == pytest.approx((2, 0, 0, 1))


def test_a_collider_is_solid_to_a_sphere_and_a_mesh_is_a_shell(rig):
    rig.world.spawn(Mesh.box(1.0), name="mesh")
    rig.world.spawn(BoxCollider(1.0), name="collider")
    assert [(hit.entity.name, hit.distance) for hit in rig.cast(Sphere((0, 0, 0), 0.1))] == [("collider", 0)]


def test_a_tip_at_rest_touches_what_is_within_its_radius(rig):
    rig.square("near", depth=0.004)
    rig.square("far", depth=0.006)
    assert names(rig.cast(Tip((0, 0, 0), (0, 0, 0)))) == ["near"]


def test_a_hidden_subtree_is_neither_hit_nor_searched(rig):
    group = rig.world.spawn()
    rig.square("leaf", parent=rig.world.spawn(Transform(), parent=group))
    group.visible = False
    assert (rig.cast(ray_at(0)), rig.shapes.tests) == ([], 0)
    group.visible = True
    assert names(rig.cast(ray_at(0))) == ["leaf"]


def test_an_intangible_mesh_is_not_hit_but_its_children_are(rig):
    ghost = rig.square("ghost", Intangible())
    rig.square("child", parent=ghost)
    assert names(rig.cast(ray_at(0))) == ["child"]
    ghost.remove(Intangible)
    assert names(rig.cast(ray_at(0))) == ["ghost", "child"]


def test_an_updated_mesh_is_hit_in_its_new_shape_on_every_entity(rig):
    mesh = Mesh(SQUARE.vertices, SQUARE.faces)
    for depth in (2, 4):
        rig.world.spawn(mesh, Transform((0, 0, -depth)))
    assert rig.cast(ray_at(5)) == []
    mesh.update(SQUARE.vertices + np.array((5, 0, 1)))
    assert [hit.distance for hit in rig.cast(ray_at(5))] == [1, 3]
    mesh.update(faces=[])
    assert rig.cast(ray_at(5)) == []


def test_a_mesh_that_an_observer_spawns_in_place_of_a_despawned_one_is_hit(rig):
    old = rig.square("old")
    old.observe(lambda on: rig.square("new"), Despawn)
    for pattern in (Remove[Mesh], Insert[Mesh]):
        rig.world.observe(lambda on: on.entity[GlobalTransform].position, pattern)
    old.despawn()
    assert names(rig.cast(ray_at(0))) == ["new"]


def test_a_raycast_searches_only_as_far_as_it_is_read(rig):
    rig.row(20)
    hits = rig.backends.cast(ray_at(0))
    assert rig.shapes.tests == 0
    assert names([next(hits), next(hits)]) == ["1", "2"]
    assert rig.shapes.tests == 2


def test_a_raycast_skips_what_went_and_repeats_nothing(rig):
    _, second, third, fourth, _ = rig.row(5)
    hits = rig.backends.cast(ray_at(0))
    next(hits)
    second.despawn()
    third.visible = False
    fourth.insert(Intangible())
    rig.square("in front", depth=0.5)
    assert names(hits) == ["5"]


@pytest.mark.parametrize("change", ["position", "parent", "vertices"])
def test_a_raycast_refuses_to_go_on_after_the_scene_moved(rig, change):
    mesh = Mesh(SQUARE.vertices, SQUARE.faces)
    first, other = rig.square("first", depth=1), rig.world.spawn(mesh, Transform((0, 0, -2)))
    hits = rig.backends.cast(ray_at(0))
    next(hits)
    if change == "position":
        other[Transform].position = (0, 0, -0.5)
    elif change == "parent":
        other.parent = first
    else:
        mesh.update(mesh.vertices * 2)
    with pytest.raises(WorldError, match="scene moved"):
        next(hits)


@pytest.mark.parametrize(
    "make, message",
    [
        (lambda: Ray((0, 0, 0), (0, 0, 0)), "ray's direction"),
        (lambda: Ray((0, 0, 0), (0, NAN, 1)), "ray's direction"),
        (lambda: Ray((math.inf, 0, 0), FORWARD), "ray's origin"),
        (lambda: Ray((0, 0), FORWARD), "ray's origin"),
        (lambda: Ray((0, 0, 0), FORWARD, -1), "ray's length"),
        (lambda: Ray((0, 0, 0), FORWARD, NAN), "ray's length"),
        (lambda: Tip((0, 0, 0), (NAN, 0, 0)), "tip's end"),
        (lambda: Tip((0, 0, 0), FORWARD, 0), "tip's radius"),
        (lambda: Tip((-1e308, 0, 0), (1e308, 0, 0)), "tip's start to its end"),
        (lambda: Sphere((0, 0, 0), -1), "sphere's radius"),
        (lambda: SphereCollider(0), "collider's radius"),
        (lambda: BoxCollider((1, NAN, 1)), "collider's size"),
        (lambda: Pointer(FORWARD), "Ray, Tip or Sphere"),
        (lambda: Sensor(None), "Ray, Tip or Sphere"),
        (lambda: setattr(Pointer(), "drag_threshold_deg", "2"), "drag_threshold_deg"),
        (lambda: setattr(Pointer(), "click_slack_deg", NAN), "click_slack_deg"),
        (lambda: Pointer().scroll(0, NAN), "y must be finite"),
        (lambda: Pointer().press("left"), "PointerButton"),
        (lambda: Hit("cube", 1, FORWARD, FORWARD), "hit's entity"),
        (lambda: Transform((0, NAN, 0)), "position"),
        (lambda: setattr(Transform(), "scale", math.inf), "scale"),
        (lambda: setattr(Transform(), "rotation", (0, 0, 0, 0)), "rotation"),
        (lambda: Mesh([(0, 0, 0), (1, 0, 0), (0, NAN, 0)], [(0, 1, 2)]), "vertices must be finite"),
        (lambda: Mesh(SQUARE.vertices, [(0, 1, 4)]), "in row 0"),
        (lambda: Mesh(SQUARE.vertices, [(0, 1, -1)]), "in row 0"),
        (lambda: Mesh(SQUARE.vertices, [(0, 1, 2**32)]), "in row 0"),
        (lambda: Mesh(SQUARE.vertices, [0, 1, 2, 3]), "faces"),
    ],
)
def test_bad_input_is_refused_by_name(make, message):
    with pytest.raises((TypeError, ValueError), match=message):
        make()


def test_checked_indices_cannot_be_changed_behind_the_kernels(rig):
    faces = np.array(SQUARE.faces)
    mesh = Mesh(SQUARE.vertices, faces)
    rig.world.spawn(mesh, Transform((0, 0, -1)))
    faces[:] = 10**9
    with pytest.raises(ValueError, match="read-only"):
        mesh.faces[0] = 10**9
    with pytest.raises(ValueError, match="there are 2 vertices"):
        mesh.update(SQUARE.vertices[:2])
    assert len(rig.cast(ray_at(0))) == 1


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(4))
def test_degenerate_geometry_raises_nothing_and_hides_nothing_else(rig, seed):
    random = np.random.default_rng(seed)
    extremes = [0, 0, 1, -1, 1, 0.5, 5e-324, 1e-200, 1e-30, 1e30, 1e154, -1e200, 1.7e308, -1.7e308]

    def odd(*shape):
        return random.choice(extremes, shape)

    steps = 2.0 ** np.arange(-500, 500, 5)[:, None, None]  # which make the deepest tree that there can be
    shapes = [
        Mesh([], []),
        Mesh([(0, 0, 0)], [(0, 0, 0)] * 300),
        Mesh([(0, 0, 0), (1, 1, 1), (2, 2, 2)], [(0, 1, 2)], np.zeros((3, 3))),
        Mesh((SQUARE.vertices[:3] * steps).reshape(-1, 3), np.arange(600).reshape(-1, 3)),
        Mesh(SQUARE.vertices, SQUARE.faces, odd(4, 3)),
        *(Mesh(odd(12, 3), random.integers(12, size=(30, 3))) for _ in range(3)),
        *(kind(size) for kind in (SphereCollider, BoxCollider) for size in (5e-324, 1, 1e308)),
    ]
    things = [None]
    for shape in shapes * 6:
        place = Transform(odd(3), random.normal(size=4), odd(3)) if random.random() < 0.7 else Transform()
        parent = things[random.integers(len(things))] if random.random() < 0.3 else None
        things.append(rig.world.spawn(shape, BOTH_SIDES, place, Sensor(ray_at(2, 3)), parent=parent))
    sound = rig.square("sound", x=77, depth=3)
    rig.queries.select(count=None, pointers=things[1:10] + things[-30:], max_hits=3)
    _, pointer = rig.pointer()
    for frame in range(60):
        origin = odd(3) / 4
        pointer.probe = (
            Ray(origin, odd(3) / 4 + (0, 0, 1e-300)),
            Tip(origin, odd(3) / 4, abs(odd()) or 1),
            Sphere(origin, abs(odd())),
        )[frame % 3]
        (pointer.press if frame % 4 < 2 else pointer.release)()
        things[random.integers(1, len(things))][Transform].scale = odd(3)
        rig.step()
        distances = [hit.distance for hit in rig.cast(pointer.probe)]
        assert distances == sorted(distances)
        assert sound in [hit.entity for hit in rig.cast(ray_at(77))]
