"""What a Python user would otherwise pick, doing the workloads `dashboard` and `boxes`."""

import itertools
from collections.abc import Callable

import numpy as np

import raygrip as rg

from .harness import medians
from .release import give_way
from .workloads.registry import readings
from .workloads.scenes import box_places


def dear_imgui(panels: int) -> float:
    """Layout and vertex lists only, so it is spared OpenGL, stereo and rays."""
    from slimgui import imgui

    imgui.create_context()
    io, read = imgui.get_io(), readings(10 * panels)
    io.display_size, io.ini_filename = (2000, 2000), None
    io.backend_flags |= imgui.BackendFlags.RENDERER_HAS_TEXTURES

    def frame() -> None:
        values = iter(read())
        imgui.new_frame()
        for index in range(panels):
            imgui.set_next_window_pos((500 * (index % 4), 600 * (index // 4)))
            imgui.set_next_window_size((460, 500))
            imgui.begin(f"Arm {index}")
            for row in range(10):
                for text in (f"Joint {row}", f"{next(values):.2f}"):
                    imgui.text(text)
                    imgui.same_line()
                imgui.button(f"Zero##{row}")
            imgui.end()
        imgui.render()

    return _median_in_turns(frame, 200)


def panda3d(count: int) -> float:
    """Culling and drawing for two eyes, so it is spared the rays."""
    from panda3d import core

    settings = (
        "load-display p3headlessgl",
        "window-type offscreen",
        "audio-library-name null",
        "notify-level fatal",
        "print-pipe-types false",
    )
    core.load_prc_file_data("", "\n".join(settings))
    from direct.showbase.ShowBase import ShowBase

    base, turns = ShowBase(), itertools.cycle(range(5))
    base.camLens.set_fov(100)
    base.make_camera(base.win, lens=base.camLens)
    for index, (x, y, z) in enumerate(box_places(count).tolist()):
        box = rg.Mesh.box(0.05 + index / 1e5)
        vertices = core.GeomVertexData("box", core.GeomVertexFormat.get_v3(), core.Geom.UH_static)
        vertices.modify_array_handle(0).copy_data_from(np.ascontiguousarray(box.vertices, np.float32))
        triangles = core.GeomTriangles(core.Geom.UH_static)
        for face in box.faces.tolist():
            triangles.add_vertices(*face)
        geom, node = core.Geom(vertices), core.GeomNode("box")
        geom.add_primitive(triangles)
        node.add_geom(geom)
        part = base.render.attach_new_node(node)
        part.set_pos(x, -z, y - 1.6)
        part.set_color(index % 7 / 7, 0.5, 0.5)

    def frame() -> None:
        base.camera.set_h(next(turns))
        base.graphics_engine.render_frame()

    return _median_in_turns(frame, 40)


def _median_in_turns(frame: Callable[[], None], rounds: int, turns: int = 5) -> float:
    return float(np.median([give_way() or medians(frame, rounds=rounds // turns)[0] for _ in range(turns)]))
