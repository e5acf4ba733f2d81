import copy
import cProfile
import io
import pstats

import numpy as np
import pytest
from PIL import Image

import raygrip as rg
from tests.support import python

mujoco = pytest.importorskip("mujoco")
from raygrip.bridges.mujoco import MujocoView  # noqa: E402

ASSETS = """
<mesh name="roof" vertex="-.3 -.2 -.2 .3 -.2 -.2 .3 .2 -.2 -.3 .2 -.2 0 0 .4"/>
<mesh name="mapped" vertex="-.3 -.2 -.2 .3 -.2 -.2 0 .3 -.2 0 0 .4" face="0 2 1 0 1 3 1 2 3 2 0 3"
      texcoord="0 0 1 0 .5 1 .5 .4"/>
<hfield name="hill" nrow="3" ncol="4" size=".3 .25 .2 .1" elevation="0 0 0 1 0 1 0 0 0 0 0 .5"/>"""
SHAPES = {
    "plane": 'type="plane" size=".35 .3 1"',
    "endless": 'type="plane" size="0 0 1"',
    "hfield": 'type="hfield" hfield="hill"',
    "sphere": 'size=".3"',
    "capsule": 'type="capsule" size=".2 .25"',
    "ellipsoid": 'type="ellipsoid" size=".3 .2 .35"',
    "cylinder": 'type="cylinder" size=".25 .3"',
    "box": 'type="box" size=".3 .2 .25"',
    "mesh": 'type="mesh" mesh="roof"',
    "mapped": 'type="mesh" mesh="mapped"',
}


def load(bodies, more="", files=None):
    model = mujoco.MjModel.from_xml_string(f"<mujoco>{more}<worldbody>{bodies}</worldbody></mujoco>", files)
    return model, mujoco.MjData(model)


def drawn(view, kind=rg.Mesh):
    return [each for each in view.root.descendants() if kind in each and each.visible]


def cast(app, view, start, direction):
    world = view.root.find("world")[rg.GlobalTransform]
    return next(app.raycast(world.to_world(start), world.rotation * direction), None)


@pytest.mark.parametrize("shape", SHAPES)
def test_rays_meet_each_shape_where_mujocos_do(shape):
    model, data = load(
        f'<body pos=".1 0 .2" euler="10 0 0"><geom {SHAPES[shape]} euler="0 20 30"/></body>',
        f"<asset>{ASSETS}</asset>",
    )
    view = MujocoView(app := rg.App(), model)
    view.sync(data)
    for way in np.random.default_rng(0).normal(size=(30, 3)):
        way /= np.linalg.norm(way)
        start = data.geom_xpos[0] + 0.01 - way
        theirs = mujoco.mj_ray(model, data, start, way, None, 1, -1, np.zeros(1, np.int32))
        hit = cast(app, view, start, way)
        assert (hit.distance if hit else -1) == pytest.approx(theirs, abs=0.004)


@pytest.mark.gl
@pytest.mark.parametrize("uniform", ["false", "true"])
@pytest.mark.parametrize("kind", ['type="2d"', 'type="cube" gridsize="3 4" gridlayout=".U..LFRB.D.."'])
def test_textures_lie_where_mujocos_renderer_puts_them(kind, uniform):
    down, across = np.mgrid[:96, :128]
    Image.fromarray(np.uint8(np.dstack([across * 2, down * 2.6, 0 * down]))).save(file := io.BytesIO(), "png")
    model, data = load(
        "".join(
            f'<geom {shape} material="m" pos="0 0 {-5 * i}"/>' for i, shape in enumerate(SHAPES.values())
        ),
        f"""<asset>{ASSETS}<texture name="t" {kind} file="t.png" colorspace="linear"/>
        <material name="m" texture="t" texrepeat="1.5 0.7" texuniform="{uniform}"/></asset>
        <statistic extent="1"/><visual><global fovy="1"/><quality shadowsize="0" offsamples="0"/>
        <headlight ambient="1 1 1" diffuse="0 0 0" specular="0 0 0"/></visual>""",
        {"t.png": file.getvalue()},
    )
    view, camera, random = MujocoView(app := rg.App(), model), mujoco.MjvCamera(), np.random.default_rng(0)
    view.sync(data)
    with mujoco.Renderer(model, 9, 9) as renderer:
        for name, center in zip(SHAPES, data.geom_xpos, strict=True):
            flat, errors = name in ("plane", "endless"), []
            if (flat or name == "mapped") and "cube" in kind:  # MuJoCo has no sensible picture of these
                continue
            for _ in range(12):
                camera.lookat, camera.distance = center + random.uniform(-0.05, 0.05, 3), 1
                camera.azimuth, camera.elevation = random.uniform((0, -85), (360, -30 if flat else 85))
                renderer.update_scene(data, camera)
                way = renderer.scene.camera[0].forward.astype(float)
                errors.append(
                    np.abs(
                        color_at(cast(app, view, camera.lookat - way, way)) - renderer.render()[4, 4]
                    ).max()
                )
            assert sorted(errors)[-2] < 10, (name, errors)  # one may fall on a seam


def color_at(hit):
    mesh, pixels = hit.entity[rg.Mesh], hit.entity[rg.Material].texture.pixels
    corners, point = mesh.faces[hit.index], hit.entity[rg.GlobalTransform].to_local(hit.point)
    weights = np.linalg.lstsq(np.vstack([mesh.vertices[corners].T, np.ones(3)]), [*point, 1], rcond=None)[0]
    across, down = (weights @ mesh.uvs[corners] % 1 * pixels.shape[1::-1]).astype(int)
    return pixels[down, across, :3].astype(int)


def test_bodies_follow_the_simulation_with_z_up():
    model, data = load('<body name="ball" pos="1 2 3"><freejoint/><geom size=".1"/></body>')
    view = MujocoView(rg.App(), model)
    ball = view.root.find("ball")[rg.GlobalTransform]
    assert ball.position == pytest.approx((1, 3, -2))
    data.qvel[3:] = 1, 2, 3
    mujoco.mj_step(model, data, 100)
    view.sync(data)
    in_world = np.linalg.inv(view.root.find("world")[rg.GlobalTransform].matrix) @ ball.matrix
    assert in_world[:3] == pytest.approx(np.column_stack([data.xmat[1].reshape(3, 3), data.xpos[1]]))


def test_a_sync_makes_as_many_calls_for_many_geoms_as_for_few():
    def calls(count):
        model, data = load(
            "".join(f'<body pos="{x} 0 0"><freejoint/><geom size=".1"/></body>' for x in range(count))
        )
        view = MujocoView(rg.App(), model)
        mujoco.mj_step(model, data, 5)
        with cProfile.Profile() as profile:
            view.sync(data)
        return pstats.Stats(profile).total_calls

    assert calls(200) == calls(5)


def test_groups_colours_and_edits_of_the_model():
    model, data = load(
        """<geom size="1" material="m"/><geom size="1" material="m" rgba="0 0 1 .5"/>
        <geom size="1" rgba="1 1 1 0"/><geom size="2" group="3"/><site size=".1" group="4"/>""",
        '<asset><material name="m" rgba="1 0 0 1" metallic="1" roughness=".25" emission=".5"/></asset>',
    )
    view = MujocoView(rg.App(), model)
    red, blue = drawn(view)
    assert red[rg.Material] == rg.Material(
        (1, 0, 0), metallic=1, roughness=0.25, emissive=(1, 0, 0), emissive_strength=0.5
    )
    assert blue[rg.Material].color == (0, 0, 1, 0.5) and blue[rg.Mesh] is red[rg.Mesh]
    model.mat_rgba[0], model.geom_pos[1], model.geom_size[1, 0] = (0, 1, 0, 1), (1, 2, 3), 0.5
    view.sync(data)
    assert red[rg.Material].color == (0, 1, 0, 1)
    assert blue[rg.Transform].position == (1, 2, 3) and blue[rg.Mesh].vertices.max() == 0.5
    view.groups = [3, 4]
    view.sync(data)
    assert [each[rg.Mesh].vertices.max() for each in drawn(view)] == pytest.approx([2, 0.1])


def test_a_materials_layers_become_its_maps():
    layers = (f'<layer texture="t" role="{role}"/>' for role in ("rgb", "orm", "normal", "emissive"))
    model, _ = load(
        '<geom size="1" material="m"/>',
        f"""<asset><texture name="t" type="2d" builtin="flat" width="4" height="2"/>
        <material name="m">{"".join(layers)}</material></asset>""",
    )
    (look,) = (each[rg.Material] for each in drawn(MujocoView(rg.App(), model)))
    assert look.texture.size == (4, 2) and look.roughness == look.metallic == 1
    assert look.texture is look.normal_map is look.metallic_map is look.occlusion_map is look.emissive_map


def test_skins_flexes_and_tendons_follow():
    flex = """<flexcomp name="f{0}" dim="{0}" count="{1}" spacing=".1 .1 .1" pos="{0} 0 0" group="1">
        <edge equality="true"/></flexcomp>"""
    model, data = load(
        '<site name="a" group="5"/><body name="b" pos="0 0 -1"><freejoint/><geom size=".1" group="5"/>'
        '<site name="b" group="5"/></body>'
        + "".join(map(flex.format, (1, 2, 3), ("3 1 1", "2 2 1", "2 2 2"))),
        """<tendon><spatial><site site="a"/><site site="b"/></spatial></tendon>
        <deformable><skin vertex="0 0 0 1 0 0 0 1 0" face="0 1 2">
        <bone body="b" bindpos="0 0 0" bindquat="1 0 0 0" vertid="0 1 2" vertweight="1 1 1"/>
        </skin></deformable>""",
    )
    view = MujocoView(rg.App(), model)
    mujoco.mj_step(model, data, 100)
    view.sync(data)
    (skin, cloth, block), (rope, tendon) = (
        [each[kind] for each in drawn(view, kind)] for kind in (rg.Mesh, rg.Lines)
    )
    fallen = data.xpos[1, 2]
    assert fallen < -1.1 and skin.vertices[:, 2] == pytest.approx([fallen] * 3)
    assert tendon.points[:2] == pytest.approx(data.site_xpos)
    assert (len(cloth.faces), len(block.faces), len(rope.points)) == (2, 12, 6)
    assert cloth.vertices.mean(axis=0) == pytest.approx((2, 0, fallen + 1), abs=1e-4)
    view.groups = [0]
    assert len(drawn(view)) == len(drawn(view, rg.Lines)) == 1


def simulate(drive, bodies, steps=5, every=1, **options):
    model, data = load(f'<geom type="plane" size="2 2 1" pos="0 0 1"/>{bodies}')
    view, frames = MujocoView(app := rg.App(), model, **options), iter(range(10**6))

    def step():
        if next(frames) % every == 0:
            mujoco.mj_step(model, data, steps * every)
            view.sync(data)

    app.add_systems(rg.Update, step)
    user = drive(app)
    user.wait(0.2)
    return user, data


def free(inside):
    return f'<body name="thing" pos="0 .8 1.05"><freejoint/>{inside}</body>'


@pytest.mark.parametrize(
    ("inside", "every"),
    [
        ('<geom type="box" size=".05 .05 .05" mass=".001"/>', 1),
        ('<geom type="box" size=".2 .05 .05" mass="500"/>', 3),
        ('<geom size=".05"/><body pos=".15 0 0"><geom size=".05"/></body>', 1),
        (
            '<geom size=".05"/><body><joint damping=".05"/><geom size=".05" pos=".12 0 0"/></body>',
            1,
        ),
    ],
)
def test_a_hand_lifts_a_free_body_and_lets_it_fall(drive, inside, every):
    user, data = simulate(drive, free(inside), every=every)
    thing = user.find("thing")
    user.grab(thing.children[0])
    start = data.xpos[1].copy()
    for _ in range(30):
        user.right.position += (0.2 / 30, 0.4 / 30, 0)
        user.step()
        assert thing[rg.Transform].position == pytest.approx(data.xpos[1])
    user.wait(1.5)
    assert data.xpos[1] - start == pytest.approx((0.2, 0, 0.4), abs=0.02)
    user.drop()
    user.wait(1)
    assert not data.xfrc_applied.any() and data.xpos[1, 2] < 1.1


def test_a_held_body_turns_with_the_hand_and_stops_at_the_floor(drive):
    user, data = simulate(drive, free('<geom size=".05"/>'))
    user.grab("thing")
    user.right.position += (0, 0.2, 0)
    user.right.rotation *= rg.Quat.from_euler(roll_deg=60)
    user.wait(1)
    assert np.degrees(2 * np.arccos(data.xquat[1, 0])) == pytest.approx(60, abs=1)
    user.right.position -= (0, 0.7, 0)
    user.wait(1)
    assert user.find("thing")[rg.GlobalTransform].position.y == pytest.approx(1.05, abs=0.01)


def test_only_free_bodies_are_grabbable_and_only_if_wanted():
    model, _ = load(free('<geom size="1"/>') + '<body name="door"><joint/><geom size="1"/></body>')
    for wanted, names in ((True, ["thing"]), (False, [])):
        view = MujocoView(rg.App(), model, grabbable=wanted)
        assert [each.name for each in drawn(view, rg.Grabbable)] == names


def test_an_app_goes_on_when_the_model_is_despawned_in_the_hand(drive):
    model, data = load(free('<geom size=".05"/>'))
    view = MujocoView(app := rg.App(), model)
    user = drive(app)
    user.grab("thing")
    view.root.despawn()
    user.step(2)
    with pytest.raises(rg.ecs.WorldError, match="Make a new view"):
        view.sync(data)


def test_mistakes_are_explained():
    model, data = load("")
    view = MujocoView(app := rg.App(), model)
    with pytest.raises(TypeError, match="from_xml_path"):
        MujocoView(app, "arm.xml")
    with pytest.raises(TypeError, match="takes an MjData"):
        view.sync(model)
    with pytest.raises(ValueError, match="another model"):
        view.sync(load(free('<geom size="1"/>'))[1])
    with pytest.raises(ValueError, match="from 0 to 5"):
        view.groups = [6]
    view.sync(data)
    done = python("-c", "import sys; sys.modules['mujoco'] = None; import raygrip.bridges.mujoco")
    assert "pip install mujoco" in done.stderr


def test_skins_and_flexes_repeat_their_textures():
    flex = """<flexcomp name="f{0}" dim="{0}" count="{1}" spacing=".1 .1 .1" pos="{0} 0 0" material="m">
        <edge equality="true"/></flexcomp>"""
    model, _ = load(
        '<body name="b"/>' + "".join(map(flex.format, (2, 3), ("2 2 1", "2 2 2"))),
        """<asset><texture name="t" type="2d" builtin="checker" width="4" height="4"/>
        <material name="m" texture="t" texrepeat="3 2"/></asset>
        <deformable><skin vertex="0 0 0 1 0 0 0 1 0" texcoord="0 0 1 0 0 1" face="0 1 2" material="m">
        <bone body="b" bindpos="0 0 0" bindquat="1 0 0 0" vertid="0 1 2" vertweight="1 1 1"/>
        </skin></deformable>""",
    )
    parts = drawn(MujocoView(rg.App(), model))
    assert [each[rg.Mesh].uvs.max(axis=0).tolist() for each in parts] == [[3, 2]] * 3
    assert all(each[rg.Material].texture.size == (4, 4) for each in parts)


def test_two_hands_share_the_weight_of_one_figure(drive):
    halves = (
        f'<body name="{x}" pos="{x} 0 0"><geom type="box" size=".1 .05 .05"/></body>' for x in (-0.1, 0.1)
    )
    user, data = simulate(drive, free("".join(halves)))
    user.grab("-0.1", "left")
    user.grab("0.1", "right")
    for hand in (user.left, user.right):
        hand.position += (0, 0.3, 0)
    user.wait(1)
    assert data.xpos[1, 2] == pytest.approx(1.35, abs=0.002)


@pytest.mark.parametrize("change", ["another geom", "another size"])
def test_a_recompiled_model_is_refused_and_a_copy_is_not(change):
    spec = mujoco.MjSpec.from_string(
        f"""<mujoco><worldbody>{free('<geom size="1"/>')}</worldbody></mujoco>"""
    )
    view = MujocoView(rg.App(), model := spec.compile())
    data = mujoco.MjData(copy.copy(model))
    data.qpos[:3] = 1, 2, 3
    view.sync(data)
    assert view.root.find("thing")[rg.Transform].position == (1, 2, 3)
    (spec.body("thing").add_geom() if change == "another geom" else spec.geoms[0]).size[0] = 2
    with pytest.raises(ValueError, match="recompiled"):
        view.sync(spec.recompile(model, mujoco.MjData(model))[1])


def test_a_state_that_is_not_finite_names_its_body_and_a_reset_mends_it():
    model, data = load(free('<geom size="1"/>'))
    view = MujocoView(rg.App(), model)
    data.qpos[0] = np.nan
    mujoco.mj_kinematics(model, data)
    with pytest.raises(ValueError, match=r"body 'thing' is not finite.*mj_resetData"):
        view.sync(data)
    mujoco.mj_resetData(model, data)
    view.sync(data)
    assert view.root.find("thing")[rg.Transform].position == pytest.approx((0, 0.8, 1.05))
    view.root.find("thing").despawn()
    mujoco.mj_step(model, data, 5)
    with pytest.raises(rg.ecs.WorldError, match="hide the body instead"):
        view.sync(data)
