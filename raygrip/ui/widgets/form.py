"""Controls that are made from a dataclass."""

from __future__ import annotations

import dataclasses
import enum
import inspect
import types
import typing
from collections.abc import Callable, Iterable, Mapping
from typing import Any, ClassVar, Generic, Literal, TypeVar, Unpack

from raygrip._base import checks
from raygrip.scene import Color

from ..binding import Binding, bind
from ..style import StyleOptions
from ..widget import Widget
from .buttons import Toggle
from .choices import RadioGroup
from .color_picker import ColorPicker
from .containers import Column, Row
from .dropdown import Dropdown
from .label import Label
from .number_input import NumberInput
from .slider import Slider
from .text_area import TextArea
from .text_input import TextInput

T = TypeVar("T")

LABEL_WIDTH = "38%"


class Form(Widget, Generic[T]):
    """A column of controls that edits a dataclass, with one control bound to each field.

    ```python
    from dataclasses import dataclass, field

    @dataclass
    class Settings:
        operator: str
        gain: float = field(default=0.5, metadata={"min": 0, "max": 2})

    form = ui.Form(Settings)
    assert form.missing == ["operator"]
    ```

    Pass an instance to edit it. If you pass the class, the form creates an instance, and fields without a
    default are required. A field's `metadata` may contain "label", "min", "max", "step", "rows", "required",
    "hidden" and "control". The last is a function that takes the field's binding and returns a widget.
    """

    defaults: ClassVar[StyleOptions] = {"gap": 12, "min_width": 440}

    def __init__(
        self,
        data: T | type[T],
        *,
        required: Iterable[str] = (),
        name: str | None = None,
        **style: Unpack[StyleOptions],
    ) -> None:
        if not dataclasses.is_dataclass(data):
            raise TypeError(
                f"A Form needs a dataclass, not {data!r}. For other objects, use controls with ui.bind()."
            )
        fields, names = dataclasses.fields(data), {required} if isinstance(required, str) else set(required)
        if data.__dataclass_params__.frozen:  # type: ignore[union-attr]
            raise TypeError("A Form sets the fields of its dataclass, so that cannot be frozen.")
        for unknown in names.difference(known := [field.name for field in fields]):
            raise ValueError(
                f"A Form requires {unknown!r}, which is no field.{checks.suggestion(unknown, known)}"
            )
        kinds = _types_of(data if isinstance(data, type) else type(data))
        if isinstance(data, type):
            lacking = [
                field.name for field in fields if field.init and field.default is field.default_factory
            ]
            names |= {
                field
                for field in lacking
                if kinds[field] is not bool and not dataclasses.is_dataclass(kinds[field])
            }
            data = typing.cast(T, data(**{field: _blank(kinds[field]) for field in lacking}))
        self.__data: Any = data
        self.__required: list[str] = []
        self.__inner: dict[str, Form[Any]] = {}
        self.__found: dict[str, object] = {}
        rows = [
            self.__row(field, kinds[field.name], field.name in names or bool(field.metadata.get("required")))
            for field in fields
            if field.name[0] != "_" and not field.metadata.get("hidden")
        ]
        super().__init__(*rows, name=name, **style)

    @property
    def data(self) -> T:
        """The dataclass instance that the form edits."""
        return typing.cast(T, self.__data)

    @property
    def required(self) -> tuple[str, ...]:
        """The names of the required fields."""
        return tuple(self.__required)

    @property
    def missing(self) -> list[str]:
        """The names of the required fields that are still `None`, blank or `False`."""
        own = [name for name in self.__required if _is_empty(getattr(self.__data, name))]
        return own + [f"{name}.{inner}" for name, form in self.__inner.items() for inner in form.missing]

    def revert(self) -> None:
        """Restore the values that the fields had when the form was created."""
        for name, value in self.__found.items():
            setattr(self.__data, name, value)
        for form in self.__inner.values():
            form.revert()

    def __row(self, field: dataclasses.Field[Any], kind: Any, required: bool) -> Widget:
        name, given = field.name, field.metadata
        label = Label(given.get("label") or name[0].upper() + name[1:].replace("_", " "))
        value = self.__found[name] = getattr(self.__data, name)
        if (
            dataclasses.is_dataclass(value) or (dataclasses.is_dataclass(kind) and value is None)
        ) and "control" not in given:
            inner = self.__inner[name] = Form(
                kind if value is None else value, name=name, min_width=None, margin=(0, 0, 0, 20)
            )
            setattr(self.__data, name, inner.data)
            label.restyle(font_weight="bold")
            return Column(label, inner)
        self.__required += [name] * required
        binding = bind(self.__data, name)
        control = (
            given["control"](binding) if "control" in given else _control_for(name, binding, kind, given)
        )
        control.reconfigure(name=name)
        control.restyle(flex_grow=1, flex_basis=0, min_width=0)
        star = [Label("*", color="#f2766a")] if required else []
        return Row(Row(label, *star, gap=4, width=LABEL_WIDTH, flex_shrink=0), control)


class _Translated(Binding):
    """For a control that shows a field's values as texts."""

    def __init__(self, binding: Binding, values: Mapping[str, object]) -> None:
        super().__init__(binding._owner, binding._name)
        self._values = values

    def __call__(self) -> Any:
        now = super().__call__()
        return next((text for text, value in self._values.items() if value == now), now)

    def set(self, value: object) -> None:
        super().set(self._values[value] if isinstance(value, str) and value in self._values else value)


def _control_for(name: str, binding: Binding, kind: Any, given: Mapping[str, Any]) -> Widget:
    kind, unanswered = type(binding()) if kind is Any else kind, binding() is None
    if typing.get_origin(kind) is Literal or isinstance(kind, enum.EnumType) or (kind is bool and unanswered):
        values: dict[str, object] = {"Yes": True, "No": False}
        if kind is not bool:
            values = {getattr(each, "name", str(each)): each for each in typing.get_args(kind) or kind}
        if unanswered and len(values) <= 5:
            return RadioGroup(values, _Translated(binding, values), optional=True)
        return Dropdown(values, _Translated(binding, values), optional=unanswered)
    if kind is str and "rows" in given:
        return TextArea(lambda: binding() or "", rows=given["rows"], on_change=binding.set)
    limits = {key: given[key] for key in ("min", "max", "step") if key in given}
    if kind in (int, float) and {"min", "max"} <= limits.keys() and not unanswered:
        return Slider(binding, show_value=True, **{"step": 1 if kind is int else None, **limits})
    makers: dict[object, Callable[[], Widget]] = {
        bool: lambda: Toggle("", binding, min_height=44),
        int: lambda: NumberInput(binding, whole=True, **limits),
        float: lambda: NumberInput(binding, **limits),
        str: lambda: TextInput(lambda: binding() or "", on_change=binding.set),
        Color: lambda: ColorPicker(lambda: binding() or "white", on_change=binding.set),
    }
    if kind not in makers:
        raise TypeError(
            f"A Form has no control for the field {name!r}, whose type is {getattr(kind, '__name__', kind)}. "
            'Give it field(metadata={"control": function}), or leave it out with {"hidden": True}.'
        )
    return makers[kind]()


def _types_of(kind: type) -> dict[str, Any]:
    """Without `| None`. One that cannot be looked up, as a local class, goes by the field's value."""
    found = {}
    for field in dataclasses.fields(kind):
        home = next((base for base in kind.__mro__ if field.name in inspect.get_annotations(base)), kind)
        try:
            alone = type("Field", (), {"__annotations__": {"it": field.type}, "__module__": home.__module__})
            hint = typing.get_type_hints(alone)["it"]
        except NameError:
            hint = Any
        is_union = typing.get_origin(hint) in (typing.Union, types.UnionType)
        others = [each for each in typing.get_args(hint) if each is not type(None)] if is_union else [hint]
        found[field.name] = others[0] if len(others) == 1 else float if set(others) == {int, float} else Any
    return found


def _blank(kind: object) -> object:
    return {str: "", bool: False}.get(kind) if isinstance(kind, type) else None


def _is_empty(value: object) -> bool:
    return value is None or value is False or (isinstance(value, str) and not value.strip())
