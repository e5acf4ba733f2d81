"""The textures of materials and of panels, the sky, and the pictures of depth cameras."""

from __future__ import annotations

import itertools
from collections.abc import Mapping, Sequence, Set
from concurrent.futures import ThreadPoolExecutor

from raygrip.render.plan.material_slots import IN_SRGB, Look, Looks
from raygrip.render.plan.uniforms import shot_switches
from raygrip.scene import Texture
from raygrip.scene.depth_cloud import DepthShot
from raygrip.scene.material import MAPS
from raygrip.scene.panorama import Panorama
from raygrip.scene.stereo_texture import PairContent
from raygrip.scene.texture import content_of, watch_textures

from .board import Board
from .encoding import HALVES, LINEAR, SINGLES, SRGB, TWO_BYTES, PictureAsset, Sheet

REST_FRAMES = 90
"""A picture that went as JPEG and then stays for so long is sent again without loss."""

_WRAPS = {False: "CLAMP_TO_EDGE", True: "REPEAT", "mirror": "MIRRORED_REPEAT"}

_Use = tuple[Texture, bool]
"""A texture, and whether it is read as sRGB."""


class Pictures:
    """A texture is live from its first update on. Opaque, smooth colours then go as JPEG."""

    def __init__(self, board: Board, looks: Looks) -> None:
        self._board, self._looks = board, looks
        self._new_looks = looks.changed.reader(looks.by_number)
        self._threads = ThreadPoolExecutor(3, "raygrip pictures")
        self._new_names = (f"picture {number}" for number in itertools.count())
        self._free_names: list[str] = []
        self._names: dict[_Use, str] = {}
        self._users: dict[_Use, set[object]] = {}
        self._uses: dict[object, set[_Use]] = {}
        self._described: dict[int, Look | None] = {}
        self._of_panels: Set[Texture] = set()
        self._news: set[Texture] = set()
        self._lossy: dict[str, tuple[int, PictureAsset]] = {}  # with the frame of each, oldest first
        self._frame = 0
        self._sky: Panorama | None = None
        watch_textures(self)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)

    def updated(self, texture: Texture) -> None:
        if (texture, True) in self._names or (texture, False) in self._names:
            self._news.add(texture)

    def name_of(self, image: Texture | None) -> str | None:
        """Of a panel's image."""
        return None if image is None else self._names[image, True]

    def update(self, of_panels: Set[Texture], sky: Panorama | None) -> None:
        self._frame += 1
        while self._news:
            texture = self._news.pop()
            for use in self._names.keys() & {(texture, True), (texture, False)}:
                self._put_texture(use, live=True)
        if of_panels != self._of_panels:
            self._of_panels = of_panels
            self._let_go(self._take_up("panels", {(image, True) for image in of_panels}))
        if self._new_looks:
            self._let_go([use for number in self._new_looks for use in self._describe(number)])
            self._new_looks.clear()
        if sky is not self._sky:
            self._put_sky(sky)
        if self._lossy:
            name, (frame, picture) = next(iter(self._lossy.items()))
            if frame + REST_FRAMES < self._frame:
                exact = [sheet._replace(lossy=False) for sheet in picture.sheets]
                self._put(name, picture.subject, exact, picture.uniforms)

    def put_shot(self, name: str, subject: object, shot: DepthShot) -> None:
        """Its depth is never changed."""
        sheets = [Sheet([shot.depth], TWO_BYTES if shot.depth.itemsize == 2 else SINGLES, _sampling(False))]
        if shot.colors is not None:
            sheets.append(Sheet([shot.colors], SRGB, _sampling(True), lossy=name in self._board.assets))
        self._put(name, subject, sheets, shot_switches(shot))

    def take_name(self) -> str:
        """Names are used again, or a stalled stream would gather all that there ever were."""
        return self._free_names.pop() if self._free_names else next(self._new_names)

    def remove(self, name: str) -> None:
        self._free_names.append(name)
        self._lossy.pop(name, None)
        self._board.put(name, None)

    def _describe(self, number: int) -> set[_Use]:
        """Returns what it no longer uses."""
        if (look := self._looks.by_number.get(number)) is self._described.get(number):
            return set()
        self._described[number] = look
        uses = {name: (texture, name in IN_SRGB) for name, texture in (look or Look()).maps().items()}
        unused = self._take_up(number, set(uses.values()))
        description = look and {
            "maps": {"image" if name == MAPS[0] else name: self._names[use] for name, use in uses.items()},
            "cutoff": -1 if look.alpha_cutoff is None else float(look.alpha_cutoff),
            "values": look.values().ravel().tolist() if look.details else None,
        }
        self._board.note(f"look {number}", description)
        return unused

    def _take_up(self, user: object, uses: set[_Use]) -> set[_Use]:
        """Returns what the user no longer uses."""
        unused, self._uses[user] = self._uses.get(user, set()) - uses, uses
        for use in unused:
            self._users[use].remove(user)
        for use in uses:
            self._users.setdefault(use, set()).add(user)
            if use not in self._names:
                self._names[use] = self.take_name()
                self._put_texture(use, live=False)
        return unused

    def _let_go(self, uses: Sequence[_Use] | Set[_Use]) -> None:
        for use in uses:
            if use in self._names and not self._users[use]:
                del self._users[use]
                self.remove(self._names.pop(use))

    def _put_texture(self, use: _Use, live: bool) -> None:
        texture, srgb = use
        content = content_of(texture)
        across, down = texture.repeat if isinstance(texture.repeat, tuple) else (texture.repeat,) * 2
        sampling = _sampling(texture.smooth, texture.mipmaps, _WRAPS[across], _WRAPS[down])
        lossy = live and srgb and texture.smooth and not content.translucent
        eyes = (content, content.right) if isinstance(content, PairContent) else (content,)
        sheets = [
            Sheet([eye.pixels], SRGB if srgb else LINEAR, sampling, texture.mipmaps, lossy) for eye in eyes
        ]
        self._put(self._names[use], texture, sheets, {})

    def _put_sky(self, sky: Panorama | None) -> None:
        """The page shows the light in place of the sky until that has come."""
        self._sky = sky
        if sky is None:
            self._board.put("light", None)
            self._board.put("sky", None)
            return
        levels = _sampling(True, True, "REPEAT") | {"MAX_LEVEL": len(sky.levels) - 1}
        self._put("light", None, [Sheet(sky.levels, HALVES, levels)], {})
        kind = SRGB if sky.sky.itemsize == 1 else HALVES
        self._put("sky", sky, [Sheet([sky.sky], kind, _sampling(True, False, "REPEAT"))], {})

    def _put(self, name: str, subject: object, sheets: Sequence[Sheet], uniforms: Mapping[str, bool]) -> None:
        self._board.put(name, picture := PictureAsset(subject, self._threads, sheets, uniforms))
        self._lossy.pop(name, None)
        if any(sheet.lossy for sheet in sheets):
            self._lossy[name] = self._frame, picture


def _sampling(
    smooth: bool, mipmaps: bool = False, across: str = _WRAPS[False], down: str = _WRAPS[False]
) -> dict[str, str | int]:
    blend = "LINEAR" if smooth else "NEAREST"
    smaller = "LINEAR_MIPMAP_LINEAR" if mipmaps else blend
    return {"MIN_FILTER": smaller, "MAG_FILTER": blend, "WRAP_S": across, "WRAP_T": down}
