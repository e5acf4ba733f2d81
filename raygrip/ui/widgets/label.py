"""Text."""

from __future__ import annotations

from typing import Unpack

from raygrip.scene import ColorLike

from ..style import StyleOptions
from ..theme import Theme
from ..widget import Live, Widget


class Label(Widget):
    """Plain text, which wraps when it is too wide. It is never interpreted as markup.

    ```python
    state = {"force": 12.5}
    label = ui.Label(lambda: f"{state['force']:.1f} N")
    ```
    """

    def __init__(
        self,
        text: Live[str] = "",
        *,
        muted: bool = False,
        name: str | None = None,
        **style: Unpack[StyleOptions],
    ) -> None:
        self.__muted = bool(muted)
        super().show_text(text)
        super().__init__(name=name, **style)

    def __repr__(self) -> str:
        return f"<Label {super().accessible_text()!r}>"

    @property
    def text(self) -> str:
        """The displayed text. It can be set to a function, which is then called in each frame."""
        return super().accessible_text()

    @text.setter
    def text(self, text: Live[str]) -> None:
        Widget.show_text(self, text)

    @property
    def muted(self) -> bool:
        """Whether the text has the theme's dimmer `muted_text` colour."""
        return self.__muted

    @muted.setter
    def muted(self, muted: bool) -> None:
        self.__muted = bool(muted)
        self.repaint()

    def text_color_for(self, theme: Theme) -> ColorLike | None:
        return self.style.color or (theme.muted_text if self.__muted else None)


def check_text(text: str) -> str:
    if not isinstance(text, str):
        raise TypeError(f"Text must be a string, not {text!r}. Write str(value), or an f-string.")
    return text
