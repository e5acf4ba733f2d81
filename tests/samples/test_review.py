import json

import pytest

import raygrip as rg
from raygrip import ui
from tests.support import sample

SAMPLE = sample("review")


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_part_is_found_judged_noted_moved_and_saved(drive, tmp_path):
    user = drive(SAMPLE["build"]())
    assert "0 of 5,000 reviewed" in user.texts()
    for target in (row_of(user, "Stage 2"), "253", "Rework", "Note"):
        user.click(target)
    user.type("Riss, 2 µm")
    user.click("Done")
    ((part, _),) = user.app.world.query(rg.Entity, rg.Gizmo)
    assert (part.parent.name, part.name) == ("Stage 2", "Blade 3")
    home = part[rg.Transform].position
    user.adjust(part, "move", "y", 0.05)
    assert part[rg.Transform].position.distance(home) == pytest.approx(0.05, abs=0.002)

    user.open_menu("253")
    user.click("Put in place")
    assert part[rg.Transform].position == home
    user.open_menu("250")
    user.click("Approve")
    user.click("Save")
    assert "2 of 5,000 reviewed" in user.texts()
    assert json.loads((tmp_path / "turbine.review.json").read_text("utf-8")) == [
        {"number": 250, "part": ["Turbine", "Stage 2", "Disc"], "status": "Approved", "note": ""},
        {"number": 253, "part": ["Turbine", "Stage 2", "Blade 3"], "status": "Rework", "note": "Riss, 2 µm"},
    ]


def row_of(user, text):
    """The model has an entity of that name too."""
    return next(label for label in user.app.world.query(ui.Label) if label.text == text)


def test_findings_are_saved_on_closing_and_belong_to_one_model(drive, tmp_path):
    path = tmp_path / "boat.obj"
    path.write_text("o sail\nv 0 0 0\nv 3 0 0\nv 0 3 0\nf 1 2 3\no jib\nv 4 0 0\nv 6 0 0\nv 5 3 0\nf 4 5 6\n")
    user = drive(SAMPLE["build"](path))
    jib = next(entity for entity in user.app.world.query(rg.Entity) if entity.name == "jib").children[0]
    user.open_menu(jib)
    user.click("Send back")
    user.app.close()
    assert "1 of 2 reviewed" in drive(SAMPLE["build"](path)).texts()

    path.write_text("o hull\nv 0 0 0\nv 3 0 0\nv 0 3 0\nf 1 2 3\n")
    with pytest.raises(ValueError, match="another model"):
        SAMPLE["build"](path)
