"""The one order in which a panel's widgets are drawn, and in reverse picked."""

from .node import WidgetNode


def stack_of(panel: WidgetNode) -> list[WidgetNode]:
    """Back to front. The panel is first, and a widget with a `global_z_index` starts a layer of its own."""
    roots: list[WidgetNode] = []
    layers = [((0, 0), _layer(panel, roots)[1:])]
    for root in roots:  # each layer may add more
        layers.append(((root.style.global_z_index or 0, root.style.z_index), _layer(root, roots)))
    layers.sort(key=lambda layer: layer[0])
    return [panel, *(node for _, nodes in layers for node in nodes)]


def _layer(root: WidgetNode, other_roots: list[WidgetNode]) -> list[WidgetNode]:
    order, pending = [], [root]
    while pending:
        order.append(node := pending.pop())
        if not node.children:
            continue
        shown = [child for child in node.children if child.style.display != "none"]
        other_roots += [child for child in shown if child.style.global_z_index is not None]
        local = [child for child in shown if child.style.global_z_index is None]
        pending += sorted(local, key=lambda child: child.style.z_index)[::-1]
    return order
