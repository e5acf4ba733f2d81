"""A cube to grab, and a button that puts it back."""

import raygrip as rg
from raygrip import ui


def build() -> rg.App:
    app = rg.App("Hello")
    cube = app.spawn(
        rg.Mesh.box(0.2), rg.Material("tomato"), rg.Transform((0.5, 1.3, -1.2)), rg.Grabbable(), name="cube"
    )

    def reset() -> None:
        cube[rg.Transform].position = (0.5, 1.3, -1.2)

    app.spawn(
        ui.Panel(ui.Label("Grab the cube"), ui.Button("Reset", on_click=reset)), rg.Transform((0, 1.5, -1.2))
    )
    return app


if __name__ == "__main__":
    build().run()
