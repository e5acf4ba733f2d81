"""Flex lines: breaking a container's children into them, and flexing each."""

from math import inf, isnan, nan

import numpy as np

from raygrip._base.jit import helper

from .asking import ask, fitted_height, fitted_width
from .records import HEIGHT, NARROWEST, WIDEST, Record, Records
from .spans import clamp, definite, pixels, resolve, stretches_at_once

# A container that is sized to its content must still hold it after the sums have been rounded.
TOLERANCE = 1e-6


@helper
def make_lines(
    boxes: Records,
    answers: Records,
    run: Record,
    box: Record,
    width: float,
    height: float,
    room: float,
    flexes: bool,
) -> None:
    """Give the children in its flow their lengths, before they are stretched to their lines."""
    at = box.first_in_flow
    while at:
        start_item(answers, run, box, boxes[at], width, height)
        at = boxes[at].next_in_flow
    box.lines, box.thickness, box.longest = 0.0, -box.gap, -inf
    line = 0 if run.missing else box.first_in_flow
    while line:
        first, missing = boxes[line], run.missing
        first.line_end = 0
        _measure_line(boxes, box, line, room if box.wraps else inf)
        if flexes:
            spare, at = room - first.line_length, line
            while at != first.line_end and spare < -TOLERANCE:
                child = boxes[at]
                if child.shrink and isnan(child.basis.pixels):
                    _apply_automatic_minimum(answers, run, box, child)
                at = child.next_in_flow
            if run.missing == missing:
                if abs(spare) > TOLERANCE:
                    _flex(boxes, box, line, spare)
                at = line
                while at != first.line_end:
                    child = boxes[at]
                    if box.is_row:
                        if isnan(child.y.length):
                            child.y.length = fitted_height(answers, run, child, child.x.length)
                    elif child.follows_height and not stretches_at_once(box, child):
                        child.x.length = flexed_width(answers, run, child, width, not isnan(height))
                    at = child.next_in_flow
                _measure_line(boxes, box, line, inf)
        box.lines += 1
        box.thickness += first.line_thickness + box.gap
        if first.line_length > box.longest:
            box.longest = first.line_length
        line = first.line_end


@helper
def start_item(
    answers: Records, run: Record, box: Record, child: Record, width: float, height: float
) -> None:
    """Give it the length from which it flexes, and what is known of the one across its line."""
    resolve(child.x, width)
    resolve(child.y, height)
    main, cross, along, across = child.y, child.x, height, width
    if box.is_row:
        main, cross, along, across = cross, main, across, along
    cross.length = definite(cross, across if stretches_at_once(box, child) else nan)
    if isnan(cross.length) and not box.is_row:
        room = inf if isnan(width) else width
        cross.length = fitted_width(answers, run, child, room, definite(main, nan), main.most)
    start = main.own if isnan(child.basis.pixels) else pixels(child.basis, along)
    if isnan(start):
        start = ask(answers, run, child, WIDEST if box.is_row else HEIGHT, cross.length, child.y.most)
    child.start_length = start if start > main.insets else main.insets
    child.floor, main.length = main.least, clamp(main, child.start_length)
    if not isnan(child.basis.pixels):
        _apply_automatic_minimum(answers, run, box, child)


@helper
def has_definite_basis(child: Record) -> bool:
    """For a column's item."""
    return not isnan(child.y.own if isnan(child.basis.pixels) else pixels(child.basis, nan))


@helper
def flexed_width(answers: Records, run: Record, child: Record, room: float, in_definite: bool) -> float:
    """The width of a column's item, which may wrap differently now that it has its height."""
    height = child.y.length if in_definite or has_definite_basis(child) else nan
    return fitted_width(answers, run, child, room, height, child.y.length)


@helper
def _apply_automatic_minimum(answers: Records, run: Record, box: Record, child: Record) -> None:
    """Keep an item as large as its content, unless it has a minimum or hides its overflow.

    Without a `flex_basis` an item starts at least that large, so it is not measured until it has to shrink.
    """
    main, question, given, limit = child.x, NARROWEST, child.y.length, child.y.most
    if not box.is_row:
        main, question, given = child.y, HEIGHT, child.x.length
        if not isnan(main.own):
            limit = clamp(main, main.own)
    if isnan(main.lowest.pixels) and not child.clips:
        content = ask(answers, run, child, question, given, limit)
        child.floor = clamp(main, main.own if main.own < content else content)
        if child.floor > main.length:
            main.length = child.floor


@helper
def _measure_line(boxes: Records, box: Record, line: int, room: float) -> None:
    """It ends where it did, or sooner if the room is used up."""
    first, at, count, length, thickness = boxes[line], line, 0, -box.gap, 0.0
    while at != first.line_end:
        child = boxes[at]
        main, cross = (child.x, child.y) if box.is_row else (child.y, child.x)
        longer = length + box.gap + main.length + main.margins
        if count and longer > room + TOLERANCE:
            break
        if cross.length + cross.margins > thickness:
            thickness = cross.length + cross.margins
        at, count, length = child.next_in_flow, count + 1, longer
    first.line_end, first.line_count, first.line_length, first.line_thickness = at, count, length, thickness


@helper
def _flex(boxes: Records, box: Record, line: int, spare: float) -> None:
    """Grow or shrink the items to use up `spare`. One that meets a limit leaves the rest to the others."""
    end, at, growing = boxes[line].line_end, line, spare > 0
    while at != end:
        child = boxes[at]
        main = child.x if box.is_row else child.y
        clamped_by = main.length - child.start_length
        child.flexible = (
            child.grow > 0 and clamped_by >= 0 if growing else child.shrink > 0 and clamped_by <= 0
        )
        child.weight = child.grow if growing else child.shrink * (child.start_length - main.insets)
        child.correction = 0.0
        if child.flexible:
            spare += clamped_by
        at = child.next_in_flow
    spare_at_first, total = spare, 1.0
    while abs(total) >= TOLERANCE:
        at, factors, weights = line, 0.0, 0.0
        while at != end:
            child = boxes[at]
            if child.flexible and child.correction * total > 0:
                child.flexible = False
                spare -= (child.x.length if box.is_row else child.y.length) - child.start_length
            if child.flexible:
                factors += child.grow if growing else child.shrink
                weights += child.weight
            at = child.next_in_flow
        # Factors that add up to less than one ask for only that part of the room.
        part = spare_at_first * factors
        share = (part if factors < 1 and abs(part) < abs(spare) else spare) / weights if weights else 0.0
        at, total = line, 0.0
        while at != end:
            child = boxes[at]
            if child.flexible:
                main = child.x if box.is_row else child.y
                # Rounded, or an item that fills the room would shift its neighbours a hair with its content.
                wanted = np.rint((child.start_length + share * child.weight) * 1e9) / 1e9
                length = main.most if wanted > main.most else wanted
                main.length = length if length > child.floor else child.floor
                child.correction = main.length - wanted
                total += child.correction
            at = child.next_in_flow
