"""What hands do: point, press and grab."""

from .grab import Drop, Grab, Grabbable, Held, Use
from .hands import Pointers

__all__ = ["Drop", "Grab", "Grabbable", "Held", "Pointers", "Use"]
