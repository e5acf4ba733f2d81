"""What hands do in these tests. Each move takes the same time at any frame rate."""

import raygrip as rg


def place_of(entity):
    return entity[rg.GlobalTransform].position


def glide(user, seconds, **paths):
    """Call each path with the share of the time that has passed, frame by frame."""
    frames = round(seconds * user._device.rate_hz)
    for frame in range(1, frames + 1):
        for path in paths.values():
            path(frame / frames)
        user.step()


def move(user, hand, offset, seconds=1 / 6):
    start = hand.position
    glide(user, seconds, hand=lambda share: setattr(hand, "position", start + rg.Vec3(*offset) * share))


def grab_at(user, hand, point):
    hand.position = point
    user.step()
    hand.squeeze = 1
    user.step()


def let_go(user, *hands):
    for hand in hands:
        hand.squeeze = 0
    user.step()


def hover_tip(user, hand, target, gap=0.03):
    """Hold the tip this far in front of something that faces +Z."""
    point = target if isinstance(target, tuple) else place_of(user.find(target))
    hand.rotation, hand.pointing = rg.Quat(), True
    hand.tip = rg.Vec3(*point) + rg.Vec3(0, 0, gap)
    user.step(2)


def tap(user, hand, target):
    hover_tip(user, hand, target)
    move(user, hand, (0, 0, -0.04))
    move(user, hand, (0, 0, 0.04))
