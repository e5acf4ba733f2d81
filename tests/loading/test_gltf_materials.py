import dataclasses
import math
import pickle

import numpy as np
import pytest

import raygrip as rg

from .files import PICTURE, TRIANGLE, Gltf, part, parts

MAP = {"index": 0}


def moved(**transform):
    return {"extensions": {"KHR_texture_transform": transform}}


def test_every_map_is_read_with_its_factor(load, warnings):
    file = Gltf().textured(
        normalTexture=MAP | {"scale": 2},
        occlusionTexture=MAP | {"strength": 0.5},
        emissiveTexture=MAP,
        emissiveFactor=(1, 0.214, 0),
        extensions={"KHR_materials_emissive_strength": {"emissiveStrength": 5}},
    )
    file.json["materials"][0]["pbrMetallicRoughness"]["metallicRoughnessTexture"] = MAP
    made = part(load("a.glb", file.glb()))[rg.Material]
    maps = made.normal_map, made.occlusion_map, made.emissive_map, made.roughness_map, made.metallic_map
    assert set(maps) == {made.texture} and np.array_equal(made.texture.pixels[..., :3], PICTURE[..., :3])
    assert (made.normal_scale, made.occlusion_strength, made.emissive_strength) == (2, 0.5, 5)
    assert (made.roughness, made.metallic) == (1, 1)
    assert made.emissive == pytest.approx((1, 0.5, 0, 1), abs=1e-3)
    assert warnings() == []
    assert made.replace(color="red") == dataclasses.replace(made, color="red") != rg.Material("red")
    assert pickle.loads(pickle.dumps(made)).normal_scale == 2


def test_specular_glossiness_comes_before_its_fallback(load):
    older = {"specularFactor": (1, 0, 0), "glossinessFactor": 0.75, "specularGlossinessTexture": MAP}
    file = Gltf().textured(extensions={"KHR_materials_pbrSpecularGlossiness": older})
    made = part(load("a.glb", file.glb()))[rg.Material]
    assert (made.texture, made.specular, made.roughness) == (None, (1, 0, 0, 1), 0.25)
    assert np.array_equal(made.specular_map.pixels, PICTURE)


def test_samplers(load):
    file = Gltf().textured().textured(sampler={"wrapS": 33071, "wrapT": 33071, "magFilter": 9728})
    file.textured(sampler={"wrapS": 33648, "minFilter": 9729}).textured(sampler={"wrapT": 33071})
    textures = [entity[rg.Material].texture for entity in parts(load("a.glb", file.glb()))]
    assert [(each.repeat, each.smooth, each.mipmaps) for each in textures] == [
        (True, True, True),
        (False, False, True),
        (("mirror", True), True, False),
        ((True, False), True, True),
    ]


def test_a_transform_that_all_maps_share_goes_into_the_uvs(load):
    place = moved(scale=(2, 3), offset=(0.5, 0), rotation=math.pi / 2)
    entity = part(load("a.glb", Gltf().textured(reference=place, normalTexture=MAP | place).glb()))
    assert np.allclose(entity[rg.Mesh].uvs, [[0.5, 0], [0.5, -2], [3.5, 0]])
    assert entity[rg.Material].uv_transforms == ()


def test_each_map_may_have_its_own_set_and_transform(load):
    file = Gltf().textured(normalTexture=MAP | moved(scale=(2, 3)), occlusionTexture=MAP | {"texCoord": 1})
    file.json["meshes"][0]["primitives"][0]["attributes"]["TEXCOORD_1"] = file.accessor(TRIANGLE[:, :2] / 2)
    entity = part(load("a.glb", file.glb()))
    assert np.array_equal(entity[rg.Mesh].uvs, 2 * entity[rg.Mesh].second_uvs)
    assert dict(entity[rg.Material].uv_transforms) == {
        "normal_map": rg.UvTransform(scale=(2, 3)),
        "occlusion_map": rg.UvTransform(uv_set=1),
    }


def test_a_missing_map_leaves_neither_metal_nor_glow(load):
    file = Gltf().textured({"uri": "gone.png"}, emissiveTexture=MAP, emissiveFactor=(1, 1, 1))
    file.json["materials"][0]["pbrMetallicRoughness"]["metallicRoughnessTexture"] = MAP
    assert part(load("a.glb", file.glb()))[rg.Material] == rg.Material()


def test_what_is_left_out_is_named_in_one_warning(load, warnings):
    file = Gltf().textured(extensions={"KHR_materials_clearcoat": {}, "KHR_materials_unlit": {}})
    load("a.glb", file.textured(extensions={"KHR_materials_transmission": {}}).glb())
    (warning,) = warnings()
    assert warning.endswith("drawn without KHR_materials_clearcoat, KHR_materials_transmission.")


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ({"uv_transforms": {"normalmap": rg.UvTransform()}}, "normal_map"),
        ({"uv_transforms": rg.UvTransform()}, "is a dict"),
        ({"normalmap": None}, "unexpected keyword.*normal_map"),
        ({"opacity": 0.3}, "Give the colour an alpha"),
        ({"emissive_strength": -1}, "emissive_strength"),
        ({"emissive": "cyna"}, "emissive"),
        ({"normal_scale": math.nan}, "normal_scale"),
    ],
)
def test_a_bad_option_is_named(option, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        rg.Material(**option)
