import dataclasses
import inspect

import pytest

from tools import public_api
from tools.public_api import breaks


def test_nothing_that_was_promised_is_gone_or_changed():
    assert breaks(public_api.promised(), public_api.surface()) == []


def test_the_snapshot_has_what_is_new():
    assert public_api.promised() == public_api.surface(), "Run `python -m tools.public_api`."


OLD = ["callable", "path", "fit=None", ":parent=None"]


@pytest.mark.parametrize(
    ("new", "is_break"),
    [
        (OLD, False),
        ([*OLD, ":name=None"], False),
        (["callable", "path=None", "fit=None", "parent=None"], False),
        (["callable", "path", "fit=None", "scale=1", ":parent=None"], False),
        (["callable", "path", "scale=1", "fit=None", ":parent=None"], True),
        (["callable", "file", "fit=None", ":parent=None"], True),
        (["callable", "path", ":fit=None", ":parent=None"], True),
        (["callable", "path", "fit=1", ":parent=None"], True),
        (["callable", "path", "fit", ":parent=None"], True),
        (["callable", "path", "fit=None"], True),
        ([*OLD, ":name"], True),
        (["attribute"], True),
    ],
)
def test_only_a_change_that_could_trip_a_caller_is_a_break(new, is_break):
    assert bool(breaks({"load": OLD}, {"load": new})) == is_break


def test_a_lost_name_setter_or_choice_is_a_break():
    promised = {"a": ["value"], "b": ["attribute", "settable"], "--mode": ["option", "auto", "headset"]}
    assert len(breaks(promised, {"b": ["attribute"], "--mode": ["option", "auto"]})) == 3


def test_a_member_may_move_to_a_base():
    promised = {"ui.A": ["class"], "ui.A.value": ["attribute", "settable"]}
    now = {"ui.A": ["class", "Base"], "ui.Base.value": ["attribute", "settable"]}
    assert breaks(promised, now) == []
    assert len(breaks(promised, now | {"ui.Base.value": ["attribute"]})) == 1


def test_every_public_class_function_and_member_has_a_docstring():
    bare = []
    for path, value in public_api.exports():
        if inspect.isfunction(value) and not value.__doc__:
            bare.append(path)
        elif inspect.isclass(value) and public_api.ancestors(value):
            generated = dataclasses.is_dataclass(value) or issubclass(value, tuple)
            if not value.__doc__ or (generated and value.__doc__.startswith(f"{value.__name__}(")):
                bare.append(path)
            named = (name for name, member in public_api.members(value).items() if member and name[0] != "_")
            bare += [f"{path}.{name}" for name in named if not inspect.getdoc(getattr(value, name))]
    assert bare == []
