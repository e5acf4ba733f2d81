"""What keeps the areas apart, and import-linter cannot see: it knows modules, and these are names."""

import ast
import functools
import re
from collections import defaultdict, namedtuple

import pytest

from tests.support import ROOT
from tools import public_api

PACKAGE = ROOT / "raygrip"

INNER_API = {
    "app": "interpreter launch loop warmup",
    "audio": "mixer outlet samples stream",
    "demo": "scene tour",
    "devices": "checkup display gl.current gl.libraries gl.offscreen gl.target gl.window modes replay "
    "scripted simulator.hints simulator.user",
    "devtools": "plugin",
    "ecs": "component entity errors events frame groups inner life mistakes observers ownership store timing",
    "interaction": "aligning grab hand_models hand_skin handles hold joystick plugin teleport visuals "
    "gizmo.backend gizmo.component gizmo.gesture gizmo.keeper gizmo.rig "
    "pointing.gaze pointing.hand_gestures pointing.hand_pointer pointing.reach pointing.readings "
    "pointing.sweeping travel.pinch_stick travel.purposes travel.rig travel.surroundings",
    "loading": "plugin sources",
    "picking": "backends bvh claims components events modality pointer probes raycasting shapes",
    "recording": "exporting memo plugin recorder tape values",
    "render": "hooks plugin programs stats stock plan.camera plan.draw_lists plan.drawables "
    "plan.material_slots plan.packing plan.panels plan.sort_keys plan.uniforms plan.visible_set",
    "scene": "arrays color columns geometry instances lines material shapes space table texture transform "
    "animations clips morphs panorama skins uv_transform user_space vectors "
    "depth_cloud intrinsics limits stereo_texture visible_to",
    "scripts": "app_methods notebook plugin presenting scheduler",
    "testing": "device traces.journal traces.outside traces.page traces.trace "
    "transcribing.listening transcribing.rehearsal transcribing.writing",
    "ui": "engine.drawing engine.node engine.panel_state engine.panel_table engine.picture engine.shape "
    "engine.live_texts engine.preparations input.focus painter plugin text.atlas text.latin text.line_store "
    "context_menu geometry input.routing text.font text.shaping toasts widgets.grips "
    "widgets.dialog widgets.row_slots widgets.scroller attributes widgets.choices widgets.popup "
    "widgets.keyboard widgets.plot_chart widgets.selecting widgets.virtual",
    "xr": "alignment buttons checking device following foothold haptics input keyboard options origin "
    "roster skeleton window",
}
"""The submodules of each area that other areas may import. `_base` is open to all."""

LIBRARY_FIELDS = {"devices _layers", "devices _next", "loading _handle"}
"""They are of pyopenxr and lib3mf, and only share their names with attributes of ours."""


@functools.cache
def modules():
    """The syntax tree of each file, by its path in the package without the suffix."""
    paths = sorted(PACKAGE.rglob("*.py"))
    return {path.relative_to(PACKAGE).as_posix()[:-3]: ast.parse(path.read_bytes()) for path in paths}


def area_of(module):
    return re.split("[./]", module)[0]


@functools.cache
def walked(tree):
    return list(ast.walk(tree))


def nodes(tree, *kinds):
    return [node for node in walked(tree) if isinstance(node, kinds)]


Fields = namedtuple("Fields", "")  # whose names, such as _make, are public despite their underscores


def is_private(name):
    return name.startswith("_") and not name.startswith("__") and name not in vars(Fields)


def is_own(attribute):
    return getattr(getattr(attribute.value, "func", attribute.value), "id", "") in ("self", "cls", "super")


@functools.cache
def defined_by(kind):
    """The private names that a class gives a meaning: in its body, in its slots, or by assigning to self."""
    names = {node.attr for node in nodes(kind, ast.Attribute) if is_own(node) and type(node.ctx) is ast.Store}
    for line in kind.body:
        if isinstance(line, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            names.add(line.name)
            continue
        assigned = {node.id for node in nodes(line, ast.Name) if type(node.ctx) is ast.Store}
        names |= {node.value for node in nodes(line, ast.Constant)} if "__slots__" in assigned else assigned
    return set(filter(is_private, names))


def imported(tree):
    """The module, without "raygrip.", and the name of each absolute import from the package."""
    for node in nodes(tree, ast.Import, ast.ImportFrom):
        for alias in node.names:
            path = alias.name if isinstance(node, ast.Import) else f"{node.module}.{alias.name}"
            if path.startswith("raygrip.") and not getattr(node, "level", 0):
                module, _, name = path.removeprefix("raygrip.").rpartition(".")
                yield module, name


def trespasses(trees):
    """Without types, a name is taken for an area's own if any class of that area defines it."""
    classes, owners = defaultdict(list), defaultdict(set)
    for module, tree in trees.items():
        for kind in nodes(tree, ast.ClassDef):
            classes[kind.name].append((area_of(module), kind))
            for name in defined_by(kind):
                owners[name].add(area_of(module))
        for line in tree.body:
            for target in getattr(line, "targets", [line]):
                owners[getattr(target, "name", None) or getattr(target, "id", "")].add(area_of(module))

    def inherited(kind, area):
        """The private names that a class has from bases in other areas."""
        for base in kind.bases:
            named = classes.get(re.sub(r"\[.*|.*\.(?=\w+(\[|$))", "", ast.unparse(base)), [])
            for home, above in [each for each in named if each[0] == area] or named:
                if above is not kind:
                    yield from defined_by(above) if home != area else ()
                    yield from inherited(above, area)

    found = set()
    for module, tree in trees.items():
        area = area_of(module)
        used = {node.attr for node in nodes(tree, ast.Attribute)} | {name for _, name in imported(tree)}
        names = {name for name in used if is_private(name) and owners[name] and area not in owners[name]}
        for kind in nodes(tree, ast.ClassDef):
            own = defined_by(kind) | {node.attr for node in nodes(kind, ast.Attribute) if is_own(node)}
            names |= own.intersection(inherited(kind, area))
        found |= {f"{area} {name}" for name in names}
    return found


def test_no_area_touches_a_private_name_of_another():
    assert trespasses(modules()) - LIBRARY_FIELDS == set()


def test_each_way_to_trespass_is_found():
    owner = "_LIMIT = 1\nclass Safe:\n def __init__(self): self._gold = self._keys = 1\n def _open(self): ..."
    thief = (
        "from raygrip.bank.safe import Safe, _LIMIT\n"
        "class Copy(Safe):\n def _open(self): self._bag = Safe()._gold; Copy()._bag; self._keys = 0"
    )
    trees = {"bank/safe": ast.parse(owner), "den/thief": ast.parse(thief)}
    assert trespasses(trees) == {"den _LIMIT", "den _gold", "den _keys", "den _open"}
    assert trespasses({"bank/safe": trees["bank/safe"], "bank/clerk": trees["den/thief"]}) == set()


def test_areas_import_only_the_inner_api_of_each_other():
    known = {module.removesuffix("/__init__").replace("/", ".") for module in modules()}
    strays = set()
    for importer, tree in modules().items():
        for module, name in imported(tree):
            area, _, inside = (f"{module}.{name}" if f"{module}.{name}" in known else module).partition(".")
            if area not in (area_of(importer), "_base") and inside not in (
                "",
                *INNER_API.get(area, "").split(),
            ):
                strays.add(f"{importer} imports {area}.{inside}")
    assert strays == set()


@pytest.mark.parametrize("area", ["audio", "inspector", "physics"])
def test_a_plugin_imports_only_public_names(area):
    trees = [tree for module, tree in modules().items() if area_of(module) == area]
    names = {
        ".".join(filter(None, ("raygrip", module, name)))
        for tree in trees
        for module, name in imported(tree)
        if area_of(module) not in (area, "_base")
    }
    assert "raygrip.ecs.Entity" in names and names - {*public_api.promised(), *public_api.MODULES} == set()


def test_no_class_name_has_two_meanings():
    homes = defaultdict(list)
    for module, tree in modules().items():
        for kind in nodes(tree, ast.ClassDef):
            homes[kind.name].append(module)
    assert {name: where for name, where in homes.items() if len(where) > 1} == {}


@pytest.mark.parametrize(
    "path", sorted((ROOT / "tests/outside").glob("test_*.py")), ids=lambda path: path.name
)
def test_a_strangers_code_needs_only_public_names(path):
    tree, public = ast.parse(path.read_bytes()), {*public_api.promised(), *public_api.MODULES}
    names = {".".join(filter(None, ("raygrip", module, name))) for module, name in imported(tree)}
    private = {node.attr for node in nodes(tree, ast.Attribute) if is_private(node.attr) and not is_own(node)}
    assert (names - public, private) == (set(), set())
