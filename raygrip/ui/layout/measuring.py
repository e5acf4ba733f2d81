"""The sizes that containers ask for, which follow from their children's."""

from math import inf, isnan, nan

from raygrip._base.jit import helper

from .asking import ask
from .lines import make_lines, start_item
from .records import HEIGHT, NARROWEST, WIDEST, Record, Records
from .spans import clamp, definite, pixels, resolve, stretches_at_once


@helper
def measure(boxes: Records, answers: Records, run: Record, answer: Record) -> float:
    """For a widget with no children in its flow, its hook must have given the size of its content."""
    box, question, inner = boxes[answer.box], answer.question, answer.content
    given = answer.given - (box.x.insets if question == HEIGHT else box.y.insets)
    limit = answer.limit - box.y.insets
    if box.first_in_flow:
        if question == HEIGHT:
            make_lines(boxes, answers, run, box, given, nan, given if box.is_row else limit, box.is_row)
            inner = box.thickness if box.is_row else box.longest
        elif question == WIDEST and box.wraps and not box.is_row:
            make_lines(boxes, answers, run, box, nan, given, limit if isnan(given) else given, box.is_row)
            inner = box.thickness
        else:
            inner = _unbroken_width(boxes, answers, run, box, question, given)
    size: float = (inner if inner > 0 else 0.0) + (box.y.insets if question == HEIGHT else box.x.insets)
    if question == WIDEST and box.wraps:
        narrowest = ask(answers, run, box, NARROWEST, answer.given, answer.limit)
        size = narrowest if narrowest > size else size
    return size


@helper
def _unbroken_width(
    boxes: Records, answers: Records, run: Record, box: Record, question: int, height: float
) -> float:
    side_by_side = box.is_row and not (question == NARROWEST and box.wraps)
    at, inner = box.first_in_flow, -box.gap if side_by_side else -inf
    while at:
        child = boxes[at]
        resolve(child.x, nan)
        resolve(child.y, height)
        width = child.x.own
        if isnan(width):
            own_height = definite(child.y, height if box.is_row and stretches_at_once(box, child) else nan)
            width = ask(answers, run, child, question, own_height, child.y.most)
        width = clamp(child.x, width)
        if side_by_side and not isnan(pixels(child.basis, nan)):
            start_item(answers, run, box, child, nan, height)
            if not (child.grow if width > child.start_length else child.shrink):  # so it cannot reach that
                width = child.x.length
        width += child.x.margins
        inner = inner + box.gap + width if side_by_side else width if width > inner else inner
        at = child.next_in_flow
    return float(inner)
