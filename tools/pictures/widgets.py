"""The pictures of docs/widgets.md and docs/plots.md."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from raygrip import ui

from .studio import shoot


@dataclass
class Participant:
    code: str
    hand: Literal["left", "right"]
    height: float = field(default=1.7, metadata={"min": 1, "max": 2.2, "label": "Height in m"})
    glasses: bool = True


def contents() -> dict[str, list[ui.Widget]]:
    seconds, plot = np.linspace(0, 9, 200), ui.Plot(["Force", "Target"])
    plot.update(np.column_stack([1 - np.cos(2 * seconds) * np.exp(-seconds / 3), np.ones(200)]), seconds)
    ripples = 0.5 + 0.4 * np.cos(6 * np.hypot(*np.ogrid[-1:1:90j, -2.4:2.4:216j])[..., None] + (0, 0.9, 1.8))
    tiles = [
        ui.Box(height=44, background=fill, border_radius=10, flex_grow=1) for fill in ("teal", "#e5883a")
    ]
    return {
        "Box": [ui.Row(*tiles), ui.Divider(), ui.Box(height=44, background="#2f6fed", border_radius=10)],
        "Label": [ui.Label("Joint 4", font_weight="bold"), ui.Label("41.5 Nm at 37 °C", muted=True)],
        "Icon": [ui.Row(*map(ui.Icon, ("bot", "camera", "ruler", "wrench")), font_size=44, gap=30)],
        "Image": [ui.Image(ripples, border_radius=12)],
        "ProgressBar": [ui.ProgressBar(0.65)],
        "Plot": [plot],
        "Button": [ui.Row(ui.Button("Cancel", flex_grow=1), ui.Button("Save", icon="save", primary=True))],
        "Toggle": [ui.Toggle("Brakes", True), ui.Toggle("Gravity")],
        "Checkbox": [ui.Checkbox("Record video", True), ui.Checkbox("Record sound")],
        "RadioGroup": [ui.RadioGroup(["Slow", "Normal", "Fast"], "Normal")],
        "Dropdown": [ui.Dropdown(["Steel", "Brass"])],
        "Likert": [ui.Likert("The task was easy.", list("12345"), "4")],
        "Slider": [ui.Slider(12.5, max=20, show_value="{:.1f} N")],
        "NumberInput": [ui.NumberInput(2.5, step=0.5)],
        "TextInput": [ui.TextInput("P07"), ui.TextInput(placeholder="Operator")],
        "ColorPicker": [ui.ColorPicker("#2aa7c9")],
        "Tabs": [ui.Tabs(ui.Tab("Arm", ui.Label("Six joints")), ui.Tab("Gripper"), ui.Tab("Log"))],
        "ScrollView": [ui.ScrollView(*(ui.Toggle(f"Layer {n}", n % 3 > 0) for n in range(1, 9)), height=150)],
        "ListView": [ui.ListView(900, lambda n: ui.Button(f"Episode {n + 1}"), row_height=62, height=170)],
        "TitleBar": [ui.TitleBar("Arm", ui.Button("", icon="x")), ui.Label("Ready", muted=True)],
    }


def viewer() -> None:
    random, days = np.random.default_rng(2), np.arange(90)
    air = 9 + days / 9 + 3 * np.sin(days / 4) + random.normal(0, 0.7, 90)
    soil = 5 + 0.5 * air + random.normal(0, 0.8, 90)
    log = {"Day": np.datetime64("2025-03-01") + days, "Air": air, "Soil": soil}
    table = ui.Table(log, height=260)
    lines = ui.Plot(log, x="Day", y_label="°C", height=340, width=620)
    dots = ui.Plot(soil, x=air, scatter=True, x_label="Air", y_label="Soil", height=340, width=480)
    table.selected = lines.selected = dots.selected = 47
    shoot("plots", ui.Panel(table, ui.Row(lines, dots)), act=lambda user: table.scroll_to(48))


def draw() -> None:
    viewer()
    for name, widgets in contents().items():
        shoot(f"widgets/{name}", ui.Panel(*widgets, width=420))
    shoot("widgets/Form", ui.Panel(ui.Form(Participant), width=560))
    shoot(
        "widgets/Dialog", ui.Dialog("Discard the episode?", "It is 42 s long.", buttons=["Keep", "Discard"])
    )
    shoot("widgets/WorldLabel", ui.WorldLabel("Gripper", 0.04))
