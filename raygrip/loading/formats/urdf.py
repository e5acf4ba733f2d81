"""URDF files: a robot's links, and the joints between them."""

from __future__ import annotations

import math
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from raygrip.ecs import Entity
from raygrip.scene import Vec3

from ..conversions import conversion
from ..joints import Drive, Joints
from ..model_file import ModelFile
from ..model_node import Z_UP, Afterwards, ModelNode
from .placing import check_copies
from .urdf_shapes import SIZES, Shapes, attribute, numbers, origin
from .xml_text import read_xml

MAX_LINKS = 10_000
MOVING = ("revolute", "continuous", "prismatic")
FREE = ("floating", "planar")
READ_TAGS = {"link", "joint", "parent", "child", "origin", "axis", "limit", "mimic", "mesh", "color", *SIZES}


@dataclass
class Joint:
    name: str
    kind: str
    link: ModelNode
    element: Element


def read(source: ModelFile) -> list[ModelNode]:
    """The base link, with each other link below its parent, at the origin of its joint."""
    robot = read_xml(source)
    if robot.tag != "robot":
        raise ValueError(f"It is not URDF: its first element is <{robot.tag}>, and not <robot>.")
    if any(map(_needs_xacro, robot.iter())):
        raise ValueError(f"It has xacro's macros. {conversion(source.path, '.xacro')}")
    elements = _by_name(robot, "link")
    if not (links := {name: ModelNode(name) for name in elements}):
        return []
    base, joints = _join(links, _by_name(robot, "joint"))
    shapes = Shapes(source, robot)
    for done, (name, element) in enumerate(elements.items()):
        source.report(0.3 + 0.7 * done / len(elements))
        links[name].children[:0] = shapes.of(element)
    shapes.warn_of_missing()
    if free := [joint.name for joint in joints.values() if joint.kind in FREE]:
        source.warn(
            f"Floating and planar joints have no values: {', '.join(free)}. Set their links' Transforms."
        )
    moving = [joint for joint in joints.values() if joint.kind in MOVING]
    limits = {joint.name: _limits(joint) for joint in moving if joint.element.find("mimic") is None}
    if swapped := [name for name, (low, high) in limits.items() if low > high]:
        source.warn(f"These joints have a lower limit above their upper one: {', '.join(swapped):.200}.")
    indices = {name: index for index, name in enumerate(limits)}
    drives = {joint.link: drive for joint in moving if (drive := _drive(joint, joints, indices))}
    if stuck := [joint.name for joint in moving if joint.link not in drives]:
        source.warn(f"These joints stay still, as what they mimic is no moving joint: {', '.join(stuck)}.")

    def add_joints(entity: Entity, entities: dict[ModelNode, Entity]) -> None:
        assert entity.parent is not None
        entity.parent.insert(Joints(limits, {entities[link]: drive for link, drive in drives.items()}))

    base.components = [Afterwards(add_joints)]
    source._upright = Z_UP
    return check_copies([base])


def _needs_xacro(element: Element) -> bool:
    return element.tag.startswith("xacro:") or (
        element.tag in READ_TAGS and any("${" in value or "$(" in value for value in element.attrib.values())
    )


def _by_name(robot: Element, tag: str) -> dict[str, Element]:
    found: dict[str, Element] = {}
    for element in robot.findall(tag):
        if found.setdefault(name := attribute(element, "name", f"a {tag}"), element) is not element:
            raise ValueError(f"Two of its {tag}s are named {name!r}. Rename one.")
    if len(found) > MAX_LINKS:
        raise ValueError(f"It has {len(found):,} {tag}s, and the limit is {MAX_LINKS:,}.")
    return found


def _join(links: dict[str, ModelNode], elements: dict[str, Element]) -> tuple[ModelNode, dict[str, Joint]]:
    """Hang each link on its parent, and return the one that has none."""
    joints, bases = {}, dict(links)
    for name, element in elements.items():
        owner = f"the joint {name!r}"
        if (kind := attribute(element, "type", owner)) not in (*MOVING, *FREE, "fixed"):
            raise ValueError(f"The type of {owner} is {kind!r}, and not {', '.join(MOVING + FREE)} or fixed.")
        parent, child = (
            attribute(element.find(end), "link", f"the {end} of {owner}") for end in ("parent", "child")
        )
        for link in {parent, child} - links.keys():
            raise ValueError(f"It has no link {link!r} for {owner}. Add it, or correct the name.")
        if bases.pop(child, None) is None:
            raise ValueError(f"Its link {child!r} is the child of two joints, but a robot must be a tree.")
        links[child].transform = origin(element, owner)
        links[parent].children.append(links[child])
        joints[name] = Joint(name, kind, links[child], element)
    if len(bases) != 1:
        raise ValueError(
            f"One link must be no joint's child, but that holds for {', '.join(bases) or 'none':.200}."
        )
    reached = list(bases.values())
    for node in reached:
        reached += node.children
    if len(reached) < len(links):
        raise ValueError("Some of its joints form a loop, but a robot must be a tree.")
    return reached[0], joints


def _limits(joint: Joint) -> tuple[float, float]:
    if joint.kind == "continuous" or (limit := joint.element.find("limit")) is None:
        return -math.inf, math.inf
    owner = f"the joint {joint.name!r}"
    low, high = (numbers(limit, end, (0,), owner, finite=False)[0] for end in ("lower", "upper"))
    return low, high


def _drive(joint: Joint, joints: dict[str, Joint], indices: dict[str, int]) -> Drive | None:
    owner = f"the joint {joint.name!r}"
    axis = Vec3(*numbers(joint.element.find("axis"), "xyz", (1, 0, 0), owner))
    if not 0 < axis.length < math.inf:
        raise ValueError(f"The axis of {owner} has no direction. Give it one, or make the joint fixed.")
    leader, gain, offset = joint, 1.0, 0.0
    for _ in range(100):  # a mimic may follow another
        if leader.name in indices:
            return Drive(
                axis.normalized(), joint.kind == "prismatic", indices[leader.name], gain, offset, joint.name
            )
        mimic = leader.element.find("mimic")
        name = attribute(mimic, "joint", f"the mimic of {owner}")
        if name not in joints or joints[name].kind not in MOVING:
            return None
        offset += gain * numbers(mimic, "offset", (0,), owner)[0]
        gain *= numbers(mimic, "multiplier", (1,), owner)[0]
        leader = joints[name]
    raise ValueError(f"The joints that {owner} mimics form a loop. Let one of them lead.")
