import numpy as np
import pytest
from PIL import Image

from raygrip import ui
from raygrip.ui.engine.panel_state import PanelState
from raygrip.ui.painter import LINE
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


def lines_of(plot):
    quads = plot.entity.parent[PanelState].paint().quads
    return quads[quads[:, 15] == LINE]


def test_a_plot_keeps_the_latest_samples_and_draws_them_to_scale(user):
    plot = ui.Plot(min=0, max=10, capacity=3, padding=0, width=300, height=200)
    show(user, plot, padding=0, border_width=0)
    for value in (9, 0, 10, 5):
        plot.append(value)
    assert plot.values.tolist() == [[0], [10], [5]]
    first, second = lines_of(plot)
    assert (first[1], second[1], second[1] + second[3], second[0] + second[2]) == pytest.approx(
        (200, 0, 100, 300)
    )


def test_a_long_series_is_thinned_without_losing_a_spike_and_gaps_stay_open(user):
    plot = ui.Plot(min=0, max=1, padding=0, width=300, height=200)
    show(user, plot, padding=0, border_width=0)
    values = np.zeros(200_000)
    values[123_457] = 1
    plot.update(values)
    assert len(lines_of(plot)) < 700
    assert lines_of(plot)[:, 1].min() == 0
    plot.update([0, 1, np.nan, 1, 0, np.inf], x=[0, 1, 2, 3, 7, 8])
    assert len(lines_of(plot)) == 2


@pytest.mark.parametrize("limits", [{}, {"min": 5}, {"max": -5}])
@pytest.mark.parametrize(
    "values", [[], [3], [0, 0], [np.nan] * 2, [1e-200, 2e-200], [-1e308, 1e308], [1e9, 1e9 + 1e-3]]
)
def test_a_plot_draws_whatever_its_data(user, values, limits):
    plot = ui.Plot(["a"], **limits)
    panel = show(user, plot)
    plot.update(values)
    quads = panel.entity[PanelState].paint().quads
    assert np.isfinite(quads).all()
    assert 4 < len(quads) < 200


def test_a_plot_names_a_wrong_number_of_lines():
    with pytest.raises(ValueError, match=r"\(n, 2\)"):
        ui.Plot(["a", "b"]).append(1)


@pytest.mark.parametrize("count", [1, 5, 200_001])
def test_a_sample_between_gaps_is_a_dot(user, count):
    plot = ui.Plot(min=0, max=1, padding=0, width=300, height=200)
    show(user, plot, padding=0, border_width=0)
    values = np.full(count, np.nan)
    values[-1] = 0.25
    plot.update(values)
    (dot,) = (quad for quad in lines_of(plot) if quad[12] == 6)
    assert dot[1] == pytest.approx(150)
    assert count == 1 or dot[0] == pytest.approx(300, abs=1)


def test_a_plot_says_what_to_do_with_misplaced_or_unsorted_data():
    for data in (np.arange(3.0), lambda: [1, 2]):
        with pytest.raises(TypeError, match="Pass the data to its update"):
            ui.Plot(data)
    with pytest.raises(ValueError, match="argsort"):
        ui.Plot().update([1, 2], x=[2, 1])
