"""A question that must be answered first."""

from __future__ import annotations

import math
from collections.abc import Callable, Generator, Sequence
from functools import partial
from typing import Any, ClassVar, Unpack

from raygrip.ecs import Entity, WorldError
from raygrip.picking import Intangible, Pointer, PointerButton
from raygrip.picking.pointer import DesktopPointer
from raygrip.scene import Material, Mesh, Transform
from raygrip.scene.material import Overlay
from raygrip.scene.visible_to import is_desktop_only
from raygrip.scripts.scheduler import Scripts, script_world

from ..desktop import OnDesktop
from ..engine.mounting import move
from ..engine.node import node_of
from ..engine.resizing import least_size
from ..input.callbacks import call, checked
from ..placement import FollowHead
from ..style import StyleOptions
from ..widget import Live, Widget
from .buttons import Button
from .containers import Row
from .form import Form
from .label import Label
from .likert import Likert
from .panel import Panel
from .scrolling import ScrollView

_SHADE = Mesh.box(20)  # made here, as that would be a large part of the frame in which a dialog opens


TALLEST = 0.86
"""In metres. A metre from the eyes, that is as much as can be read without bending."""
_SCROLL_BAR = 32
"""The pixels of width to allow for one."""


class _Alike(Row):
    """Its buttons have one width. They are side by side, in rows if they are short, or else in a column."""

    def tick(self, seconds: float) -> None:
        room, gap, count = self.rect.width, self.style.gap, len(self.children)
        widest = max((button.children[0].max_content_width() for button in self.children), default=0) + 24
        fit = int((room + gap) // (widest + gap))
        across = count if fit >= count else math.ceil(count / math.ceil(count / fit)) if fit > 4 else 1
        for button in self.children:
            if button.style.width != (width := max(0.0, (room + gap) / across - gap - 0.01)):
                button.restyle(width=width)


class OpenDialogs(list["Dialog"]):
    """A resource. The last is the one that can be operated."""

    bars_pointers = False
    """Whether pointers operate nothing while none is open, as during an alignment."""

    def shown(self) -> list[Dialog]:
        """One that cannot be seen blocks nothing."""
        return [dialog for dialog in self if dialog.entity.visible and dialog.style.display != "none"]


class Dialog(Panel):
    """A modal panel, which opens in front of the user and blocks other input until it is answered.

    ```python
    app.spawn(ui.Dialog("Move the arm?", "Stand clear.", buttons=["Cancel", "Move"], on_close=print))
    ```

    Strings in `content` become labels, and tall content scrolls. A button closes the dialog and calls
    `on_close` with the button's text. Escape closes it with `None`. The last button is highlighted. With
    `primary=False` all buttons look the same, as for a rating.

    If the dialog contains a `Form`, the last button is disabled until the required fields are filled in, and
    any other answer restores the form's data. With `primary=False`, every button acts as the last.

    In a script, `await dialog` spawns the dialog if necessary and returns the answer. Cancelling the script
    closes the dialog.
    """

    defaults: ClassVar[StyleOptions] = {**Panel.defaults, "width": 560, "padding": 32}
    answer: str | None = None

    def __init__(
        self,
        title: Live[str],
        *content: Widget | str,
        buttons: Sequence[str] = ("OK",),
        primary: bool = True,
        on_close: Callable[[str | None], object] | None = None,
        name: str | None = None,
        **style: Unpack[StyleOptions],
    ) -> None:
        self.__on_close = checked(on_close, "on_close", "answer")
        self.__closed = False
        answers = [buttons] if isinstance(buttons, str) else list(buttons)
        self.__heading, self.__buttons = Label("", font_size=32, font_weight="bold"), tuple(answers)
        size: StyleOptions = {"min_width": 130} if primary else {"padding": 12}
        choices = [
            Button(text, partial(self.close, text), primary=primary and text is answers[-1], **size)
            for text in answers
        ]
        self.__accepting = choices[-1:] if primary else choices
        bar = (Row if primary else _Alike)(
            *choices, justify_content="end", flex_wrap="wrap", margin=(12, 0, 0), flex_shrink=0
        )
        self.__bar = [bar] if choices else []
        super().__init__(
            self.__heading,
            *(Label(part, muted=True) if isinstance(part, str) else part for part in content),
            *self.__bar,
            on_top=True,
            name=name,
            **style,
        )
        self.__show_title(title)
        inside = [node.widget for node in node_of(self).subtree()]
        self.__forms = [part for part in inside if isinstance(part, Form)]
        self.__scales = [] if "width" in style else [part for part in inside if isinstance(part, Likert)]
        for button in self.__accepting if self.__forms else ():
            button.disabled = lambda: any(form.missing for form in self.__forms)

    @property
    def title(self) -> str:
        """The heading."""
        return self.__heading.text

    @title.setter
    def title(self, title: Live[str]) -> None:
        self.__show_title(title)

    def __show_title(self, title: Live[str]) -> None:
        self.__heading.text = title
        self.__heading.restyle(display="none" if title == "" else "flex")

    @property
    def buttons(self) -> tuple[str, ...]:
        """The texts of the buttons."""
        return self.__buttons

    @property
    def on_close(self) -> Callable[[str | None], object] | None:
        """The callback that receives the chosen button's text, or `None`."""
        return self.__on_close

    @on_close.setter
    def on_close(self, on_close: Callable[[str | None], object] | None) -> None:
        self.__on_close = checked(on_close, "on_close", "answer")

    def __await__(self) -> Generator[Any, None, str | None]:
        if node_of(self).entity is None:
            if (world := script_world.get()) is None:
                raise WorldError("Outside a script, a dialog does not know its app. Spawn it, then await it.")
            world.spawn(self)
        scripts = self.entity.world.resource(Scripts)
        try:
            while node_of(self).panel is not None:
                yield from scripts.next_frame()
        except GeneratorExit:
            raise  # the garbage collector must not change the scene
        except BaseException:
            if node_of(self).panel is not None:
                self.close()
            raise
        return self.answer

    def close(self, answer: str | None = None) -> None:
        """Despawn the dialog and call `on_close` with the answer. Further calls do nothing."""
        if not self.__closed:
            node_of(self).check_thread()
            entity = self.entity
            self.__closed, self.answer = True, answer
            entity.despawn()
            if all(button.text != answer for button in self.__accepting):
                for form in self.__forms if self.__accepting or answer is None else ():
                    form.revert()
            call(entity.world, self.__on_close, answer)

    def tick(self, seconds: float) -> None:
        if self.__shade.alive:
            self.__shade.visible = self.style.display != "none"
        if self.__scales:
            self.__widen_for_scales()
        if node_of(self).holder is None and (children := self.children):
            rect, style, last = super().rect, self.style, children[-1].rect
            is_sized = style.height or style.min_height or style.max_height
            if last.y + last.height > (rect.height if is_sized else TALLEST / super().pixel_size) + 1:
                self.__scroll_content(None if is_sized else TALLEST / super().pixel_size)

    def __widen_for_scales(self) -> None:
        """A scale cannot wrap, so its last answers would hang over the edge."""
        node = node_of(self)
        around = node.insets().left + node.insets().right + (0 if node.holder is None else _SCROLL_BAR)
        scales = [node_of(scale) for scale in self.__scales if node_of(scale).panel is not None]
        needed = math.ceil(around + max((least_size(scale, 0) for scale in scales), default=0))
        if isinstance(width := self.style.width, float) and needed > width:
            self.restyle(width=needed)

    def __scroll_content(self, most: float | None) -> None:
        """Between the title and the buttons. The padding leaves room for the ring of the focus."""
        content = [
            node_of(part) for part in self.children if part is not self.__heading and part not in self.__bar
        ]
        view = ScrollView(gap=self.style.gap, padding=6, margin=-6, min_height=0)
        super().add(view, index=int(self.__heading in self.children))
        holder = node_of(self).holder = node_of(view).holder or node_of(view)
        move(content, holder)
        if most is not None:
            self.restyle(max_height=most)

    def on_add(self, entity: Entity) -> None:
        super().on_add(entity)
        dialogs = entity.world.resource(OpenDialogs)
        entity.insert(
            FollowHead(max(0.5, 1.0 - 0.08 * len(dialogs)), height=-0.05, slack_deg=40), overwrite=False
        )
        dialogs.append(self)
        shade = Material((0.02, 0.03, 0.05, 0.72), unlit=True, double_sided=True)
        behind = Transform((0, 0, -1))  # by its middle, which sorts it before a dialog that is see-through
        self.__shade = entity.world.spawn(_SHADE, shade, behind, Overlay(), Intangible(), parent=entity)
        on_desktop = OnDesktop in entity or is_desktop_only(entity)
        for owner, pointer in entity.world.query(Entity, Pointer):
            if (DesktopPointer in owner) == on_desktop:
                pointer.cancel(PointerButton.SELECT)

    def on_remove(self, entity: Entity) -> None:
        super().on_remove(entity)
        entity.world.resource(OpenDialogs).remove(self)
        self.__shade.despawn()
