"""Children with `position="absolute"`, whose offsets and percentages refer to the inside of the border."""

from math import inf, isnan, nan

from raygrip._base.jit import helper

from .asking import fitted_height, fitted_width
from .records import Record, Records
from .spans import definite, inside, pixels, resolve


@helper
def place_absolute(
    answers: Records, run: Record, box: Record, child: Record, width: float, height: float
) -> None:
    x, y = child.x, child.y
    along = 1 - box.justify if box.reverses else box.justify
    aside = box.align_children if isnan(child.align_self) else child.align_self
    x_share, y_share = (along, aside) if box.is_row else (aside, along)
    left, x_room, x_share, x_between = _slot(x, box.x, width, box.border, x_share)
    top, y_room, y_share, y_between = _slot(y, box.y, height, box.border, y_share)

    fills_height = y_between and (isnan(child.align_self) or child.stretches_itself)
    x.length, y.length = (
        definite(x, x_room if x_between else nan),
        definite(y, y_room if fills_height else nan),
    )
    child.definite = not isnan(y.length)
    if isnan(x.length):
        x.length = fitted_width(answers, run, child, x_room, y.length, y.most)
    if not child.definite:
        y.length = fitted_height(answers, run, child, x.length)

    outer = y.length + y.margins
    offset = top + (y_room - outer) * y_share
    if y_between and not isnan(child.align_self):
        # That places it between `top` and `bottom`. One too tall for them stays in its parent, if it can.
        bottom = inf if box.clips else box.border + inside(height, 2 * box.border)
        lowest = max(top + y_room, bottom) - outer
        offset = max(min(top + (y_room - outer) * child.align_self, lowest), min(top, box.border))
    x.offset = left + (x_room - x.length - x.margins) * x_share + x.margin_before
    y.offset = offset + y.margin_before


@helper
def _slot(
    span: Record, container: Record, size: float, border: float, share: float
) -> tuple[float, float, float, bool]:
    """Where its room starts, how large that is, the share of it that goes before, and if offsets bound it."""
    frame = inside(size, 2 * border)
    resolve(span, frame)
    before, after = pixels(span.from_start, frame), pixels(span.from_end, frame)
    if not isnan(before):
        return (
            border + before,
            inside(frame, before if isnan(after) else before + after),
            0.0,
            not isnan(after),
        )
    if not isnan(after):
        return border, frame - after, 1.0, False
    # Without offsets it sits where it would as the only child, and has room from there to the border.
    anchor = container.inset_before + inside(size, container.insets) * share
    room = min(
        (anchor - border) / share if share > 0 else inf,
        (border + frame - anchor) / (1 - share) if share < 1 else inf,
    )
    return anchor - room * share, room, share, False
