"""Scenes for the tests of locomotion."""

import numpy as np

import raygrip as rg
from raygrip.testing import Driver

from .moves import place_of


def traveller(rate_hz=90, floor=True, **switches):
    app = rg.App()
    app.world.add_plugin(rg.Locomotion(**switches))
    if floor:
        block(app, (-30, -0.1, -30), (30, 0, 30), rg.Teleportable(), name="floor")
    return Driver(app, rate_hz=rate_hz)


def block(app, low, high, *components, **options):
    low, high = rg.Vec3(*low), rg.Vec3(*high)
    return app.spawn(rg.Mesh.box(high - low), rg.Transform(low.lerp(high, 0.5)), *components, **options)


def ramp(app, start_z, end_z, slope_deg, **options):
    """It rises from the floor, towards -Z."""
    top = (start_z - end_z) * np.tan(np.radians(slope_deg))
    corners = [(-3, 0, start_z), (3, 0, start_z), (3, top, end_z), (-3, top, end_z)]
    return app.spawn(rg.Mesh(corners, [(0, 1, 2), (0, 2, 3)]), **options)


def ride(app, velocity, spin_deg=0):
    """Put the user into a cab that an ordinary system drives."""
    cab = app.origin.entity.parent = app.spawn(rg.Transform(), name="cab")

    def drive(time: rg.Res[rg.Time]) -> None:
        cab[rg.Transform].position += rg.Vec3(*velocity) * time.real_delta
        cab[rg.Transform].rotation *= rg.Quat.from_euler(yaw_deg=spin_deg * time.real_delta)

    app.add_systems(rg.Update, drive)
    return cab


def feet_of(user):
    return place_of(user.app.origin.head) - (0, user.head.position.y * user.app.origin.size, 0)


def moving_of(user):
    return user.app.world.resource(rg.Locomotion)
