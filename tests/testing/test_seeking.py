"""`within`, `nth`, `timeout` and `tree`."""

import numpy as np
import pytest

import raygrip as rg
from raygrip import ui
from raygrip.testing import DriverError


@pytest.fixture
def show(drive):
    def show(*widgets, components=()):
        app = rg.App()
        app.spawn(ui.Panel(*widgets), rg.Transform((0, 1.5, -1.2)), *components)
        return drive(app)

    return show


def pump(number, stopped, **options):
    stop = ui.Button("Stop", on_click=lambda: stopped.append(number))
    return ui.Row(ui.Label(f"Pump {number}"), stop, **options)


class Segments(ui.Control):
    picked = None

    def content_size(self):
        return 300, 50

    def paint(self, painter):
        for number, text in enumerate(("Low", "Mid", "High")):
            painter.text(text, ui.Rect(100 * number, 0, 100, 50), align="center")

    def handle(self, event):
        if isinstance(event, rg.Click):
            self.picked = int(self.point_of(event)[0] // 100)


def test_within_and_nth_choose_among_equals(show):
    stopped = []
    user = show(*(pump(n, stopped, name=f"row {n}") for n in range(3)), ui.Button("Quit"))
    user.within("row 1").click("Stop")
    user.within("Pump 2").click("Stop")
    user.click("Stop", nth=0)
    user.click("Stop", nth=-1)
    assert stopped == [1, 2, 0, 2]
    assert user.within("row 1").texts() == ["Pump 1", "Stop"]
    with pytest.raises(DriverError, match=r"ambiguous.*within\(\) or nth"):
        user.click("Stop")
    with pytest.raises(DriverError, match="no nth=3 of 'Stop': of 3"):
        user.click("Stop", nth=3)
    with pytest.raises(DriverError, match=r"Nothing within the Row 'row 0' is named 'Quit'.*one outside"):
        user.within("row 0").click("Quit")
    with pytest.raises(TypeError, match="whole number"):
        user.click("Stop", nth="1")


def test_a_timeout_waits_for_a_target_to_come_be_enabled_and_be_uncovered(show):
    clicks = []
    user = show(column := ui.Column(ui.Label("Working")))
    app, now = user.app, lambda: user.app.input.time
    wall = app.spawn(rg.Mesh.box((3, 3, 0.1)), rg.Transform((0, 1.5, -0.8)))
    done = ui.Button("Done", on_click=lambda: clicks.append(now()), disabled=lambda: now() < 0.4)

    def go_on():
        if now() > 0.2 and done.parent is None:
            column.add(done)
        wall.visible = now() < 0.6

    app.add_systems(rg.Update, go_on)
    with pytest.raises(DriverError, match=r"Nothing is named 'Done'.*waited for 0\.1 s"):
        user.click("Done", timeout=0.1)
    user.click("Done", timeout=5)
    assert clicks == [pytest.approx(0.65, abs=0.06)]


@pytest.mark.parametrize("how", ["controller", "bare", "shaky", "mouse", "rtl"])
def test_it_scrolls_down_and_up_a_virtual_list_and_presses_nothing_else(show, how):
    stopped = []
    rows = ui.ListView(400, lambda n: pump(n, stopped), width=400, direction="rtl" if how == "rtl" else "ltr")
    user = show(rows, components=[ui.OnDesktop()] * (how == "mouse"))
    user.right.bare = how == "bare"
    user.tremble(0.1 * (how == "shaky"))
    for number in (150, 399, 330):
        user.within(f"Pump {number}").click("Stop", timeout=10)
    assert stopped == [150, 399, 330]


def test_it_scrolls_nested_views_both_ways_and_nth_counts_what_is_scrolled_away(show):
    stopped = []
    wide = ui.ScrollView(*(pump(n, stopped, flex_shrink=0) for n in range(12)), axis="x", width=350)
    user = show(ui.ScrollView(ui.Box(height=900), wide, ui.Box(height=900), height=250))
    user.click("Stop", nth=9, timeout=5)
    assert stopped == [9]


def test_it_scrolls_tables_dropdowns_and_menus(show):
    chosen = []
    table = ui.Table({"part": [f"part {n}" for n in range(200)], "mass": np.arange(200.0)}, height=240)
    dropdown = ui.Dropdown([f"option {n}" for n in range(90)], name="options")
    menu = ui.Menu("File", {f"item {n}": lambda n=n: chosen.append(n) for n in range(40)})
    user = show(ui.Row(dropdown, menu), table)
    user.click("part 120", timeout=5)
    user.click("options")
    user.click("option 77", timeout=5)
    user.click("File")
    user.click("item 33", timeout=5)
    assert (table.selected, dropdown.value, chosen) == (120, "option 77", [33])
    assert "TableRow selected\n      Label 'part 120'" in user.tree().replace("\n  ", "\n")


def test_a_list_that_lacks_the_target_is_put_back(show):
    user = show(rows := ui.ListView(30, lambda n: ui.Label(f"row {n}")))
    rows.offset = 300
    with pytest.raises(DriverError, match="Nothing is named 'row 30'"):
        user.click("row 30", timeout=2)
    assert rows.offset == pytest.approx(300, abs=3)


def test_painted_text_is_seen_and_clicked_where_it_is(show):
    user = show(segments := Segments())
    assert user.texts() == ["Low", "Mid", "High"]
    user.click("High")
    assert segments.picked == 2
    user.poke("Low")
    assert segments.picked == 0


def test_the_tree_has_values_and_states_and_errors_name_the_dialog(show):
    user = show(
        ui.Label("Arm"),
        ui.Row(ui.Toggle("Power"), ui.Slider(value=0.25, name="gain")),
        ui.RadioGroup(["Slow", "Fast"]),
        ui.Button("Go", disabled=True),
        ui.Label("Unseen", display="none"),
        Segments(),
    )
    user.app.spawn(rg.Mesh.box(0.1), rg.Transform((0.5, 1.3, -1)), rg.Grabbable(), name="cube")
    user.click("Power")
    user.app.spawn(ui.Dialog("Save?", buttons=["No", "Yes"]))
    user.step(2)
    assert user.tree().splitlines() == [
        "Panel blocked",
        "  Label 'Arm'",
        "  Toggle 'Power' value=True",
        "  Slider name='gain' value=0.25",
        "  RadioGroup value='Slow'",
        "    Option 'Slow' selected",
        "    Option 'Fast'",
        "  Button 'Go' disabled",
        "  Segments 'Low' 'Mid' 'High'",
        "Dialog",
        "  Label 'Save?'",
        "  Button 'No'",
        "  Button 'Yes'",
        "Grabbable name='cube' at (0.5, 1.3, -1)",
    ]
    with pytest.raises(DriverError, match=r"^The Toggle 'Power' is blocked.*the Dialog 'Save\?' covers it"):
        user.click("Power")
    user.within("Save?").click("Yes")
    assert "Dialog" not in user.tree()


def test_a_within_block_leaves_the_app_open(drive):
    user, clicks = drive(rg.App()), []
    user.app.spawn(
        ui.Panel(ui.Button("Go", lambda: clicks.append(1)), name="arm"), rg.Transform((0, 1.5, -1))
    )
    with user.within("arm") as arm:
        arm.click("Go")
    user.click("Go")
    assert clicks == [1, 1]


def test_errors_tell_twins_apart_and_give_only_advice_that_helps(drive):
    user = drive(rg.App())
    for x in (-1, 1):
        panel = ui.Panel(ui.Button("Save file"), ui.Button(f"Hidden {x}", display="none"))
        user.app.spawn(panel, rg.Transform((x, 1.5, -2)))
    with pytest.raises(DriverError, match=r"'Save file' at \(-1, .*'Save file' at \(1, "):
        user.click("Save file")
    with pytest.raises(DriverError, match="Only a whole text matches, such as 'Save file'"):
        user.click("save")
    with pytest.raises(DriverError, match=r"out of view\. The user waited for 0\.1 s\.$"):
        user.click("Hidden 1", timeout=0.1)
