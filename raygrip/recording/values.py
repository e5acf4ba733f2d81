"""Checks what is logged, and turns it into the fields of a message."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from raygrip.scene import Quat, Vec3

from .format import check_name

LARGEST_AS_JSON = 256
"""Arrays of more numbers are written as bytes, as making text of them would hold up frames."""
LARGEST_BYTES = 2**27
POSE_NAMES = ("x", "y", "z", "qx", "qy", "qz", "qw")

_DTYPES = {"b": "bool", "i": "int", "u": "int", "f": "float", "U": "str"}


class Posed(Protocol):
    """Anything with a position and a rotation, such as a `Pose` or a `GlobalTransform`."""

    @property
    def position(self) -> Any: ...
    @property
    def rotation(self) -> Any: ...


Loggable: TypeAlias = ArrayLike | str | Posed | tuple[Vec3, Quat]


class LoggedValue(NamedTuple):
    form: str
    """In words. A name keeps its form throughout a recording."""
    fields: dict[str, Any]
    data: bytes | None = None
    """The numbers of a large array, which are then not among the fields."""


def as_value(name: str, value: Loggable, names: Sequence[str] | None, frame_id: str | None) -> LoggedValue:
    pose = _as_pose(value)
    array = _as_array(name, value if pose is None else pose)
    fields: dict[str, Any] = {"dtype": _DTYPES[array.dtype.kind]}
    form = f"an array of shape {array.shape}" if array.shape else "a number"
    if array.dtype.kind == "U":
        form = "text"
    elif pose is not None:
        if array.shape != (len(POSE_NAMES),):
            raise TypeError(f"The pose {name!r} needs a position of 3 numbers and a quaternion of 4.")
        form, fields["pose"], array = "a pose", True, array.astype(float)
    if frame_id is not None:
        check_name(frame_id, "A coordinate frame's")
        if pose is None:
            raise TypeError(f"{name!r} is {form}, and only a pose has a frame_id. Log an rg.Transform.")
        form, fields["frame_id"] = f"a pose in {frame_id!r}", frame_id
    if names is not None:
        fields["names"] = _as_names(name, names, array)
    if array.size <= LARGEST_AS_JSON:
        return LoggedValue(form, {**fields, "value": array.tolist()})
    _check_size(name, array)
    return LoggedValue(form, {**fields, "dtype": array.dtype.str, "shape": array.shape}, array.tobytes())


def as_image(name: str, image: ArrayLike) -> NDArray[Any]:
    array = np.asarray(image)
    if array.ndim == 3 and array.shape[2] == 1:
        array = array[..., 0]
    is_colour = array.ndim == 3 and array.shape[2] in (3, 4) and array.dtype == np.uint8
    is_plain = array.ndim == 2 and array.dtype.kind == "u" and array.itemsize <= 2
    if not (is_colour or is_plain) or not array.size:
        cure = (
            "Give depth in millimetres: (metres * 1000).clip(0, 65535).astype(np.uint16)."
            if array.ndim == 2
            else "Put the channels last, and scale them to 0-255."
        )
        raise ValueError(
            f"The image {name!r} is {array.dtype} of shape {array.shape}. It must be uint8 of shape "
            f"(height, width, 3 or 4), or uint8 or uint16 of shape (height, width). {cure}"
        )
    _check_size(name, array)
    return array


def _check_size(name: str, array: NDArray[Any]) -> None:
    if array.nbytes > LARGEST_BYTES:
        raise ValueError(
            f"{name!r} takes {array.nbytes >> 20} MB, and the limit is {LARGEST_BYTES >> 20} MB. "
            "Save it with np.save, and log the name of that file."
        )


def _as_pose(value: Any) -> list[float] | None:
    if hasattr(value, "position") and hasattr(value, "rotation"):
        valid = getattr(value, "valid", True)
        return [*value.position, *value.rotation] if valid else [np.nan] * len(POSE_NAMES)
    if isinstance(value, tuple) and len(value) == 2 and isinstance(value[1], Quat) and len(value[0]) == 3:
        return [*value[0], *value[1]]
    return None


def _as_array(name: str, value: Any) -> NDArray[Any]:
    try:
        # np.asarray would bring back the numbers under a mask.
        array = np.asarray(value.astype(float).filled(np.nan) if hasattr(value, "filled") else value)
    except ValueError:
        array = np.asarray(None)
    if array.dtype.kind not in _DTYPES or (array.dtype.kind == "U" and array.ndim):
        raise TypeError(
            f"{name!r} must be a number, an array of numbers, a pose or a string, not {value!r}. "
            "Log parts by name."
        )
    return array.astype(float) if array.dtype == np.longdouble else array  # which JSON cannot take


def _as_names(name: str, names: Sequence[str], array: NDArray[Any]) -> tuple[str, ...]:
    given = tuple(names)
    if isinstance(names, str) or not all(isinstance(each, str) for each in given):
        raise TypeError(f"The names of {name!r} must be a list of strings, not {names!r}.")
    if array.ndim > 1 or array.dtype.kind == "U" or len(given) != array.size:
        raise ValueError(
            f"{name!r} has the shape {array.shape} and {len(given)} names. "
            "Give a flat array of numbers, with a name for each."
        )
    return given
