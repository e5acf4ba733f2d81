"""The one order in which a panel's widgets are drawn, and in reverse picked."""

from ..widget import Widget


def stack_of(panel: Widget) -> list[Widget]:
    """Back to front. The panel is first, and a widget with a `global_z_index` starts a layer of its own."""
    roots: list[Widget] = []
    layers = [((0, 0), _layer(panel, roots)[1:])]
    for root in roots:  # each layer may add more
        layers.append(((root._style.global_z_index or 0, root._style.z_index), _layer(root, roots)))
    layers.sort(key=lambda layer: layer[0])
    return [panel, *(widget for _, widgets in layers for widget in widgets)]


def _layer(root: Widget, other_roots: list[Widget]) -> list[Widget]:
    order, pending = [], [root]
    while pending:
        order.append(pending.pop())
        shown = [child for child in order[-1]._children if child._style.display != "none"]
        other_roots += [child for child in shown if child._style.global_z_index is not None]
        local = [child for child in shown if child._style.global_z_index is None]
        pending += sorted(local, key=lambda child: child._style.z_index)[::-1]
    return order
