"""Refuses the files that cannot be shown, and names what is left out of the others."""

from __future__ import annotations

from .document import DRACO, MESHOPT, Document

INSTANCING, VISIBILITY, LIGHTS = "EXT_mesh_gpu_instancing", "KHR_node_visibility", "KHR_lights_punctual"
UNDERSTOOD = {
    *(DRACO, *MESHOPT, INSTANCING, VISIBILITY, LIGHTS),
    *("KHR_mesh_quantization", "KHR_texture_transform", "EXT_texture_webp", "KHR_texture_basisu"),
}
"""Materials answer for their own extensions."""


def check_extensions(document: Document) -> None:
    required = document.json.get("extensionsRequired", ())
    for name in (*required, *document.json.get("extensionsUsed", ())):
        if name not in UNDERSTOOD and not name.startswith("KHR_materials_"):
            if name in required:
                raise ValueError(f"It needs the extension {name}, which is not supported. Export it without.")
            document.leave_out(name)


def warn_of_omissions(document: Document) -> None:
    if document.left_out:
        document.source.warn(f"It is drawn without {', '.join(document.left_out)}.")
