"""Results kept in a widget's `_measures`, until a change in it or below it outdates them."""

from __future__ import annotations

from ..widget import Widget

# One layout asks a widget about a few sizes, but a panel that is resized asks about new ones for ever.
_SIZES_KEPT = 12
# With more answers than this, a change counts without asking. It is fewer than are kept, so none was dropped.
SIZES_ASKED_AGAIN = 4


def recall(widget: Widget, question: str, given: object) -> float | None:
    answers: dict[object, float] | None = widget._measures.get(question)
    if answers is None or given not in answers:
        return None
    answers[given] = answer = answers.pop(given)  # the newest is the last to be dropped
    return answer


def remember(widget: Widget, question: str, given: object, answer: float) -> float:
    answers = widget._measures.setdefault(question, {})
    if len(answers) >= _SIZES_KEPT:
        del answers[next(iter(answers))]
    answers[given] = answer
    return answer


def in_flow(widget: Widget) -> list[Widget]:
    """The children that take up room."""
    children: list[Widget] | None = widget._measures.get("in flow")
    if children is None:
        children = widget._measures["in flow"] = [
            child
            for child in widget._children
            if child._style.display != "none" and child._style.position != "absolute"
        ]
    return children
