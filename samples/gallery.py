"""Every widget, on six panels and a wrist."""

import math
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import NDArray

import raygrip as rg
from raygrip import ui


@dataclass
class Trial:
    code: str = "P07"
    hand: Literal["left", "right"] = "right"
    speed: float = field(default=0.4, metadata={"min": 0, "max": 1})
    repeats: int = 12


class Gallery:
    def __init__(self, app: rg.App) -> None:
        self.app = app
        self.status = ui.Label("Try anything.", muted=True, text_overflow="ellipsis", name="status")
        self.gain = ui.Slider(1.0, min=0, max=2, step=0.1, show_value=True, name="gain", flex_grow=1)
        self.running = ui.Checkbox("Live data", True, on_change=self.report)
        self.wave = ui.Dropdown(
            ["Sine", "Square", "Sawtooth"], on_change=self.report, name="wave", flex_grow=1
        )
        self.plot = ui.Plot(["signal", "filtered"], min=-2, max=2, capacity=240, height=270)
        self.camera = ui.Image(ripples(0), border_radius=14, name="camera")
        self.progress = ui.ProgressBar(flex_grow=1)
        self.notes = ui.ScrollView(*(ui.Label(text) for text in NOTES), height=330, name="notes")
        self.clock = ui.Label("0 s", font_size=40, font_weight="bold")
        self.filtered = 0.0

        rows = {
            1.36: (self.controls(), self.data(), self.entry()),
            1.91: (self.study(), self.parts(), self.languages()),
        }
        for height, panels in rows.items():
            for panel, yaw_deg in zip(panels, (27, 0, -27), strict=True):
                turn = rg.Quat.from_euler(yaw_deg=yaw_deg)
                app.spawn(panel, rg.Transform(turn.forward * 1.2 + (0, height, 0), turn))
        app.spawn(ui.Panel(self.clock, pixel_size=0.0006, padding=(12, 24)), ui.OnWrist("left"), name="watch")
        app.add_systems(rg.FixedUpdate, self.sample)

    def controls(self) -> ui.Panel:
        return ui.Panel(
            ui.TitleBar("Controls"),
            self.status,
            ui.Divider(),
            ui.Toggle("Light theme", on_change=self.set_theme),
            self.running,
            ui.Row(ui.Label("Gain", width=72), self.gain),
            ui.Row(ui.Label("Wave", width=72), self.wave),
            ui.RadioGroup(["Slow", "Fast"], on_change=self.report, name="pace", flex_direction="row", gap=32),
            ui.Row(
                ui.Button("Export", disabled=True, flex_grow=1).attach(
                    ui.Tooltip("There is nothing to export")
                ),
                ui.Button("Clear", on_click=self.confirm, primary=True, flex_grow=1),
                margin=(8, 0, 0),
            ),
            width=520,
        )

    def data(self) -> ui.Panel:
        return ui.Panel(
            ui.TitleBar("Data"),
            ui.Tabs(
                ui.Tab("Plot", self.plot, ui.Row(ui.Label("Buffer", muted=True), self.progress, gap=20)),
                ui.Tab("Image", self.camera),
                ui.Tab("Notes", self.notes),
                height=410,
            ),
            width=540,
        )

    def entry(self) -> ui.Panel:
        return ui.Panel(
            ui.TitleBar("Episodes"),
            ui.Row(
                ui.TextInput(placeholder="Operator", on_commit=self.rename, name="operator", flex_grow=1),
                ui.TextInput("12.5", keyboard="number", on_change=self.report, name="load", width=130),
            ),
            ui.ListView(10_000, self.episode, row_height=62, height=340, name="episodes"),
            width=520,
        )

    def study(self) -> ui.Panel:
        return ui.Panel(
            ui.TitleBar("Study"),
            ui.Tabs(
                ui.Tab("Form", ui.Form(Trial())),
                ui.Tab(
                    "Rating",
                    ui.Likert("The arm did what I meant.", list("12345"), on_change=self.report),
                    ui.TextArea(placeholder="Anything else?"),
                ),
                ui.Tab("Colour", ui.ColorPicker("teal", height=300)),
                height=410,
            ),
            width=520,
        )

    def parts(self) -> ui.Panel:
        columns = {"Part": [f"Bolt {index}" for index in range(5000)], "Mass": 20 + np.arange(5000) * 7 % 45}
        table = ui.Table(columns, formats={"Mass": "{} g"}, on_select=self.report, height=330)
        tree = ui.Tree({"Pump": {"Body": ["Casing", "Gasket"]}, "Motor": ["Stator", "Rotor"]}, height=330)
        icons = ui.GridView(len(ICONS), self.icon, cell_width=100, cell_height=100, height=330)
        actions = {"Save": lambda: self.app.toast("Saved"), "Revert": None}
        return ui.Panel(
            ui.TitleBar("Parts", ui.Menu("File", actions, padding=(4, 52, 4, 20))),
            ui.Tabs(
                ui.Tab("Table", table.attach(ui.ContextMenu(actions))),
                ui.Tab("Tree", tree),
                ui.Tab("Icons", icons),
                height=410,
            ),
            width=540,
        )

    def languages(self) -> ui.Panel:
        lines = [
            ui.Label(text, lang=lang, direction="rtl" if lang in ("he", "ar") else None)
            for lang, text in LOADS.items()
        ]
        return ui.Panel(
            ui.TitleBar("Text"),
            ui.Markdown("**Bold**, *slanted*, `code` and [links](link).", on_link=self.report),
            ui.Divider(),
            *lines,
            width=520,
            height=514,
            gap=22,
        )

    def icon(self, index: int) -> ui.Widget:
        return ui.Button("", lambda: self.report(ICONS[index]), icon=ICONS[index], font_size=40)

    def episode(self, index: int) -> ui.Widget:
        text = f"Episode {index + 1}"
        return ui.Button(text, lambda: self.report(text), text_align="left", font_weight="normal")

    def report(self, value: object) -> None:
        self.status.text = f"You chose {value}."

    def rename(self, old: str, new: str) -> None:
        self.status.text = f"Hello, {new}."

    def set_theme(self, light: bool) -> None:
        self.app.world.insert_resource(ui.Theme.light() if light else ui.Theme.dark())

    def confirm(self) -> None:
        def answered(answer: str | None) -> None:
            if answer == "Clear it":
                self.plot.update(np.empty((0, 2)))

        message = "The samples so far will be gone, and the plot starts again."
        self.app.spawn(
            ui.Dialog("Clear the plot?", message, buttons=["Keep it", "Clear it"], on_close=answered)
        )

    def sample(self, time: rg.Res[rg.Time]) -> None:
        self.clock.text = f"{time.elapsed:.0f} s"
        if not self.running.value:
            return
        phase = time.elapsed * 0.6 % 1
        waves = {
            "Sine": math.sin(phase * math.tau),
            "Square": math.copysign(1, 0.5 - phase),
            "Sawtooth": 2 * phase - 1,
        }
        signal = self.gain.value * waves[self.wave.value]
        self.filtered += (signal - self.filtered) * 0.05
        self.plot.append(signal, self.filtered)
        self.progress.value = len(self.plot.values) / 240
        self.camera.update(ripples(time.elapsed))


NOTES = [
    "Text is shaped with kerning, wraps between words, and stays sharp at any distance.",
    "It is never markup: <b>this</b> and **this** are shown as they are.",
    "Ελληνικά, Русский, Tiếng Việt, ±2.5 µm at 37 °C.",
    "Other scripts come from the system's fonts: 你好，世界。こんにちは、世界。",  # noqa: RUF001
    "Scroll with the stick or the wheel, or drag and let go.",
    "Drag a panel by its title to move it.",
]
LOADS = {
    "en": "The arm lifts 250 g.",
    "ru": "Рука поднимает 250 грамм.",
    "el": "Σηκώνει 250 γραμμάρια.",
    "he": "הזרוע מרימה 250 גרם.",
    "ar": "يرفع الذراع 250 غرامًا.",
    "ja": "アームは250グラムを持ち上げます。",
}
ICONS = ["save", "play", "pause", "camera", "trash", "eye", "hand", "bot", "ruler", "wrench", "map", "zap"]
RADII = np.hypot(*np.ogrid[-1:1:66j, -1.47:1.47:97j])[..., None]


def ripples(seconds: float) -> NDArray[np.float64]:
    """A stand-in for a camera."""
    return np.asarray(0.5 + 0.4 * np.cos(5 * RADII - 2 * seconds + np.array([0, 0.9, 1.8])))


def build() -> rg.App:
    return Gallery(rg.App("Gallery")).app


if __name__ == "__main__":
    build().run()
