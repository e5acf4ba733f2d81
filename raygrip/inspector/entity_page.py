"""The selected entity's place in the tree, and its components with their values."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from itertools import islice
from typing import Any

from raygrip import ui
from raygrip.ecs import Hidden
from raygrip.scene import Material, Transform

from .editors import ValueEditor, editor_for
from .fields import FieldPath, ValueField, fields_of, is_internal, summary_of
from .parts import CUT, LIST, SMALL, Chevron, ClickableRow, InspectorPage, controls_in
from .subject import Subject, title_of

NAME_WIDTH, INDENT = 236, 18


class FieldRow(ui.Row):
    def __init__(self) -> None:
        super().__init__(gap=6)
        self.field: ValueField | None = None
        self.built_for: object = None
        self.editor: ValueEditor | None = None


class EntityPage(InspectorPage):
    def __init__(self, subject: Subject) -> None:
        self._fields: list[ValueField] = []
        self._flipped: set[FieldPath] = set()
        self._unbuilt: dict[FieldRow, None] = {}
        self._colored: ValueField | None = None
        self._shown = subject.entity
        self._place = ui.Label(muted=True, font_size=SMALL, **CUT)
        self._up = ui.Button("Parent", self._select_parent, padding=(7, 16))
        self._visible = ui.Checkbox("Visible", on_change=self._set_visible)
        self._picker = ui.Box(display="none")
        self._list = ui.ListView(
            lambda: len(self._fields),
            lambda index: FieldRow(),
            key=lambda index: self._fields[index].path,
            update=lambda row, index: self._fill(row, self._fields[index]),
            row_height=52,
            **LIST,
        )
        super().__init__(subject, ui.Row(self._place, self._visible, self._up), self._list, self._picker)

    def refresh(self) -> None:
        entity, self._fields = self.subject.entity, []
        self._up.disabled, self._visible.disabled = not (entity and entity.parent), entity is None
        self._visible.value = entity is not None and Hidden not in entity
        self._place.text = ""
        if entity is not None:
            above = [title_of(each) for each in islice(entity.lineage(), 1, 4)]
            self._place.text = f"In {', in '.join(above)}" if above else "At the top of the tree"
            for component in sorted(entity.components, key=_rank):
                if not self.subject.owns(component):
                    self._fields += fields_of(entity, component, self._flipped)
        self._list.refresh()
        if entity is not self._shown:
            self._shown, self._list.offset = entity, 0
            self._pick_color(None)

    def work(self) -> None:
        """One row gets its controls, as several would make the frame late."""
        for row in list(islice(self._unbuilt, 1)):
            del self._unbuilt[row]
            if row.field is not None and row.panel is not None:
                self._build(row, row.field)

    def heavy_parts(self) -> list[FieldRow]:
        return [entity[FieldRow] for entity in self.entity.descendants() if FieldRow in entity]

    def _fill(self, row: FieldRow, field: ValueField) -> None:
        row.field = field
        if row.built_for != _shape_of(field):
            row.clear()
            row.built_for = row.editor = self._unbuilt[row] = None
        elif row.editor and not any(each.focused or each.pressed for each in controls_in(row)):
            row.editor.show(field.value)

    def _build(self, row: FieldRow, field: ValueField) -> None:
        row.built_for, indent = _shape_of(field), INDENT * (len(field.path) - 1)
        if field.kind == "group":
            chevron, is_component = Chevron(), len(field.path) == 1
            chevron.show(field.unfolded)
            name = ui.Label(field.name, font_weight="bold" if is_component else "normal")
            row.editor = editor_for(field, lambda _: None, lambda: None)
            heading = ClickableRow(chevron, name, row.editor.widget, on_click=partial(self._flip, field.path))
            heading.restyle(flex_grow=1, min_width=0, margin=(0, 0, 0, indent), padding=(0, 4))
            row.editor.widget.restyle(text_align="right")
            if field.unfolded:  # the rows below say it all
                row.editor = None
            row.add(heading)
        else:
            text = f"{field.name} (°)" if field.kind == "rotation" else field.name
            name = ui.Label(text, width=NAME_WIDTH, padding=(0, 0, 0, indent + 18), text_overflow="ellipsis")
            row.editor = editor_for(field, partial(self._edit, field), partial(self._pick_color, field))
            row.add(name, row.editor.widget)
        if row.editor:
            row.editor.show(field.value)

    def _edit(self, field: ValueField, change: Callable[[Any], object]) -> None:
        if not field.entity.alive:  # a field commits as it goes
            return
        same = (each for each in self._fields if (each.entity, each.path) == (field.entity, field.path))
        try:
            field.write(change(next(same, field).value))
        except Exception as error:
            known = isinstance(error, ValueError | TypeError)
            why = summary_of(error).partition(": ")[2] if known else summary_of(error)
            self.subject.say(f"{field.name} was not changed. {why}", failed=True)
        else:
            self.subject.say("")
        self.subject.forget_despawned()
        self.refresh()

    def _flip(self, path: FieldPath) -> None:
        self._flipped ^= {path}
        self.refresh()

    def _pick_color(self, field: ValueField | None) -> None:
        """Open the picker under the list, or close it if it is open for this field."""
        field = self._colored = None if field is self._colored else field
        self._picker.clear()
        self._picker.restyle(display="flex" if field else "none")
        if field:
            now = next((each.value for each in self._fields if each.path == field.path), field.value)
            self._picker.add(ui.ColorPicker(now, on_change=lambda new: self._edit(field, lambda _: new)))

    def _select_parent(self) -> None:
        if (entity := self.subject.entity) and entity.parent:
            self.subject.select(entity.parent)

    def _set_visible(self, visible: bool) -> None:
        if (entity := self.subject.entity) and entity.alive:
            entity.visible = visible


def _shape_of(field: ValueField) -> object:
    """A row needs other controls when this changes."""
    parts = len(field.value) if field.kind == "vector" else 0
    return field.entity, field.path, field.kind, field.unfolded, parts, tuple(field.choices)


def _rank(component: object) -> tuple[bool, ...]:
    """The app's own and the widget come first. What is most often edited follows."""
    is_ours = type(component).__module__.startswith("raygrip.") and not isinstance(component, ui.Widget)
    return is_ours, is_internal(component), *(type(component) is not kind for kind in (Transform, Material))
