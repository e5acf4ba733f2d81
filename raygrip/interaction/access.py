"""Other ways to work the same things."""

from __future__ import annotations

from dataclasses import dataclass

from raygrip._base import checks
from raygrip.xr import Side
from raygrip.xr.input import SIDES


@dataclass(slots=True, kw_only=True)
class Access:
    """The resource that fits the controls to a user. It can be changed at any time."""

    main_hand: Side = "right"
    """The hand that teleports and turns. The other one walks."""
    one_handed: bool = False
    """The other hand does nothing, and the main one can do alone what takes two."""
    grab_toggles: bool = False
    """One squeeze takes a thing and the next lets it go, so that nothing must be kept pressed."""
    gaze: bool = False
    """The head is a pointer too, and acts on what it rests on."""

    def __setattr__(self, name: str, value: object) -> None:
        if name == "main_hand":
            checks.one_of(value, SIDES, "Access.main_hand")
        elif name in self.__slots__ and not isinstance(value, bool):
            raise TypeError(f"Access.{name} must be True or False, not {value!r}.")
        object.__setattr__(self, name, value)
