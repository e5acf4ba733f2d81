"""The pictures of docs/text.md."""

import raygrip as rg
from raygrip import ui
from raygrip.testing import Driver

from .studio import shoot

NOTES = """\
# Pump P-204
Check the **seal** before *every* run, and set `flow_limit` as [the manual](manual.pdf) says.

1. Close the inlet
2. Drain the housing
   - ~~Twice~~ once is enough

> The impeller is sharp.

---
```
pump.start(rpm=1450)
```
"""


def directions() -> None:
    def panel(title: str, body: str, field: str, save: str, cancel: str, **style: str) -> ui.Panel:
        buttons = ui.Row(ui.Button(save, primary=True), ui.Button(cancel))
        heading = ui.Label(title, font_size=30, font_weight="bold")
        return ui.Panel(heading, ui.Label(body), ui.TextInput(field), buttons, width=470, **style)

    shoot(
        "directions",
        panel("Load", "The arm UR5 lifts 250 g (without its gripper).", "Trial 12", "Save", "Cancel"),
        panel(
            *("עומס", "הזרוע UR5 מרימה 250 גרם (בלי התופסן שלה)."),
            *("ניסוי 12", "שמירה", "ביטול"),
            direction="rtl",
            lang="he",
        ),
        panel(
            *("الحمولة", "يرفع الذراع UR5 وزن 250 غرامًا (من دون القابض)."),
            *("التجربة 12", "حفظ", "إلغاء"),
            direction="rtl",
            lang="ar",
        ),
    )


def text_area() -> None:
    area = ui.TextArea(
        "Die Dichtung am Flansch ist spröde und muss vor dem nächsten Lauf getauscht werden.\n\n"
        "Drehmoment: 25 Nm\nGeprüft am Montag",
        lang="de",
    )

    def act(user: Driver) -> None:
        area.focus()
        area.selection = 4, 23
        user.head.rotation = rg.Quat.from_euler(pitch_deg=-14)

    shoot("text_area", ui.Panel(ui.Label("Notiz", muted=True), area, width=620), act=act)


def draw() -> None:
    directions()
    text_area()
    shoot("markdown", ui.Panel(ui.Markdown(NOTES, on_link=print), width=560))
    spans = (
        *("Joint 4 is ", ui.Span("overloaded", color="#ff8a80", bold=True), " at "),
        *(ui.Span("41.5 Nm", code=True), ". Move it ", ui.Span("slowly", italic=True), ", or "),
        *(ui.Span("release the brake", link="brake"), "."),
    )
    shoot("rich_text", ui.Panel(ui.RichText(*spans, on_link=print), width=560))
