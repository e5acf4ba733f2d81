"""CSS flexbox, with sizes that include padding and border, and without rounding to pixels.

Widths are settled before heights, because text gets taller as it gets narrower. Each node keeps what
was worked out for it, so a change is measured again only as far up as it changes a size.

"start" and "end" are CSS's `flex-start` and `flex-end`, so they turn round in a reversed direction.
An absolute child is placed against its own parent.
"""

from .walk import lay_out

__all__ = ["lay_out"]
