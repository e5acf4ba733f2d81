import dataclasses

import numpy as np
import pytest

import raygrip as rg
from raygrip.render.plugin import Rendering

from .conftest import AHEAD, color_at, shot

pytestmark = pytest.mark.gl

PLANE = rg.Mesh.plane(1)
LEFT, RIGHT = AHEAD - (0.25, 0, 0), AHEAD + (0.25, 0, 0)  # noqa: RUF005
HALVES = np.array([[0.0, 1.0]])


@pytest.fixture
def seen(user):
    """The colours of the left and right of a plane."""
    user.app.world.insert_resource(rg.Environment(shadows=False, sun=(0.6, 0.4, 0.7)))
    plane = user.app.spawn(rg.Transform(AHEAD))

    def look(mesh=PLANE, color="grey", **options):
        plane.insert(mesh, rg.Material(color, **options))
        return np.array([color_at(user, LEFT), color_at(user, RIGHT)])

    return look


def near(one, other):
    return np.abs(np.subtract(one, other)).max() <= 2


def test_a_normal_map_shades_as_real_normals_do_however_the_uvs_lie(seen):
    tilt = np.array([0.48, 0.36, 0.8])
    picture, (u, v) = np.full((1, 1, 3), tilt / 2 + 0.5), PLANE.uvs.T
    for uvs, normal in [((u, v), tilt), ((-u, v), tilt * (-1, 1, 1)), ((v, -3 * u), (0.36, -0.48, 0.8))]:
        mapped = rg.Mesh(PLANE.vertices, PLANE.faces, uvs=np.transpose(uvs))
        real = rg.Mesh(PLANE.vertices, PLANE.faces, normals=np.tile(normal, (len(u), 1)))
        assert near(seen(mapped, normal_map=picture), seen(real))
        assert not near(seen(real), seen())
    assert near(seen(normal_map=picture, normal_scale=0), seen())


def test_maps_of_numbers_are_linear_and_read_from_their_channels(seen):
    packed = rg.Texture(np.full((1, 1, 3), (1, 0.4, 0.6)))
    mapped = seen(roughness=1, metallic=1, roughness_map=packed, metallic_map=packed, texture=packed)
    assert near(mapped, seen(roughness=0.4, metallic=0.6, texture=packed))
    assert not near(mapped, seen(roughness=1, metallic=1, texture=packed))


def test_specular_and_glossiness_can_make_the_same_metal(seen):
    gold = rg.Texture(np.full((1, 1, 4), (1, 0.8, 0.2, 0.6)))
    metal = seen(color=(1, 0.8, 0.2), metallic=1, roughness=0.4)
    assert near(seen(color="black", specular="white", specular_map=gold, roughness=0), metal)


def test_metal_mirrors_a_sky_with_contrast(user):
    ball = user.app.spawn(rg.Mesh.sphere(0.5), rg.Transform(AHEAD))
    spreads = []
    for metallic in (0, 1):
        ball.insert(rg.Material(metallic=metallic, roughness=0.2))
        spreads.append(np.ptp(shot(user)[95, 145:175, 1]))
    assert spreads[1] > 80 > 2 * spreads[0]


def test_occlusion_darkens_by_its_strength(seen):
    dark, half = (
        seen(occlusion_map=rg.Texture(HALVES, smooth=False), occlusion_strength=each) for each in (1, 0.5)
    )
    assert near(dark[1], seen()[1])
    assert (dark[0] + 5 < half[0]).all() and (half[0] + 5 < seen()[0]).all()


def test_emission_follows_its_map_its_uvs_and_its_updates(seen):
    glow = rg.Texture(HALVES, smooth=False, repeat=("mirror", False))
    mesh = rg.Mesh(PLANE.vertices, PLANE.faces, uvs=PLANE.uvs, second_uvs=1 - PLANE.uvs)

    def reds(**transform):
        places = {"emissive_map": rg.UvTransform(**transform)}
        options = {"emissive": "red", "emissive_strength": 0.216, "emissive_map": glow, "specular": "black"}
        return seen(mesh, "black", roughness=1, uv_transforms=places, **options)[:, 0]

    assert near(reds(), [0, 128])
    assert near(reds(uv_set=1), [128, 0])
    assert near(reds(offset=(1, 0)), [128, 0])  # mirrored
    assert near(reds(angle_deg=90, offset=(0.25, 0)), [128, 128])
    glow.update(1 - HALVES)
    assert near(reds(angle_deg=90, offset=(0.25, 0)), [0, 0])


def test_maps_leave_the_card_with_their_material(user, seen):
    seen(texture=(both := rg.Texture(HALVES)), normal_map=both)
    textures = user.app.world.resource(Rendering).renderer.uploads.textures
    assert textures.nbytes == 16
    seen()
    assert textures.nbytes == 0


def test_a_mapped_mesh_casts_a_shadow_with_its_holes(user):
    user.app.world.insert_resource(rg.Environment(sun=(0, 1, 0), grid=False))
    spots = (-0.4, 0, -4), (0.4, 0, -4)
    roof = user.app.spawn(rg.Transform((0, 3, -4)))
    lit = color_at(user, spots[0]).sum()
    holes = rg.Texture(np.repeat(HALVES[..., None], 4, 2), smooth=False)
    flipped = {"texture": rg.UvTransform(scale=-1, offset=(1, 1))}
    shadows = []
    for options in ({}, {"texture": holes}, {"texture": holes, "uv_transforms": flipped}):
        material = rg.Material(emissive="red", alpha_cutoff=0.5 if options else None, **options)
        roof.insert(rg.Mesh.plane(2, facing=(0, 1, 0)), material)
        shadows.append([bool(color_at(user, spot).sum() < lit - 40) for spot in spots])
    assert shadows[0] == [True, True] and shadows[1] == shadows[2][::-1] != shadows[2]


@pytest.mark.parametrize(
    "shape", [PLANE, rg.Lines([(-1, 0, 0), (1, 0, 0)], width=0.1), rg.PointCloud([(0, 0, 0)], size=0.2)]
)
def test_what_is_on_top_shows_through_a_wall(user, shape):
    user.app.spawn(PLANE, rg.Material("blue", unlit=True), rg.Transform((0, 1.6, -1)))
    mark = user.app.spawn(shape, rg.Material("red", unlit=True, on_top=True), rg.Transform(AHEAD))
    assert color_at(user, AHEAD).tolist() == [255, 0, 0]
    mark.insert(mark[rg.Material].replace(on_top=False))
    assert color_at(user, AHEAD).tolist() == [0, 0, 255]


def quarters(kind):
    """Behind, left, ahead and right are white, red, green and blue."""
    colors = np.repeat([(1, 1, 1), (1, 0, 0), (0, 1, 0), (0, 0, 1)], 16, axis=0)
    picture = np.tile(np.roll(colors, -8, axis=0), (32, 1, 1))
    return picture * 0.216 if kind is float else (picture * 128).astype(np.uint8)


@pytest.mark.parametrize("kind", [float, int])
def test_an_image_is_the_sky_the_light_and_the_reflections(user, kind):
    ball = rg.Mesh.sphere(0.5, subdivisions=4)
    plain, world = rg.Environment(shadows=False), user.app.world
    entity = user.app.spawn(ball, rg.Material(metallic=1, roughness=0), rg.Transform(AHEAD))
    world.insert_resource(plain)
    before, sky = shot(user), (0.8, 2, -2)
    made = world.insert_resource(dataclasses.replace(plain, image=quarters(kind), sun=(0, -1, 0)))
    assert near(color_at(user, sky), (0, 128, 0))
    sides = [AHEAD + offset for offset in ((-0.31, 0, 0.39), (0, 0, 0.5), (0.31, 0, 0.39))]
    assert near([color_at(user, side) for side in sides], [(128, 0, 0), (128, 128, 128), (0, 0, 128)])
    entity.insert(rg.Material(roughness=1))
    left, _, right = (color_at(user, side) for side in sides)
    assert left[0] > left[2] + 10 and right[2] > right[0] + 10
    world.insert_resource(dataclasses.replace(made, yaw_deg=90, brightness=0.235))
    assert near(color_at(user, sky), (0, 0, 64))
    entity.insert(rg.Material(metallic=1, roughness=0))
    world.insert_resource(plain)
    assert np.array_equal(shot(user), before)


def test_a_large_sky_is_sent_over_several_running_frames(user):
    shot(user)
    rendering = user.app.world.resource(Rendering)
    paint, sent = rendering.renderer.paint, []
    rendering.renderer.paint = lambda views, running: paint(views, running=True)
    shot(user)
    user.app.world.insert_resource(rg.Environment(image=np.full((1024, 2048), 128, np.uint8), shadows=False))
    for _ in range(6):
        assert near(color_at(user, AHEAD), [128] * 3)
        sent.append(rendering.stats.uploaded_bytes)
    assert max(sent) < 4e6 < 8e6 < sum(sent) and sent[-1] < 1e4
