import copy
import random
import sys
import tracemalloc

import numpy as np
import pytest
from pytest import approx

import raygrip as rg

from .files import SQUARE, TRIANGLE, Gltf, part, parts, world_points
from .rigs import QUARTER, STRIP, STRIP_FACES, animate, arm, face, floats, triangle
from .test_fuzz import ROUNDS

INSTANCING, DRACO, MESHOPT = (
    "EXT_mesh_gpu_instancing",
    "KHR_draco_mesh_compression",
    "EXT_meshopt_compression",
)


def instanced():
    file = triangle(translation=[0, 0, 1])
    places = {
        "TRANSLATION": floats(file, [(0, 0, 0), (5, 0, 0)]),
        "ROTATION": floats(file, [(0, 0, 0, 1), QUARTER]),
    }
    file.json["nodes"][0]["extensions"] = {INSTANCING: {"attributes": places}}
    return file


def with_draco():
    draco, file = pytest.importorskip("DracoPy"), arm(rotation=QUARTER)
    weights = np.array([(255, 0, 0, 0), (100, 100, 0, 0), (0, 255, 0, 0)], "u1").repeat(2, axis=0)
    extra = {5: np.tile(np.array([0, 1, 0, 0], "u1"), (6, 1)), 6: weights}
    data = draco.encode(STRIP, STRIP_FACES.reshape(-1, 3), quantization_bits=20, generic_attributes=extra)
    position = draco.decode(data).get_attribute_by_type(draco.AttributeType.POSITION)["unique_id"]
    ids, primitive = (
        {"POSITION": position, "JOINTS_0": 5, "WEIGHTS_0": 6},
        file.json["meshes"][0]["primitives"][0],
    )
    del primitive["attributes"]["NORMAL"]
    for index in (*primitive["attributes"].values(), primitive["indices"]):
        del file.json["accessors"][index]["bufferView"]
    primitive["extensions"] = {DRACO: {"bufferView": file.view(data), "attributes": ids}}
    return file


def with_meshopt():
    meshopt, file = pytest.importorskip("meshopt"), Gltf(extensionsRequired=[MESHOPT])
    file.mesh(SQUARE, indices=file.accessor(faces := np.array([0, 1, 2, 0, 2, 3], "u4")))
    for view, values, mode in ((0, faces, "TRIANGLES"), (1, SQUARE, "ATTRIBUTES")):
        sizes = len(values), values[0].nbytes
        packed = file.view(bytes(meshopt.encode_gltf_buffer(values, mode)))
        how = file.json["bufferViews"][packed] | {"count": sizes[0], "byteStride": sizes[1], "mode": mode}
        file.json["bufferViews"][view] |= {"buffer": 1, "byteOffset": 0, "extensions": {MESHOPT: how}}
    file.more_buffers = [{"byteLength": 48, "extensions": {MESHOPT: {"fallback": True}}}]
    return file


def test_instances_share_a_mesh(load):
    first, second = parts(model := load("a.glb", instanced().glb()))
    assert first[rg.Mesh] is second[rg.Mesh]
    assert world_points(model)[3:] == approx(np.array([(5, 0, 1), (5, 1, 1), (4, 0, 1)]), abs=1e-6)


def test_draco_with_a_skin(load):
    bounds = load("a.glb", with_draco().glb())[rg.GlobalTransform].bounds
    assert bounds == approx(np.array([(-1, 0, 0), (0.2, 1.2, 0)]), abs=1e-4)


def test_draco_that_holds_far_more_than_it_declares_is_refused(load):
    draco, file = pytest.importorskip("DracoPy"), triangle()
    packed = file.view(
        draco.encode(np.indices((40, 40, 40), "f4").reshape(3, -1).T.copy(), quantization_bits=6)
    )
    del file.json["accessors"][0]["bufferView"]
    primitives = file.json["meshes"][0]["primitives"]
    primitives[0] |= {"mode": 0, "extensions": {DRACO: {"bufferView": packed, "attributes": {"POSITION": 0}}}}
    primitives *= 100
    with pytest.raises(ValueError, match="counts would unpack"):
        load("a.glb", file.glb())


def test_meshopt(load):
    mesh = part(load("a.glb", with_meshopt().glb()))[rg.Mesh]
    assert (mesh.vertices == SQUARE).all() and np.sort(mesh.faces).tolist() == [[0, 1, 2], [0, 2, 3]]


@pytest.mark.parametrize("module", ["DracoPy", "meshopt"])
def test_a_missing_extra_gives_its_command(load, monkeypatch, module):
    text = (with_draco() if module == "DracoPy" else with_meshopt()).text()
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(ImportError, match=f'pip install "{module}'):
        load("a.gltf", text)


def test_a_second_set_of_uvs(load):
    file = Gltf()
    file.mesh(attributes={"TEXCOORD_0": TRIANGLE[:, :2], "TEXCOORD_1": TRIANGLE[:, 1:]})
    assert (part(load("a.glb", file.glb()))[rg.Mesh].second_uvs == TRIANGLE[:, 1:]).all()


def test_one_warning_names_all_that_is_left_out(load, warnings):
    extensions = {"KHR_lights_punctual": {"light": 0}, "KHR_node_visibility": {"visible": False}}
    file = triangle(camera=0, extensions=extensions)
    file.json["extensionsUsed"] = ["ACME_magic", *extensions]
    assert not load("a.glb", file.glb()).find("thing").visible
    (warning,) = warnings()
    assert warning.endswith("without ACME_magic, its cameras, its lights.")


def test_a_required_kind_of_material_is_named(load, warnings):
    file = Gltf(materials=[{"extensions": {"KHR_materials_transmission": {}}}])
    file.json["extensionsRequired"] = ["KHR_materials_transmission"]
    file.mesh(material=0)
    load("a.glb", file.glb())
    assert warnings()[0].endswith("without KHR_materials_transmission.")


def test_a_cutoff_above_one_cuts_everything_out(load):
    file = Gltf(materials=[{"alphaMode": "MASK", "alphaCutoff": 1.1}])
    file.mesh(material=0)
    material = part(load("a.glb", file.glb()))[rg.Material]
    assert material.color.alpha < material.alpha_cutoff


def test_an_index_may_be_written_as_a_float(load):
    assert parts(load("a.gltf", arm().text().replace(": 0", ": 0.0").replace('"count": 6', '"count": 6e0')))


def changed(file, *path):
    *keys, last, value = path
    item = file.json
    for key in keys:
        item = item[key]
    item[last] = value
    return file


def endless_instances():
    file = instanced()
    for accessor in file.json["accessors"][1:]:
        accessor["count"] = 10**6
        del accessor["bufferView"]
    return file


BAD = {
    r"inf in the matrix of node 0 \('thing'\)": triangle(matrix=[np.inf] * 16),
    "None in the matrix of node 0": triangle(matrix=[None] * 16),
    r"1e\+300 in the matrix of node 0": triangle(matrix=[1e300] * 16),
    "nan in the scale of node 0": triangle(scale=[1, np.nan, 1]),
    "nan in the weights of node 0": face(weights=[np.nan, 0]),
    "times of animation 0 is not finite": animate(triangle(), 0, "scale", [np.inf], [(1, 1, 1)]),
    "values of animation 0 is not finite": animate(triangle(), 0, "scale", [0], [(1, np.nan, 1)]),
    "times of animation 0 go backwards": animate(triangle(), 0, "scale", [1, 0], [(1, 1, 1)] * 2),
    "3 numbers for 2 keys": animate(triangle(), 0, "scale", [0, 1], [(1, 1, 1)]),
    "number 1 of its 1 joints": changed(arm(), "skins", 0, "joints", [0]),
    "meshes by '0', which is not a whole number": changed(triangle(), "nodes", 0, "mesh", "0"),
    "count is -3": changed(triangle(), "accessors", 0, "count", -3),
    "too short for 30,000,000 rows": changed(triangle(), "accessors", 0, "count", 3 * 10**7),
    "counts would unpack": changed(
        triangle(), "accessors", 0, {"count": 9**8, "type": "VEC3", "componentType": 5126}
    ),
    "more than 200 times its size": endless_instances(),
    "needs glTF version 2.1": changed(triangle(), "asset", "minVersion", "2.1"),
}


@pytest.fixture
def little_memory(load):
    """The test fails if Python and numpy ever hold 5 MB more than before it."""
    load("good.glb", arm().glb()).despawn()
    tracemalloc.start()
    yield
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5_000_000


@pytest.mark.parametrize("cause", BAD)
def test_refusals_take_no_memory(load, little_memory, cause):
    with pytest.raises(ValueError, match=rf"a\.glb.*{cause}"):
        load("a.glb", BAD[cause].glb())


ODD = [-1, 0, 1, 2, 3, 0.5, 2**31, 10**30, 1e308, np.nan, "0", "VEC4", 5121, None, True, [], {}, [0, 0], ...]


def places_in(item):
    for key, value in item.items() if isinstance(item, dict) else enumerate(item):
        yield item, key
        if isinstance(value, dict | list):
            yield from places_in(value)


def damage(file, chance):
    file = copy.deepcopy(file)
    for _ in range(chance.randint(1, 2)):
        if chance.random() < 0.3:
            at = chance.randrange(len(file.data) - 4)
            noise = chance.choice(
                [chance.randbytes(4), b"\0\0\x80\x7f", b"\xff\xff\x7f\x7f", bytes(4), b"\xff" * 4]
            )
            file.data = file.data[:at] + noise + file.data[at + 4 :]
            continue
        item, key = chance.choice(list(places_in(file.json)))
        item[key] = copy.copy(chance.choice(ODD))
        if item[key] is ...:
            del item[key]
    whole = file.glb()
    return whole[: chance.randrange(len(whole))] if chance.random() < 0.1 else whole


SEEDS = {
    "skin": lambda: arm(targets=True),
    "morph": lambda: animate(face(), 0, "weights", [0, 1], [0, 1] * 6, "CUBICSPLINE"),
    "instances": instanced,
    "draco": with_draco,
    "meshopt": with_meshopt,
}


@pytest.mark.parametrize("kind", SEEDS)
def test_a_damaged_file_is_refused_or_works(app, load, little_memory, kind):
    file, chance, loaded = SEEDS[kind](), random.Random(kind), 0
    for _ in range(ROUNDS):
        try:
            model = load("a.glb", damage(file, chance), fit=1)
        except ValueError as error:
            assert "a.glb cannot be loaded" in str(error)
            continue
        if animations := model.get(rg.Animations):
            animations.time = 0.4
        list(app.raycast((0, 0, 5), (0, 0, -1)))
        assert np.isfinite(model[rg.GlobalTransform].bounds).all()
        model.despawn()
        loaded += 1
    assert 0 < loaded < ROUNDS
