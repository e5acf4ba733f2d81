"""Derives edges from a button's value. Runtimes' own edges go wrong around a change of focus."""

from typing import Any

from raygrip.feel import Feel

from .input import BUTTONS, ButtonState, Hand, Input, Mouse


class ButtonTracker:
    def __init__(self) -> None:
        self._held = False
        self._armed = False

    def update(self, value: float | None, feel: Feel) -> ButtonState:
        """`None` means that it cannot be read. It must then be let go before it can be pressed again."""
        was_held = self._held
        if value is None:
            self._held = self._armed = False
            return ButtonState(released=was_held, cancelled=was_held)
        if value < feel.button_off or value == 0:
            self._held, self._armed = False, True
        elif value >= feel.button_on:
            self._held = self._armed
        return ButtonState(value, self._held, self._held and not was_held, was_held and not self._held)


def let_go(last: Input) -> Input:
    """What follows the last input of a device: nothing is valid, and what was held is cancelled."""

    def cancel(owner: Hand | Mouse, *names: str) -> dict[str, Any]:
        ended = ButtonState(released=True, cancelled=True)
        return {name: ended for name in names if getattr(owner, name).held}

    return Input(
        last.time_ns,
        left=Hand(**cancel(last.left, *BUTTONS)),
        right=Hand(**cancel(last.right, *BUTTONS)),
        mouse=Mouse(**cancel(last.mouse, "left", "right")),
        present=last.present,
        connected=last.connected,
        host_time_ns=last.host_time_ns,
    )
