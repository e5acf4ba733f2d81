"""Rewrites what real COLLADA files hold but pycollada misreads or refuses, before it sees the XML."""

from __future__ import annotations

from xml.etree.ElementTree import Element, SubElement

from ..model_file import ModelFile

NUMBERS = ("float_array", "float", "color", "matrix", "translate", "rotate", "scale", "lookat")
WORDS = ("up_axis", "init_from", "source")


def repair(source: ModelFile, root: Element) -> None:
    for element in root.iter():
        if element.text and element.tag in NUMBERS:  # exporters write the decimal commas of their locale
            element.text = element.text.replace(",", ".")
        elif element.text and element.tag in WORDS:  # which an editor may have put on a line of their own
            element.text = element.text.strip()
    for axis in root.iterfind("asset/up_axis"):
        axis.text = (axis.text or "").upper()
    for image in root.iterfind("library_images/image/init_from[ref]"):  # of version 1.5, as is the next
        image.text = image.findtext("ref", "").strip()
    for profile in root.iterfind("library_effects/effect/profile_COMMON"):
        _add_surfaces(profile)
    for mesh in root.iterfind("library_geometries/geometry/mesh"):
        _repair_mesh(source, mesh)


def _add_surfaces(profile: Element) -> None:
    """pycollada wants a surface between a sampler and its image."""
    for sampler in profile.findall("newparam/sampler2D[instance_image]"):
        url = sampler.findall("instance_image")[0].get("url", "")
        profile.insert(0, parameter := Element("newparam", sid=url))
        SubElement(SubElement(parameter, "surface", type="2D"), "init_from").text = url[1:]
        SubElement(sampler, "source").text = url


def _repair_mesh(source: ModelFile, mesh: Element) -> None:
    """One primitive that pycollada cannot read would take all the others along."""
    if mesh.find("linestrips") is not None:
        source.warn("Its line strips are left out.")
    mesh[:] = [
        part
        for part in mesh
        if part.tag != "linestrips" and (part.get("count") != "0" or part.find("p") is not None)
    ]
    uvs = {given.get("source", "")[1:] for given in mesh.iterfind("*/input[@semantic='TEXCOORD']")}
    for table in mesh.iterfind("source"):
        numbers, accessor = table.find("float_array"), table.find("technique_common/accessor")
        if numbers is not None and accessor is not None:
            _pack(numbers, accessor)
            if table.get("id") in uvs:  # a third is dropped only under this name
                for parameter, name in zip(accessor, "STP", strict=False):
                    parameter.set("name", name)


def _pack(numbers: Element, accessor: Element) -> None:
    """Keep only the numbers that the accessor takes, as pycollada takes them all."""
    offset, stride = (
        int(n) if (n := accessor.get(key, "")).isdecimal() else 0 for key in ("offset", "stride")
    )
    if (width := len(accessor)) and (offset or stride > width):
        words = (numbers.text or "").split()
        starts = range(offset, len(words), max(stride, width))
        numbers.text = " ".join(word for start in starts for word in words[start : start + width])
