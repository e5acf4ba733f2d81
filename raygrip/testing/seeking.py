"""The part of the Driver that finds targets, waits for them, and scrolls to them by the scroll bars."""

from __future__ import annotations

import copy
import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from typing import Self

from raygrip._base import checks
from raygrip.ecs import Entity
from raygrip.picking import Modality
from raygrip.picking.components import is_disabled
from raygrip.scene import Vec3
from raygrip.ui import Rect
from raygrip.ui.engine.node import WidgetNode, node_of
from raygrip.ui.widgets.dialog import OpenDialogs
from raygrip.ui.widgets.popup import Popup
from raygrip.ui.widgets.scroller import AXES, Scroller, Y, offset_showing, scrollers_around, thumb_at
from raygrip.ui.widgets.virtual import VirtualView
from raygrip.xr import Side

from . import targets
from .naming import open_panels, painted_texts
from .stepping import Stepping
from .targets import DriverError, Target
from .tree import tree_of

PAGES_A_FRAME = 0.5
"""How fast a list is looked through. A smoothed ray may catch up, and must skip no row as it does."""
BAR_SECONDS = 0.5
"""How long the thumb may take to arrive."""
DIALOG_SECONDS = 2.0


class Seeking(Stepping):
    __slots__ = ()

    def within(self, target: Target, *, nth: int | None = None) -> Self:
        """Return a view of this driver that looks for targets only inside the given one.

        A text stands for the row, the dialog or the other group that it is in:
        `user.within("Pump 2").click("Stop")`. The group is found anew for each action.
        """
        inside = copy.copy(self)
        inside._scopes = (*self._scopes, targets.checked(target, nth))
        return inside

    def find(self, target: Target, *, nth: int | None = None, timeout: float = 0.0) -> Entity:
        """Return the one entity that has this name, shows this text or has a component of this class.

        If several match, `nth` chooses one in reading order, with 0 for the first and -1 for the last.
        With a `timeout`, the user waits and scrolls for that many seconds until it appears.
        """
        self._await(target, nth, timeout, "right", lambda entity: None)
        return targets.find(self.app.world, target, nth, self._scope())

    def tree(self) -> str:
        """Return what is shown as indented text, with a line for each thing and its value and states."""
        return tree_of(self.app.world, self._scope())

    def _find(self, target: Target, nth: int | None, timeout: float = 0.0) -> Entity:
        """A subclass may override `find` without the options that it has gained."""
        plain = nth is None and timeout == 0
        return self.find(target) if plain else self.find(target, nth=nth, timeout=timeout)

    def _await(
        self, target: Target, nth: int | None, timeout: float, side: Side, check: Callable[[Entity], object]
    ) -> None:
        """Let time pass, and scroll, until the target passes the check."""
        if not checks.number(timeout, "timeout", low=0):
            if not self._is_cut_off_by_a_dialog(target, nth):
                return
            timeout = DIALOG_SECONDS
        end, searched = self.app.input.time + timeout - 1e-8, set[tuple[Scroller, float]]()
        while True:
            try:
                check(targets.find(self.app.world, target, nth, self._scope()))
                return
            except DriverError as error:
                if self.app.input.time >= end:
                    cause = str(error).removesuffix(targets.TRY_TIMEOUT)
                    raise DriverError(f"{cause} The user waited for {timeout:g} s.") from None
            if not self._scroll_towards((*self._scopes, (target, nth)), side, end, searched):
                self.step()

    def _is_cut_off_by_a_dialog(self, target: Target, nth: int | None) -> bool:
        """A dialog that is too tall makes itself scroll, which a test need not know."""
        world = self.app.world
        tall = [node for node in map(node_of, world.resource(OpenDialogs)) if node.holder]
        node = targets.follow(world, (*self._scopes, (target, nth)))[1] if tall else None
        return node is not None and node.lineage()[-1] in tall and not targets.is_shown(node.widget.entity)

    def _scroll_towards(
        self, path: targets.Path, side: Side, end: float, searched: set[tuple[Scroller, float]]
    ) -> bool:
        """Drag one bar, if that may help."""
        scope, node = targets.follow(self.app.world, path)
        try:
            if node is not None:
                return self._bring_into_view(scrollers_around(node.widget), _rect_of(node, path), side)
            for view in self._lists_in(scope):
                if (view, view.max_offset) not in searched:
                    searched.add((view, view.max_offset))
                    return self._drag_bar(view, Y, self._leaf_through(view, path, end), side)
        except targets.UnreachableError:
            pass  # for now: the caller waits, and then says what is wrong with the target itself
        return False

    def _lists_in(self, scope: Entity | None) -> list[Scroller]:
        """Those whose rows exist only in view. A press anywhere else would close a menu."""
        views = [
            node.widget
            for panel in open_panels(self.app.world)
            for node in panel.stack
            if isinstance(node.widget, VirtualView | Popup)
            and (scope is None or scope in node.widget.entity.lineage())
            and self._can_use(node.widget)
        ]
        return [view for view in [v for v in views if isinstance(v, Popup)] or views if view.max_offset]

    def _can_use(self, view: Scroller) -> bool:
        entity = view.entity
        return entity.visible and not is_disabled(entity) and self.app.world.resource(Modality).allows(entity)

    def _leaf_through(self, view: Scroller, path: targets.Path, end: float) -> Iterator[float]:
        """Offsets down to the end and up to the top. The last shows the target, or else is the first."""
        at = start = view.offset
        stride = view.rect.height * PAGES_A_FRAME
        for goal in (view.max_offset, 0.0):
            for _ in range(math.ceil(abs(goal - at) / stride) + self._frames_in(BAR_SECONDS)):
                if node := targets.follow(self.app.world, path)[1]:
                    inside = view in scrollers_around(node.widget)
                    yield offset_showing(view, Y, _rect_of(node, path)) if inside else start
                    return
                if self.app.input.time >= end:
                    return
                if at == goal and abs(view.offset - goal) < 1:
                    break
                yield (at := max(at - stride, min(at + stride, goal)))
        yield start

    def _bring_into_view(self, views: list[Scroller], part: Rect, side: Side) -> bool:
        for view in filter(self._can_use, views):
            for axis, offset in zip(AXES, (view.offset_x, view.offset), strict=True):
                start, size = view.rect[axis], view.rect[axis + 2]
                wanted = offset_showing(view, axis, part)
                if not start + 4 < part.center[axis] < start + size - 4 and abs(wanted - offset) > 1:
                    return self._drag_bar(view, axis, [wanted], side)
        return False

    def _drag_bar(self, view: Scroller, axis: int, offsets: Iterable[float], side: Side) -> bool:
        node, entity = node_of(view), view.entity

        def now() -> float:
            return view.offset if axis == Y else view.offset_x

        def point_for(offset: float) -> Vec3:
            if node.panel is None or (shape := node.panel.shape()) is None:
                raise targets.UnreachableError
            return shape.to_world(*thumb_at(view, axis, offset))

        for _ in (outer := scrollers_around(view)[1:]) * len(AXES):
            self._bring_into_view(outer, Rect(*thumb_at(view, axis, now()), 0, 0), side)
        goal = now()
        with self._holding(entity, point_for(goal), side) as move_to:
            for goal in offsets:
                move_to(point_for(goal))
            for _ in range(self._frames_in(BAR_SECONDS)):
                if abs(now() - goal) < 1:
                    break
                move_to(point_for(goal))
        return True

    def _holding(
        self, entity: Entity, point: Vec3, side: Side
    ) -> AbstractContextManager[Callable[[Vec3], None]]:
        """Presses the entity itself at a world point, and gives what moves the press on for a frame."""
        raise NotImplementedError


def _rect_of(node: WidgetNode, path: targets.Path) -> Rect:
    return next((rect for text, rect in painted_texts(node) if text == path[-1][0]), node.scrolled_rect())
