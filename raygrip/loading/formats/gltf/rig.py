"""What moves in a glTF file: its skins and morph targets, and their ties to the spawned entities."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from raygrip.ecs import Entity
from raygrip.scene import Mesh, Morphs, Transform
from raygrip.scene.animations import make_animations
from raygrip.scene.clips import Clip
from raygrip.scene.columns import Floats
from raygrip.scene.geometry import form_of, twin_of
from raygrip.scene.morphs import MorphedPart, Shifts, make_morphs
from raygrip.scene.skins import Influences, Skin

from ...model_node import Afterwards, ModelNode, rotation_matrix
from .. import make_geometry
from .animations import distinct_names, read_clips
from .document import VERTEX_BYTES, Document, Json, damaged, extension, numbers
from .features import INSTANCING
from .primitives import Primitive


class GltfRig:
    """`nodes` has what each of the scene's nodes became: one `ModelNode`, or two if it is sheared."""

    def __init__(self, document: Document) -> None:
        self.top = ModelNode()
        self.nodes: dict[int, list[ModelNode]] = {}
        self._document = document
        self._skins: list[tuple[ModelNode, Skin, list[int]]] = []
        self._morphs: dict[int, Morphs] = {}

    def parts_of(self, index: int, primitives: list[Primitive]) -> list[ModelNode]:
        """What draws a node's mesh. If that can bend, the node gets a copy of its own."""
        given, parts, morphed = self._document.item("nodes", index), [], []
        for primitive in primitives:
            geometry, targets = primitive.geometry, primitive.json.get("targets")
            if targets or "skin" in given:
                self._document.spend(VERTEX_BYTES * len(form_of(geometry).vertices))
                geometry = twin_of(geometry)
            parts.append(ModelNode(geometry=geometry, material=primitive.material))
            if targets:
                morphed.append(MorphedPart(geometry, *self._shifts(primitive)))
            if "skin" in given and "JOINTS_0" in primitive.json["attributes"]:
                self._add_skin(index, primitive, parts[-1])
        if morphed:
            self._add_morphs(index, morphed, {len(each.json.get("targets", ())) for each in primitives} - {0})
        return parts

    def complete(self) -> list[ModelNode]:
        """The top nodes. If anything moves, a last one stands beside them until they are spawned.

        That one is scaled and turned as they are, as by `fit`, and so tells what their animations must add.
        """
        clips, tops = read_clips(self._document, list(self.nodes), self._morphs), self.top.children
        if not (clips or self._skins):
            return tops
        return [*tops, ModelNode(components=[Afterwards(_Ties(self, clips).tie)])]

    def _shifts(self, primitive: Primitive) -> list[Shifts]:
        return [
            Shifts.of(
                primitive.of_vertices(self._document.finite(target[name], 3, "a morph target", copies=True))
                if name in target
                else None
                for target in primitive.json["targets"]
            )
            for name in ("POSITION", "NORMAL")
        ]

    def _add_morphs(self, index: int, parts: list[MorphedPart], counts: set[int]) -> None:
        document = self._document
        given, title = document.item("nodes", index), document.title("nodes", index)
        mesh = document.item("meshes", given["mesh"])
        if len(counts) > 1:
            raise damaged(f"the parts of the mesh of {title} differ in their number of morph targets")
        count = counts.pop()
        for name in {
            name for part in mesh["primitives"] for each in part.get("targets", ()) for name in each
        }:
            if name not in ("POSITION", "NORMAL", "TANGENT"):
                document.leave_out(f"its morph targets' {name}")
        weights = given.get("weights") or mesh.get("weights") or [0] * count
        extras = mesh.get("extras")
        names = extras.get("targetNames") if isinstance(extras, dict) else None
        names = names if isinstance(names, list) and len(names) == count else [None] * count
        self._morphs[index] = make_morphs(
            distinct_names(names, "target"),
            parts,
            np.array(numbers(weights, count, f"the weights of {title}")),
        )
        named = self.nodes[index][0]
        named.components = [*named.components, self._morphs[index]]

    def _add_skin(self, index: int, primitive: Primitive, part: ModelNode) -> None:
        document = self._document
        given = document.item("nodes", index)
        skin, title = document.item("skins", given["skin"]), document.title("skins", given["skin"])
        nodes = [document.index("nodes", joint) for joint in skin["joints"]]
        if not isinstance(part.geometry, Mesh) or extension(given, INSTANCING):
            document.leave_out("the skins of its points, lines and instances")
            return
        if not all(node in self.nodes for node in nodes):
            document.leave_out(f"{title}, whose joints are not in the scene")
            return
        joints, weights = self._influences(primitive)
        make_geometry.check_indices(joints, len(nodes), f"joints in {title}")
        counts = np.bincount(joints.ravel())
        used, renumbered = np.flatnonzero(counts), (np.cumsum(counts > 0) - 1).astype(np.int32)
        binds = self._inverse_binds(skin, title)[used]
        nodes = [nodes[joint] for joint in used]
        rest = np.array([self._at_rest[self.nodes[node][-1]] for node in nodes])
        palette = np.linalg.pinv(self._at_rest[self.nodes[index][-1]]) @ rest @ binds
        influences = Influences(np.ascontiguousarray(renumbered[joints]), weights, binds[:, :3].copy())
        self._skins.append((part, Skin(part.geometry, influences, palette[:, :3].copy()), nodes))

    def _influences(self, primitive: Primitive) -> tuple[make_geometry.Array, Floats]:
        """The four strongest joints of each vertex. A place with no weight repeats the strongest."""
        sets: list[list[make_geometry.Array]] = []
        while f"JOINTS_{len(sets)}" in primitive.json["attributes"]:
            sets.append([primitive.attribute(f"{name}_{len(sets)}", 4) for name in ("JOINTS", "WEIGHTS")])
        joints, weights = (np.hstack(parts).astype(np.float64) for parts in zip(*sets, strict=True))
        if not (np.isfinite(weights).all() and (abs(joints) < 2**31).all()):
            raise damaged("the joints or weights of a mesh are not finite")
        weights = weights.clip(0)
        if len(sets) > 1:
            if (np.count_nonzero(weights, axis=1) > 4).any():
                self._document.leave_out("all but the four strongest joints of each vertex")
            strongest = np.argsort(-weights, axis=1)[:, :4]
            joints, weights = (np.take_along_axis(part, strongest, 1) for part in (joints, weights))
        weights[~weights.any(axis=1), 0] = 1
        joints = np.where(weights > 0, joints, np.take_along_axis(joints, weights.argmax(axis=1)[:, None], 1))
        return joints.astype(np.int32), np.ascontiguousarray(weights / weights.sum(axis=1, keepdims=True))

    def _inverse_binds(self, skin: Json, title: str) -> Floats:
        count = len(skin["joints"])
        if "inverseBindMatrices" not in skin:
            return np.tile(np.eye(4), (count, 1, 1))
        rows = self._document.finite(skin["inverseBindMatrices"], 16, f"the matrices of {title}")
        if len(rows) < count:
            raise damaged(f"{title} has {count} joints, but {len(rows)} matrices")
        matrices = rows[:count].reshape(-1, 4, 4).transpose(0, 2, 1).astype(np.float64)
        matrices[:, 3] = 0, 0, 0, 1
        return matrices

    @cached_property
    def _at_rest(self) -> dict[ModelNode, Floats]:
        """The matrix of each node in the file's space."""
        found, pending = {self.top: np.eye(4)}, [self.top]
        for parent in pending:
            for node in parent.children:
                own, place = np.eye(4), node.transform
                own[:3, :3], own[:3, 3] = rotation_matrix(place.rotation) * place.scale, place.position
                found[node] = found[parent] @ own
                if not abs(found[node]).max() < 1e100:
                    raise damaged("the scales of its nodes multiply to more than any number")
            pending += parent.children
        return found


class _Ties:
    """What is left to do when the model has been spawned. It does not keep the file's data alive."""

    def __init__(self, rig: GltfRig, clips: list[Clip]) -> None:
        self._clips, self._tops, self._nodes = clips, rig.top.children, rig.nodes
        self._skins, self._morphs = rig._skins, list(rig._morphs.values())

    def tie(self, last: Entity, entities: dict[ModelNode, Entity]) -> None:
        root, added = last.parent, last[Transform].copy()
        assert root is not None
        siblings = list(root.children)
        # By their places, as another reader may have made copies of the top nodes, or have dropped some.
        tops = siblings[: siblings.index(last)][-len(self._tops) :]
        last.despawn()
        entities = dict(zip(self._tops[::-1], tops[::-1], strict=False)) | entities
        for part, skin, joints in self._skins:
            skin.joints = [entities.get(self._nodes[joint][-1], last) for joint in joints]
            if part in entities:
                entities[part].insert(skin)
        if self._clips:
            nodes = [entities.get(made[0], last) for made in self._nodes.values()]
            moved = [number for number, node in enumerate(nodes) if node.alive and node.parent is root]
            clips = [clip.under(added, moved) for clip in self._clips]
            root.insert(make_animations(root.world, clips, nodes, self._morphs))
