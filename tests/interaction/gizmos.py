"""What the tests of gizmos share."""

import raygrip as rg

from .moves import place_of

AT = rg.Vec3(-0.2, 1.3, -0.55)
X, Y, Z = rg.Vec3(1, 0, 0), rg.Vec3(0, 1, 0), rg.Vec3(0, 0, 1)
SHOULDER = rg.Vec3(0.2, 1.4, -0.05)


def spawn(user, *more, at=AT, parent=None, **options):
    part = user.app.spawn(
        rg.Mesh.box(0.05), rg.Transform(at), rg.Gizmo(**options), *more, name="part", parent=parent
    )
    user.step()
    return part


def radius_of(user):
    return user.find("gizmo")[rg.GlobalTransform].scale.x


def on_gizmo(user, offset):
    return place_of(user.find("gizmo")) + offset * radius_of(user)


def take(user, offset=X * 0.88, button="trigger", start=SHOULDER):
    """By default, the head of the X arrow."""
    user.right.position = start
    user.right.point_at(on_gizmo(user, offset))
    user.wait(0.1)
    setattr(user.right, button, 1)
    user.step()


def numbers(transform):
    return [*transform.position, *(transform.rotation * X), *(transform.rotation * Y), *transform.scale]


def shown(user):
    handles = user.find("gizmo").children
    return {each.name[6:] for each in handles if each.name and each.children[0].visible}
