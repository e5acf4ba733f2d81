"""The public names, signatures and command-line flags, and what would break a program that uses them.

`python -m tools.public_api` adds what is new to the snapshot. It refuses if anything was broken.
"""

import argparse
import ast
import enum
import importlib
import inspect
import json
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from raygrip import cli
from raygrip.ecs.mistakes import NotAnAttribute

SNAPSHOT = Path(__file__).resolve().parent.parent / "tests" / "public_api.json"
AREAS = ("ecs", "scene", "xr", "picking", "ui", "interaction", "audio", "physics", "recording", "testing")
BRIDGES = ("raygrip.bridges.mujoco", "raygrip.bridges.zenoh", "raygrip.bridges.lsl")
MODULES = (
    *(f"raygrip.{area}" for area in AREAS),
    "raygrip",
    "raygrip.loading",
    "raygrip.inspector",
    *BRIDGES,
)
"""A name is at home in the first of these that exports it."""
HANDED_OUT = {
    *("Audio", "Backends", "Entity", "EntityCommands", "Frame", "GlobalTransform", "Group", "Held", "Job"),
    *("Channel", "Channels", "Guided", "Joints", "ModelFile", "Readers", "SceneChanges", "SceneWatch"),
    *("Binding", "Images", "Resampled"),
    *(
        "MessageReader",
        "MessageWriter",
        "Observer",
        "On",
        "Origin",
        "Painter",
        "Playback",
        "Pointers",
        "Query",
    ),
    *("Recorder", "Removed", "RetainedQuery", "Script", "Selection", "Single", "Style", "VirtualHand"),
    *("TextLayout", "VirtualHead", "WorldView"),
}
"""Classes that only raygrip makes, so that their constructors are no promise."""

Surface = dict[str, list[str]]
"""For each name, its kind, and then its parameters or other traits."""


def exports() -> Iterator[tuple[str, Any]]:
    for name in MODULES:
        module = importlib.import_module(name)
        yield from ((f"{name}.{export}", getattr(module, export)) for export in module.__all__)


def ancestors(kind: type) -> list[type]:
    return [base for base in kind.__mro__ if base.__module__.startswith("raygrip")]


def members(kind: type) -> dict[str, Any]:
    """Those that a user can reach, with None for a plain attribute."""
    found: dict[str, Any] = {}
    for base in reversed(ancestors(kind)):
        found |= dict.fromkeys((*inspect.get_annotations(base), *_assigned(base)))
        for name, value in vars(base).items():
            function = getattr(value, "__func__", value)
            is_code = inspect.isfunction(function) or isinstance(value, property)
            if isinstance(value, NotAnAttribute):
                continue
            if not name.startswith("__") or (is_code and name in _PROTOCOLS):
                found[name] = function if is_code else None
    return {name: value for name, value in found.items() if not name.startswith("_") or name in _PROTOCOLS}


_PROTOCOLS = {
    f"__{name}__"
    for name in [
        "add",
        "await",
        "call",
        "contains",
        "enter",
        "getitem",
        "iter",
        "len",
        "mul",
        "neg",
        "radd",
        "rmul",
        "rsub",
        "sub",
        "truediv",
    ]
}


def _assigned(kind: type) -> list[str]:
    try:
        tree = ast.parse(textwrap.dedent(inspect.getsource(kind.__init__)))
    except (OSError, TypeError):  # a generated one
        return []
    stores = (node for node in ast.walk(tree) if isinstance(node, ast.Attribute))
    return [s.attr for s in stores if isinstance(s.ctx, ast.Store) and getattr(s.value, "id", "") == "self"]


def _parameters(function: Any) -> list[str]:
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:
        return []
    marks = {"POSITIONAL_ONLY": "/", "VAR_POSITIONAL": "*", "KEYWORD_ONLY": ":", "VAR_KEYWORD": "**"}
    return [
        marks.get(p.kind.name, "") + p.name + ("" if p.default is p.empty else f"={_default(p.default)}")
        for p in parameters
        if p.name not in ("self", "cls")
    ]


def _default(value: object) -> str:
    """Defaults that are objects of ours may gain fields, and so go by their class."""
    plain = isinstance(value, str | int | float | tuple | enum.Enum | None)
    return repr(value) if plain else type(value).__name__


def surface() -> Surface:
    found: Surface = {}
    homes: dict[int, str] = {}
    public = {value for _, value in exports() if inspect.isclass(value)}
    for path, value in exports():
        if (inspect.isclass(value) or inspect.isfunction(value)) and homes.setdefault(
            id(value), path
        ) != path:
            found[path] = ["alias", homes[id(value)]]
        elif inspect.isclass(value) and ancestors(value):
            found |= _class_surface(path, value, public)
        else:
            found[path] = ["callable", *_parameters(value)] if inspect.isfunction(value) else ["value"]
    return dict(sorted((found | dict(_commands("raygrip", cli._parser()))).items()))


def _class_surface(path: str, kind: type, public: set[type]) -> Surface:
    bases = [base for base in kind.__mro__[1:] if base in public or issubclass(base, tuple | Exception)]
    found = {path: ["class", *(base.__name__ for base in bases)]}
    if kind.__name__ not in HANDED_OUT and not issubclass(kind, enum.Enum) and (made := _parameters(kind)):
        found[f"{path}()"] = ["callable", *made]
    inherited = {name for base in bases if base in public for name in members(base)}
    for name, member in members(kind).items():
        if inspect.isfunction(member):
            entry = ["callable", *_parameters(member)]
        else:
            entry = ["attribute", *["settable"] * bool(getattr(member, "fset", None))]
        if name not in inherited:
            found[f"{path}.{name}"] = entry
    return found


def _commands(path: str, parser: argparse.ArgumentParser) -> Iterator[tuple[str, list[str]]]:
    yield path, ["command", *(action.dest for action in parser._actions if not action.option_strings)]
    for action in parser._actions:
        for flag in action.option_strings:
            yield f"{path} {flag}", ["switch" if action.nargs == 0 else "option", *(action.choices or ())]
        if isinstance(action.choices, dict):
            for name, command in action.choices.items():
                yield from _commands(f"{path} {name}", command)


def breaks(promised: Surface, now: Surface) -> list[str]:
    """What a program written against the promise could trip over."""
    found = []
    for name, (kind, *old) in promised.items():
        if (new := _entry(name, now)) is None:
            found.append(f"{name} is gone")
        elif new[0] != kind or not _accepts(kind, old, new[1:]):
            found.append(f"{name} was {[kind, *old]}, and is {new}")
    return found


def _entry(name: str, now: Surface) -> list[str] | None:
    """A member is listed under the first public class that has it, which may be a newly public base."""
    owner, _, member = name.rpartition(".")
    inherited = (f"{owner.rpartition('.')[0]}.{base}.{member}" for base in now.get(owner, [])[1:])
    return next((now[key] for key in (name, *inherited) if key in now), None)


def _accepts(kind: str, old: list[str], new: list[str]) -> bool:
    if kind != "callable":
        return set(old) <= set(new)

    def is_kept(parameter: str, successor: str) -> bool:
        loosened = {parameter, parameter.removeprefix(":"), parameter.removeprefix("/")}
        return successor in loosened or successor.partition("=")[0] in loosened

    in_order = [p for p in old if not p.startswith((":", "**"))]
    return (
        all(any(is_kept(p, successor) for successor in new) for p in old)
        and all(map(is_kept, in_order, new))
        and all("=" in p or p.startswith("*") or any(is_kept(o, p) for o in old) for p in new)
    )


def promised() -> Surface:
    return json.loads(SNAPSHOT.read_text(encoding="utf-8")) if SNAPSHOT.exists() else {}


if __name__ == "__main__":
    current = surface()
    if broken := breaks(promised(), current):
        raise SystemExit("\n".join(["The public API may only grow, but:", *broken]))
    lines = (f"{json.dumps(name)}: {json.dumps(entry)}" for name, entry in current.items())
    SNAPSHOT.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
