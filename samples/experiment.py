"""A pointing experiment, from the ID to the saved data: `python samples/experiment.py [FOLDER] [--lsl]`.

Each visit gets a new folder of CSV files, and an ID that was here before goes on where it stopped.
"""

import argparse
import csv
import itertools
import math
import os
import random
import re
import unicodedata
import zlib
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

import raygrip as rg
from raygrip import ui
from raygrip.bridges.lsl import Markers
from raygrip.picking import PointerButton

PLACES_DEG = [(-20, 0), (20, 0), (-10, 17), (10, 17), (-10, -17), (10, -17)]  # azimuth, elevation
WIDTHS_DEG = [2, 4]
DISTANCE = 2.0
TIME_LIMIT = 3.0
QUESTIONS = {"easy": "The targets were easy to hit.", "tired": "My arm is tired."}
SCALE = ["Not at all", "Hardly", "Partly", "Mostly", "Fully"]
TARGET, HIT, MISS = "#ffb020", "#3ddc97", "#ff5c6c"

Row = dict[str, str | float | None]


def as_text(typed: str) -> str:
    """A spreadsheet runs a formula, and makes a number of 007 and a date of MAR01."""
    month = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
    typed = re.sub(rf"(?i)^(?=[\W\d]|(true|false)$|{month}\W*\d)", "'", typed)
    return re.sub(r"""(?<=[;\t\r\n])(?=[\s"]*[-=+@\d])""", "'", typed)  # some split cells there too


def folded(participant: str) -> str:
    """An ID is the same in either case, and however a keyboard composes its accents or widens its digits."""
    return unicodedata.normalize("NFKC", participant).casefold()


class Results:
    """One visit's files. A row is on the disk when `save` returns, and earlier visits are only read."""

    def __init__(self, parent: Path, participant: str) -> None:
        self.participant, normal = participant, unicodedata.normalize("NFKC", participant)
        if (plain := re.sub(r"[^\w-]", "_", normal)[:40]) != normal:  # so that two IDs do not share a folder
            plain += f"_{zlib.crc32(folded(participant).encode()):08x}"
        pattern = rf"participant-{re.escape(folded(plain))}-\d+"
        self.earlier = [
            each for each in parent.glob("participant-*") if re.fullmatch(pattern, folded(each.name))
        ]
        visit = 1 + max((int(each.name.rpartition("-")[2]) for each in self.earlier), default=0)
        self.folder = parent / f"participant-{plain}-{visit}"
        self.folder.mkdir(parents=True)

    def save(self, name: str, row: Row, *, done: bool = True) -> None:
        row = {"participant": as_text(self.participant), "utc": datetime.now(UTC).isoformat(), **row}
        row["done"] = "yes" if done else "no"  # last, so that a line which a crash tore does not count
        with (self.folder / name).open("a", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, list(row), quoting=csv.QUOTE_NONNUMERIC)
            if file.tell() == 0:
                writer.writeheader()
            writer.writerow(row)
            file.flush()
            os.fsync(file.fileno())

    def done_earlier(self, name: str, *keys: str) -> set[tuple[int, ...]]:
        done: set[tuple[int, ...]] = set()
        for path in filter(Path.exists, (folder / name for folder in self.earlier)):
            try:
                done.update(finished_rows(path, keys))
            except (ValueError, csv.Error) as error:
                raise ValueError(
                    f"{path} needs whole numbers in the columns {keys}. Save it as CSV in UTF-8."
                ) from error
        return done


def finished_rows(path: Path, keys: tuple[str, ...]) -> Iterator[tuple[int, ...]]:
    """A spreadsheet may have saved the file with another encoding and separator. What is read is ASCII."""
    lines = path.read_text("utf-8-sig", errors="replace").strip().split("\n")
    commas, semicolons, tabs = ([*csv.reader(lines, delimiter=each)] for each in ",;\t")
    one_column = csv.reader(row[0] for row in commas if len(row) == 1)  # where it expected semicolons
    rows = [[cell.strip().lower() for cell in row] for row in (*commas, *semicolons, *tabs, *one_column)]
    header = next((row for row in rows if {*keys} <= {*row}), [])
    if len(lines) > 1 and not header:
        raise ValueError("It has no header.")
    for row in (dict(zip(header, cells, strict=False)) for cells in rows):
        # A visit without the column `done` had another order of trials, so it is not continued.
        if row.get("done") == "yes":
            yield tuple(int(re.sub(r"[.,]0*$", "", row.get(key, ""))) for key in keys)


class Experiment:
    def __init__(self, app: rg.App, folder: Path, blocks: int, lsl: bool) -> None:
        self.app, self.folder, self.blocks = app, folder, blocks
        self.mark = Markers(app, "Pointing study").send if lsl else lambda text, time_ns=None: None
        self.head = app.origin.head[rg.GlobalTransform]
        self.stage = app.spawn(rg.Transform(), name="stage")  # at the eyes, facing ahead
        self.stage.visible = False
        depth, upright = DISTANCE + 0.1, rg.Quat.from_euler(pitch_deg=90)

        def put(mesh: rg.Mesh, color: str, z: float, name: str | None = None) -> rg.Entity:
            look = rg.Material(color, unlit=True)
            return app.spawn(mesh, look, rg.Transform((0, 0, -z), upright), name=name, parent=self.stage)

        put(rg.Mesh.cylinder(1.14, 0.01, segments=128), "#182233", depth + 0.01, "board")  # takes the misses
        put(rg.Mesh.torus(1.14, 0.008, segments=128), "#4c8dff", depth)
        for angle_deg in (10, 20):
            radius = depth * math.tan(math.radians(angle_deg))
            put(rg.Mesh.torus(radius, 0.004, segments=128), "#35476a", depth)
        tick, look = rg.Mesh.box((0.007, 0.06, 0.002)), rg.Material("#4c8dff", unlit=True)
        for turn in (rg.Quat.from_euler(roll_deg=angle) for angle in range(0, 360, 15)):
            app.spawn(tick, look, rg.Transform(turn * (0, 1.11, -depth), turn), parent=self.stage)
        self.home = put(rg.Mesh.sphere(0.05), "#e8eefc", DISTANCE, "home")
        self.target = app.spawn(rg.Mesh.sphere(1), rg.Transform(), name="target", parent=self.stage)
        self.home.visible = self.target.visible = False

        self.status, self.progress = ui.Label(font_size=40, text_align="center"), ui.ProgressBar(0)
        sign = ui.Panel(self.status, self.progress, width=640)
        app.spawn(sign, rg.Transform((0, -0.88, -DISTANCE)), parent=self.stage)

        self.last, self.hold = ui.Label("Waiting for an ID", muted=True), ui.Toggle("Hold the study")
        self.note = ui.TextInput(placeholder="Note", name="note")
        self.desk = ui.Panel(ui.Label("Experimenter", font_weight="bold"), self.last, self.hold, width=420)
        app.spawn(self.desk, ui.OnDesktop("top-left"))

    async def run(self) -> None:
        await self.app.wait_until(self.attending)
        results = self.results = Results(self.folder, await self.ask_id())
        done, answered = await self.read_earlier_visits()
        self.last.text = f"{results.participant}: {len(done)} trials done before"
        self.desk.add(self.note, ui.Button("Save note", on_click=self.save_note))
        self.app.add_systems(rg.Close, self.save_note)  # one that was typed, but not saved yet
        await ui.Dialog(
            "Welcome back" if done else "Instructions",
            "Point at the white ball and pull the trigger. An orange ball then appears.",
            "Point at that one and pull the trigger, as quickly and accurately as you can.",
            buttons=["Begin"],
        )
        order = random.Random(folded(results.participant))
        trials = list(itertools.product(PLACES_DEG, WIDTHS_DEG))
        for block in range(1, self.blocks + 1):
            order.shuffle(trials)  # the same at each visit
            self.show_stage()
            for number, (place, width) in enumerate(trials, 1):
                if (block, number) not in done:
                    self.status.text = f"Block {block} of {self.blocks}, trial {number} of {len(trials)}"
                    self.progress.value = (number - 1) / len(trials)
                    await self.repeat_until_done({"block": block, "trial": number}, *place, width)
            self.stage.visible = False
            if (block,) not in answered:
                results.save("answers.csv", {"block": block, **await self.ask_questions()})
        await ui.Dialog("Thank you", "That was the last block.", buttons=["Finish"])
        self.app.quit()

    async def repeat_until_done(self, row: Row, azimuth: float, elevation: float, width: float) -> None:
        row |= {"width_deg": width, "azimuth_deg": azimuth, "elevation_deg": elevation}
        direction = rg.Vec3.from_angles(azimuth_deg=azimuth, elevation_deg=elevation)
        while (outcome := await self.attempt(direction, width)) is None:
            self.results.save("trials.csv", row | measures("interrupted"), done=False)
            await self.pause()
        self.results.save("trials.csv", row | outcome)
        self.last.text = f"Block {row['block']}, trial {row['trial']}: {outcome['outcome']}"
        await self.show_feedback(outcome["outcome"] == "hit")

    def save_note(self) -> None:
        if self.note.value:
            self.results.save("notes.csv", {"note": as_text(self.note.value)})
            self.note.value = ""

    async def read_earlier_visits(self) -> tuple[set[tuple[int, ...]], set[tuple[int, ...]]]:
        read = self.results.done_earlier
        while True:
            try:
                return read("trials.csv", "block", "trial"), read("answers.csv", "block")
            except (ValueError, OSError) as error:
                await ui.Dialog("An earlier visit cannot be read", str(error), buttons=["Try again"])

    async def ask_id(self) -> str:
        while True:
            field = ui.TextInput(placeholder="Participant ID", name="id")
            await ui.Dialog("Pointing study", "Enter your ID to begin.", field, buttons=["Continue"])
            if field.value.strip():
                return field.value.strip()

    async def ask_questions(self) -> Row:
        while True:  # Escape closes a dialog without an answer
            scales = {key: ui.Likert(question, SCALE, name=key) for key, question in QUESTIONS.items()}
            comment = ui.TextInput(placeholder="Anything else?", name="comment")
            dialog = ui.Dialog("About that block", *scales.values(), comment, buttons=[], width=760)
            dialog.add(next_button(dialog, [*scales.values()]))
            if await dialog:
                return {key: each.score for key, each in scales.items()} | {"comment": as_text(comment.value)}

    def attending(self) -> bool:
        given = self.app.input
        worn = given.present and given.focused and given.head.valid
        return worn and not (given.recentered or self.hold.value)

    def show_stage(self) -> None:
        ahead = rg.Vec3.from_angles(azimuth_deg=self.head.rotation.forward.azimuth_deg)
        self.stage[rg.Transform].set_world_pose(self.head.position, rg.Quat.looking(ahead))
        self.stage.visible = True

    async def pause(self) -> None:
        self.stage.visible = self.home.visible = self.target.visible = False
        dialog = ui.Dialog("Paused", "That trial will be repeated.", buttons=[])
        dialog.add(
            ui.Button("Resume", lambda: dialog.close(), primary=True, disabled=lambda: self.hold.value)
        )
        await dialog
        self.show_stage()

    async def attempt(self, direction: rg.Vec3, width_deg: float) -> Row | None:
        """A trial's measures, or None if it was held, or the headset came off or was recentred."""
        trial = self.app.start(self.trial(direction, width_deg))
        await self.app.wait_until(lambda: trial.done or not self.attending())
        trial.cancel()
        return trial.result() if trial.done else None

    async def trial(self, direction: rg.Vec3, width_deg: float) -> Row:
        self.home.visible = True
        await self.app.wait_for(rg.Click, self.home)
        eye, direction = self.head.position, self.stage[rg.Transform].rotation * direction
        radius = DISTANCE * math.sin(math.radians(width_deg / 2))
        self.target.insert(rg.Transform(scale=radius), rg.Material(TARGET, unlit=True))
        self.target[rg.Transform].set_world_pose(eye + direction * DISTANCE, rg.Quat())
        self.home.visible, self.target.visible, shown = False, True, self.app.input.time
        self.mark("target")  # with the time at which this frame is to be shown
        try:  # on the stage, as the experimenter's clicks are presses too
            press = await self.app.wait_for(rg.Press, self.stage, where=is_trigger, timeout=TIME_LIMIT)
        except TimeoutError:
            return measures("timeout")
        error_deg = round(direction.angle_deg(press.hit.point - eye), 3)
        seconds = round(self.app.input.time - shown, 4)
        return measures("hit" if press.entity is self.target else "miss", seconds, error_deg)

    async def show_feedback(self, hit: bool) -> None:
        self.app.audio.play(rg.Sound.tone(880 if hit else 220, 0.08), volume=0.4)
        self.target.insert(rg.Material(HIT if hit else MISS, unlit=True))
        shown = await self.app.present(self.target, seconds=0.3)
        self.mark("hit" if hit else "miss", shown.onset_ns)


def next_button(dialog: ui.Dialog, scales: list[ui.Likert]) -> ui.Button:
    def unanswered() -> bool:
        return any(scale.value is None for scale in scales)

    return ui.Button("Next", lambda: dialog.close("Next"), primary=True, disabled=unanswered)


def measures(outcome: str, seconds: float | None = None, error_deg: float | None = None) -> Row:
    return {"outcome": outcome, "seconds": seconds, "error_deg": error_deg}


def is_trigger(press: rg.Press) -> bool:
    return press.button is PointerButton.SELECT


def build(folder: str | Path = "results", blocks: int = 2, lsl: bool = False) -> rg.App:
    Path(folder).mkdir(parents=True, exist_ok=True)  # so that a bad one fails before a participant comes
    app = rg.App("Pointing study")
    app.feel.aim_help = False  # the study measures the hand, and not a steadied ray
    app.world.insert_resource(
        rg.Environment(sky="#0d1424", horizon="#3b4d70", floor="#222b3d", shadows=False)
    )
    app.start(Experiment(app, Path(folder), blocks, lsl).run())
    return app


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", default="results")
    parser.add_argument("--lsl", action="store_true", help="send markers to Lab Streaming Layer")
    build(**vars(parser.parse_args())).run()
