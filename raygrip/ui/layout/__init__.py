"""CSS flexbox, with sizes that include padding and border, and without rounding to pixels.

`tree` copies what changed on a panel into the arrays of `records`, and runs the kernel in `walk` on them.
Widths are settled before heights, because text gets taller as it gets narrower. Each widget keeps the sizes
that were worked out for it, so a change is measured again only as far up as it changes a size.

"start" and "end" are CSS's `flex-start` and `flex-end`, so they turn round in a reversed direction.
An absolute child is placed against its own parent. All is worked out from left to right, and a widget
whose `direction` is "rtl" then mirrors the places of its children.
"""

from .tree import LayoutTree

__all__ = ["LayoutTree"]
