import pickle
from typing import Annotated

import numpy as np
import pytest
from pytest import approx

import raygrip as rg
from benchmarks.workloads.animals import write_caterpillar
from raygrip.ecs import Changed, WorldError
from raygrip.loading import ModelNode, Readers
from raygrip.picking import Ray, Sphere
from raygrip.picking.shapes import ShapeBackend
from raygrip.testing import Driver

from .files import part, world_points
from .rigs import QUARTER, STRIP, animate, arm, face, triangle

BENT = np.array([(-0.2, 0, 0), (0.2, 0, 0), (-0.1, 0.9, 0), (0.1, 1.1, 0), (-1, 0.8, 0), (-1, 1.2, 0)])


@pytest.fixture
def app():
    return rg.App()


@pytest.fixture(autouse=True)
def user(app, request):
    with Driver(app, **{"drawing": "opengl"} if "gl" in request.keywords else {}) as user:
        user.left.tracked = user.right.tracked = False
        yield user


def near(values):
    return approx(np.array(values, float), abs=1e-5)


def slider(**options):
    return animate(triangle(), 0, "translation", [0, 1], [(0, 0, 0), (1, 0, 0)], **options)


def hit_at(app, x, y):
    return next(app.raycast((x, y, 5), (0, 0, -1)), None)


@pytest.mark.parametrize(
    ("interpolation", "values", "expected"),
    [
        ("STEP", [2, 6, 0], [2, 2, 6, 6, 0]),
        ("LINEAR", [2, 6, 0], [2, 3, 6, 3, 0]),
        ("CUBICSPLINE", [9, 2, 1, -3, 6, 4, 0, 0, 9], [2, 3.1875, 6, 3.5, 0]),
    ],
)
@pytest.mark.parametrize(("path", "part"), [("translation", "position"), ("scale", "scale")])
def test_interpolations(load, interpolation, values, expected, path, part):
    model = load(
        "a.glb", animate(triangle(), 0, path, [1, 3, 4], np.outer(values, (1, 1, 1)), interpolation).glb()
    )
    for time, value in zip((0, 1.5, 3, 3.5, 4), expected, strict=True):
        model[rg.Animations].time = time
        assert getattr(model.find("thing")[rg.Transform], part) == approx((value,) * 3)


@pytest.mark.parametrize("sign", [1, -1])
def test_rotations_take_the_shorter_arc_at_an_even_speed(load, sign):
    model = load(
        "a.glb", animate(triangle(), 0, "rotation", [0, 1], [(0, 0, 0, 1), sign * np.array(QUARTER)]).glb()
    )
    model[rg.Animations].time = 1 / 3
    assert np.array(model.find("thing")[rg.Transform].rotation * (1, 0, 0)) == near((0.75**0.5, 0.5, 0))


def test_playing_looping_pausing_and_stopping(app, user, load):
    model = load("a.glb", slider(name="Slide").glb())
    animations, place = model[rg.Animations], model.find("thing")[rg.Transform]
    user.wait(0.1)
    assert (animations.playing, place.position.x, animations.duration) == (False, 0, 1)
    animations.play("Slide", speed=5)
    user.wait(0.3)
    animations.play("Slide", speed=5)
    assert place.position.x == approx(animations.time) == approx(0.5, abs=0.06)
    app.world.resource(rg.Time).paused, time = True, animations.time
    user.step(3)
    app.world.resource(rg.Time).paused = False
    animations.stop()
    user.step(3)
    assert place.position.x == approx(time)
    animations.play(loop=False)
    assert animations.time == time
    user.wait(0.6)
    assert (animations.playing, place.position.x) == (False, 1)
    animations.play("Slide", loop=False, speed=-10)
    assert (animations.playing, place.position.x) == (True, 1)
    user.wait(0.15)
    assert (animations.playing, place.position.x) == (False, 0)


def test_names_and_changing_over(load):
    file = animate(slider(), 0, "scale", [0], [(2, 2, 2)], name="Grow")
    model = load("a.glb", animate(file, 0, "scale", [0], [(3, 3, 3)], name="Grow").glb())
    animations, place = model[rg.Animations], model.find("thing")[rg.Transform]
    assert animations.names == ["animation 0", "Grow", "Grow 2"]
    animations.play([0, "Grow"])
    animations.time = 2.5
    assert (place.position.x, place.scale.x) == (0.5, 2)
    animations.play("Grow 2")
    assert (place.position.x, place.scale.x) == (0, 3)
    with pytest.raises(ValueError, match=r"no animation 'Grw'.*Grow"):
        animations.play("Grw")
    with pytest.raises(ValueError, match="time"):
        animations.time = float("nan")


def test_systems_see_the_change(app, user, load):
    model, seen = load("a.glb", slider().glb()), []
    thing = model.find("thing")

    def note(changed: Annotated[rg.Query[rg.Entity], Changed[rg.Transform]]):
        seen.append(thing in list(changed))

    app.add_systems(rg.Update, note)
    user.step(2)
    model[rg.Animations].play()
    user.step(2)
    assert seen == [True, False, True, True]


def test_a_fitted_model_moves_within_its_fit(load):
    file = animate(triangle(), 0, "translation", [0, 1], [(0, 0, 0), (0, 0, 0), (0, 0, 0)] * 2, "CUBICSPLINE")
    model = load(
        "a.glb",
        animate(animate(file, 0, "scale", [0], [(2, 2, 2)]), 0, "translation", [0], [(4, 0, 0)]).glb(),
        fit=0.5,
    )
    assert [child.name for child in model.children] == ["thing"]
    model[rg.Animations].time = 0.5
    assert model[rg.GlobalTransform].bounds == near([(-0.25, -0.25, 0), (0.25, 0.25, 0)])
    model[rg.Animations].play([1, 2])
    assert model[rg.GlobalTransform].bounds == near([(1.75, -0.25, 0), (2.75, 0.75, 0)])


def test_a_part_of_another_file_has_its_animations(app, load, tmp_path):
    (tmp_path / "arm.glb").write_bytes(arm().glb())
    app.world.resource(Readers).add(".parts", lambda file: [ModelNode("left", file.read("arm.glb"))])
    model = load("a.parts", "x")
    model.find("left")[rg.Animations].time = 1
    assert world_points(model) == near(BENT)


def test_a_skin_is_right_at_rest_and_fitted_as_posed(load):
    assert world_points(load("a.glb", arm(rotation=QUARTER).glb())) == near(BENT)
    fitted = load("a.glb", arm(rotation=QUARTER).glb(), fit=2)
    assert fitted[rg.GlobalTransform].bounds == near([(-1, -1, 0), (1, 1, 0)])


def test_a_joint_moved_by_hand_is_picked_and_bounded_at_once(app, load):
    model = load("a.glb", arm().glb())
    assert hit_at(app, 0, 1.8) and not hit_at(app, -0.8, 1)
    model.find("elbow")[rg.Transform].rotation = QUARTER
    assert hit_at(app, -0.8, 1).entity is part(model) and not hit_at(app, 0, 1.8)
    assert model[rg.GlobalTransform].bounds == near([(-1, 0, 0), (0.2, 1.2, 0)])
    model.find("elbow")[rg.Transform].rotation = rg.Quat.from_euler(pitch_deg=90)
    assert part(model)[rg.Mesh].normals[4] == near((0, -1, 0))
    assert pickle.loads(pickle.dumps(part(model)[rg.Mesh])).vertices == near(part(model)[rg.Mesh].vertices)


def test_a_large_skin_is_hit_where_its_posed_copy_is(app, tmp_path):
    write_caterpillar(tmp_path / "a.gltf", 80, 40)
    model, random, hits = app.load(tmp_path / "a.gltf"), np.random.default_rng(0), 0
    skinned = part(model)
    app.spawn(skinned[rg.Mesh], rg.Transform((0, 0, 0.3), scale=(1, 1, 0.5)))
    for time in (0.1, 0.6):
        model[rg.Animations].time = time
        mesh = skinned[rg.Mesh]
        copy = app.spawn(rg.Mesh(mesh.vertices, mesh.faces, mesh.normals))
        for target in mesh.vertices[random.integers(len(mesh.vertices), size=20)]:
            start = target + random.normal(0, 0.2, 3)
            for probe in (Ray(start, target + random.normal(0, 0.02, 3) - start), Sphere(start, 0.2)):
                found = {
                    hit.entity: (hit.distance, *hit.point)
                    for hit in app.world.resource(ShapeBackend).cast(probe)
                }
                assert found.get(skinned, ()) == approx(found.get(copy, ()))
                hits += copy in found
        copy.despawn()
    assert hits > 40


def test_a_raycast_finds_all_of_a_large_skin_whatever_was_cast_before(app, tmp_path):
    write_caterpillar(tmp_path / "a.gltf", 80, 40)
    skinned = part(app.load(tmp_path / "a.gltf"))
    for x in (0.1, 0.9, 0.5):
        next(app.world.resource(ShapeBackend).cast(Ray((0.3, 0.001, 1), (0, 0, -1))))  # as a pointer does
        assert [hit.entity for hit in app.raycast((x, 0.001, 1), (0, 0, -1))] == [skinned]


@pytest.mark.gl
def test_a_skin_is_drawn_shadowed_and_culled_as_posed(app, user, load):
    load("other.glb", arm().glb()).visible = False  # so that its joints are not the first
    model = load("a.glb", arm().glb())
    model[rg.Transform].position, shoulder = (0, 0, -3), model.find("shoulder")[rg.Transform]
    user.head.rotation, shoulder.position = rg.Quat.from_euler(pitch_deg=-20), (90, 0, 0)
    user.step()
    empty = user.screenshot(size=(160, 90)).astype(int)
    assert user.draw_stats.instances == 0
    shoulder.position, model[rg.Animations].time = (0, 0, 0), 1
    posed, skinned = user.screenshot(size=(160, 90)).astype(int), part(model)
    mesh = skinned[rg.Mesh]
    skinned.insert(rg.Mesh(mesh.vertices, mesh.faces, mesh.normals))
    assert abs(posed - user.screenshot(size=(160, 90))).max() < 8 < 50 < abs(posed - empty).max()


@pytest.mark.gl
def test_a_still_skin_sends_nothing(user, load):
    model = load("a.glb", arm().glb())
    model[rg.Transform].position, sent = (0, 0, -3), []
    for time in (0.5, None, None, 0.7):
        if time:
            model[rg.Animations].time = time
        user.step()
        sent.append(user.draw_stats.uploaded_bytes)
    assert sent[1] == sent[2] < sent[3]


def test_despawning_a_joint_or_the_model(app, user, load):
    model = load("a.glb", arm().glb())
    animations, mesh = model[rg.Animations], part(model)[rg.Mesh]
    animations.time = 1
    assert world_points(model) == near(BENT)
    animations.play()
    model.find("elbow").despawn()
    heir = app.spawn(rg.Transform((7, 7, 7)))
    user.step(3)
    assert heir[rg.Transform].rotation == (0, 0, 0, 1) and world_points(model)[4:] == near(BENT[4:])
    kept = app.spawn(mesh, rg.Transform((5, 0, 0)))
    model.despawn()
    other = load("a.glb", arm().glb())
    user.step()
    assert not animations.playing and hit_at(app, -0.8, 1).entity is kept
    assert world_points(other) == near(STRIP)
    with pytest.raises(WorldError, match="gone"):
        animations.play()


def test_new_vertices_free_a_mesh(load):
    model = load("a.glb", arm(targets=True).glb())
    part(model)[rg.Mesh].update(STRIP)
    model[rg.Animations].time, model.find("skin")[rg.Morphs][0] = 1, 1
    assert part(model)[rg.Mesh].vertices == near(STRIP)


def test_morph_weights(app, load):
    file = face(weights=[0.5, 0], extras={"targetNames": ["smile", "frown"]})
    file.add("nodes", mesh=0, name="twin", weights=[0, 2])
    model = load("a.glb", file.glb())
    node, morphs = model.find("face"), model.find("face")[rg.Morphs]
    assert (morphs.names, morphs["smile"]) == (["smile", "frown"], 0.5)
    assert world_points(node)[0] == near((0.5, 0, 0))
    morphs["frown"] = 1
    assert hit_at(app, 1.3, 0.1).point == approx((1.3, 0.1, 1))
    assert world_points(model.find("twin"))[0] == near((0, 0, 2))
    with pytest.raises(ValueError, match="2 finite numbers"):
        morphs.weights = [0, np.nan]


def test_animated_weights(load):
    file = face()
    file.add("nodes", mesh=0, name="twin")
    model = load(
        "a.glb",
        animate(animate(file, 1, "weights", [0, 1], [0, 0, 2, 4]), 0, "scale", [0], [(1, 1, 1)]).glb(),
    )
    model[rg.Animations].time = 0.25
    assert world_points(model)[[0, 3]] == near([(0, 0, 0), (0.5, 0, 1)])
    model[rg.Animations].play(1)
    assert model.find("twin")[rg.Morphs].weights.tolist() == [0, 0]


def test_a_morph_comes_before_the_skin(app, load):
    model = load("a.glb", arm(targets=True).glb())
    model[rg.Animations].time = 1
    assert not hit_at(app, -3.5, 1)
    model.find("skin")[rg.Morphs].weights = [1]
    assert hit_at(app, -3.5, 1) and world_points(model)[4] == near((-4, 0.8, 0))


def test_loading_in_the_background(app, user, tmp_path):
    (tmp_path / "a.glb").write_bytes(arm().glb())
    job = app.load_async(tmp_path / "a.glb")
    user.step(2)
    job.result()[rg.Animations].time = 1
    assert hit_at(app, -0.8, 1)
