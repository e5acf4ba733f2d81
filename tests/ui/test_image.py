import numpy as np
import pytest
from PIL import Image

from raygrip import ui
from tests.support import extent_of, mask_of

from .conftest import show

RGB = (
    np.array([[(255, 0, 0), (0, 255, 0)], [(0, 0, 255), (255, 255, 0)]], np.uint8).repeat(16, 0).repeat(16, 1)
)


@pytest.mark.parametrize(
    ("array", "pixel"),
    [
        (np.full((2, 3), 128, np.uint8), (128, 128, 128, 255)),
        (np.full((2, 3, 1), 0.5), (128, 128, 128, 255)),
        (np.full((2, 3), 0x8000, ">u2"), (128, 128, 128, 255)),
        (np.ones((2, 3), bool), (255, 255, 255, 255)),
        (np.full((2, 3, 3), (1.5, np.nan, -1), np.float16), (255, 0, 0, 255)),
        (np.full((3, 2, 4), (1, 2, 3, 4)).transpose(1, 0, 2), (1, 2, 3, 4)),
    ],
)
def test_arrays_of_every_sensible_kind_are_copied(array, pixel):
    image = ui.Image(array)
    array[:] = 0
    assert image.pixels.shape == (2, 3, 4)
    assert (image.pixels == pixel).all()


def test_files_are_read_as_cameras_and_editors_save_them(tmp_path):
    turned = Image.Exif()
    turned[0x0112] = 6
    Image.fromarray(RGB).save(tmp_path / "pläin file.PNG")
    Image.fromarray(RGB).convert("P").save(tmp_path / "palette.gif")
    Image.fromarray(RGB).convert("CMYK").save(tmp_path / "print.tif")
    Image.fromarray(np.rot90(RGB)).save(tmp_path / "phone.png", exif=turned)
    for path in list(tmp_path.iterdir()):
        assert np.array_equal(ui.Image(path).pixels[..., :3], RGB), path.name
    Image.fromarray(np.full((2, 2), 0x8000, np.uint16)).save(tmp_path / "depth.png")
    assert ui.Image(str(tmp_path / "depth.png")).pixels[0, 0].tolist() == [128, 128, 128, 255]


def test_a_bad_picture_is_named_and_the_old_one_stays(tmp_path):
    Image.fromarray(np.random.default_rng(0).integers(255, size=(64, 64), dtype=np.uint8)).save(
        tmp_path / "cut.png"
    )
    (tmp_path / "cut.png").write_bytes((tmp_path / "cut.png").read_bytes()[:900])
    image = ui.Image(RGB)
    for source, message in [
        (tmp_path / "cut.png", "cut.png cannot be read"),
        (tmp_path / "absent.png", "no image file"),
        (np.zeros((3, 9, 9)), "channels last"),
        (np.full((2, 2), 999), "from 0 to 255"),
        (np.zeros((1, 20_000)), "at most"),
    ]:
        with pytest.raises((ValueError, OSError), match=message):
            image.update(source)
    assert np.array_equal(image.pixels[..., :3], RGB)


@pytest.mark.gl
def test_an_image_is_upright_keeps_its_proportions_and_is_replaced_live(user):
    image = ui.Image(RGB, height=300)
    show(user, image, place=(0, 1.6, -0.5), width=600)
    for picture, (x, y) in ((RGB, (0, 0)), (RGB[::-1, ::-1], (1, 1))):
        image.update(picture)
        left, top, right, bottom = extent_of(mask_of(user.screenshot(size=(320, 180)), (255, 0, 0)))
        assert (left >= 160, top >= 90) == (x, y)
        assert right - left == pytest.approx(bottom - top, abs=1)
