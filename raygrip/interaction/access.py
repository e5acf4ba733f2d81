"""Other ways to work the same things."""

from __future__ import annotations

from dataclasses import dataclass

from raygrip._base import checks
from raygrip.xr import Side
from raygrip.xr.input import SIDES


@dataclass(slots=True, kw_only=True)
class Access:
    """The resource with the accessibility settings, which can be changed at any time.

    ```python
    app.world.resource(rg.Access).main_hand = "left"
    ```
    """

    main_hand: Side = "right"
    """The hand that teleports and turns: "left" or "right". The other hand walks."""
    one_handed: bool = False
    """Whether the other hand is switched off. The main hand can then do alone what takes two."""
    grab_toggles: bool = False
    """Whether one squeeze grabs and the next lets go, so that no button must be held down."""
    gaze: bool = False
    """Whether the head is a pointer too, which clicks or grabs what the user keeps looking at."""

    def __setattr__(self, name: str, value: object) -> None:
        if name == "main_hand":
            checks.one_of(value, SIDES, "Access.main_hand")
        elif name in self.__slots__ and not isinstance(value, bool):
            raise TypeError(f"Access.{name} must be True or False, not {value!r}.")
        object.__setattr__(self, name, value)
