"""What a widget's style says about one axis, in pixels."""

from math import inf, isnan

from raygrip._base.jit import helper

from .records import Record


@helper
def pixels(length: Record, whole: float) -> float:
    """A percentage of what is itself sized by its content counts as not given."""
    size: float = length.pixels if isnan(length.share) else length.share * whole
    return size


@helper
def resolve(span: Record, whole: float) -> None:
    """A minimum wins over a maximum, and padding and border win over both."""
    least, most = pixels(span.lowest, whole), pixels(span.highest, whole)
    span.own = pixels(span.wanted, whole)
    span.least = least = least if least > span.insets else span.insets
    span.most = inf if isnan(most) else most if most > least else least


@helper
def clamp(span: Record, size: float) -> float:
    clamped: float = span.least if size < span.least else span.most if size > span.most else size
    return clamped


@helper
def definite(span: Record, stretched_to: float) -> float:
    """The size, if it is known without looking at the content."""
    return clamp(span, stretched_to - span.margins if isnan(span.own) else span.own)


@helper
def stretches(box: Record, child: Record) -> bool:
    stretched: bool = box.stretches_children if isnan(child.align_self) else child.stretches_itself
    return stretched


@helper
def stretches_at_once(box: Record, child: Record) -> bool:
    """On one of several lines, a child has to wait for the size of its line."""
    return stretches(box, child) and not box.wraps


@helper
def inside(size: float, insets: float) -> float:
    return size - insets if size > insets else 0.0
