"""Apps that show a simulation."""

import copy

import raygrip as rg
from raygrip.testing import Driver

from .registry import Act, circle_rays, on_a_wall, workload

SHAPES = "sphere", "box", "capsule", "cylinder", "ellipsoid"


@workload("{} MuJoCo geoms that all move, without MuJoCo's own step", 100, frames=200, is_new=True)
def mujoco_geoms(app: rg.App, count: int) -> Act:
    import mujoco

    from raygrip.bridges.mujoco import MujocoView

    bodies = (
        f'<body pos="{x} {-z} {y}"><freejoint/><geom type="{SHAPES[index % 5]}" size=".03 .04 .05" '
        f'rgba="{index / count} .5 .5 1" contype="0"/></body>'
        for index, (x, y, z) in enumerate(place.position for place in on_a_wall(count))
    )
    model = mujoco.MjModel.from_xml_string(f"<mujoco><worldbody>{''.join(bodies)}</worldbody></mujoco>")
    model.opt.gravity = 0
    view, data, states = MujocoView(app, model), mujoco.MjData(model), []
    data.qvel = 0.1
    for _ in range(8):
        mujoco.mj_step(model, data, 5)
        states.append(copy.copy(data))

    def act(user: Driver, frame: int) -> None:
        view.sync(states[frame % len(states)])
        circle_rays(user, frame)

    return act
