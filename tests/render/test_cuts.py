"""ClipPlane, in pictures and under pointers."""

import numpy as np
import pytest

import raygrip as rg
from benchmarks.workloads.animals import write_caterpillar
from raygrip._base.jit import undispatched
from raygrip.picking import Backends, BoxCollider, Sphere, Tip
from raygrip.picking.shapes import ShapeBackend
from raygrip.render.opengl import geometries
from raygrip.testing import Driver
from tests.loading.files import part
from tests.render.conftest import AHEAD, color_at, shot
from tests.support import mask_of

RED = rg.Material("red", unlit=True)
FACING_RIGHT = rg.Quat.from_euler(yaw_deg=90)


def cut(user, target, rotation=rg.Quat(), at=AHEAD, size=0):
    return user.app.spawn(rg.ClipPlane(target, size=size), rg.Transform(at, rotation))


def first(user, probe):
    return next(user.app.world.resource(Backends).cast(probe), None)


def red_sides(user):
    red = mask_of(shot(user), (255, 0, 0))
    return bool(red[:, :156].any()), bool(red[:, 164:].any())


@pytest.mark.gl
@pytest.mark.parametrize(
    "make",
    [
        lambda: (rg.Mesh.plane(1), RED),
        lambda: (rg.Mesh.plane(1), rg.Material(texture=[[[255, 0, 0]]], unlit=True, alpha_cutoff=0.5)),
        lambda: (rg.Lines([(-1, 0, 0), (1, 0, 0)], width=0.05), RED),
        lambda: (rg.PointCloud([(-0.5, 0, 0), (0.5, 0, 0)], size=0.1), RED),
    ],
)
def test_a_plane_cuts_what_is_below_its_target_for_as_long_as_it_shows(user, make):
    model = user.app.spawn()
    plane = cut(user, model, FACING_RIGHT)
    part = user.app.spawn(*make(), rg.Transform(AHEAD), parent=user.app.spawn(parent=model))
    assert red_sides(user) == (True, False)
    plane[rg.Transform].rotation = FACING_RIGHT.inverse()
    assert red_sides(user) == (False, True)
    plane.visible = False
    assert red_sides(user) == (True, True)
    plane.visible, part.parent = True, None
    assert red_sides(user) == (True, True)
    part.parent = model
    assert red_sides(user) == (False, True)
    plane.despawn()
    assert red_sides(user) == (True, True)


@pytest.mark.gl
@pytest.mark.parametrize("alpha", [1, 0.999])
def test_of_the_instances_of_one_mesh_only_those_below_the_target_are_cut(user, alpha):
    mesh, material = rg.Mesh.plane(0.2), rg.Material((1, 0, 0, alpha), unlit=True)
    places = [AHEAD + rg.Vec3(0.3 * n - 0.6, 0, 0) for n in range(5)]
    model = user.app.spawn()
    for n, place in enumerate(places):
        user.app.spawn(mesh, material, rg.Transform(place), parent=model if n % 2 else None)
    cut(user, model, at=AHEAD - (0, 0, 1))
    assert [color_at(user, place)[1] < 9 for place in places] == [True, False, True, False, True]


@pytest.mark.gl
def test_a_cut_solid_has_a_face_and_its_shadow_follows_the_plane(user):
    user.app.world.insert_resource(rg.Environment(sun=(0, 1, 0), grid=False))
    floor = [rg.Vec3(x, 0, -4) for x in (-0.3, 0.3)]
    lit = [color_at(user, place).sum() for place in floor]
    box = user.app.spawn(rg.Mesh.box(1.2), rg.Material("red"), rg.Transform((0, 1.6, -4)))
    plane = cut(user, box, at=(0, 1.6, -3.6))
    red, green, _ = color_at(user, (0, 1.6, -3.6))
    assert red > 150 and green < 9
    for rotation, shaded in ((FACING_RIGHT, [True, False]), (FACING_RIGHT.inverse(), [False, True])):
        plane[rg.Transform].rotation = rotation
        assert [color_at(user, p).sum() < 0.9 * was for p, was in zip(floor, lit, strict=True)] == shaded


def test_rays_spheres_and_tips_meet_the_cut_face_and_nothing_before_it(user):
    box = user.app.spawn(rg.Mesh.box(1), rg.Transform(AHEAD))
    cut(user, box)
    for probe, distance in (
        (rg.picking.Ray((0, 1.6, 0), (0, 0, -1)), 2),
        (Sphere(AHEAD + rg.Vec3(0, 0, 0.04), 0.05), 0.04),
        (Tip(AHEAD + rg.Vec3(0, 0, 0.6), AHEAD, 0.01), 0.59),
    ):
        hit = first(user, probe)
        assert (hit.entity, hit.index, hit.normal) == (box, None, (0, 0, 1))
        assert (hit.distance, *hit.point) == pytest.approx((distance, *AHEAD), abs=1e-6)
    assert first(user, Sphere(AHEAD + rg.Vec3(0, 0, 0.5), 0.1)) is None
    assert first(user, Sphere(AHEAD + rg.Vec3(0.7, 0, 0.01), 0.1)) is None
    assert first(user, Sphere(AHEAD + rg.Vec3(0.53, 0.1, 0.04), 0.1)).distance == pytest.approx(0.05)
    assert not list(user.app.raycast(AHEAD + rg.Vec3(2, 0, 0.1), (-1, 0, 0)))
    assert next(user.app.raycast(AHEAD + rg.Vec3(2, 0, -0.1), (-1, 0, 0))).distance == pytest.approx(1.5)


def test_a_box_that_three_planes_cut_is_picked_as_the_smaller_box_is(user):
    whole = user.app.spawn(rg.Mesh.box(2))
    for rotation in (rg.Quat(), FACING_RIGHT, rg.Quat.from_euler(pitch_deg=-90)):
        cut(user, whole, rotation, at=(0, 0, 0))
    for point in np.random.default_rng(0).uniform(-1.6, 0.6, (200, 3)):
        if (gap := np.linalg.norm(point - point.clip(-1, 0))) > 0:
            assert first(user, Sphere(point, 2)).distance == pytest.approx(gap)


def test_points_and_colliders_are_cut_too(user):
    model = user.app.spawn(rg.Transform(AHEAD))
    cloud = user.app.spawn(rg.PointCloud([(0, 0, 0.5), (0, 0, -0.5)], size=0.1), parent=model)
    user.app.spawn(BoxCollider(0.4), rg.Transform((1, 0, 0)), parent=model)
    cut(user, model)
    hit = next(user.app.raycast((0, 1.6, 0), (0, 0, -1)))
    assert (hit.entity, hit.index) == (cloud, 1)
    assert first(user, Sphere(AHEAD + rg.Vec3(0, 0, 0.5), 0.1)) is None
    assert next(user.app.raycast((1, 1.6, 0), (0, 0, -1))).distance == pytest.approx(2)
    assert first(user, Sphere(AHEAD + rg.Vec3(1, 0, 0.22), 0.05)) is None


def test_its_frame_can_be_grabbed_even_below_its_target_and_goes_with_it(user):
    model = user.app.spawn(rg.Mesh.box(0.2), rg.Transform((0, 1.2, -0.6)))
    plane = user.app.spawn(rg.ClipPlane(model), rg.Grabbable(), parent=model)
    user.right.tracked = True
    user.grab(plane)
    user.right.position += (0, 0, -0.3)
    user.wait(0.5)
    assert plane[rg.GlobalTransform].position.z == pytest.approx(-0.9, abs=0.02)
    assert model not in [hit.entity for hit in user.app.raycast((0, 1.2, 0), (0, 0, -1))]
    plane.insert(rg.ClipPlane(model, size=1))
    assert len(plane.children) == 1
    plane.remove(rg.ClipPlane)
    assert plane.children == ()


def test_mistakes_are_named(user):
    model = user.app.spawn()
    with pytest.raises(TypeError, match="cuts an entity"):
        rg.ClipPlane(rg.Mesh.box())
    with pytest.raises(ValueError, match="cannot cut itself"):
        model.insert(rg.ClipPlane(model))
    planes = [cut(user, model) for _ in range(32)]
    with pytest.raises(ValueError, match="32 ClipPlanes at most"):
        cut(user, model)
    planes[0].despawn()
    cut(user, model)
    model.despawn()
    user.step()


@pytest.mark.gl
def test_materials_with_maps_and_on_top_are_cut_under_any_sky(user):
    model = user.app.spawn(rg.Mesh.plane(1), rg.Transform(AHEAD))
    cut(user, model, FACING_RIGHT)
    for options in ({"emissive_map": [[[9, 9, 9]]]}, {"on_top": True}):
        model.insert(rg.Material("red", unlit=True, **options))
        for image in (None, np.full((8, 16, 3), 0.5)):
            user.app.world.insert_resource(rg.Environment(image=image))
            assert red_sides(user) == (True, False)
        assert [len([*user.app.raycast((x, 1.6, 0), (0, 0, -1))]) for x in (-0.2, 0.2)] == [1, 0]


def test_only_a_world_with_a_plane_takes_the_kernel_that_cuts(user):
    from raygrip.picking.bvh import cut_walking, walking

    def kernel():
        list(user.app.raycast((0, 1.6, 0), (0, 0, -1)))
        return user.app.world.resource(ShapeBackend).next_hit

    model = user.app.spawn(rg.Mesh.box(), rg.VisibleTo("left"))
    assert kernel() is undispatched(walking.next_hit)
    cut(user, model).visible = False
    assert kernel() is undispatched(cut_walking.next_hit)


@pytest.mark.gl
def test_with_a_plane_from_the_start_no_later_cut_links_a_program(monkeypatch):
    app = rg.App()
    model = app.spawn(rg.Transform(AHEAD))
    plane = app.spawn(rg.ClipPlane(model), rg.Transform(AHEAD))
    plane.visible = False
    with Driver(app, drawing="opengl") as user:
        user.step()
        monkeypatch.setattr(geometries, "Program", lambda *source: pytest.fail(f"It linked {source}."))
        plane.visible = True
        for shape in (rg.Mesh.box(), rg.Lines([(-1, 0, 0), (1, 0, 0)]), rg.PointCloud([(0, 0, 0)])):
            app.spawn(shape, parent=model)
        app.spawn(rg.Mesh.box(), rg.Material(texture=[[[9, 9, 9, 200]]], alpha_cutoff=0.5), parent=model)
        user.step()


@pytest.mark.gl
def test_a_skin_is_cut_and_picked_as_its_posed_copy_is(user, tmp_path):
    write_caterpillar(tmp_path / "a.gltf", 80, 40)
    model, random = user.app.load(tmp_path / "a.gltf"), np.random.default_rng(0)
    model[rg.Animations].time = 0.6
    mesh = (skinned := part(model))[rg.Mesh]
    copy = user.app.spawn(rg.Mesh(mesh.vertices, mesh.faces, mesh.normals), parent=model)
    middle, faces = mesh.vertices[len(mesh.vertices) // 2] * (1, 1, 0), 0
    cut(user, model, at=middle)
    for target in mesh.vertices[random.integers(len(mesh.vertices), size=30)] * (1, 1, 0):
        for probe in (rg.picking.Ray(np.add(target, (0, 0, 0.3)), (0, 0, -1), 0.301), Sphere(target, 0.002)):
            hits = {
                hit.entity: (hit.distance, hit.index) for hit in user.app.world.resource(Backends).cast(probe)
            }
            assert hits.get(skinned, ()) == pytest.approx(hits.get(copy, ()))
            faces += copy in hits and hits[copy][1] is None
    assert faces > 20

    user.head.position, pictures = np.add(middle, (0, 0, 1)), []
    for shown in (skinned, copy):
        shown.insert(RED)
        skinned.visible, copy.visible = shown is skinned, shown is copy
        user.step()
        pictures.append(shot(user).astype(int))
    assert (pictures[0][..., 1] < 9).sum() > 200
    assert (np.abs(pictures[0] - pictures[1]).max(axis=2) > 16).sum() < 20
