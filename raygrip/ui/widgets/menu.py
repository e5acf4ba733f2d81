"""Lists of actions that open."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, ClassVar, TypeAlias, Unpack

from raygrip._base import checks
from raygrip.picking import Click, PointerEvent
from raygrip.scene import ColorLike
from raygrip.xr import Keystroke

from ..input.callbacks import call
from ..input.focus import Focus
from ..painter import Painter
from ..style import StyleOptions
from ..theme import Theme
from .containers import Captioned, captioning
from .control import Control, Live, activates, key_as_if_ltr
from .label import Label
from .popup import Popup, PopupItem, paint_chevron

Actions: TypeAlias = Mapping[str, "Callable[[], object] | Mapping[str, Any] | None"]
Items: TypeAlias = Actions | Callable[[], Actions]

NARROWEST, WIDEST = 220.0, 560.0


def check_items(items: object, owner: str) -> None:
    if callable(items):
        checks.takes(items, f"The function for the items of {owner}")
        return
    if not isinstance(items, Mapping):
        raise TypeError(f"The items of {owner} are a dict, not {items!r}. Write {{'Hide': hide}}.")
    for text, action in items.items():
        if not isinstance(text, str):
            raise TypeError(f"An item of {owner} is named by a string, not by {text!r}. Write str(value).")
        if isinstance(action, Mapping):
            check_items(action, owner)
        elif action is not None:
            checks.takes(action, f"The item {text!r} of {owner}")


def actions_of(items: Items, owner: str) -> Actions:
    if callable(items):
        try:
            items = items()
        except Exception as error:
            error.add_note(f"That came from the function that {owner} has for its items.")
            raise
        check_items(items if isinstance(items, Mapping) else [items], owner)
    return items


class _Arrowed(PopupItem):
    """It leads to a submenu, or back from one."""

    leads = 1

    def paint(self, painter: Painter) -> None:
        x, y = painter.rect.width - 20 if self.leads > 0 else 20, painter.rect.center[1]
        tip, color = 3.5 * self.leads, painter.theme.accent_text if self.chosen else painter.theme.muted_text
        painter.line(painter.mirrored([(x - tip, y - 7), (x + tip, y), (x - tip, y + 7)]), color)


class MenuOpener(Control):
    """A menu hangs from it for as long as it keeps the focus. A submenu takes the place of its menu."""

    __popup: Popup | None = None
    __marked: str | None = None

    def handle_key(self, stroke: Keystroke) -> bool | None:
        if self.__popup is None:
            return None
        usable = [text for text, action in self.__shown.items() if action or callable(action)]
        key = key_as_if_ltr(self, stroke)
        if key in ("up", "down") and usable:
            step = 1 if key == "down" else -1
            place = usable.index(self.__marked) + step if self.__marked in usable else min(step, 0)
            self.__marked = usable[place % len(usable)]
            self.__popup.mark(self.__marked)
        elif key == "left" and len(self.__trail) > 1:
            self.__show(self.__trail[:-1])
        elif self.__marked and (activates(stroke) or (key == "right" and self.__leads(self.__marked) > 0)):
            self.__pick(self.__marked)
        elif key == "escape" or activates(stroke):
            self.__show([])
        return True

    def handle_focus_change(self, focused: bool) -> None:
        if not focused:
            self.__show([])

    # These are called through the class, as an instance of a subclass may have attributes of any name.

    def _is_open(self) -> bool:
        return self.__popup is not None

    def _open(self, actions: Actions) -> None:
        """Without actions, it closes."""
        if actions and not self.focused:  # the other hand may have taken it since the press
            Focus.of(self.entity).move_to(self)
        self.__show([("", actions)] if actions and self.focused else [])

    def __show(self, trail: list[tuple[str, Actions]]) -> None:
        """`trail` has the title and the actions of the menu and of each submenu that was entered."""
        popup, self.__popup, self.__trail = self.__popup, None, trail
        if popup is not None:
            popup.close()
        if trail:
            title, actions = trail[-1]
            # A space keeps the way back apart from an item of the same name.
            self.__back = title + " " * (title in actions) if len(trail) > 1 else None
            self.__shown: Actions = {self.__back: trail[-2][1], **actions} if self.__back else dict(actions)
            self.__marked = None
            longest = sorted(self.__shown, key=len)[-8:]
            width = max(Control.lay_out_text(self, text).width for text in longest) + 90
            self.__popup = Popup(
                tuple(self.__shown),
                self.__item,
                lambda: self.__show([]),
                width=max(NARROWEST, min(width, WIDEST)),
                text_overflow="ellipsis",
                font_weight="normal",
                text_align="right" if super().direction == "rtl" else "left",
            )
            self.__popup.open(self, None)
        self.repaint()

    def __leads(self, text: str) -> int:
        return -1 if text == self.__back else int(isinstance(self.__shown[text], Mapping))

    def __item(self, text: str) -> PopupItem:
        if not (leads := self.__leads(text)):
            item = PopupItem(text, self.__pick)
        else:
            item = arrowed = _Arrowed(text, self.__pick)
            arrowed.leads = leads
            item.restyle(padding=(9, 38, 9, 14) if leads > 0 else (9, 14, 9, 38))
        item.disabled = self.__shown[text] in (None, {})
        return item

    def __pick(self, text: str) -> None:
        action = self.__shown[text]
        if text == self.__back:
            self.__show(self.__trail[:-1])
        elif isinstance(action, Mapping):
            self.__show([*self.__trail, (text, action)])
        else:
            self.__show([])
            call(self.entity.world, action)


class Menu(Captioned, MenuOpener):
    """A button that opens a list of actions. `items` is a dict from each item's text to its callback.

    ```python
    menu = ui.Menu("File", {"Save": print, "Export": {"STL": print}, "Revert": None})
    ```

    A nested dict is a submenu, and `None` is a disabled item. `items` may also be a function that returns the
    dict, which is called each time the menu opens.
    """

    defaults: ClassVar[StyleOptions] = {
        "padding": (12, 52, 12, 24),
        "border_radius": 14,
        "justify_content": "center",
        "font_weight": "bold",
    }

    def __init__(
        self,
        text: Live[str],
        items: Items,
        *,
        disabled: Live[bool] = False,
        name: str | None = None,
        **style: Unpack[StyleOptions],
    ) -> None:
        check_items(items, "a Menu")
        self.__items = items
        super().__init__(captioning(self, Label(text)), disabled=disabled, name=name, **style)

    @property
    def items(self) -> Items:
        """The items that the menu shows when it next opens."""
        return self.__items

    @items.setter
    def items(self, items: Items) -> None:
        check_items(items, repr(self))
        self.__items = items

    @property
    def is_open(self) -> bool:
        """Whether the list of items is open."""
        return MenuOpener._is_open(self)

    def handle(self, event: PointerEvent) -> None:
        if isinstance(event, Click):
            MenuOpener._open(self, {} if self.is_open else actions_of(self.__items, repr(self)))

    def handle_key(self, stroke: Keystroke) -> bool | None:
        if not self.is_open and (activates(stroke) or stroke.key == "down"):
            MenuOpener._open(self, actions_of(self.__items, repr(self)))
            stroke = Keystroke("down")
        return super().handle_key(stroke)

    def paint(self, painter: Painter) -> None:
        paint_chevron(self, painter, self.is_open)

    def box_colors_for(self, theme: Theme) -> tuple[ColorLike, ColorLike]:
        return self.tint(self.style.background or theme.control), self.style.border_color or theme.outline
