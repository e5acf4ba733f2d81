import struct

import numpy as np
import pytest

import raygrip as rg

from .files import PICTURE, outline, part, parts, png, signed_areas, world_points
from .more_files import SQUARE_NODE, dae, model_3mf, three_mf

TEXTURED = '<diffuse><texture texture="wood" texcoord="UV"/></diffuse>'


@pytest.mark.parametrize(
    ("asset", "corner"),
    [
        ("", (1, 1, 2)),
        ('<unit name="inch" meter="0.0254"/><up_axis>Z_UP</up_axis>', (0.0254, 0.0508, -0.0254)),
        ("<up_axis>X_UP</up_axis>", (-1, 1, 2)),
        ('<unit meter="0,5"/><up_axis>\n  z_up\n</up_axis>', (0.5, 1, -0.5)),
    ],
)
def test_dae_is_in_metres_and_upright_under_a_plain_root(load, asset, corner):
    root = load("a.dae", dae(asset=asset))
    assert outline(root) == ("a", [("plate", [(None, [])])])
    assert np.array_equal(root[rg.GlobalTransform].matrix, np.eye(4))
    assert part(root)[rg.GlobalTransform].to_world((1, 1, 0)) == pytest.approx(corner)
    assert signed_areas(part(root)[rg.Mesh]).tolist() == [0.5, 0.5]
    assert part(root)[rg.Material].color == (1, 0, 0, 1)


@pytest.mark.parametrize(
    ("transform", "corner"),
    [
        ("<rotate>0 0 2 90</rotate>", (-1, 1, 0)),
        ("<rotate>0 0 0 90</rotate>", (1, 1, 0)),
        ("<translate>0,5 5000000,01 0</translate><scale>2 3 4</scale>", (2.5, 5000003.01, 0)),
        ("<lookat>1 2 3  0 2 3  0 1 0</lookat>", (1, 3, 2)),
    ],
)
def test_dae_transforms(load, transform, corner):
    root = load("a.dae", dae().replace("<translate>0 0 2</translate>", transform))
    assert part(root)[rg.GlobalTransform].to_world((1, 1, 0)) == pytest.approx(corner, abs=1e-6)


@pytest.mark.parametrize(
    ("numbers", "accessor"),
    [
        ("0 0 0 1 0 0 5000000.01 1 0 0 1 0", 'stride="3"'),
        ("0 0 0 1,0 0 0 5000000,01 1 0 0 1 0", 'stride="3"'),
        ("9 0 0 0 9 1 0 0 9 5000000.01 1 0 9 0 1 0", 'stride="4" offset="1"'),
    ],
)
def test_dae_positions_are_exact_however_they_are_stored(load, numbers, accessor):
    text = dae().replace("0 0 0 1 0 0 1 1 0 0 1 0", numbers).replace('stride="3"', accessor)
    vertices = part(load("a.dae", text))[rg.Mesh].vertices
    assert vertices.tolist() == [[0, 0, 0], [1, 0, 0], [5000000.01, 1, 0], [0, 1, 0]]


def test_a_dae_mesh_outlives_its_empty_and_unsupported_primitives(load, warnings):
    given = '<input semantic="VERTEX" source="#v" offset="0"/>'
    more = f'<triangles count="0">{given}</triangles><linestrips count="1">{given}<p>0 1 2</p></linestrips>'
    assert len(part(load("a.dae", dae().replace("</mesh>", more + "</mesh>")))[rg.Mesh].faces) == 2
    assert ["line strips" in warning for warning in warnings()] == [True]


def test_textures_of_collada_1_5_with_a_third_coordinate(load, tmp_path, warnings):
    (tmp_path / "old wood.png").write_bytes(png())
    sampler = (
        '<newparam sid="s"><sampler2D><instance_image url="#wood"/></sampler2D></newparam><technique sid'
    )
    text = dae(effect=TEXTURED.replace("wood", "s")).replace("<technique sid", sampler)
    text = text.replace("<init_from>", "<init_from><ref>").replace("</init_from>", "</ref></init_from>")
    text = text.replace("0 0 1 0.25", "0 0 0 1 0.25 0").replace('stride="2">', 'stride="3"><param name="U"/>')
    entity = part(load("a.dae", text))
    assert np.array_equal(entity[rg.Material].texture.pixels, PICTURE)
    assert entity[rg.Mesh].uvs.tolist() == [[0, 1], [1, 0.75], [1, 0.75], [0, 1]]
    assert warnings() == []


def test_xml_that_only_claims_to_be_utf_16(load):
    assert load("a.dae", dae().replace("utf-8", "utf-16").replace("plate", "é")).children[0].name == "é"


def test_dae_textures(load, tmp_path, warnings):
    (tmp_path / "old wood.png").write_bytes(png())
    entity = part(load("a.dae", dae(effect=TEXTURED + "<emission><color>0 1 0 1</color></emission>")))
    assert np.array_equal(entity[rg.Material].texture.pixels, PICTURE)
    assert entity[rg.Material].emissive == (0, 1, 0, 1)
    assert entity[rg.Mesh].uvs.tolist() == [[0, 1], [1, 0.75], [1, 0.75], [0, 1]]
    assert warnings() == []


@pytest.mark.parametrize(
    ("mode", "color", "amount", "opacity"),
    [("A_ONE", "0 0 0 0.5", 0.5, 0.25), ("RGB_ZERO", "1 1 1 1", 0.25, 0.75), ("A_ONE", "1 1 1 1", 0, 1)],
)
def test_dae_opacity(load, mode, color, amount, opacity):
    effect = f'<transparent opaque="{mode}"><color>{color}</color></transparent>'
    effect += f"<transparency><float>{amount}</float></transparency>"
    assert part(load("a.dae", dae(effect=effect)))[rg.Material].color[3] == opacity


def test_a_broken_dae_material_leaves_its_shape(load, warnings):
    root = load("a.dae", dae().replace('url="#fx"', 'url="#lost"'))
    assert part(root)[rg.Material].color == (1, 1, 1, 1)
    assert len(warnings()) == 1


def test_dae_instances_share_their_mesh_and_may_shear(load):
    scene = '<node><matrix>1 1 0 0 0 1 0 0 0 0 1 0 0 0 0 1</matrix><instance_node url="#n"/></node>'
    root = load("a.dae", dae(scene * 2, library=f'<node id="n">{SQUARE_NODE}</node>'))
    first, second = parts(root)
    assert first[rg.Mesh] is second[rg.Mesh]
    assert world_points(root) == pytest.approx(np.array([(0, 0, 2), (1, 0, 2), (2, 1, 2), (1, 1, 2)] * 2))


@pytest.mark.parametrize(
    ("declared", "name"), [("windows-1251", "Корпус"), ("gbk", "Корпус"), ("utf-8", r"\xca")]
)
def test_xml_is_read_in_the_encoding_that_it_declares(load, declared, name):
    text = "\n" + dae().replace("utf-8", declared).replace("plate", "Корпус")
    root = load("a.dae", text.encode("cp1251" if declared == "utf-8" else declared))
    assert root.children[0].name.startswith(name)


def test_3mf_is_in_metres_and_upright_with_its_colours(load):
    pair = '<component objectid="2"/><component objectid="2" transform="0 1 0 -1 0 0 0 0 1 0 0 3"/>'
    objects = f'<object id="3" name="pair"><components>{pair}</components></object>'
    root = load("Pièce.3mf", three_mf(model_3mf(objects, '<item objectid="3"/>')))
    assert outline(root)[1] == [("pair", [("plate", [(None, [])])] * 2)]
    assert parts(root)[1][rg.GlobalTransform].to_world((1, 2, 0)) == pytest.approx((-0.02, 0.03, -0.01))
    assert parts(root)[0][rg.Mesh].colors.tolist() == [[255, 0, 0, 255]] * 3 + [[0, 0, 255, 255]] * 3


def doubling_dae():
    levels = (f'<node id="n{n + 1}">' + f'<instance_node url="#n{n}"/>' * 2 + "</node>" for n in range(40))
    return dae(
        '<node><instance_node url="#n40"/></node>',
        library=f'<node id="n0">{SQUARE_NODE}</node>{"".join(levels)}',
    )


def doubling_3mf():
    twice = (f'<component objectid="{n}"/>' * 2 for n in range(2, 42))
    levels = (
        f'<object id="{n}"><components>{parts}</components></object>' for n, parts in enumerate(twice, 3)
    )
    return three_mf(model_3mf("".join(levels), '<item objectid="42"/>'))


def zip_bomb(*, lying):
    content = three_mf(model_3mf() + " " * 21_000_000)
    true_size = struct.pack("<I", len(model_3mf()) + 21_000_000)
    return content.replace(true_size, struct.pack("<I", 900)) if lying else content


LAUGHS = '?><!DOCTYPE a [<!ENTITY a "ha"><!ENTITY b "&a;&a;&a;&a;">]>'


@pytest.mark.parametrize(
    ("name", "write", "cause"),
    [
        ("a.dae", lambda: dae()[:-30], "truncated"),
        ("a.dae", lambda: dae().replace("?>", LAUGHS), "DOCTYPE"),
        ("a.dae", lambda: dae().replace("?>", '?><!DOCTYPE a SYSTEM "a.dtd">'), "DOCTYPE"),
        ("a.dae", lambda: dae().replace("utf-8", "zlib"), "XML is invalid"),
        ("a.dae", lambda: dae("<node>" * 300 + "</node>" * 300), "200 deep"),
        ("a.dae", doubling_dae, "limit is 200,000"),
        ("a.dae", lambda: dae().replace("3 0</p>", "4 0</p>"), "damaged"),
        ("a.dae", lambda: dae().replace("3 0</p>", "-1 0</p>"), "number -1 of its 4"),
        ("a.dae", lambda: dae().replace("<vcount>4", "<vcount>2000000000"), "faces that it declares"),
        ("a.dae", lambda: dae().replace("0 0 2", "0 0 inf"), "matrix of plate is not finite"),
        ("a.dae", lambda: dae(asset='<unit name="mm" meter="mm"/>'), "Write a length"),
        ("a.dae", lambda: dae().replace("0 0 2", "0 2"), "<translate> of plate is '0 2'"),
        ("a.dae", lambda: dae().replace("1 1 0 0 1 0", "1 nan 0 0 1 0"), "must be finite"),
        ("a.3mf", lambda: three_mf(model_3mf())[:-30], "truncated"),
        ("a.3mf", lambda: three_mf(model_3mf().replace('v3="3"', 'v3="4"')), "damaged"),
        ("a.3mf", doubling_3mf, "limit is 200,000"),
        ("a.3mf", lambda: zip_bomb(lying=False), "unpacks to 21,"),
        ("a.3mf", lambda: zip_bomb(lying=True), "Bad CRC"),
    ],
)
def test_refusals(load, name, write, cause):
    with pytest.raises(ValueError, match=f"{name}.*{cause}"):
        load(name, write())
