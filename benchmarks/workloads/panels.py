"""Apps that are mostly panels."""

import raygrip as rg
from raygrip import ui
from raygrip.testing import Driver

from .registry import AHEAD, Act, look_around, on_a_wall, readings, scan_the_wall, workload


def settings(widgets: int) -> list[ui.Widget]:
    """Rows of a label, a slider and a button, which count as four widgets."""
    return [
        ui.Row(ui.Label(f"Joint {row}", width=140), ui.Slider(0.5, flex_grow=1), ui.Button("Zero"), gap=8)
        for row in range(widgets // 4)
    ]


def spawn_list(app: rg.App, widgets: int, *above: ui.Widget) -> rg.Entity:
    panel = ui.Panel(*above, ui.ScrollView(*settings(widgets), height=600), width=500)
    return app.spawn(panel, rg.Transform(AHEAD))


def click_at_first(user: Driver, frame: int, widget: ui.Widget) -> None:
    user.right.point_at(widget.entity)
    user.right.trigger = float(frame in (3, 4, 5))


def scroll(user: Driver, frame: int) -> None:
    user.right.point_at((-0.15, 1.5, -1.2))
    user.right.stick = (0, 1 if frame > 40 else -1)


@workload("A dashboard of {} panels, each with ten live numbers", 12)
def dashboard(app: rg.App, count: int) -> Act:
    app.world.insert_resource(rg.Environment(shadows=False))
    values, read = [], readings(10 * count)
    for index in range(count):
        values += (own := [ui.Label("0", width=130) for _ in range(10)])
        rows = (ui.Row(ui.Label(f"Joint {n}"), value, ui.Button("Zero")) for n, value in enumerate(own))
        place = index % 4 * 0.5 - 0.75, 1 + index // 4 % 3 * 0.7, -3 - index // 12 * 0.1
        app.spawn(ui.Panel(*rows, width=460), rg.Transform(place))

    def act(user: Driver, frame: int) -> None:
        for label, value in zip(values, read(), strict=True):
            label.text = f"{value:.2f}"
        user.head.rotation = user.right.rotation = rg.Quat.from_euler(yaw_deg=frame % 5)

    return act


@workload("{} panels of 20 widgets, each with a live label", 5)
def live_panels(app: rg.App, count: int) -> Act:
    labels, read = [ui.Label("0") for _ in range(count)], readings(count)
    for label, place in zip(labels, on_a_wall(count), strict=True):
        app.spawn(ui.Panel(label, *settings(20), width=450), place)

    def act(user: Driver, frame: int) -> None:
        scan_the_wall(user, frame)
        for label, value in zip(labels, read(), strict=True):
            label.text = f"{value:.3f} N"

    return act


@workload("{} WorldLabels", 20)
def world_labels(app: rg.App, count: int) -> Act:
    for number, place in enumerate(on_a_wall(count)):
        app.spawn(ui.WorldLabel(f"Sample {number}", 0.03), place)
    return look_around


@workload("Scrolling {} widgets", 100, steps=3)
def scrolling(app: rg.App, count: int) -> Act:
    spawn_list(app, count)
    return scroll


@workload("Scrolling a ListView of {} rows", 10_000)
def list_view(app: rg.App, count: int) -> Act:
    def row(number: int) -> ui.Widget:
        return ui.Row(ui.Label(f"Episode {number}", flex_grow=1), ui.Button("Play"))

    app.spawn(ui.Panel(ui.ListView(count, row, row_height=56, height=600), width=500), rg.Transform(AHEAD))
    return scroll


@workload("A log of {} lines, with nine new ones a second", 50)
def log(app: rg.App, count: int) -> Act:
    view = ui.ScrollView(*(ui.Label(f"Trial {number} has ended") for number in range(count)), height=500)
    app.spawn(ui.Panel(view, width=600), rg.Transform(AHEAD))

    def act(user: Driver, frame: int) -> None:
        if frame % 10 == 0:
            view.remove(view.children[0])
            view.add(ui.Label(f"Trial {count + frame} has ended"))

    return act


@workload("Live plots of three lines: {}", 1)
def plots(app: rg.App, count: int) -> Act:
    charts, read = [ui.Plot(["x", "y", "z"], min=-99, max=99, height=160) for _ in range(count)], readings(3)
    app.spawn(ui.Panel(*charts, width=600), rg.Transform(AHEAD))

    def act(*_: object) -> None:
        for chart in charts:
            chart.append(*read())

    for _ in range(500):
        act()
    return act


@workload("Opening the keyboard, beside {} widgets", 100, frames=12)
def keyboard(app: rg.App, count: int) -> Act:
    spawn_list(app, count, field := ui.TextInput(""))
    return lambda user, frame: click_at_first(user, frame, field)


@workload("Building and opening {} widgets", 100, frames=6)
def open_panel(app: rg.App, count: int) -> Act:
    return lambda user, frame: frame == 2 and spawn_list(app, count)


@workload("Showing a hidden panel of {} widgets", 100, frames=6)
def show_panel(app: rg.App, count: int) -> Act:
    panel = spawn_list(app, count)
    panel.visible = False
    return lambda user, frame: setattr(panel, "visible", frame > 1)


@workload("Switching between tabs of {} widgets", 40, frames=15)
def tabs(app: rg.App, count: int) -> Act:
    pages = ui.Tabs(*(ui.Tab(title, ui.ScrollView(*settings(count), height=500)) for title in "ABC"))
    app.spawn(ui.Panel(pages, width=500), rg.Transform(AHEAD))
    return lambda user, frame: setattr(pages, "value", "ABC"[frame // 5])


@workload("Opening a menu of {} options", 20, frames=12)
def menu(app: rg.App, count: int) -> Act:
    dropdown = ui.Dropdown([f"Option {number}" for number in range(count)], "Option 0")
    app.spawn(ui.Panel(dropdown, width=400), rg.Transform(AHEAD))
    return lambda user, frame: click_at_first(user, frame, dropdown)


@workload("Opening a dialog", 1, frames=6, steps=1)
def dialog(app: rg.App, _: int) -> Act:
    def ask() -> rg.Entity:
        return app.spawn(ui.Dialog("Discard it?", ui.Label("It cannot be undone."), buttons=["No", "Yes"]))

    return lambda user, frame: frame == 2 and ask()


@workload("Showing {} letters for the first time", 20, frames=10)
def new_letters(app: rg.App, count: int) -> Act:
    app.spawn(ui.Panel(label := ui.Label("a"), width=800), rg.Transform(AHEAD))
    text = " ".join(chr(0x400 + number) for number in range(count))
    return lambda user, frame: frame == 2 and setattr(label, "text", text)


def _read_outs(app: rg.App, labels: list[ui.Label]) -> None:
    for index in range(0, len(labels), 10):
        place = index // 10 % 4 * 0.5 - 0.75, 1 + index // 40 % 3 * 0.7, -3 - index // 120 * 0.1
        app.spawn(ui.Panel(*labels[index : index + 10], width=460), rg.Transform(place))


@workload("{} labels that are set by hand", 120)
def set_labels(app: rg.App, count: int) -> Act:
    labels, read = [ui.Label("0") for _ in range(count)], readings(count)
    _read_outs(app, labels)

    def act(*_: object) -> None:
        for label, value in zip(labels, read(), strict=True):
            label.text = f"{value:.2f}"

    return act


@workload("{} labels that follow functions", 120, is_new=True)
def bound_labels(app: rg.App, count: int) -> Act:
    values, read = [0.0] * count, readings(count)
    _read_outs(app, [ui.Label(lambda index=index: f"{values[index]:.2f}") for index in range(count)])
    return lambda *_: values.__setitem__(slice(None), read())
