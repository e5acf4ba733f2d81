"""Has the generated reference show what users write, and not how it is implemented. MkDocs loads it."""

import runpy
from pathlib import Path
from typing import Any

import griffe

_API = runpy.run_path(str(Path(__file__).with_name("public_api.py")))  # as `tools` is not on MkDocs' path
HANDED_OUT, MODULES = _API["HANDED_OUT"], _API["MODULES"]

_NOISE = {"class-attribute", "instance-attribute", "module-attribute", "dataclass"}


class ForUsers(griffe.Extension):
    def on_package(self, *, pkg: griffe.Module, **_: Any) -> None:
        modules = [pkg.modules_collection[name] for name in MODULES]
        exported = [_target(module[str(name)]) for module in modules for name in module.exports]
        classes = {each.path: each for each in exported if each.is_class}
        bases = {path: _nearest_public_bases(kind, classes) for path, kind in classes.items()}
        for path, kind in classes.items():
            _list_once(kind, bases[path])
        for path, kind in classes.items():
            _tidy_class(kind)
            foreign = [base for base in kind.bases if not base.canonical_path.startswith("raygrip")]
            own = [griffe.ExprName(base.name, base.parent) for base in bases[path]]
            kind.bases = own + [base for base in foreign if isinstance(base, griffe.ExprName)]
        for each in exported:
            each.labels -= _NOISE


def _target(member: Any) -> Any:
    return member.final_target if member.is_alias else member


def _nearest_public_bases(kind: griffe.Class, public: dict[str, griffe.Class]) -> list[griffe.Class]:
    found = [base for base in kind.mro() if base.path in public]
    return [base for base in found if not any(base in other.mro() for other in found)]


def _list_once(kind: griffe.Class, bases: list[griffe.Class]) -> None:
    """What a public base has is listed there. What any other base has is listed as the class's own."""
    elsewhere = {above.path for base in bases for above in (base, *base.mro())}
    for name, member in kind.inherited_members.items():
        if name == "__init__" or member.final_target.parent.path not in elsewhere:
            kind.members[name] = griffe.Alias(name, member.final_target, parent=kind)
    for name in {name for base in bases for name in base.all_members} & kind.members.keys():
        if name != "__init__" and not kind.members[name].docstring:  # an override that says nothing new
            del kind.members[name]


def _tidy_class(kind: griffe.Class) -> None:
    made = kind.members.get("__init__")
    parameters = {parameter.name: parameter for parameter in made.parameters} if made else {}
    for parameter in parameters.values():
        parameter.default, parameter.annotation = _default(parameter.default), _spelt(parameter.annotation)
    for member in map(_target, kind.members.values()):
        if member.is_attribute:
            _tidy_attribute(member, parameters)
    if kind.name in HANDED_OUT:
        kind.members.pop("__init__", None)


def _tidy_attribute(attribute: griffe.Attribute, parameters: dict[str, griffe.Parameter]) -> None:
    value, set_in_init = attribute.value, _is_set_in_init(attribute)
    if set_in_init and attribute.annotation is None:
        if attribute.name in parameters:
            attribute.annotation = parameters[attribute.name].annotation
        elif isinstance(value, griffe.ExprCall) and str(value)[0].isupper():
            attribute.annotation = value.function
    attribute.value = None if set_in_init else _default(value)
    attribute.annotation = _spelt(attribute.annotation)
    attribute.labels -= _NOISE


def _is_set_in_init(attribute: griffe.Attribute) -> bool:
    made = attribute.parent.members.get("__init__")
    if made is None or made.is_alias:
        return False
    return (made.lineno or 0) < (attribute.lineno or 0) <= (made.endlineno or 0)


def _default(value: Any) -> Any:
    """What a dataclass's field comes to."""
    if not isinstance(value, griffe.ExprCall):
        return value
    if str(value.function) == "_keyword":
        return value.arguments[1] if len(value.arguments) > 1 else "None"
    if str(value.function) in ("field", "dataclasses.field"):
        return next((given.value for given in value.arguments if given.name == "default"), None)
    return value


def _spelt(annotation: Any) -> Any:
    """With the choices in place of an alias for them, such as `Justify`."""
    if isinstance(annotation, griffe.ExprBinOp):
        return griffe.ExprBinOp(_spelt(annotation.left), annotation.operator, _spelt(annotation.right))
    path = annotation.canonical_path if isinstance(annotation, griffe.Expr) else ""
    if isinstance(annotation, griffe.ExprName) and path.startswith("raygrip."):
        meant = _target(annotation.parent.modules_collection[path])
        if meant.is_attribute and str(meant.value).startswith("Literal["):
            return meant.value
    return annotation
