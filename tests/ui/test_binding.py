"""Widgets that follow functions and bindings."""

from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np
import pytest

import raygrip as rg
from raygrip import ui

from .conftest import show


def test_a_text_a_value_and_disabled_follow_functions_in_the_same_frame(user):
    robot = SimpleNamespace(force=1.0, busy=False)
    label, bar = ui.Label(lambda: f"{robot.force:.1f} N"), ui.ProgressBar(lambda: robot.force / 4)
    button = ui.Button(lambda: "Stop" if robot.busy else "Go", disabled=lambda: robot.busy)
    show(user, label, bar, button, plain := ui.Label(ui.bind(robot, "force")))
    assert (user.texts(), bar.value, button.disabled) == (["1.0 N", "Go", "1.0"], 0.25, False)
    user.app.add_systems(rg.Update, lambda: vars(robot).update(force=7.0, busy=True))
    user.step()
    assert (user.texts(), bar.value, button.disabled) == (["7.0 N", "Stop", "7.0"], 1, True)
    plain.text, button.disabled, bar.value, label.text = "Fixed", False, 0.5, lambda: None
    user.step()
    assert (user.texts(), bar.value, button.disabled) == (["Stop", "Fixed"], 0.5, False)


@pytest.mark.parametrize("how", ["panel", "widget", "parent", "display", "tab", "removed", "despawned"])
def test_a_function_is_read_once_a_frame_and_only_while_its_widget_shows(user, how):
    reads = []
    label = ui.Label(lambda: reads.append(1) or "Read")
    tabs = ui.Tabs(ui.Tab("One", box := ui.Box(label)), ui.Tab("Two"))
    panel = show(user, tabs)
    hidden = {"panel": panel, "widget": label, "parent": box}.get(how)

    def reads_when(shown):
        if hidden:
            hidden.entity.visible = shown
        box.restyle(display="flex" if shown or how != "display" else "none")
        tabs.value = "One" if shown or how != "tab" else "Two"
        reads.clear(), user.step(3)
        return len(reads)

    assert reads_when(True) == 3
    if how in ("removed", "despawned"):
        (box if how == "removed" else panel).entity.despawn()
        reads.clear(), user.step(2)
        assert reads == []
    else:
        assert (reads_when(False), reads_when(True)) == (0, 3)


@pytest.mark.parametrize(
    ("owner", "name"), [(SimpleNamespace(gain=0.5), "gain"), ({"items": 0.5}, "items"), (np.full(3, 0.5), 1)]
)
def test_a_binding_goes_both_ways_to_an_attribute_a_key_or_an_index(user, owner, name):
    binding, changes = ui.bind(owner, name), []
    slider, twin = (
        ui.Slider(binding, step=0.25, on_change=lambda _: changes.append(binding())),
        ui.NumberInput(binding),
    )
    show(user, slider, twin, width=400)
    user.drag(slider, 0.75)
    assert (binding(), twin.value, changes) == (0.75, 0.75, [0.75])
    binding.set(7.5), user.step()
    assert (slider.value, twin.value, binding(), changes) == (1, 7.5, 7.5, [0.75])
    slider.value = 0.25
    assert binding() == 0.25


def test_data_never_takes_a_slider_from_the_hand_and_an_int_stays_one(user):
    data = {"level": 2}
    show(user, slider := ui.Slider(ui.bind(data, "level"), max=10, step=1), width=400)
    user.hover(slider), user.step(30)
    user.right.trigger = 1
    user.step(3)
    assert (data["level"], type(data["level"])) == (5, int)
    data["level"] = 9
    user.step()
    assert slider.value == 5
    user.right.trigger = 0
    user.step(2)
    assert slider.value == 9


def test_a_control_on_a_plain_function_keeps_only_what_its_callback_stores(user):
    state = {"kept": False}
    kept = ui.Toggle("Kept", lambda: state["kept"], on_change=lambda on: state.update(kept=on))
    show(user, kept, refused := ui.Toggle("Refused", lambda: False), field := ui.TextInput(lambda: "old"))
    user.click("Kept"), user.click("Refused"), user.click(field), user.press_key("end"), user.type("er")
    assert (kept.value, refused.value, field.value) == (True, False, "older")
    user.press_key("enter")
    assert field.value == "old"


def test_a_function_that_raises_names_its_widget_and_stops_no_other(user):
    data = {}
    ratio, other = ui.Label(lambda: data["missing"], name="ratio"), ui.Label(lambda: data.get("other"))
    panel = ui.Panel(ratio, other)
    user.app.spawn(panel).visible = False
    user.step()
    panel.entity.visible, data["other"] = True, "fine"
    with pytest.raises(KeyError, match=r"gives the text of <Label ''>. Let it give a value"):
        user.step()
    assert other.text == "fine"


def test_bad_sources_and_keywords_name_the_widget_and_the_cure(user):
    @dataclass(frozen=True)
    class Settings:
        gain: float = 0.5

    async def later():
        pass

    for kind, message, make in (
        (
            AttributeError,
            "value of a Slider is bound to 'gian'.*Did you mean 'gain'",
            lambda: ui.Slider(ui.bind(Settings(), "gian")),
        ),
        (KeyError, "text of a Label is bound to 'b'.*no such key", lambda: ui.Label(ui.bind({"a": 1}, "b"))),
        (LookupError, "Toggle is bound to 5", lambda: ui.Toggle("On", ui.bind([True], 5))),
        (
            TypeError,
            "text of a Label must be a function without arguments",
            lambda: ui.Label(lambda value: ""),
        ),
        (TypeError, "cannot be async", lambda: ui.Label(later)),
        (ZeroDivisionError, "value of <Slider", lambda: ui.Slider(lambda: 1 / 0)),
        (
            TypeError,
            "Button has no option 'onclick'.*Did you mean 'on_click'",
            lambda: ui.Button("Go", onclick=print),
        ),
        (TypeError, "Theme is a resource.*insert_resource", lambda: user.app.spawn(ui.Theme.light())),
    ):
        with pytest.raises(kind, match=message):
            make()
    show(user, slider := ui.Slider(ui.bind(Settings(), "gain"), name="gain"), width=400)
    with pytest.raises(
        AttributeError, match=r"takes the value of <Slider 'gain'>. Bind to something that can"
    ):
        user.drag(slider, 0.9)
    assert slider.value == 0.5
