import numpy as np
import pytest
from PIL import Image

import raygrip as rg

NOISE = Image.fromarray(np.random.default_rng(0).integers(0, 256, (24, 40, 4), np.uint8))
FILES = [("png", mode) for mode in ("RGBA", "RGB", "P", "LA", "1")] + [
    ("jpg", "RGB"),
    ("jpg", "L"),
    ("jpg", "CMYK"),
    ("bmp", "RGB"),
    ("tif", "RGBA"),
]


@pytest.mark.parametrize(("suffix", "mode"), FILES)
def test_a_file_gives_the_pixels_that_pillow_reads(tmp_path, suffix, mode):
    NOISE.convert(mode).save(path := tmp_path / f"a.{suffix}")
    with Image.open(path) as image:
        assert np.array_equal(rg.Texture(path).pixels, image.convert("RGBA"))


@pytest.mark.parametrize("suffix", ["png", "jpg"])
def test_pillows_limit_binds_other_formats_alone(tmp_path, monkeypatch, suffix):
    for each in (suffix, "bmp"):
        NOISE.convert("RGB").save(tmp_path / f"a.{each}")
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 10)
    assert rg.Texture(tmp_path / f"a.{suffix}").size == (40, 24)
    with pytest.raises(ValueError, match=r"a\.bmp.*exceeds limit.*PNG or JPEG"):
        rg.Texture(tmp_path / "a.bmp")


@pytest.mark.parametrize("suffix", ["png", "jpg"])
@pytest.mark.parametrize("kept", [0, 3, 20, 60, 700])
def test_a_truncated_file_is_named(tmp_path, suffix, kept):
    NOISE.convert("RGB").save(path := tmp_path / f"a.{suffix}")
    path.write_bytes(path.read_bytes()[:kept])
    with pytest.raises(ValueError, match=rf"a\.{suffix} cannot be read"):
        rg.Texture(path)


def test_a_photograph_stands_as_its_camera_was_held(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6  # the orientation: a quarter turn
    NOISE.convert("RGB").save(tmp_path / "a.jpg", exif=exif)
    assert rg.Texture(tmp_path / "a.jpg").size == (24, 40)


@pytest.mark.parametrize("image", [None, b"\xff\xd8\xff", 3])
def test_what_is_no_image_is_named_and_the_last_picture_stays(image):
    texture = rg.Texture(np.ones((2, 3)))
    with pytest.raises(TypeError, match=f"path or an array, not {type(image).__name__}"):
        texture.update(image)
    assert texture.size == (3, 2)
