"""What every app is made of."""

from collections.abc import Iterator

from raygrip.audio import AudioPlugin
from raygrip.devtools.plugin import DevtoolsPlugin
from raygrip.ecs import Plugin, World
from raygrip.interaction.plugin import InteractionPlugin
from raygrip.loading.plugin import LoadingPlugin
from raygrip.picking import PickingPlugin
from raygrip.recording.plugin import RecordingPlugin
from raygrip.render.plugin import RenderPlugin
from raygrip.scripts.plugin import ScriptsPlugin
from raygrip.ui.plugin import UiPlugin
from raygrip.xr import Origin
from raygrip.xr.origin import XrPlugin


def default_plugins(world: World) -> Iterator[Plugin]:
    """Each is to be built before the next is asked for. Physics adds its own with the first body."""
    yield XrPlugin()
    yield PickingPlugin()
    yield ScriptsPlugin()
    yield UiPlugin()
    yield InteractionPlugin()
    yield AudioPlugin(listener=world.resource(Origin).head)
    yield LoadingPlugin()
    yield RecordingPlugin()
    yield RenderPlugin()
    yield DevtoolsPlugin()
