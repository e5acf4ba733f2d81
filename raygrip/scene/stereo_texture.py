"""A picture for each eye."""

from __future__ import annotations

from .texture import Content, ImageLike, Repeat, Texture, show


class PairContent(Content):
    """The left picture, which carries the right one, so that whoever takes one has both."""

    right: Content


class StereoTexture(Texture):
    """A `Texture` that shows a different image to each eye.

    The two images must have the same size. They and the options work as for a `Texture`. The desktop shows
    the left image, and `pixels` returns it.

    ```python
    left, right = np.random.default_rng(0).random((2, 480, 640))
    pair = rg.StereoTexture(left, right)
    app.spawn(rg.Mesh.plane(), rg.Material(texture=pair, unlit=True))
    ```
    """

    __slots__ = ()

    def __init__(
        self,
        left: ImageLike,
        right: ImageLike,
        *,
        repeat: Repeat | tuple[Repeat, Repeat] = False,
        smooth: bool = True,
        mipmaps: bool = True,
        value_range: tuple[float, float] | None = None,
    ) -> None:
        self._take_options(repeat, smooth, mipmaps, value_range)
        self.update(left, right)

    def update(self, left: ImageLike, right: ImageLike) -> None:  # type: ignore[override]
        """Replace both images together, so that no frame mixes two pairs. Any thread may call this."""
        first, second = self._content_from(left), self._content_from(right)
        if first.pixels.shape != second.pixels.shape:
            sizes = (content.pixels.shape[1::-1] for content in (first, second))
            raise ValueError("A pair's pictures must have one size, not {} and {}.".format(*sizes))
        pair = PairContent(first.pixels, first.translucent or second.translucent)
        pair.right = second
        show(self, pair)

    def __repr__(self) -> str:
        return "<StereoTexture of {} x {}>".format(*self.size)
