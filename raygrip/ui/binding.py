"""Ties a control to an attribute or a key of any object."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from typing import Any

from raygrip._base import checks


class Binding:
    """A two-way link to an attribute, key or index, as returned by `bind`. Call it to read the value."""

    def __init__(self, owner: Any, name: Hashable) -> None:
        self._owner, self._name = owner, name
        is_attribute = isinstance(name, str) and (hasattr(owner, name) or not hasattr(owner, "__getitem__"))
        self._attribute = (
            name if isinstance(name, str) and is_attribute and not isinstance(owner, Mapping) else None
        )

    def __repr__(self) -> str:
        return f"bind({type(self._owner).__name__}, {self._name!r})"

    def __call__(self) -> Any:
        return self._owner[self._name] if self._attribute is None else getattr(self._owner, self._attribute)

    def set(self, value: object) -> None:
        """Write the value.

        A whole float that replaces an `int` is stored as an `int`. If the key or index no longer exists,
        nothing is written.
        """
        if self._attribute is None:
            try:
                Binding.__call__(self)
            except LookupError:  # as when a drag is cancelled because its row's item was removed
                return
        if isinstance(value, float) and value.is_integer() and type(self()) is int:
            value = int(value)
        if self._attribute is None:
            self._owner[self._name] = value
        else:
            setattr(self._owner, self._attribute, value)


def bind(owner: object, name: Hashable) -> Binding:
    """Link a control to an attribute, key or index of an object, in both directions.

    The control shows the current value, and the user's input is written back to the object.

    ```python
    settings = {"gain": 0.5}
    slider = ui.Slider(ui.bind(settings, "gain"))
    ```
    """
    return Binding(owner, name)


def check_exists(binding: Binding, user: str) -> None:
    owner, name = binding._owner, binding._name
    try:
        binding()
    except (AttributeError, LookupError, TypeError) as error:
        if binding._attribute is not None and hasattr(type(owner), binding._attribute):
            return  # a property that has nothing to give yet
        known = list(owner) if isinstance(owner, Mapping) else [word for word in dir(owner) if word[0] != "_"]
        cure = (
            checks.suggestion(str(name), list(map(str, known)))
            or " Give it a value first, or bind to another."
        )
        kind, what = (LookupError, "key") if binding._attribute is None else (AttributeError, "attribute")
        raise (KeyError if isinstance(error, KeyError) else kind)(
            f"{user} is bound to {name!r}, but the {type(owner).__name__} has no such {what}.{cure}"
        ) from None
