"""A question that must be answered first."""

from __future__ import annotations

from collections.abc import Callable, Generator, Sequence
from functools import partial
from typing import Any, ClassVar, Unpack

from raygrip.ecs import Entity, WorldError
from raygrip.picking import Intangible, Pointer, PointerButton
from raygrip.scene import Material, Mesh
from raygrip.scene.material import Overlay
from raygrip.scripts.scheduler import Scripts, script_world

from ..engine.node import node_of
from ..input.callbacks import call, checked
from ..placement import FollowHead
from ..style import StyleOptions
from ..widget import Widget
from .buttons import Button
from .containers import Row
from .label import Label
from .panel import Panel

_SHADE = Mesh.box(20)  # made here, as that would be a large part of the frame in which a dialog opens


class OpenDialogs(list["Dialog"]):
    """A resource. The last is the one that can be operated."""

    def shown(self) -> list[Dialog]:
        """One that cannot be seen blocks nothing."""
        return [dialog for dialog in self if dialog.entity.visible and dialog.style.display != "none"]


class Dialog(Panel):
    """Spawn it, and it opens before the user. Until it closes, the rest is dimmed and cannot be operated.

    Strings among its content become text. Each button closes it and calls `on_close` with that
    button's text. The last stands out, unless `primary` is false: then all look alike and fill the row,
    as suits a rating. Escape closes it with `None`.

    In a script, `await dialog` spawns it if need be, and gives the answer. A cancelled wait closes it.
    """

    defaults: ClassVar[StyleOptions] = {**Panel.defaults, "width": 560, "padding": 32}
    answer: str | None = None

    def __init__(
        self,
        title: str,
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
        self.__heading, self.__buttons = Label(title, font_size=32, font_weight="bold"), tuple(answers)
        size: StyleOptions = {"min_width": 130} if primary else {"flex_grow": 1, "padding": 12}
        choices = [
            Button(text, partial(self.close, text), primary=primary and text is answers[-1], **size)
            for text in answers
        ]
        super().__init__(
            self.__heading,
            *(Label(part, muted=True) if isinstance(part, str) else part for part in content),
            *([Row(*choices, justify_content="end", flex_wrap="wrap", margin=(12, 0, 0))] if choices else []),
            on_top=True,
            name=name,
            **style,
        )

    @property
    def title(self) -> str:
        """Its heading."""
        return self.__heading.text

    @title.setter
    def title(self, title: str) -> None:
        self.__heading.text = title

    @property
    def buttons(self) -> tuple[str, ...]:
        """The texts of its buttons."""
        return self.__buttons

    @property
    def on_close(self) -> Callable[[str | None], object] | None:
        """What is called with the answer."""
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
        """Despawn it, and call `on_close`. Only the first call counts."""
        if not self.__closed:
            node_of(self).check_thread()
            entity = self.entity
            self.__closed, self.answer = True, answer
            entity.despawn()
            call(entity.world, self.__on_close, answer)

    def tick(self, seconds: float) -> None:
        if self.__shade.alive:
            self.__shade.visible = self.style.display != "none"

    def on_add(self, entity: Entity) -> None:
        super().on_add(entity)
        dialogs = entity.world.resource(OpenDialogs)
        entity.insert(
            FollowHead(max(0.5, 1.0 - 0.08 * len(dialogs)), height=-0.05, slack_deg=40), overwrite=False
        )
        dialogs.append(self)
        shade = Material((0.02, 0.03, 0.05, 0.72), unlit=True, double_sided=True)
        self.__shade = entity.world.spawn(_SHADE, shade, Overlay(), Intangible(), parent=entity)
        for pointer in entity.world.query(Pointer):
            pointer.cancel(PointerButton.SELECT)

    def on_remove(self, entity: Entity) -> None:
        super().on_remove(entity)
        entity.world.resource(OpenDialogs).remove(self)
        self.__shade.despawn()
