import math
import sys

import numpy as np
import pytest
import trimesh

import raygrip as rg
from raygrip.loading import ModelNode, Readers

from .files import TRIANGLE, binary_stl, entities, parts, world_points
from .more_files import ARM, dae, joint, link, urdf
from .rigs import STRIP, arm


def pose(xyz=(0, 0, 0), rpy=(0, 0, 0)):
    """By the formula in URDF's description."""
    (cr, cp, cy), (sr, sp, sy) = np.cos(rpy), np.sin(rpy)
    matrix = np.eye(4)
    matrix[:3] = [
        (cy * cp, cy * sp * sr - sy * cr, cy * sp * cr + sy * sr, xyz[0]),
        (sy * cp, sy * sp * sr + cy * cr, sy * sp * cr - cy * sr, xyz[1]),
        (-sp, cp * sr, cp * cr, xyz[2]),
    ]
    return matrix


def seen_from_base(robot, name):
    base, other = (robot.find(each)[rg.GlobalTransform].matrix for each in ("base", name))
    return np.linalg.inv(base) @ other


@pytest.fixture
def robot(load):
    return load("arm.urdf", ARM)


def test_names_limits_and_looks(robot, warnings):
    joints = robot[rg.Joints]
    assert (joints.names, joints.values.tolist()) == (("shoulder", "spin", "grip"), [0, 0, 0])
    assert joints.limits.tolist() == [[-2, 3], [-math.inf, math.inf], [0, 0.04]]
    column = robot.find("base").children[0]
    assert column[rg.Material].color == (0, 0.5, 0.5, 1)
    assert column[rg.GlobalTransform].bounds == pytest.approx(np.array([(-0.1, 0, -0.1), (0.1, 0.4, 0.1)]))
    assert warnings() == []


@pytest.mark.parametrize("fit", [None, 0.3])
def test_poses_follow_the_values_and_mimics_follow_their_leaders(load, fit):
    robot = load("arm.urdf", ARM, fit=fit)
    for shoulder, spin, grip in np.random.default_rng(0).uniform(-7, 7, (5, 3)):
        robot[rg.Joints].values = shoulder, spin, grip
        wrist = (
            pose((0, 0, 0.4), (0, 0, shoulder)) @ pose((1, 0, 0), (0.3, -0.7, 1.1)) @ pose(rpy=(spin, 0, 0))
        )
        twin = 0.01 - 2 * grip
        assert seen_from_base(robot, "tool") == pytest.approx(wrist @ pose((0, 0, 0.1)))
        assert seen_from_base(robot, "left") == pytest.approx(
            wrist @ pose(rpy=(1, 0, 2)) @ pose((0, grip, 0))
        )
        assert seen_from_base(robot, "nail") == pytest.approx(
            wrist @ pose((twin, 0, 0), (10 * twin + 0.5, 0, 0))
        )


def test_it_stays_upright_when_its_root_is_placed(robot):
    robot.insert(rg.Transform((0, 1, -2), rg.Quat.from_euler(yaw_deg=90)))
    assert robot.find("wrist")[rg.GlobalTransform].position == pytest.approx((0, 1.4, -3))


def test_one_joint_is_an_item_as_a_morph_target_is(robot):
    joints = robot[rg.Joints]
    joints["spin"], joints[-1] = 0.5, 0.01
    assert (list(joints), joints["spin"]) == ([0, 0.5, 0.01], 0.5)
    with pytest.raises(ValueError, match=r"no joint 'grap'.*'grip'"):
        joints["grap"] = 1


def test_values_by_name_and_wrong_values(robot):
    joints = robot[rg.Joints]
    joints.values = [1, 2, 3]
    joints.values = {"spin": 0.5}
    for wrong, cause in [
        ([1, 2], "each of 3 joints"),
        ([0, math.nan, 0], "spin is nan"),
        ({"grap": 1}, "'grip'"),
    ]:
        with pytest.raises(ValueError, match=cause):
            joints.values = wrong
    with pytest.raises(ValueError, match="read-only"):
        joints.values[0] = 2
    assert joints.values.tolist() == [1, 0.5, 3]


def test_posing_runs_no_python_for_each_joint(load):
    def lines_run(count):
        chain = (link(n + 1) + joint(n, "continuous", n, n + 1) for n in range(count))
        joints, lines = load("a.urdf", urdf(link(0, '<sphere radius="1"/>'), *chain))[rg.Joints], []

        def trace(frame, event, _):
            lines.append(event)
            return trace

        before = sys.gettrace()
        sys.settrace(trace)
        joints.values = np.ones(count)
        sys.settrace(before)
        return len(lines)

    assert lines_run(200) == lines_run(5)


def test_meshes_keep_their_own_axes_and_colours_and_hide_no_link(load, tmp_path, warnings):
    for folder in ("kit/urdf", "kit/meshes"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "kit/meshes/a.STL").write_bytes(binary_stl([TRIANGLE]))
    (tmp_path / "kit/meshes/b.dae").write_text(
        dae(asset='<unit meter="0.5" name="u"/><up_axis>Z_UP</up_axis>')
    )
    blue = '<material name="blue"><color rgba="0 0 1 1"/></material>'
    text = urdf(
        link("base", '<mesh filename="package://kit/meshes/b.dae"/>', blue),
        link(
            "plate", '<mesh filename="package://kit/meshes/a.stl" scale="2 -3 1"/>', '<material name="blue"/>'
        ),
        joint("j", "fixed", "base", "plate"),
    )
    robot = load("kit/urdf/a.urdf", text)
    assert [part[rg.Material].color for part in parts(robot)] == [(1, 0, 0, 1), (0, 0, 1, 1)]
    assert world_points(robot.find("plate")) == pytest.approx(np.array([(0, 0, 0), (2, 0, 0), (0, 0, 3)]))
    assert world_points(robot)[2] == pytest.approx((0.5, 1, -0.5))
    assert (robot[rg.Joints].names, warnings()) == ((), [])


def test_what_is_left_out_is_named(load, warnings):
    load(
        "a.urdf",
        urdf(
            link("a", '<box size="1 1 0"/>'),
            *(link(name, f'<mesh filename="package://lost/{name}.stl"/>') for name in "bc"),
            joint("free", "floating", "a", "b"),
            joint("echo", "revolute", "a", "c", '<mimic joint="nobody"/>'),
        ),
    )
    meshes, free, echo = warnings()
    assert "b.stl' and 1 more" in meshes and "values: free" in free and "joint: echo" in echo


def test_each_robot_of_an_assembly_has_its_joints_in_the_background_too(app, tmp_path):
    app.world.resource(Readers).add(".cell", lambda file: [ModelNode(n, file.read("a.urdf")) for n in "AB"])
    (tmp_path / "a.urdf").write_text(ARM)
    (tmp_path / "a.cell").write_text("two")
    cell = app.load_async(tmp_path / "a.cell").result()
    cell.find("B")[rg.Joints].values = {"shoulder": math.pi}
    assert [cell.find(n).find("wrist")[rg.GlobalTransform].position.x for n in "AB"] == pytest.approx([1, -1])


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("</robot>", "", "truncated"),
        ("robot", "sdf", "not URDF"),
        ("<gazebo>", '<xacro:include filename="b"/><gazebo>', "xacro a.urdf -o a-expanded.urdf"),
        ("0 0 0.4", "0 0 ${height}", "pip install xacro"),
        ('radius="0.05"', 'radius="${r}"', "pip install xacro"),
        ("0 0 0.4", "0 0 0,4", "joint 'shoulder'.*decimal points"),
        ("0 0 0.4", "0 0 nan", "joint 'shoulder'"),
        ("0 0 2", "0 0 0", "axis of the joint 'shoulder'"),
        ('name="left"', 'name="right"', "Two of its links are named 'right'"),
        ('parent link="base"', 'parent link="bass"', "no link 'bass'"),
        ('parent link="base"', 'parent link="tool"', "loop"),
        ('child link="tool"', 'child link="left"', "child of two joints"),
        ("<gazebo>", '<link name="stray"/><gazebo>', "base, stray"),
        ('mimic joint="grip"', 'mimic joint="curl"', "loop"),
        ("continuous", "ball", "type of the joint 'spin'"),
        ('<sphere radius="0.05"/>', '<mesh filename="a.urdf"/>', "part of itself"),
    ],
)
def test_refusals(app, load, old, new, cause):
    before = entities(app)
    with pytest.raises(ValueError, match=f"(?s)a.urdf.*{cause}"):
        load("a.urdf", ARM.replace(old, new))
    assert entities(app) == before


def test_meshes_that_could_move_are_rigid_with_one_warning(load, tmp_path, warnings):
    for name in "ab":
        (tmp_path / f"{name}.glb").write_bytes(arm().glb())
    links = (link(name, f'<mesh filename="{name}.glb"/>') for name in "ab")
    robot = load("a.urdf", urdf(*links, joint("weld", "fixed", "a", "b")))
    assert [part[rg.Mesh].vertices.shape for part in parts(robot)] == [STRIP.shape] * 2
    (warning,) = warnings()
    assert "skins and animations of their meshes are left out" in warning


def test_a_colour_in_bytes_has_its_alpha_in_bytes_too(load):
    paint = '<material name="m"><color rgba="255 0 51 102"/></material>'
    root = load("a.urdf", urdf(link("a", '<box size="1 1 1"/>', paint)))
    assert root.find("a").children[0][rg.Material].color == pytest.approx((1, 0, 0.2, 0.4))


def test_a_joint_state_may_list_mimic_joints_beside_their_leader(robot):
    joints = robot[rg.Joints]
    joints.values = {"curl": 9, "grip": 0.02}
    assert joints.values.tolist() == [0, 0, 0.02]
    with pytest.raises(ValueError, match="'curl' mimics 'grip'"):
        joints.values = {"curl": 9}
    with pytest.raises(TypeError, match="must be numbers"):
        joints.values = {"grip": [1, 2]}
    robot.find("left").despawn()
    with pytest.raises(rg.ecs.WorldError, match="hide the link instead"):
        joints["grip"] = 0


def test_the_quaternions_and_capsules_of_version_1_1(load, warnings):
    turned = joint("j", "fixed", "base", "b", '<origin xyz="1 2 3" quat_xyzw="0 0 2 2"/>')
    text = urdf(link("base", '<capsule radius="0.1" length="1"/>'), link("b"), turned)
    robot = load("a.urdf", text)
    assert seen_from_base(robot, "b") == pytest.approx(pose((1, 2, 3), (0, 0, math.pi / 2)))
    points = world_points(robot)
    from_axis = points - points.clip((0, -0.5, 0), (0, 0.5, 0))
    assert np.linalg.norm(from_axis, axis=1) == pytest.approx(0.1, abs=1e-6)
    assert (points[:, 1].min(), points[:, 1].max()) == pytest.approx((-0.6, 0.6))
    assert warnings() == []
    for new, cause in (("0 0 0 0", "is zero"), ('0 0 0 1" rpy="0 0 0', "both rpy and quat_xyzw")):
        with pytest.raises(ValueError, match=cause):
            load("a.urdf", text.replace("0 0 2 2", new))


def test_which_material_a_visual_gets(load, tmp_path):
    trimesh.creation.box().export(tmp_path / "bare.glb")
    ball, red, blue = '<sphere radius="1"/>', '<color rgba="1 0 0 1"/>', '<color rgba="0 0 1 1"/>'
    visuals = [
        ('<mesh filename="bare.glb"/>', f'<material name="red">{red}</material>'),
        (ball, '<material name="red"><texture filename=""/></material>'),
        (ball, f'<material name="">{blue}</material>'),
        (ball, '<material name=""/>'),
    ]
    links = (link(n, *visual) for n, visual in enumerate(visuals))
    robot = load("a.urdf", urdf(*links, *(joint(n, "fixed", n, n + 1) for n in range(3))))
    colors = [parts(robot.find(str(n)))[0][rg.Material].color[:3] for n in range(4)]
    assert colors == [(1, 0, 0), (1, 0, 0), (0, 0, 1), (1, 1, 1)]


def test_a_mesh_that_stands_in_for_another_packages_and_swapped_limits_are_named(load, tmp_path, warnings):
    (tmp_path / "arm/meshes").mkdir(parents=True)
    (tmp_path / "arm/meshes/base.stl").write_bytes(binary_stl([TRIANGLE]))
    links = (link(name, f'<mesh filename="package://{name}/meshes/base.stl"/>') for name in ("arm", "hand"))
    load("arm/a.urdf", urdf(*links, joint("j", "revolute", "arm", "hand", '<limit lower="1" upper="-1"/>')))
    packages, limits = warnings()
    assert "'arm' and 'hand'" in packages and "above their upper one: j" in limits
