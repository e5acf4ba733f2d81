"""Errors that say how to change what cannot be assigned."""

from typing import Any


def explain_assignment(kind: type, cure: str) -> None:
    """Add the cure, in which {} is the attribute, to the class's refusals. Type checkers see no change."""
    assign: Any = kind.__setattr__

    def __setattr__(self: object, name: str, value: object) -> None:
        try:
            assign(self, name, value)
        except AttributeError:
            if not hasattr(type(self), name):
                raise
            raise AttributeError(
                f"{type(self).__name__}.{name} cannot be assigned. {cure.format(name)}"
            ) from None

    kind.__setattr__ = __setattr__  # type: ignore[assignment, method-assign]
