"""What is in an OpenGL context that outlives its apps."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from raygrip.devices.gl.current import Context, kept_context

_in_use: ContextVar[Stock | None] = ContextVar("stock", default=None)


class Stock:
    """A resource. One app's renderer leaves its programs to the next, as linking them is slow."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.programs: dict[Hashable, int] = {}
        self.objects: set[tuple[str, int]] = set()
        """The kind and handle of everything else."""

    @staticmethod
    def in_use() -> Stock | None:
        return _in_use.get()

    @contextmanager
    def taking(self) -> Iterator[None]:
        """It notes what is made and deleted inside the block."""
        token = _in_use.set(self)
        try:
            yield
        finally:
            _in_use.reset(token)

    def clear(self) -> None:
        """Delete all but the programs."""
        if self.objects:
            from .opengl.objects import delete

            with kept_context():
                self.context.make_current()
                while self.objects:
                    delete(*self.objects.pop())
