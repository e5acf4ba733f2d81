"""The open inspector: its panel, and all that it has added to the world."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import ExitStack

from raygrip import ui
from raygrip.ecs import Entity, Hidden, Time, World
from raygrip.picking import Modality
from raygrip.scene import Quat, Transform, Vec3
from raygrip.xr import Input, Origin

from .entity_page import EntityPage
from .events_page import EventLog, EventsPage
from .fields import is_internal
from .layout_page import LayoutPage
from .outlines import SceneOutline
from .parts import BLUE, CUT, ORANGE, RED, SMALL, InspectorPage, controls_in
from .picker import PickTool
from .pointers_page import PointersPage
from .subject import Subject, title_of, widget_of
from .times_page import TimeLog, TimesPage
from .tree_page import TreePage

DISTANCE, ASIDE_DEG, BELOW_EYES = 1.05, 27.0, 0.02
ON_A_SCREEN = Vec3(0.52, 0.03, -0.9)
REFRESH_SECONDS = 0.1


class InspectorWindow:
    def __init__(self, world: World, close: Callable[[], None]) -> None:
        self._world, self._closing = world, ExitStack()
        subject = self.subject = Subject(world)
        self._tools_before, self._exempt = subject.tools(), set[Entity]()
        self._events, self._times = EventLog(), TimeLog()
        self._closing.enter_context(world.timing(self._times.note))
        self._makers: dict[str, Callable[[], InspectorPage]] = {
            "Entity": lambda: EntityPage(subject),
            "Tree": lambda: TreePage(subject),
            "Layout": lambda: LayoutPage(subject),
            "Pointers": lambda: PointersPage(subject),
            "Events": lambda: EventsPage(subject, self._events),
            "Times": lambda: TimesPage(subject, self._times),
        }
        self._pages: dict[str, InspectorPage] = {}
        self._holders = {title: ui.Tab(title) for title in self._makers}
        self._tabs = ui.Tabs(*self._holders.values(), flex_grow=1, gap=12)
        self._title, self._status = ui.Label(font_weight="bold", **CUT), ui.Label(font_size=SMALL, muted=True)
        self._pick = ui.Toggle("Pick", True)
        self._panel = ui.Panel(
            ui.TitleBar("Inspector", ui.Button("", close, icon="x", name="close inspector")),
            ui.Row(self._title, self._pick, ui.Toggle("Gizmo", on_change=subject.show_gizmo), gap=22),
            self._tabs,
            ui.Box(self._status, height=52, justify_content="center", overflow="hidden", flex_shrink=0),
            width=720,
            height=860,
            padding=(28, 24, 12),
            gap=10,
            font_size=22,
            direction="ltr",
            on_top=True,
        )
        origin = world.resource(Origin)
        place = _beside(origin.head[Transform], world.resource(Input))
        self._root = subject.spawn(self._panel, place, Hidden(), name="inspector", parent=origin.entity)
        self._picker = PickTool(subject)
        self._keep_in_reach(subject.tools())
        self._picker.switch(True)
        self._selected = SceneOutline(subject, "inspector selection", ORANGE)
        self._pointed = SceneOutline(subject, "inspector hover", BLUE)
        self._shown: tuple[InspectorPage | None, Entity | None] = None, None
        self._refreshed_at, self._frames = 0.0, 0

    @property
    def is_whole(self) -> bool:
        return all(entity.alive for entity in self.subject.own)

    def update(self) -> None:
        """Showing the panel, listening and building a page each get a frame, so that none is late."""
        subject = self.subject
        subject.forget_despawned()
        self._times.end_frame()
        self._events.tools = subject.tools()
        self._keep_in_reach(self._events.tools)
        self._frames += 1
        if self._frames == 1:
            self._root.visible = True
        elif self._frames == 2:
            self._events.listen(self._world, self._closing)
        page = self._update_page() if self._frames > 2 else None
        self._picker.switch(self._pick.value)
        pointed = self._picker.aim()
        self._selected.show(subject.entity, layout=isinstance(page, LayoutPage))
        self._pointed.show(None if pointed is subject.entity else pointed)
        self._status.text = subject.message or self._hint(pointed)
        self._status.restyle(color=RED if subject.failed else None)

    def _update_page(self) -> InspectorPage:
        subject, page = self.subject, self._page()
        if self._shown[0] is not page and not page.picks:
            self._pick.value = False
        now, is_new = self._world.resource(Time).real_elapsed, self._shown != (page, subject.entity)
        if is_new or now - self._refreshed_at >= REFRESH_SECONDS:
            self._shown, self._refreshed_at = (page, subject.entity), now
            self._title.text = title_of(subject.entity) if subject.entity else "Nothing is selected"
            page.refresh()
        if not is_new:  # as that frame has done enough
            page.work()
        return page

    def close(self) -> None:
        """It only hides the panel, which `take_apart` then despawns."""
        subject = self.subject
        self._closing.close()
        for control in list(controls_in(self._panel)) if self.is_whole else ():
            if control.focused:
                control.release_focus()
        subject.select(None)
        self._picker.switch(False)
        self._keep_in_reach(set())
        for entity in subject.own | set(filter(_is_spare, subject.tools() - self._tools_before)):
            if entity is not self._root:
                entity.despawn()
            elif entity.alive:
                entity.visible, entity.name = False, None

    def take_apart(self) -> Iterator[bool]:
        """It yields after each frame's share."""
        for title, page in self._pages.items():
            for part in (*page.heavy_parts(), self._holders[title]):
                yield True
                if self._root.alive:
                    part.clear()
        yield True
        self._root.despawn()

    def _page(self) -> InspectorPage:
        """Each is built when it is first shown."""
        if (title := self._tabs.value) not in self._pages:
            self._pages[title] = self._makers[title]()
            self._holders[title].add(self._pages[title])
        return self._pages[title]

    def _keep_in_reach(self, roots: set[Entity]) -> None:
        modality = self._world.resource(Modality)
        modality.exempt, self._exempt = modality.exempt - self._exempt | roots, roots

    def _hint(self, pointed: Entity | None) -> str:
        if pointed is not None:
            return f"Pointing at {title_of(pointed)}"
        return "Click anything to select it. Switch Pick off to use the app." if self._pick.value else ""


def _is_spare(tool: Entity) -> bool:
    """Gizmos and keyboards are kept hidden for their next use, and made again if they have gone."""
    return not tool.visible and (tool.name == "gizmo" or is_internal(widget_of(tool)))


def _beside(head: Transform, given: Input) -> Transform:
    """To the right of where the user looks, so that it does not cover that."""
    if given.mouse.aim.valid and not (given.left.aim.valid or given.right.aim.valid):
        return Transform(head.position + head.rotation * ON_A_SCREEN, head.rotation)  # square to the screen
    way = Vec3.from_angles(azimuth_deg=head.rotation.forward.azimuth_deg + ASIDE_DEG)
    return Transform(head.position + way * DISTANCE - (0, BELOW_EYES, 0), Quat.looking(way))
