"""A question that is answered on a scale."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from typing import ClassVar, Unpack

from ..engine.mounting import adopt
from ..engine.node import node_of
from ..geometry import Rect
from ..painter import Painter
from ..style import StyleOptions
from .buttons import MARK
from .choices import Chooser, Option, mark_chosen, paint_radio
from .containers import Row
from .control import Live
from .label import Label

NARROWEST = 56.0


class Likert(Chooser):
    """A rating scale for questionnaires: a question above a row of equally wide answers.

    ```python
    rating = ui.Likert("The task was easy.", ["Disagree", "Neutral", "Agree"])
    ```

    `value` is the chosen answer's text, or `None` until the user has answered.
    """

    gives_feedback = False
    defaults: ClassVar[StyleOptions] = {"gap": 10}

    def __init__(
        self,
        question: Live[str],
        options: Iterable[str],
        value: Live[str | None] = None,
        *,
        on_change: Callable[[str], object] | None = None,
        on_commit: Callable[[str | None, str], object] | None = None,
        disabled: Live[bool] = False,
        name: str | None = None,
        **style: Unpack[StyleOptions],
    ) -> None:
        self.__question, self.__scale = Label(question), _Scale(gap=4, align_items="stretch")
        super().__init__(
            options,
            value,
            optional=True,
            on_change=on_change,
            on_commit=on_commit,
            disabled=disabled,
            name=name,
            **style,
        )

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.__question.text!r}>"

    @property
    def question(self) -> str:
        """The text above the answers."""
        return self.__question.text

    @question.setter
    def question(self, question: Live[str]) -> None:
        self.__question.text = question

    @property
    def score(self) -> int | None:
        """The position of the chosen answer, counting from 1, or `None`."""
        return super().options.index(super().value) + 1 if super().value in super().options else None

    def adapt_to_value(self) -> None:
        if not self.children:
            adopt(node_of(self), [self.__question, self.__scale])
        answers = [child for child in self.__scale.children if isinstance(child, _Answer)]
        if tuple(answer.text for answer in answers) != super().options:
            pick = partial(super().change_value, commit=True)
            answers = [_Answer(option, pick) for option in super().options]
            self.__scale.clear()
            self.__scale.add(*answers)
        mark_chosen(answers, super().value)


class _Scale(Row):
    """Its answers are all as wide as the longest word needs, so that no answer is a larger target."""

    def tick(self, seconds: float) -> None:
        least = max(NARROWEST, *(answer.children[0].min_content_width() + 8 for answer in self.children))
        for answer in self.children:
            if answer.style.min_width != least:
                answer.restyle(min_width=least)


class _Answer(Option):
    defaults: ClassVar[StyleOptions] = {
        "flex_grow": 1,
        "flex_basis": 0,
        "padding": (MARK + 16, 4, 6),
        "text_align": "center",
    }

    def paint(self, painter: Painter) -> None:
        paint_radio(self, painter, Rect(painter.rect.center[0] - MARK / 2, 8, MARK, MARK))
