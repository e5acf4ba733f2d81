import io
import pickle
import sys
import zlib

import numpy as np
import pytest
from PIL import Image, features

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


@pytest.mark.parametrize("image", [None, 3])
def test_what_is_no_image_is_named_and_the_last_picture_stays(image):
    texture = rg.Texture(np.ones((2, 3)))
    with pytest.raises(TypeError, match=f"path or an array, not {type(image).__name__}"):
        texture.update(image)
    assert texture.size == (3, 2)


@pytest.mark.parametrize("mode", [mode for mode in Image.MODES if mode[0] not in "IF1"])
def test_a_pillow_image_in_any_mode_keeps_its_colour(mode):
    grey = mode[0] == "L" and mode != "LAB"
    color = (120, 120, 120) if grey else (204, 51, 102)
    image = Image.new("RGB", (3, 2), color)
    image = image.convert({"La": "LA", "RGBa": "RGBA", "PA": "P"}.get(mode, mode)).convert(mode)
    assert np.abs(rg.Texture(image).pixels - np.array([*color, 255])).max() <= 3


@pytest.mark.parametrize(
    ("mode", "value"), [("1", 1), ("F", 1.0), *((mode, 65535) for mode in Image.MODES if mode[0] == "I")]
)
def test_a_pillow_image_of_numbers_has_their_range(mode, value, caplog):
    assert rg.Texture(Image.new(mode, (3, 2), value)).pixels.min() == 255
    assert not caplog.messages


def test_bytes_and_open_files(tmp_path):
    NOISE.save(path := tmp_path / "a.png")
    with path.open("rb") as file:
        for image in (path.read_bytes(), io.BytesIO(path.read_bytes()), file):
            assert np.array_equal(rg.Texture(image).pixels, NOISE)
        assert not file.closed
    with path.open(encoding="utf-8") as file, pytest.raises(TypeError, match='"rb"'):
        rg.Texture(file)
    with pytest.raises(ValueError, match="cannot be read as an image"):
        rg.Texture(b"\xff\xd8\xff")


@pytest.mark.parametrize(("kind", "white"), [("u2", 4095), ("u2", 9000), ("f4", 255), ("i4", 100_000)])
@pytest.mark.parametrize("suffix", [None, "tif"])
def test_an_unusual_range_is_named_once_and_then_shows(tmp_path, caplog, kind, white, suffix):
    image = np.array([[0, white / 5, white]], kind)
    if suffix:
        Image.fromarray(image).save(tmp_path / "a.tif")
        image = tmp_path / "a.tif"
    try:
        rg.Texture(image).update(image)
        (message,) = caplog.messages
    except ValueError as error:
        message = str(error)
    assert f"value_range=(0, {white})" in message
    caplog.clear()
    texture = rg.Texture(np.zeros((1, 1)), value_range=(0, white))
    texture.update(image)
    assert texture.pixels[0, :, 0].tolist() == [0, 51, 255]
    assert not caplog.messages


def test_a_range_may_run_backwards_and_leaves_alpha_alone():
    depths = np.array([[[500, 4000, np.nan, 0.2]]])
    assert rg.Texture(depths, value_range=(4000, 500)).pixels.tolist() == [[[255, 0, 0, 51]]]


@pytest.mark.parametrize(
    "option", [{"value_range": 4095}, {"value_range": (1, 1)}, {"repeat": "clamp"}, {"repeat": (1, 1, 1)}]
)
def test_a_bad_option_is_named(option):
    with pytest.raises(ValueError, match=next(iter(option))):
        rg.Texture(np.ones((1, 1)), **option)


def test_a_texture_from_the_first_release_can_be_updated():
    texture = rg.Texture(np.ones((1, 1)), repeat=True)
    del texture._mipmaps, texture._value_range, texture._warned_of_range
    old = pickle.loads(pickle.dumps(texture))
    old.update(np.ones((2, 2)))
    assert (old.size, old.repeat, old.mipmaps) == ((2, 2), True, True)


def ktx2(width=4):
    """One UASTC block of a solid colour: the code of mode 8, and then RGBA."""
    block = (0x17 | int.from_bytes(bytes([200, 100, 50, 255]), "little") << 5).to_bytes(16, "little")
    described = np.array(
        [44, 0, 2 | 40 << 16, 166 | 1 << 8 | 2 << 16, 0x303, 16, 0, 127 << 16, 0, 0, 2**32 - 1]
    )
    header = np.array([0, 1, width, 4, 0, 0, 1, 1, 0, 104, 44, 0, 0, 0, 0, 0, 0, 160, 0, 16, 0, 16, 0])
    start = b"\xabKTX 20\xbb\r\n\x1a\n" + np.concatenate([header, described]).astype("<u4").tobytes()
    return start.ljust(160, b"\0") + block


def test_ktx2_is_read_or_refused(monkeypatch):
    pytest.importorskip("opengl_basisu")
    assert np.array_equal(rg.Texture(ktx2()).pixels, np.full((4, 4, 4), (200, 100, 50, 255)))
    for bad in (ktx2()[:-1], ktx2()[:50], ktx2(width=4000), ktx2(width=1 << 30)):
        with pytest.raises(ValueError, match=r"cannot be read|at most"):
            rg.Texture(bad)
    monkeypatch.setitem(sys.modules, "opengl_basisu", None)
    with pytest.raises(ValueError, match="pip install opengl-basisu"):
        rg.Texture(ktx2())


def test_the_range_that_is_offered_for_an_even_picture_can_be_given(caplog):
    rg.Texture(np.full((2, 2), 1200, np.uint16))
    assert "value_range=(0, 1200)" in caplog.text
    with pytest.raises(ValueError, match=r"value_range=\(-3, 0\)"):
        rg.Texture(np.full((2, 2), -3))


@pytest.mark.parametrize("form", ["PNG", "JPEG"])
def test_a_size_that_the_file_cannot_hold_is_refused_before_decoding(form):
    Image.new("RGB", (257, 257)).save(file := io.BytesIO(), form)
    data = bytearray(file.getvalue())
    if form == "PNG":
        data[16:24] = (16000).to_bytes(4) * 2
        data[29:33] = zlib.crc32(data[12:29]).to_bytes(4)
    else:
        at = data.index(b"\xff\xc0") + 5
        data[at : at + 4] = (16000).to_bytes(2) * 2
    with pytest.raises(ValueError, match="too few for its 16000 x 16000 pixels"):
        rg.Texture(data)


@pytest.mark.skipif("avif" not in features.get_supported_modules(), reason="This Pillow lacks AVIF")
def test_a_damaged_avif_is_refused_like_any_other():
    NOISE.convert("RGB").save(file := io.BytesIO(), "AVIF")
    with pytest.raises(ValueError, match="cannot be read as an image"):
        rg.Texture(file.getvalue().replace(b"pitm", b"free"))
