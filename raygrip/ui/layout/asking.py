"""How a container learns its children's sizes, with no recursion, and with hooks called in batches.

A size that is not known yet is put on a stack and counted as `missing`, and NaN stands in for it. Whoever
asked goes on to ask all else that does not rest on it, and starts again once the stack is worked off.
"""

from math import inf, isnan, nan

from raygrip._base.jit import helper

from .records import HEIGHT, NARROWEST, WIDEST, Record, Records
from .spans import clamp

# One layout asks a widget about a few sizes, but a panel that is resized asks about new ones for ever.
SIZES_KEPT = 12


@helper
def ask(answers: Records, run: Record, box: Record, question: int, given: float, limit: float) -> float:
    """The size of its content with its insets: a height at a `given` width, or a width at a `given` height.

    A column that wraps does so at `limit`, unless its height is given.
    """
    if question == HEIGHT:
        if isnan(given):
            return nan
        if box.is_row or not box.wraps:
            limit = inf
    elif not box.follows_height:
        given, limit = nan, inf
    at, previous, passed = box.first_answer, 0, 0
    while at:
        answer = answers[at]
        following = answer.next
        same = answer.given == given or (isnan(given) and isnan(answer.given))
        if answer.question == question and same and (answer.limit == limit or isnan(limit)):
            break
        if passed >= SIZES_KEPT and answer.used_in != run.layout:
            answers[previous].next, answer.next, run.free_answer = following, run.free_answer, at
        else:
            previous, passed = at, passed + 1
        at = following
    if not at:
        if run.free_answer:
            at = run.free_answer
            run.free_answer = answers[at].next
        elif run.last_answer + 1 < len(answers):
            run.last_answer = at = run.last_answer + 1
        else:
            run.full = True
            run.missing += 1
            return nan
        answer = answers[at]
        answer.box, answer.question, answer.given, answer.limit = box.row, question, given, limit
        answer.value, answer.known, answer.has_content, answer.asked_in = nan, False, False, 0
        answer.next, box.first_answer = box.first_answer, at
    return need(answers[at], at, run)


@helper
def need(answer: Record, at: int, run: Record) -> float:
    answer.used_in = run.layout
    if answer.known:
        return float(answer.value)
    run.missing += 1
    if answer.asked_in != run.turn:  # or it waits for a hook already
        answer.asked_in, answer.below, run.top = run.turn, run.top, at
    return nan


@helper
def forget(answers: Records, run: Record, box: Record) -> None:
    while box.first_answer:
        at = box.first_answer
        box.first_answer, answers[at].next = answers[at].next, run.free_answer
        run.free_answer = at


@helper
def fitted_width(
    answers: Records, run: Record, box: Record, room: float, height: float, limit: float
) -> float:
    """Its own width, or as much of the room as its content can use."""
    width = box.x.own
    if isnan(width):
        width, room = ask(answers, run, box, WIDEST, height, limit), room - box.x.margins
        if width > room:
            width = ask(answers, run, box, NARROWEST, height, limit)
            width = room if width < room else width
    return clamp(box.x, width)


@helper
def fitted_height(answers: Records, run: Record, box: Record, width: float) -> float:
    span = box.y
    return clamp(span, ask(answers, run, box, HEIGHT, width, span.most) if isnan(span.own) else span.own)
