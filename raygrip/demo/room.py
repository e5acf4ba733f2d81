"""The room: a terrace with a table, open to the sky."""

import raygrip as rg

TABLE_TOP = 1.0
TABLE = rg.Vec3(0.42, TABLE_TOP, -1.65)

PLASTER = rg.Material("#e8e2d8", roughness=0.9)
OAK = rg.Material("#c39a68", roughness=0.6)
STEEL = rg.Material("#30353e", roughness=0.4, metallic=0.4)
LEAVES = rg.Material("#4f8a5b", roughness=0.8)


def furnish(app: rg.App) -> None:
    room = app.spawn(rg.Transform(), name="room")
    floor = app.spawn(rg.Transform(), rg.Teleportable(), parent=room, name="floor")

    def put(mesh: rg.Mesh, material: rg.Material, *places: rg.VecLike, parent: rg.Entity = room) -> None:
        for place in places:
            app.spawn(mesh, material, rg.Transform(place), parent=parent)

    put(rg.Mesh.box((6.5, 0.02, 6.4)), rg.Material("#3d2f22", roughness=1), (0, -0.01, -1.2), parent=floor)
    board = rg.Mesh.box((0.232, 0.04, 6.4), radius=0.004)
    for index in range(27):
        shade = OAK.color.lerp("#8d6b48", index * 5 % 7 / 14)
        put(board, OAK.replace(color=shade), (index * 0.24 - 3.12, -0.01, -1.2), parent=floor)

    put(rg.Mesh.box((6.6, 0.7, 0.2), radius=0.015), PLASTER, (0, 0.35, -4.4))
    put(rg.Mesh.box((0.2, 0.7, 6.4), radius=0.015), PLASTER, (-3.2, 0.35, -1.2), (3.2, 0.35, -1.2))
    posts = [(x, 1.45, z) for x in (-3.2, 3.2) for z in (-4.4, -1.3, 1.9)]
    put(rg.Mesh.box((0.26, 2.9, 0.26), radius=0.015), PLASTER, *posts)
    put(rg.Mesh.box((0.16, 0.2, 7.0), radius=0.01), OAK, (-3.2, 3.0, -1.25), (3.2, 3.0, -1.25))
    put(rg.Mesh.box((7.0, 0.16, 0.07), radius=0.01), OAK, *((0, 3.18, -4.4 + 0.42 * row) for row in range(5)))

    for x, z in ((-2.5, -3.8), (2.5, -3.8)):
        put(rg.Mesh.cylinder(0.24, 0.5), rg.Material("#b9674a", roughness=0.85), (x, 0.26, z))
        put(rg.Mesh.cylinder(0.025, 0.9), STEEL, (x, 0.9, z))
        put(rg.Mesh.sphere(0.34), LEAVES, (x, 1.55, z))
        put(rg.Mesh.sphere(0.22), LEAVES, (x - 0.24, 1.3, z + 0.1), (x + 0.24, 1.38, z + 0.06))

    put(
        rg.Mesh.box((1.5, 0.05, 0.7), radius=0.02),
        rg.Material("#f3f1ec", roughness=0.4),
        TABLE - (0, 0.025, 0),
    )
    legs = [TABLE + rg.Vec3(x, -0.52, z) for x in (-0.66, 0.66) for z in (-0.27, 0.27)]
    put(rg.Mesh.cylinder(0.022, 0.96), STEEL, *legs)
