"""A plot of lines or dots."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from numbers import Real
from typing import Any, ClassVar, Unpack

import numpy as np
from numpy.typing import NDArray

from raygrip._base import checks
from raygrip.scene import Color, ColorLike, Vec3
from raygrip.scene.color import as_color
from raygrip.scene.columns import Floats

from ..data.samples import Samples, check_rising, has_columns, samples_of, table_of
from ..data.scales import TimeScale, as_times
from ..engine.node import node_of
from ..input.callbacks import checked
from ..painter import Painter
from ..style import StyleOptions
from ..theme import Theme
from ..widget import Widget
from .label import check_text
from .plot_chart import Chart

PALETTE = ("#4c8dff", "#f08c2e", "#25b08a", "#e2568c", "#9b7bf0", "#b5a226")


class Plot(Widget):
    """A line plot or a scatter plot. The user points at a sample to read it, and clicks to select it.

    ```python
    run = ui.Plot({"Time": [0, 1, 2], "Force": [0.5, 2, 1.5]}, x="Time", y_label="N", on_select=print)
    live = ui.Plot(["x", "y"], min=-1, max=1)
    live.append(0.2, -0.4)
    ```

    The first argument is either the data, as `update` takes it, or the labels of series whose data comes
    later. Without `min` or `max`, that end of the y axis adapts to the data. A NaN leaves a gap.
    """

    defaults: ClassVar[StyleOptions] = {
        "height": 220,
        "min_width": 240,
        "padding": (22, 16),
        "border_radius": 14,
    }

    def __init__(
        self,
        labels: Any = (),
        *,
        x: Any = None,
        scatter: bool = False,
        x_label: str | None = None,
        y_label: str = "",
        min: float | None = None,
        max: float | None = None,
        capacity: int = 500,
        colors: Sequence[ColorLike] = PALETTE,
        on_select: Callable[[int], object] | None = None,
        name: str | None = None,
        **style: Unpack[StyleOptions],
    ) -> None:
        self.__labels, data = _labels_or_data(labels)
        self.__x_column = x if isinstance(x, str) else None
        self.__chart = Chart(
            node_of(self),
            Samples(np.empty((0, len(self.__labels) or 1)), self.__labels),
            *_checked_ends(min, max),
            checks.count(capacity, "capacity", low=2),
            _checked_colors(colors),
            bool(scatter),
            None if x_label is None else check_text(x_label),
            check_text(y_label),
            checked(on_select, "on_select", "index"),
        )
        super().__init__(name=name, **style)
        super().attach(self.__chart)
        if data is not None:
            Plot.update(self, data, x)
        elif not isinstance(x, str | None) and np.size(x):
            raise TypeError("This Plot has an x, but no values. Pass both to its update(values, x).")

    @property
    def labels(self) -> tuple[str, ...]:
        """The names of the series, as shown in the legend."""
        return self.__chart.samples.labels

    @property
    def values(self) -> Floats:
        """A copy of the samples, with a row for each sample and a column for each series."""
        return self.__chart.samples.values.copy()

    @property
    def x(self) -> NDArray[Any]:
        """A copy of each sample's x, as numbers or as `datetime64`. Appended samples count up to 0."""
        places = self.__chart.samples.places
        return as_times(places) if isinstance(self.__chart.samples.scale, TimeScale) else places.copy()

    @property
    def selected(self) -> int | None:
        """The selected sample's index in `values`, or `None`. Setting it does not call `on_select`."""
        return self.__chart.selected

    @selected.setter
    def selected(self, index: int | None) -> None:
        self.__change(selected=None if index is None else self.__checked(index))

    @property
    def on_select(self) -> Callable[[int], object] | None:
        """The callback that receives a sample's index in `values` when the user selects the sample."""
        return self.__chart.on_select

    @on_select.setter
    def on_select(self, on_select: Callable[[int], object] | None) -> None:
        self.__chart.on_select = checked(on_select, "on_select", "index")

    @property
    def scatter(self) -> bool:
        """Whether the samples are drawn as dots instead of lines. Dots allow `x` in any order."""
        return self.__chart.scatter

    @scatter.setter
    def scatter(self, scatter: bool) -> None:
        check_rising(None if scatter else self.__chart.samples.x)
        self.__change(scatter=bool(scatter))

    @property
    def x_label(self) -> str | None:
        """The title of the x axis, or `None` for the name of the column that `x` came from."""
        return self.__chart.x_label

    @x_label.setter
    def x_label(self, x_label: str | None) -> None:
        self.__change(x_label=None if x_label is None else check_text(x_label))

    @property
    def y_label(self) -> str:
        """The title of the y axis, which is shown above it."""
        return self.__chart.y_label

    @y_label.setter
    def y_label(self, y_label: str) -> None:
        self.__change(y_label=check_text(y_label))

    @property
    def min(self) -> float | None:
        """The lower limit of the y axis, or `None` to adapt to the data."""
        return self.__chart.low

    @min.setter
    def min(self, min: float | None) -> None:
        self.__change(low=_checked_ends(min, self.__chart.high)[0])

    @property
    def max(self) -> float | None:
        """The upper limit of the y axis, or `None` to adapt to the data."""
        return self.__chart.high

    @max.setter
    def max(self, max: float | None) -> None:
        self.__change(high=_checked_ends(self.__chart.low, max)[1])

    @property
    def capacity(self) -> int:
        """How many samples `append` keeps."""
        return self.__chart.capacity

    @capacity.setter
    def capacity(self, capacity: int) -> None:
        self.__change(capacity=checks.count(capacity, "capacity", low=2))
        if self.__chart.samples.x is None:
            self.__keep_latest(self.__chart.samples.values)

    @property
    def colors(self) -> Sequence[ColorLike]:
        """The colours of the series. They repeat if there are more series than colours."""
        return self.__chart.colors

    @colors.setter
    def colors(self, colors: Sequence[ColorLike]) -> None:
        self.__change(colors=_checked_colors(colors))

    def append(self, *values: float) -> None:
        """Add one sample, with a value for each series. Beyond `capacity`, the oldest sample is dropped."""
        node_of(self).check_thread()
        if len(values) == 1 and isinstance(values[0], np.ndarray | tuple | list) and np.ndim(values[0]):
            raise ValueError("A Plot's append takes a number for each series. Write append(*sample).")
        old = self.__chart.samples
        sample = table_of([values], old.values.shape[1] if len(old.values) or old.labels else 0)
        self.__keep_latest(np.concatenate([old.values, sample]) if len(old.values) else sample)

    def update(self, values: Any, x: Any = None) -> None:
        """Replace all samples with an (n,) or (n, series) array, a dict of columns, or a data frame.

        `x` holds a number, a date or a duration for each sample, or names a column that does. The plot
        remembers that name. Without `x`, the samples are counted from 0, unless a pandas index places them.
        """
        node_of(self).check_thread()
        chart, is_named = self.__chart, has_columns(values)
        x = self.__x_column if x is None and is_named else x
        samples = samples_of(values, x, self.__labels)
        if not samples.labels and len(chart.samples.labels) == samples.values.shape[1]:
            samples = replace(samples, labels=chart.samples.labels)
        check_rising(None if chart.scatter else samples.x)
        if is_named:
            self.__x_column = x if isinstance(x, str) else None
        is_gone = chart.selected is None or chart.selected >= len(samples.values)
        self.__change(samples=samples, selected=None if is_gone else chart.selected)

    def position_of(self, index: int, series: int = 0) -> Vec3:
        """Return the world position at which a sample is drawn, for example for a test to click."""
        node, index = node_of(self), self.__checked(index)
        if checks.count(series, "series") >= (count := self.__chart.samples.values.shape[1]):
            raise IndexError(f"{self} has {count} series, so there is none with the index {series}.")
        place, shape = self.__chart.place_of(index, series), node.mounted().shape()
        if shape is None or place is None:
            raise ValueError(f"Sample {index} of {self} is not drawn. It is missing, out of range or hidden.")
        rect = node.scrolled_rect()
        return shape.to_world(rect.x + place[0], rect.y + place[1])

    def paint(self, painter: Painter) -> None:
        self.__chart.paint(painter)

    def box_colors_for(self, theme: Theme) -> tuple[ColorLike, ColorLike]:
        return self.style.background or theme.field, self.style.border_color or theme.outline

    def __change(self, **fields: object) -> None:
        vars(self.__chart).update(fields)
        self.repaint()

    def __keep_latest(self, values: Floats) -> None:
        """The selection stays on its sample."""
        chart = self.__chart
        dropped = max(0, len(values) - chart.capacity)
        selected = None if chart.selected is None or chart.selected < dropped else chart.selected - dropped
        self.__change(samples=Samples(values[dropped:], chart.samples.labels), selected=selected)

    def __checked(self, index: int) -> int:
        if checks.count(index, "A sample's index") >= (count := len(self.__chart.samples.values)):
            raise IndexError(f"{self} has {count} samples, so there is none with the index {index}.")
        return int(index)


def _labels_or_data(given: Any) -> tuple[tuple[str, ...], Any]:
    if isinstance(given, str):
        return (given,), None
    if has_columns(given) and not isinstance(given, Mapping):
        return (), given
    if not isinstance(given, Iterable):
        raise TypeError(
            f"A Plot takes its data, or the labels of its series, such as ['x', 'y'], not {given!r}. "
            "To follow live data, call its append or update in a system."
        )
    if isinstance(given, Mapping) and any(np.ndim(cells) for cells in given.values()):
        return (), given
    given = given if hasattr(given, "__len__") else list(given)
    return (
        (tuple(map(str.__str__, given)), None)
        if all(isinstance(each, str) for each in given)
        else ((), given)
    )


def _checked_ends(low: float | None, high: float | None) -> tuple[float | None, float | None]:
    low = None if low is None else checks.number(low, "min")
    high = None if high is None else checks.number(high, "max")
    if low is not None and high is not None and low >= high:
        raise ValueError(f"A plot's min must be below its max, but they are {low:g} and {high:g}.")
    return low, high


def _checked_colors(colors: Sequence[ColorLike]) -> tuple[Color, ...]:
    """One colour may stand alone, and several may be the rows of an array, as from a colour map."""
    given: list[Any] = [colors] if isinstance(colors, str) else [] if colors is None else list(colors)
    is_one = given and all(isinstance(part, Real) for part in given)
    return tuple(map(as_color, [given] if is_one else given or PALETTE))
