"""Takes pointer events and keys to the controls that they are for."""

from __future__ import annotations

from raygrip.ecs import On, World
from raygrip.picking import (
    Cancel,
    Enter,
    Leave,
    Modality,
    Pointer,
    PointerButton,
    PointerEvent,
    Press,
    Pressed,
    Release,
    Scroll,
)
from raygrip.picking.components import is_disabled
from raygrip.xr import Input
from raygrip.xr.foothold import Foothold

from ..engine.node import WidgetNode, node_of
from ..engine.panel_state import PanelState
from ..widget import Widget
from ..widgets.control import Control, Feedback
from ..widgets.dialog import OpenDialogs
from ..widgets.keyboard import VirtualKeyboard
from ..widgets.scrolling import ScrollView
from .focus import Focus


def route_pointer_event(on: On[PointerEvent]) -> None:
    """It acts on the first hop, so that no observer of the user's can keep a release from a control."""
    event = on.event
    if on.entity is not on.original or getattr(event, "button", None) is PointerButton.SQUEEZE:
        return
    node = on.entity.get(WidgetNode)
    if isinstance(event, Enter | Leave):  # which come for every ancestor
        lineage = [node.widget] if node else []
    else:
        lineage = [above.widget for above in node.lineage()] if node else []
    controls = [widget for widget in lineage if isinstance(widget, Control)]
    if isinstance(event, Press) and not (lineage and isinstance(lineage[-1], VirtualKeyboard)):
        on.world.resource(Focus).move_to(next((control for control in controls if control.focusable), None))
    if isinstance(event, Press) and controls and (panel := node_of(controls[0]).panel):
        panel.footholds = {pointer: held for pointer, held in panel.footholds.items() if pointer.alive}
        panel.footholds[event.pointer] = Foothold(event.pointer, panel.entity)
    for control in controls if isinstance(event, Scroll) else controls[:1]:
        if node_of(control).panel is None or (
            is_disabled(control.entity) and not isinstance(event, Release | Cancel)
        ):
            continue
        if type(control).gives_feedback and isinstance(event, Enter | Press):
            on.world.trigger(Feedback(event.pointer, "hover" if isinstance(event, Enter) else "press"))
        if control.handle(event):
            break


def route_keys(world: World) -> None:
    focus = world.resource(Focus)
    for stroke in world.resource(Input).typed:
        keep_in_bounds(world)
        if stroke.key == "tab":
            _tab(world, focus, -1 if stroke.shift else 1)
        elif stroke.key == "escape" and not focus.shown:
            # A menu that a pointer opened closes before the dialog around it.
            used = focus.control is not None and focus.control.handle_key(stroke)
            if not used and (dialogs := world.resource(OpenDialogs).shown()):
                dialogs[-1].close()
        else:
            focus.send(stroke)


def cancel_undisplayed(world: World) -> None:
    """Picking cancels presses on hidden entities, but knows nothing of `display="none"` or of opacity."""
    for node, pressed in world.query(WidgetNode, Pressed):
        if node.style.display == "none" or not node.style.opacity:
            for entity in pressed.selecting:
                if pointer := entity.get(Pointer):
                    pointer.cancel(PointerButton.SELECT)


def keep_in_bounds(world: World) -> None:
    """Confine pointers to an open dialog, and take the focus from a control that can no longer have it."""
    focus, roots = world.resource(Focus), None
    if dialogs := world.resource(OpenDialogs).shown():
        roots = {dialogs[-1].entity, focus.keyboard or dialogs[-1].entity}
    world.resource(Modality).roots = roots
    if focus.control is not None and not _operable(world, focus.control):
        focus.move_to(None)


def _operable(world: World, widget: Widget) -> bool:
    return (
        node_of(widget).panel is not None
        and widget.entity.visible
        and all(above.style.display != "none" for above in node_of(widget).lineage())
        and not is_disabled(widget.entity)
        and world.resource(Modality).allows(widget.entity)
    )


def _tab(world: World, focus: Focus, direction: int) -> None:
    widgets = (node.widget for panel in world.query(PanelState) for node in panel.stack)
    order = [w for w in widgets if isinstance(w, Control) and w.focusable and _operable(world, w)]
    if not order:
        return
    place = order.index(focus.control) + direction if focus.control in order else min(direction, 0)
    control = order[place % len(order)]
    for above in node_of(control).lineage():
        if isinstance(above.widget, ScrollView):
            above.widget.scroll_to(control)
    focus.move_to(control, shown=True)
