"""Write seeded random trees, with the rectangles that Taffy gives them, for tests/ui/test_layout_cases.py.

    python tools/taffy_cases.py

It needs Python 3.13, `pip install waxy` and Chromium's headless shell, but not raygrip. To try other trees:

    python tools/taffy_cases.py --first-seed 100000 --count 2000 --output fresh.jsonl
    RAYGRIP_LAYOUT_CASES=fresh.jsonl pytest tests/ui/test_layout_cases.py

Taffy 0.14 departs from CSS on about half of all random trees, so Chromium lays out each tree too. Where the
two differ, the case has Chromium's rectangles and says so. No case is dropped, and raygrip has no say.

Trees with odd seeds combine all keywords freely. Those with even seeds stay clear of Taffy's commonest
departures, so that most of them are decided by Taffy:

1. Percentages of a parent that is sized by its content: Taffy ignores them across and resolves them down.
2. `flex_basis`, negative margins, and `flex_grow` with hidden overflow, in a parent sized by its content.
3. Flex factors that add up to less than one, beside a gap or a minimum size.
4. Widths that shrink to fit: of absolute children, and in a column of children that are not stretched.
5. `max_width` on a container without a width: its text is not measured again.
6. Margins beside a maximum size.
7. Columns that wrap without a fixed height.
8. `align_self` on an absolute child with both `top` and `bottom`.

Rarer departures are left in: sizes shrunk below the padding or below zero, "space-between" that overflows a
reversed line, `flex_grow` beside a minimum size, maximum sizes that a parent's content size ignores, and the
min-content width of a column that wraps. These are the ones that were found, and there may be more.

The root has no percentages, margins, offsets or `display`. "start" and "end" are CSS's `flex-` ones.
"""

from __future__ import annotations

import argparse
import json
import math
import random
import re
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import waxy

Node = dict[str, Any]
"""Style keywords, with "children" or "words" (their widths)."""
Rects = list[list[float]]

CASES = Path(__file__).parents[1] / "tests" / "ui" / "layout_cases.jsonl"
TOLERANCE = 0.01
LINE_HEIGHT = 10
ALIGN = ["stretch", "start", "center", "end"]
JUSTIFY = ["start", "center", "end", "space-between", "space-around", "space-evenly"]


def random_style(rng: random.Random, depth: int, container: bool) -> Node:
    def length(low: int, high: int) -> int | str:
        return f"{rng.randrange(0, 101, 5)}%" if depth and rng.random() < 0.3 else rng.randint(low, high)

    def edges(low: int, high: int) -> int | list[int]:
        return rng.randint(0, high) if rng.random() < 0.5 else [rng.randint(low, high) for _ in range(4)]

    largest = 400 // (depth + 1)
    absolute = depth > 0 and rng.random() < 0.1
    sized, offset = 0.3 if depth else 0.7, 0.45 if absolute else 0.03
    options = [
        ("width", sized, length(0, largest)),
        ("height", sized, length(0, largest)),
        ("min_width", 0.1, length(0, largest // 2)),
        ("min_height", 0.1, length(0, largest // 2)),
        ("max_width", 0.1, length(largest // 2, largest)),
        ("max_height", 0.1, length(largest // 2, largest)),
        ("padding", 0.3, edges(0, 12)),
        ("border_width", 0.15, rng.randint(1, 4)),
    ]
    if depth:
        options += [
            ("position", absolute, "absolute"),
            ("margin", 0.25, edges(-4, 12)),
            ("flex_basis", 0.2, length(0, largest)),
            ("flex_grow", 0.35, rng.choice([0.25, 0.5, 1, 1, 2, 3])),
            ("flex_shrink", 0.25, rng.choice([0, 0, 0.25, 2, 3])),
            ("align_self", 0.2, rng.choice(ALIGN)),
            ("overflow", 0.15, "hidden"),
            ("display", 0.03, "none"),
            *((side, offset, length(-10, 30)) for side in ("left", "top", "right", "bottom")),
        ]
    if container:
        options += [
            ("flex_direction", 0.7, rng.choice(["row", "row", "row", "row-reverse", "column-reverse"])),
            ("flex_wrap", 0.3, "wrap"),
            ("gap", 0.4, rng.randint(1, 12)),
            ("justify_content", 0.5, rng.choice(JUSTIFY)),
            ("align_items", 0.4, rng.choice(ALIGN)),
            ("align_content", 0.4, rng.choice(JUSTIFY)),
        ]
    return {keyword: value for keyword, chance, value in options if rng.random() < chance}


def random_tree(rng: random.Random, depth: int = 0) -> Node:
    container = rng.random() < (1, 0.5, 0.3, 0.15, 0)[depth]
    node = random_style(rng, depth, container)
    if container:
        node["children"] = [random_tree(rng, depth + 1) for _ in range(rng.randint(1, 4 if depth else 5))]
    elif rng.random() < 0.7:
        node["words"] = [rng.randint(5, 40) for _ in range(rng.randint(1, 6))]
    return node


def without_departures(node: Node) -> Node:
    """A copy that stays clear of Taffy's departures from CSS. The numbers are those of the list above."""
    node = dict(node)
    row = node.get("flex_direction", "").startswith("row")
    if not row and not is_fixed(node, "height"):
        node.pop("flex_wrap", None)  # 7
    if not is_fixed(node, "width") and "children" in node:
        node.pop("max_width", None)  # 5

    children = []
    for child in map(dict, node.get("children", [])):
        absolute, dropped = "position" in child, []
        for axis, *offsets in (("width", "left", "right"), ("height", "top", "bottom")):
            if not absolute and not is_fixed(node, axis):
                keywords = axis, f"min_{axis}", f"max_{axis}", *offsets
                dropped += [keyword for keyword in keywords if isinstance(child.get(keyword), str)]  # 1
        if not is_fixed(node, "width" if row else "height"):
            dropped += ["flex_basis"]  # 2
            if "overflow" in child:
                dropped += ["flex_grow"]  # 2
            if isinstance(child.get("margin"), list):
                child["margin"] = [abs(side) for side in child["margin"]]  # 2
        for factor in ("flex_grow", "flex_shrink"):
            if 0 < child.get(factor, 1) < 1:
                dropped += [factor]  # 3
        if "max_width" in child or "max_height" in child:
            dropped += ["margin"]  # 6
        if absolute and "top" in child and "bottom" in child:
            dropped += ["align_self"]  # 8
        child = {keyword: value for keyword, value in child.items() if keyword not in dropped}

        if shrinks_to_fit(node, child):
            child["width"] = 60  # 4
        children.append(without_departures(child))
    return {**node, "children": children} if children else node


def shrinks_to_fit(parent: Node, child: Node) -> bool:
    if "width" in child:
        return False
    if "position" in child:
        return "left" not in child or "right" not in child
    if parent.get("flex_direction", "").startswith("row"):
        return False
    aligned = child.get("align_self", parent.get("align_items", "stretch")) != "stretch"
    return "flex_wrap" in parent or (aligned and ("children" in child or "margin" in child))


def is_fixed(node: Node, axis: str) -> bool:
    return isinstance(node.get(axis), int)


def text_height(words: list[int], width: float) -> float:
    lines, used = 0, math.inf
    for word in words:
        used += word
        if used > width + 0.001:
            lines, used = lines + 1, word
    return lines * LINE_HEIGHT


def measure(known: waxy.KnownSize, available: waxy.AvailableSize, words: list[int]) -> waxy.Size:
    """Text is as wide as CSS's fit-content. Taffy offers a known width as the available content width."""
    match available.width:
        case waxy.Definite(room):
            width = room if known.width is not None else max(max(words), min(room, sum(words)))
        case waxy.MinContent():
            width = max(words)
        case _:
            width = sum(words)
    return waxy.Size(width, text_height(words, width))


def taffy_style(node: Node) -> waxy.Style:
    def length(value: float | str) -> waxy.Length | waxy.Percent:
        return waxy.Percent(float(value[:-1]) / 100) if isinstance(value, str) else waxy.Length(value)

    def choice(kind: type, name: str) -> Any:
        name = f"flex-{name}" if name in ("start", "end") else name
        return getattr(kind, name.title().replace("-", ""))

    overflow = choice(waxy.Overflow, node.get("overflow", "visible"))
    style = {
        "display": waxy.Display.Nil if node.get("display") == "none" else waxy.Display.Flex,
        "position": choice(waxy.Position, node.get("position", "relative")),
        "overflow_x": overflow,
        "overflow_y": overflow,
        "flex_direction": choice(waxy.FlexDirection, node.get("flex_direction", "column")),
        "flex_wrap": choice(waxy.FlexWrap, node.get("flex_wrap", "no-wrap")),
        "flex_grow": node.get("flex_grow", 0),
        "flex_shrink": node.get("flex_shrink", 1),
        "justify_content": choice(waxy.AlignContent, node.get("justify_content", "start")),
        "align_content": choice(waxy.AlignContent, node.get("align_content", "stretch")),
        "align_items": choice(waxy.AlignItems, node.get("align_items", "stretch")),
    }
    if "align_self" in node:
        style["align_self"] = choice(waxy.AlignItems, node["align_self"])
    if "flex_basis" in node:
        style["flex_basis"] = length(node["flex_basis"])
    for axis in ("width", "height"):
        style[f"gap_{axis}"] = length(node.get("gap", 0))
        for bound in ("", "min_", "max_"):
            if bound + axis in node:
                style[f"{bound}size_{axis}"] = length(node[bound + axis])
    for index, side in enumerate(("top", "right", "bottom", "left")):
        for keyword, name in (("padding", "padding"), ("margin", "margin"), ("border_width", "border")):
            value = node.get(keyword, 0)
            style[f"{name}_{side}"] = length(value[index] if isinstance(value, list) else value)
        if side in node:
            style[f"inset_{side}"] = length(node[side])
    return waxy.Style(**style)


def taffy_rects(root: Node) -> Rects:
    """The rectangles of the displayed nodes, depth first, from the root's corner."""
    tree = waxy.TaffyTree()
    tree.disable_rounding()

    def build(node: Node) -> waxy.NodeId:
        if "words" in node:
            return tree.new_leaf_with_context(taffy_style(node), node["words"])
        return tree.new_with_children(taffy_style(node), [build(c) for c in node.get("children", [])])

    def collect(node: Node, handle: waxy.NodeId, x: float, y: float) -> Rects:
        if node.get("display") == "none":
            return []
        box = tree.unrounded_layout(handle)
        x, y = x + box.location.x, y + box.location.y
        rects = [[x, y, box.size.width, box.size.height]]
        for child, child_handle in zip(node.get("children", []), tree.children(handle), strict=True):
            rects += collect(child, child_handle, x, y)
        return rects

    handle = build(root)
    tree.compute_layout(handle, waxy.AvailableSize(waxy.MaxContent(), waxy.MaxContent()), measure)
    return collect(root, handle, 0, 0)


# Chromium works in 64ths of a pixel, so the trees are drawn larger.
ZOOM = 100
PAGE_STYLE = f"""
div {{ display: flex; flex-direction: column; position: relative; box-sizing: border-box; border: 0 solid }}
body > div {{ width: max-content }}
.text {{ display: block; font-size: 0; line-height: 0 }}
span {{ display: inline-block; vertical-align: top; height: {LINE_HEIGHT * ZOOM}px }}
"""
PAGE_SCRIPT = f"""
function rects(html) {{
  document.body.innerHTML = html;
  const shown = [...document.querySelectorAll("div")].filter(div => div.getClientRects().length);
  const boxes = shown.map(div => div.getBoundingClientRect());
  return boxes.map(b => [b.x - boxes[0].x, b.y - boxes[0].y, b.width, b.height].map(v => v / {ZOOM}));
}}
"""


def html(node: Node) -> str:
    def css(keyword: str, value: Any) -> str:
        if isinstance(value, list):
            return " ".join(css(keyword, side) for side in value)
        if isinstance(value, str) or keyword in ("flex_grow", "flex_shrink"):
            return f"flex-{value}" if value in ("start", "end") else str(value)
        return f"{value * ZOOM}px"

    keywords = [keyword for keyword in node if keyword not in ("children", "words")]
    style = ";".join(f"{keyword.replace('_', '-')}:{css(keyword, node[keyword])}" for keyword in keywords)
    words = "".join(f"<span style='width:{word * ZOOM}px'></span>" for word in node.get("words", []))
    inside = words or "".join(map(html, node.get("children", [])))
    return f"<div class='{'text' if words else ''}' style='{style}'>{inside}</div>"


def chromium_rects(trees: list[Node], program: str) -> list[Rects]:
    script = f"{PAGE_SCRIPT} document.body.textContent = JSON.stringify({list(map(html, trees))}.map(rects))"
    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder, "trees.html")
        page.write_text(f"<!doctype html><style>{PAGE_STYLE}</style><body><script>{script}</script>", "utf-8")
        # Its sandbox does not start as root, and the page is our own.
        command = [program, "--no-sandbox", "--disable-background-networking", "--dump-dom", page.as_uri()]
        result = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    found = re.search(r"<body>(\[.*\])", result.stdout)
    if found is None:
        raise RuntimeError(f"{program} gave no rectangles:\n{result.stderr}")
    return json.loads(found[1])


def agree(ours: Rects, theirs: Rects) -> bool:
    pairs = (pair for rects in zip(ours, theirs, strict=True) for pair in zip(*rects, strict=True))
    return all(abs(a - b) <= TOLERANCE for a, b in pairs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--output", type=Path, default=CASES)
    parser.add_argument("--chromium", default="chromium-headless-shell")
    options = parser.parse_args()

    seeds = range(options.first_seed, options.first_seed + options.count)
    trees = [random_tree(random.Random(seed)) for seed in seeds]
    trees = [tree if seed % 2 else without_departures(tree) for seed, tree in zip(seeds, trees, strict=True)]
    with options.output.open("w", encoding="utf-8", newline="\n") as output:
        for seed, tree, refereed in zip(seeds, trees, chromium_rects(trees, options.chromium), strict=True):
            rects = taffy_rects(tree)
            source, rects = ("taffy", rects) if agree(rects, refereed) else ("chromium", refereed)
            short = [[round(value, 2) if value % 1 else int(value) for value in rect] for rect in rects]
            case = {"seed": seed, "source": source, "tree": tree, "rects": short}
            print(json.dumps(case, separators=(",", ":")), file=output)


if __name__ == "__main__":
    main()
