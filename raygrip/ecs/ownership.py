"""Which thread a world belongs to."""

from __future__ import annotations

from threading import RLock, current_thread, get_ident
from typing import TYPE_CHECKING

from .errors import WorldError

if TYPE_CHECKING:
    from .entity import Entity
    from .world import World

SYSTEM_THREADS = "raygrip-system"
"""How the names of the multi-threaded executor's threads begin."""


class Ownership:
    def __init__(self) -> None:
        self.thread: int | None = None
        """The one that runs the frames, while an app is open."""
        self.guard = RLock()
        """Held while native code has the scene's data, or that is rearranged. Hold it briefly."""
        self.changed_elsewhere: set[tuple[Entity, type]] = set()  # in place, by foreign threads

    def is_foreign(self) -> bool:
        """Whether the scene belongs to another thread than this."""
        thread = self.thread
        return (
            thread is not None
            and thread != get_ident()
            and not current_thread().name.startswith(SYSTEM_THREADS)
        )

    def check_thread(self) -> None:
        if self.is_foreign():
            raise WorldError(
                "The scene belongs to the thread that runs the app. "
                "From any other, write app.call_soon(function, *arguments)."
            )

    def take_changes(self) -> None:
        """Log what foreign threads changed. They cannot, as systems read the logs without a lock."""
        changes = self.changed_elsewhere.copy()
        self.changed_elsewhere -= changes
        for entity, kind in changes:
            if kind in entity:
                entity.mark_changed(kind)


def ownership_of(world: World) -> Ownership:
    return world._structure
