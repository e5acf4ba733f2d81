"""Where a container of a known size puts the children that are in its flow."""

from math import isnan, nan

from raygrip._base.jit import helper

from .lines import flexed_width, has_definite_basis, make_lines
from .records import Record, Records
from .spans import clamp, inside, pixels, stretches


@helper
def arrange_flow(
    boxes: Records, answers: Records, run: Record, box: Record, width: float, height: float
) -> None:
    """A child's height is `definite` if percentages may refer to it: not if it came from its content."""
    width, height = inside(width, box.x.insets), inside(height, box.y.insets)
    definite_height = height if box.definite else nan
    main_room, cross_room = (width, height) if box.is_row else (height, width)
    make_lines(boxes, answers, run, box, width, definite_height, main_room, box.first_in_flow > 0)
    line_start = between_lines = growth = 0.0
    if box.wraps:
        spare = cross_room - box.thickness
        line_start, between_lines = _distribute(spare, box.lines, box.align_lines, box.align_lines_ends)
        if box.stretches_lines and spare > 0:
            growth = spare / box.lines
    at = 0 if run.missing else box.first_in_flow
    while at:
        first = boxes[at]
        line_size = first.line_thickness + growth if box.wraps else cross_room
        spare = main_room - first.line_length
        used, between = _distribute(spare, float(first.line_count), box.justify, box.justify_ends)
        if spare < 0 and box.reverses and box.justify_ends > 0:
            used = spare
        while at != first.line_end:
            child = boxes[at]
            main, cross = (child.x, child.y) if box.is_row else (child.y, child.x)
            # A percentage that could not be resolved is sized by its content, but still does not stretch.
            stretched = stretches(box, child) and isnan(cross.wanted.pixels)
            if stretched:
                cross.length = clamp(cross, line_size - cross.margins)
            elif box.wraps and not box.is_row:  # its line may have more room than the column has
                cross.length = flexed_width(answers, run, child, line_size, box.definite)
            share = box.align_children if isnan(child.align_self) else child.align_self
            cross.offset = line_start + (line_size - cross.margins - cross.length) * share
            outer = main.length + main.margins
            main.offset = main_room - used - outer if box.reverses else used
            used += outer + box.gap + between
            child.x.offset += box.x.inset_before + _shift(child.x, width)
            child.y.offset += box.y.inset_before + _shift(child.y, definite_height)
            if box.is_row:
                child.definite = stretched or not isnan(cross.own)
            else:
                child.definite = box.definite or has_definite_basis(child)
            at = child.next_in_flow
        line_start += line_size + box.gap + between_lines


@helper
def _distribute(spare: float, count: float, share: float, at_each_end: float) -> tuple[float, float]:
    """The space before the first of `count` things, and the space to add between them."""
    if isnan(at_each_end):
        return spare * share, 0.0
    # Without room, CSS falls back to a "safe" alignment, which overflows at the right or the bottom.
    spaces = count - 1 + 2 * at_each_end
    between = 0.0 if spare < 0 else spare / spaces if spaces > 1 else spare
    return between * at_each_end, between


@helper
def _shift(span: Record, whole: float) -> float:
    """By its margin, and by its offsets."""
    shift = pixels(span.from_start, whole)
    if isnan(shift):
        shift = -pixels(span.from_end, whole)
    return float(span.margin_before + (0.0 if isnan(shift) else shift))
