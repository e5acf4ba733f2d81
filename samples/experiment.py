"""A pointing experiment, from the ID to the saved data: `python samples/experiment.py [FOLDER]`.

Each participant gets a new folder, with trials.csv and ratings.csv. In the simulator, F5 interrupts a trial.
"""

import csv
import itertools
import math
import os
import random
import re
import sys
from datetime import UTC, datetime
from pathlib import Path

import raygrip as rg
from raygrip import ui
from raygrip.picking import PointerButton

PLACES_DEG = [(-20, 0), (20, 0), (-10, 17), (10, 17), (-10, -17), (10, -17)]  # azimuth, elevation
WIDTHS_DEG = [2, 4]
DISTANCE = 2.0
TIME_LIMIT = 3.0
RATINGS = ["1", "2", "3", "4", "5", "6", "7"]
TARGET, HIT, MISS = "#ffb020", "#3ddc97", "#ff5c6c"

Row = dict[str, str | float | None]


class Results:
    """One participant's files. A row is on the disk when `save` returns."""

    def __init__(self, parent: Path, participant: str) -> None:
        # A spreadsheet runs a cell that starts like a formula, even in quotes.
        self.participant = "'" * participant.startswith(("=", "+", "-", "@")) + participant
        plain = re.sub(r"[^\w-]", "_", participant)[:40]
        for visit in itertools.count(1):
            self.folder = parent / f"participant-{plain}-{visit}"
            try:
                self.folder.mkdir(parents=True)
                break
            except FileExistsError:
                continue

    def save(self, name: str, row: Row) -> None:
        row = {"participant": self.participant, "utc": datetime.now(UTC).isoformat(), **row}
        with (self.folder / name).open("a", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, list(row), quoting=csv.QUOTE_NONNUMERIC)
            if file.tell() == 0:
                writer.writeheader()
            writer.writerow(row)
            file.flush()
            os.fsync(file.fileno())


class Experiment:
    def __init__(self, app: rg.App, folder: Path, blocks: int) -> None:
        self.app, self.folder, self.blocks = app, folder, blocks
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
        self.target = app.spawn(rg.Mesh.sphere(1), rg.Transform(), name="target")
        self.home.visible = self.target.visible = False

        self.status, self.progress = ui.Label(font_size=40, text_align="center"), ui.ProgressBar(0)
        sign = ui.Panel(self.status, self.progress, width=640)
        app.spawn(sign, rg.Transform((0, -0.88, -DISTANCE)), parent=self.stage)

    async def run(self) -> None:
        await self.app.wait_until(self.attending)
        participant = await self.ask_id()
        results, order = Results(self.folder, participant), random.Random(participant)
        await ui.Dialog(
            "Instructions",
            "Point at the white ball and pull the trigger. An orange ball then appears.",
            "Point at that one and pull the trigger, as quickly and accurately as you can.",
            buttons=["Begin"],
        )
        trials = list(itertools.product(PLACES_DEG, WIDTHS_DEG))
        for block in range(1, self.blocks + 1):
            order.shuffle(trials)
            self.show_stage()
            for number, ((azimuth, elevation), width) in enumerate(trials, 1):
                self.status.text = f"Block {block} of {self.blocks}, trial {number} of {len(trials)}"
                self.progress.value = (number - 1) / len(trials)
                row: Row = {"block": block, "trial": number, "width_deg": width}
                row |= {"azimuth_deg": azimuth, "elevation_deg": elevation}
                direction = rg.Vec3.from_angles(azimuth_deg=azimuth, elevation_deg=elevation)
                while (outcome := await self.attempt(direction, width)) is None:
                    results.save("trials.csv", row | measures("interrupted"))
                    await self.pause()
                results.save("trials.csv", row | outcome)
                await self.show_feedback(outcome["outcome"] == "hit")
            self.stage.visible = False
            results.save("ratings.csv", {"block": block, "effort": await self.ask_rating()})
        await ui.Dialog("Thank you", "That was the last block.", buttons=["Finish"])
        self.app.quit()

    async def ask_id(self) -> str:
        while True:
            field = ui.TextInput(placeholder="Participant ID", name="id")
            await ui.Dialog("Pointing study", "Enter your ID to begin.", field, buttons=["Continue"])
            if field.value.strip():
                return field.value.strip()

    async def ask_rating(self) -> int:
        answer = None
        while answer is None:  # Escape closes a dialog without an answer
            question = "From 1, very easy, to 7, very hard."
            answer = await ui.Dialog("How hard was that block?", question, buttons=RATINGS, primary=False)
        return int(answer)

    def attending(self) -> bool:
        given = self.app.input
        return given.present and given.focused and given.head.valid and not given.recentered

    def show_stage(self) -> None:
        ahead = rg.Vec3.from_angles(azimuth_deg=self.head.rotation.forward.azimuth_deg)
        self.stage[rg.Transform].set_world_pose(self.head.position, rg.Quat.looking(ahead))
        self.stage.visible = True

    async def pause(self) -> None:
        self.stage.visible = self.home.visible = self.target.visible = False
        await ui.Dialog("Paused", "That trial will be repeated.", buttons=["Resume"])
        self.show_stage()

    async def attempt(self, direction: rg.Vec3, width_deg: float) -> Row | None:
        """A trial's measures, or None if the headset came off, lost the focus or was recentred."""
        trial = self.app.start(self.trial(direction, width_deg))
        await self.app.wait_until(lambda: trial.done or not self.attending())
        trial.cancel()
        return trial.result() if trial.done else None

    async def trial(self, direction: rg.Vec3, width_deg: float) -> Row:
        self.home.visible = True
        await self.app.wait_for(rg.Click, self.home)
        eye, direction = self.head.position, self.stage[rg.Transform].rotation * direction
        radius = DISTANCE * math.sin(math.radians(width_deg / 2))
        self.target.insert(
            rg.Transform(eye + direction * DISTANCE, scale=radius), rg.Material(TARGET, unlit=True)
        )
        self.home.visible, self.target.visible, shown = False, True, self.app.input.time
        try:
            press = await self.app.wait_for(rg.Press, where=is_trigger, timeout=TIME_LIMIT)
        except TimeoutError:
            return measures("timeout")
        error_deg = round(direction.angle_deg(press.hit.point - eye), 3)
        seconds = round(self.app.input.time - shown, 4)
        return measures("hit" if press.entity is self.target else "miss", seconds, error_deg)

    async def show_feedback(self, hit: bool) -> None:
        self.app.audio.play(rg.Sound.tone(880 if hit else 220, 0.08), volume=0.4)
        await self.app.tween(self.target, 0.1, color=HIT if hit else MISS)
        await self.app.tween(self.target, 0.2, scale=0, ease="in")
        self.target.visible = False


def measures(outcome: str, seconds: float | None = None, error_deg: float | None = None) -> Row:
    return {"outcome": outcome, "seconds": seconds, "error_deg": error_deg}


def is_trigger(press: rg.Press) -> bool:
    return press.button is PointerButton.SELECT


def build(folder: str | Path = "results", blocks: int = 2) -> rg.App:
    Path(folder).mkdir(parents=True, exist_ok=True)  # so that a bad one fails before a participant comes
    app = rg.App("Pointing study")
    app.feel.aim_help = False  # the study measures the hand, and not a steadied ray
    app.world.insert_resource(
        rg.Environment(sky="#0d1424", horizon="#3b4d70", floor="#222b3d", shadows=False)
    )
    app.start(Experiment(app, Path(folder), blocks).run())
    return app


if __name__ == "__main__":
    build(sys.argv[1] if len(sys.argv) > 1 else "results").run()
