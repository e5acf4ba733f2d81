"""Writes scans, COLLADA, 3MF and URDF files."""

import io
import struct
import zipfile

import numpy as np

POINTS = np.array([(0.5, 1.25, -2), (3, 4.5, 5), (-6.75, 7, 8), (9, 10, 11.5)])
COLORS = np.array([(255, 0, 0), (0, 128, 0), (1, 2, 3), (200, 100, 50)], "u1")
PACKED = COLORS.astype("u4") @ np.array([1 << 16, 1 << 8, 1], "u4")


def lzf(data):
    """Greedy, with references to the last place of the same three bytes."""
    packed, at = bytearray(), 0
    while at < len(data):
        start = data.rfind(data[at : at + 3], max(at - 8192, 0), at + 2) if at + 3 <= len(data) else -1
        if start < 0:
            packed += bytes([0, data[at]])
            at += 1
            continue
        length = 3
        while length < 264 and at + length < len(data) and data[start + length] == data[at + length]:
            length += 1
        high, low = divmod(at - start - 1, 256)
        packed += bytes([length - 2 << 5 | high, low] if length < 9 else [7 << 5 | high, length - 9, low])
        at += length
    return bytes(packed)


def pcd(form, points=POINTS, **more):
    columns = dict(zip("xyz", points.astype("f4").T, strict=True)) | more
    kinds = [column.dtype for column in columns.values()]
    header = (
        f"# .PCD v0.7\nVERSION 0.7\nFIELDS {' '.join(columns)}\n"
        f"SIZE {' '.join(str(kind.itemsize) for kind in kinds)}\n"
        f"TYPE {' '.join(kind.kind.upper() for kind in kinds)}\n"
        f"COUNT {' '.join(str(column[0].size) for column in columns.values())}\n"
        f"WIDTH {len(points)}\nHEIGHT 1\nVIEWPOINT 0 0 0 1 0 0 0\nPOINTS {len(points)}\nDATA {form}\n"
    ).encode()
    rows = list(zip(*columns.values(), strict=True))
    if form == "ascii":
        return header + "".join(" ".join(str(n) for v in row for n in v.flat) + "\n" for row in rows).encode()
    if form == "binary":
        return header + b"".join(value.tobytes() for row in rows for value in row)
    data = b"".join(column.tobytes() for name, column in columns.items() if name != "_")
    return header + struct.pack("<II", len(packed := lzf(data)), len(data)) + packed


def las(compressed=False, form=3, points=POINTS, **fields):
    import laspy

    header = laspy.LasHeader(point_format=form)
    header.scales, header.offsets = [0.01] * 3, points[0]
    data = laspy.LasData(header)
    data.x, data.y, data.z = points.T
    for name, values in fields.items():
        data[name] = values
    data.write(file := io.BytesIO(), do_compress=compressed)
    return file.getvalue()


SQUARE_NODE = """<node name="plate"><translate>0 0 2</translate><instance_geometry url="#square">
<bind_material><technique_common><instance_material symbol="m" target="#paint"/></technique_common>
</bind_material></instance_geometry></node>"""


def dae(scene=SQUARE_NODE, asset="", effect="<diffuse><color>1 0 0 1</color></diffuse>", library=""):
    def source(name, values, parts):
        params = "".join(f'<param name="{part}" type="float"/>' for part in parts)
        return (
            f'<source id="{name}"><float_array id="{name}-a">{values}</float_array><technique_common>'
            f'<accessor source="#{name}-a" stride="{len(parts)}">{params}</accessor>'
            "</technique_common></source>"
        )

    return f"""<?xml version="1.0" encoding="utf-8"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1"><asset>{asset}</asset>
<library_images><image id="wood"><init_from>file:///C:/My%20Scans/old%20wood.png</init_from></image>
</library_images><library_effects><effect id="fx"><profile_COMMON><technique sid="t"><phong>{effect}</phong>
</technique></profile_COMMON></effect></library_effects>
<library_materials><material id="paint"><instance_effect url="#fx"/></material></library_materials>
<library_geometries><geometry id="square"><mesh>
{source("p", "0 0 0 1 0 0 1 1 0 0 1 0", "XYZ")}{source("uv", "0 0 1 0.25", "ST")}
<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
<polylist material="m" count="1"><input semantic="VERTEX" source="#v" offset="0"/>
<input semantic="TEXCOORD" source="#uv" offset="1" set="0"/>
<vcount>4</vcount><p>0 0 1 1 2 1 3 0</p></polylist>
</mesh></geometry></library_geometries><library_nodes>{library}</library_nodes>
<library_visual_scenes><visual_scene id="s">{scene}</visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#s"/></scene></COLLADA>"""


def model_3mf(
    objects="", build='<item objectid="2" transform="1 0 0 0 1 0 0 0 1 0 0 5"/>', unit="centimeter"
):
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<model unit="{unit}" xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02"><resources>
<basematerials id="1"><base name="a" displaycolor="#FF0000"/><base name="b" displaycolor="#0000FF"/>
</basematerials><object id="2" name="plate" type="model" pid="1" pindex="0"><mesh><vertices>
<vertex x="0" y="0" z="0"/><vertex x="1" y="0" z="0"/><vertex x="1" y="2" z="0"/><vertex x="0" y="2" z="0"/>
</vertices><triangles><triangle v1="0" v2="1" v3="2"/><triangle v1="0" v2="2" v3="3" pid="1" p1="1"/>
</triangles></mesh></object>{objects}</resources><build>{build}</build></model>"""


def three_mf(model):
    office = "http://schemas.openxmlformats.org/package/2006"
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(
            "[Content_Types].xml",
            f'<Types xmlns="{office}/content-types">'
            '<Default Extension="rels" '
            'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
            '<Default Extension="model" '
            'ContentType="application/vnd.ms-package.3dmanufacturing-3dmodel+xml"/>'
            "</Types>",
        )
        archive.writestr(
            "_rels/.rels",
            f'<Relationships xmlns="{office}/relationships"><Relationship Target="/3D/3dmodel.model" Id="r" '
            'Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/></Relationships>',
        )
        archive.writestr("3D/3dmodel.model", model)
    return file.getvalue()


def joint(name, kind, parent, child, inner=""):
    ends = f'<parent link="{parent}"/><child link="{child}"/>'
    return f'<joint name="{name}" type="{kind}">{ends}{inner}</joint>\n'


def link(name, shape=None, inner=""):
    visual = f"<visual><geometry>{shape}</geometry>{inner}</visual>" if shape else ""
    return f'<link name="{name}">{visual}</link>\n'


def urdf(*elements):
    return f'<?xml version="1.0"?>\n<robot name="r">\n{"".join(elements)}</robot>'


ARM = urdf(
    '<material name="teal"><color rgba="0 0.5 0.5 1"/></material>',
    link("base", '<cylinder radius="0.1" length="0.4"/>', '<origin xyz="0 0 0.2"/><material name="teal"/>'),
    link("arm", '<box size="1 0.1 0.1"/>'),
    link("wrist", '<sphere radius="0.05"/>'),
    *map(link, ("left", "right", "nail", "tool")),
    joint(
        "shoulder",
        "revolute",
        "base",
        "arm",
        '<origin xyz="0 0 0.4"/><axis xyz="0 0 2"/><limit lower="-2" upper="3"/>',
    ),
    joint("spin", "continuous", "arm", "wrist", '<origin xyz="1 0 0" rpy="0.3 -0.7 1.1"/>'),
    joint(
        "grip", "prismatic", "wrist", "left", '<origin rpy="1 0 2"/><axis xyz="0 1 0"/><limit upper="0.04"/>'
    ),
    joint("curl", "revolute", "right", "nail", '<mimic joint="twin" multiplier="10" offset="0.5"/>'),
    joint("twin", "prismatic", "wrist", "right", '<mimic joint="grip" multiplier="-2" offset="0.01"/>'),
    joint("flange", "fixed", "wrist", "tool", '<origin xyz="0 0 0.1"/><axis xyz="0 0 0"/>'),
    '<gazebo><sensor:camera name="${left alone}"/></gazebo>',
)
