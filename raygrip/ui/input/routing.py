"""Takes pointer events and keys to the controls that they are for."""

from __future__ import annotations

from dataclasses import replace

from raygrip.ecs import Entity, On, World
from raygrip.picking import (
    Cancel,
    Click,
    DragStart,
    Enter,
    Hovered,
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
from raygrip.picking.claims import awaiting_direction
from raygrip.picking.components import is_disabled
from raygrip.picking.modality import confine
from raygrip.picking.pointer import DesktopPointer
from raygrip.scene.visible_to import is_desktop_only
from raygrip.xr import Input
from raygrip.xr.foothold import Foothold

from ..context_menu import ContextPanel
from ..engine.node import WidgetNode, node_of
from ..engine.panel_state import PanelState
from ..widget import Widget
from ..widgets.control import Control, Feedback
from ..widgets.dialog import Dialog, OpenDialogs
from ..widgets.keyboard import VirtualKeyboard
from ..widgets.row_slots import RowAddress, RowSlot, address_of
from ..widgets.scroller import reveal
from ..widgets.virtual import VirtualView
from .focus import Focus


class Gestures:
    """A resource: what routing has to remember of each pointer."""

    def __init__(self) -> None:
        self.withheld: dict[Entity, tuple[Press, tuple[float, float]]] = {}
        """A press that may yet turn out to scroll, with its pixels on the panel."""
        self.in_rows: dict[Entity, RowAddress] = {}
        """The control that it is on, if that is in a row that a refresh may make again."""

    def heir_under(self, pointer: Entity) -> Entity | None:
        """What has taken the place of a control that the pointer was on, and that has gone."""
        address = self.in_rows.get(pointer)
        heir, hovered = (address.widget(), address.slot.entity.get(Hovered)) if address else (None, None)
        return heir.entity if heir and hovered and pointer in hovered.pointers else None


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
    if controls := [widget for widget in lineage if isinstance(widget, Control)]:
        if isinstance(event, Enter | Leave | Press):
            _give_feedback(on.world, event, controls[0])
        if isinstance(event, Press) and _begin(on.world, event, controls[0]):
            return
        withheld = on.world.resource(Gestures).withheld
        if isinstance(event, DragStart | Click | Release | Cancel) and event.pointer in withheld:
            press, pixels = withheld.pop(event.pointer)
            panel = node_of(controls[0]).panel
            if isinstance(event, Cancel) or panel is None or (shape := panel.shape()) is None:
                return
            _deliver(
                on.world, replace(press, hit=replace(press.hit, point=shape.to_world(*pixels))), controls
            )
    if controls or isinstance(event, Press):
        _deliver(on.world, event, controls, lineage[-1] if lineage else None)


def _give_feedback(world: World, event: Enter | Leave | Press, control: Control) -> None:
    in_rows, is_new = world.resource(Gestures).in_rows, True
    if isinstance(event, Leave):  # which a control that a refresh has replaced does not get
        in_rows.pop(event.pointer, None)
        return
    if isinstance(event, Enter) and (address := address_of(control.entity)):
        is_new, in_rows[event.pointer] = address != in_rows.get(event.pointer), address
    is_felt = is_new and type(control).gives_feedback and not is_desktop_only(control.entity)
    if is_felt and node_of(control).panel and not is_disabled(control.entity):
        world.trigger(Feedback(event.pointer, "hover" if isinstance(event, Enter) else "press"))


def _begin(world: World, press: Press, control: Control) -> bool:
    """Returns whether the control must not hear of the press until the direction of its drag is known."""
    withheld = world.resource(Gestures).withheld
    withheld.pop(press.pointer, None)
    if (panel := node_of(control).panel) is None:
        return False
    panel.footholds = {pointer: held for pointer, held in panel.footholds.items() if pointer.alive}
    if DesktopPointer not in press.pointer:  # whoever holds that does not travel
        panel.footholds[press.pointer] = Foothold(press.pointer, panel.entity)
    if awaiting_direction(press.entity) and (shape := panel.shape()):
        withheld[press.pointer] = press, shape.to_pixels(press.hit.point)
    return press.pointer in withheld


def _deliver(world: World, event: PointerEvent, controls: list[Control], root: Widget | None = None) -> None:
    if isinstance(event, Press) and not isinstance(root, VirtualKeyboard):
        (focus := Focus.of(event.entity)).take_keys()
        focus.move_to(next((control for control in controls if control.focusable), None))
    for control in controls if isinstance(event, Scroll) else controls[:1]:
        if node_of(control).panel is None or (
            is_disabled(control.entity) and not isinstance(event, Release | Cancel)
        ):
            continue
        if control.handle(event):
            break


def route_keys(world: World) -> None:
    for stroke in world.resource(Input).typed:
        keep_in_bounds(world)
        focus = world.resource(Focus).typed_into
        if stroke.key == "tab":
            _tab(world, focus, -1 if stroke.shift else 1)
        elif stroke.key == "escape" and not focus.shown:
            # A menu that a pointer opened closes before the dialog around it.
            used = focus.control is not None and focus.control.handle_key(stroke)
            if not used and (dialogs := _dialogs_of(world, focus)):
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
    focus, modality = world.resource(Focus), world.resource(Modality)
    if (opened := world.resource(OpenDialogs)) or opened.bars_pointers:
        confine(modality, _roots_of(world, focus), _roots_of(world, focus.desktop))
    else:
        confine(modality, None, None)
    for each in (focus, focus.desktop):
        if each.control is not None and not _operable(world, each, each.control):
            each.move_to(None)


def _dialogs_of(world: World, focus: Focus) -> list[Dialog]:
    return [dialog for dialog in world.resource(OpenDialogs).shown() if Focus.of(dialog.entity) is focus]


def _roots_of(world: World, focus: Focus) -> set[Entity] | None:
    is_barred = world.resource(OpenDialogs).bars_pointers and focus is not focus.desktop
    roots: set[Entity] | None = set() if is_barred else None
    if dialogs := _dialogs_of(world, focus):
        roots = {dialogs[-1].entity, focus.keyboard or dialogs[-1].entity}
        menu = focus.control and node_of(focus.control).lineage()[-1].widget
        if isinstance(menu, ContextPanel) and dialogs[-1].entity in menu.owner.lineage():
            roots.add(menu.entity)
    return roots


def _operable(world: World, focus: Focus, widget: Widget) -> bool:
    return (
        node_of(widget).panel is not None
        and widget.entity.visible
        and Focus.of(widget.entity) is focus
        and all(above.style.display != "none" for above in node_of(widget).lineage())
        and not is_disabled(widget.entity)
        and world.resource(Modality).allows(widget.entity)
    )


def _tab(world: World, focus: Focus, direction: int) -> None:
    def suits(widget: Widget) -> bool:
        return isinstance(widget, Control) and bool(widget.focusable) and _operable(world, focus, widget)

    slot = None
    for above in node_of(focus.control).lineage() if focus.control else ():
        if isinstance(above.widget, RowSlot):
            slot = above.widget
        elif slot and isinstance(above.widget, VirtualView):
            VirtualView._make_next(above.widget, slot, direction, suits)
            slot = None
    widgets = (node.widget for panel in world.query(PanelState) for node in panel.stack)
    order = [widget for widget in widgets if isinstance(widget, Control) and suits(widget)]
    if not order:
        return
    place = order.index(focus.control) + direction if focus.control in order else min(direction, 0)
    control = order[place % len(order)]
    reveal(control)
    focus.move_to(control, shown=True)
