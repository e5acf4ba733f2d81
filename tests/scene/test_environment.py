import dataclasses
import io
import itertools
import math
import pickle
import sys

import numpy as np
import pytest

import raygrip as rg
from raygrip.scene.hdr import read_hdr

RGBE = np.random.default_rng(0).integers(128, 132, (8, 16, 4), np.uint8)
RGBE[0, 0, 3] = 0
LIGHT = RGBE[..., :3] * 2.0 ** (RGBE[..., 3:] - 136.0) * (RGBE[..., 3:] > 0)


def radiance(runs=True, size="-Y 8 +X 16"):
    body = b""
    for row in RGBE if runs else ():
        body += b"\2\2\0\x10"
        for plane in row.T:
            for value, alike in itertools.groupby(plane):
                count = len(list(alike))
                body += bytes([128 + count if count > 1 else 1, value])
    return f"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n{size}\n".encode() + (body or RGBE.tobytes())


def read(data):
    return read_hdr(io.BytesIO(data), "a.hdr")


def exr(path, **channels):
    library = pytest.importorskip("OpenEXR")
    library.File({"type": library.scanlineimage}, channels).write(str(path))
    return path


@pytest.mark.parametrize("runs", [True, False])
def test_a_radiance_file_gives_its_light(runs):
    assert np.array_equal(read(radiance(runs)), LIGHT)
    assert np.array_equal(read(radiance(runs, "+Y 8 -X 16")), LIGHT[::-1, ::-1])
    assert np.array_equal(rg.Environment(image=radiance(runs)).image.sky[..., :3], LIGHT)


@pytest.mark.parametrize("runs", [True, False])
def test_every_truncation_is_refused(runs):
    whole = radiance(runs)
    for kept in range(2, len(whole)):
        with pytest.raises(ValueError, match=r"a\.hdr cannot be read\. It is truncated"):
            read(whole[:kept])


@pytest.mark.parametrize(
    ("size", "cause"),
    [
        ("-Y 99999999 +X 999999999", "8192 x 4096 at most"),
        ("-Y 0 +X 0", "at most"),
        ("-Y 4096 +X 8192", "cannot hold"),
        ("-Y 9999999 +X 1", "twice as wide"),
        ("-Y 8 +X 17", "not as wide"),
        ("+X 16 -Y 8", "does not end in a size"),
    ],
)
def test_a_lying_size_is_refused(size, cause):
    with pytest.raises(ValueError, match=cause):
        read(radiance(size=size))


def test_a_mutated_file_is_refused_or_has_finite_light():
    random, outcomes = np.random.default_rng(1), set()
    for _ in range(1500):
        data = bytearray(radiance(False) if random.random() < 0.1 else WHOLE)
        for place in random.integers(2, len(data) - 9, 3).tolist():
            data[place : place + random.integers(3)] = random.bytes(random.integers(3))
        try:
            outcomes.add(bool(np.isfinite(read(bytes(data))).all()))
        except ValueError as error:
            outcomes.add(str(error)[:21])
    assert outcomes == {True, "a.hdr cannot be read."}


WHOLE = radiance()


def test_an_exr_file_is_read_or_refused(tmp_path, monkeypatch):
    whole = exr(tmp_path / "a.exr", RGB=LIGHT.astype("f4")).read_bytes()
    assert np.array_equal(read(whole), LIGHT)
    grey = exr(tmp_path / "b.exr", Y=LIGHT[..., 0].astype("f2")).read_bytes()
    assert np.array_equal(read(grey), LIGHT[..., [0, 0, 0]])
    box = np.array([0, 0, 15, 7], "<i4").tobytes()
    huge = whole.replace(box, np.array([0, 0, 19999, 9999], "<i4").tobytes())
    for bad in (whole[:3], whole[:60], whole[:-20], huge):
        with pytest.raises(ValueError, match="cannot be read"):
            read(bad)
    monkeypatch.setitem(sys.modules, "OpenEXR", None)
    with pytest.raises(ValueError, match="pip install OpenEXR"):
        read(whole)


def test_even_light_stays_even_at_every_roughness_whatever_is_not_finite():
    light = np.full((32, 64, 3), 0.25)
    image = rg.Environment(image=light).image
    assert image.sun is None
    assert all(np.allclose(level[..., :3], 0.25, atol=1e-3) for level in image.levels)
    light[3, :3, 0] = np.nan, np.inf, -1
    image = rg.Environment(image=light).image
    assert all(np.isfinite(each).all() and each.min() >= 0 for each in (image.sky, *image.levels))


def test_matt_light_follows_lamberts_law():
    light = np.zeros((256, 512))
    light[:128] = 1
    matt = rg.Environment(image=light).image.levels[-1][:, 5, 0]
    assert np.allclose(matt, (1 + np.cos((np.arange(16) + 0.5) * math.pi / 16)) / 2, atol=0.01)


def test_the_sun_is_found_with_its_power_and_turns_with_the_picture():
    light = np.full((256, 512), 0.1)
    light[63:65, 383:385] = 10_000  # 45° up, on the right
    made = rg.Environment(image=light)
    assert made.sun == pytest.approx((math.sqrt(0.5), math.sqrt(0.5), 0), abs=1e-3)
    power = 10_000 * 4 * math.sqrt(0.5) * (math.pi / 256) ** 2
    assert made.image.sun_color == pytest.approx([power / math.pi] * 3, rel=0.01)
    turned = dataclasses.replace(made, yaw_deg=90)
    assert turned.image is made.image
    assert turned.sun == pytest.approx((0, math.sqrt(0.5), -math.sqrt(0.5)), abs=1e-3)
    assert pickle.loads(pickle.dumps(turned)).sun == turned.sun


def test_a_picture_that_is_not_all_around_is_refused():
    with pytest.raises(ValueError, match=r"40 x 30.*equirectangular"):
        rg.Environment(image=np.ones((30, 40, 3)))


def test_a_twelve_bit_photo_says_what_range_to_give(caplog):
    rg.Environment(image=np.full((4, 8, 3), 4000, np.uint16))
    assert "value_range=(0, 4000)" in caplog.text
