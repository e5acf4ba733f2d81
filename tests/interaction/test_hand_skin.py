import numpy as np
import pytest

import raygrip as rg
from raygrip.interaction import hand_skin
from raygrip.xr.skeleton import posed_hand
from tools.hand_skin import model

TURN = rg.Quat.from_euler(yaw_deg=40, pitch_deg=-70, roll_deg=10)


@pytest.mark.parametrize("side", ["left", "right"])
@pytest.mark.parametrize("size", [0.7, 1.3])
@pytest.mark.parametrize(("pinch", "fist"), [(0, 0), (1, 0), (0, 1)])
def test_it_faces_outwards_and_covers_each_fingertip(side, size, pinch, fist):
    joints = posed_hand(side, rg.Vec3(1, 2, 3), TURN, pinch, fist, False) * size
    (vertices, normals), faces = hand_skin.skin(hand_skin.palette_of(joints, side)), hand_skin.faces(side)
    a, b, c = (vertices - joints[0, :3])[faces.T]
    outwards = np.cross(b - a, c - a)
    assert 180e-6 < (outwards * a).sum() / 6 / size**3 < 400e-6
    assert ((outwards * normals[faces[:, 0]]).sum(axis=1) > 0).mean() > 0.96
    for tip in () if fist else joints[5::5]:  # a fist's are pressed into its palm
        assert np.linalg.norm(vertices - tip[:3], axis=1).min() == pytest.approx(tip[7], rel=0.35)


def test_joints_that_all_coincide_do_no_harm():
    assert np.isfinite(hand_skin.skin(hand_skin.palette_of(np.zeros((26, 8)), "left"))).all()


def test_the_file_is_what_the_tool_models():
    made, kept = model(), np.load(hand_skin.FILE)
    assert made.dtype == kept.dtype
    assert np.allclose(np.sort(made["places"][0], None), np.sort(kept["places"][0], None), atol=1e-5)
