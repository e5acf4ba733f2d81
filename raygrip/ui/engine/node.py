"""What leads from an entity to its widget."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..widget import Widget


@dataclass(frozen=True, slots=True)
class WidgetNode:
    """The component by which the entity of any kind of widget leads to it."""

    widget: Widget
