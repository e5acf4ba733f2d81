"""The kernel that turns runs of instances into OpenGL calls, which cost several times more from Python."""

import ctypes
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core.extending import intrinsic
from numpy.typing import NDArray

from raygrip._base.jit import kernel, numba
from raygrip.scene.columns import Rows

from ..plan.packing import SLOT, Singles
from ..plan.sort_keys import (
    LINES,
    LOOK_SHIFT,
    MAPPED,
    MIRRORED,
    NUMBER_MASK,
    PLAIN,
    POINTS,
    SLOT_SHIFT,
    STYLE_MASK,
    STYLE_SHIFT,
    TWO_SIDED,
)

Longs = NDArray[np.int64]

ARRAY, PARTS, START, COUNT = range(4)
"""The columns of a slot's piece: its vertex array, that one's parts, and the range that a draw takes."""
PROGRAM, FIRST, HAS, RADIUS, CUTOFF, LOOK = range(6)
"""The columns of a style's program: its handle, and the locations of `UNIFORMS`."""
UNIFORMS = "first", "parts", "radius", "alpha_cutoff", "look"
FUNCTIONS: list[str] = []
"""Those whose addresses the kernel takes, in order."""

_HAS_TEXTURE = 1 << 8  # as in common.glsl
_POINTS, _TRIANGLES, _CW, _CCW = 0, 4, 0x900, 0x901
_CULL_FACE, _TEXTURE_2D, _UNSIGNED_INT = 0xB44, 0xDE1, 0x1405
_TYPES: dict[str, tuple[Any, Any]] = {
    "u": (numba.uint32, ctypes.c_uint32),
    "i": (numba.int32, ctypes.c_int32),
    "f": (numba.float32, ctypes.c_float),
    "p": (numba.uintp, ctypes.c_size_t),
}


def _function(name: str, letters: str) -> Callable[[Longs, tuple[Any, ...]], None]:
    """Calls an OpenGL function that returns nothing, with each argument in exactly its C type."""
    index = len(FUNCTIONS)
    FUNCTIONS.append(name)
    if numba.config.DISABLE_JIT:
        prototype = ctypes.CFUNCTYPE(None, *(_TYPES[letter][1] for letter in letters))
        return lambda gl, arguments: prototype(int(gl[index]))(*arguments)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        addresses = context.make_array(signature.args[0])(context, builder, values[0]).data
        arguments = []
        for place, (given, letter) in enumerate(zip(signature.args[1], letters, strict=True)):
            value = context.cast(builder, builder.extract_value(values[1], place), given, _TYPES[letter][0])
            arguments.append(builder.inttoptr(value, ir.IntType(8).as_pointer()) if letter == "p" else value)
        kind = ir.FunctionType(ir.VoidType(), [argument.type for argument in arguments])
        address = builder.load(builder.gep(addresses, [ir.IntType(32)(index)]))
        builder.call(builder.inttoptr(address, kind.as_pointer()), arguments)
        return context.get_dummy_value()

    def call(_: Any, gl: Any, arguments: Any) -> Any:
        return numba.void(gl, arguments), emit

    return intrinsic(call)  # type: ignore[no-any-return]


_active_texture = _function("glActiveTexture", "u")
_bind_texture = _function("glBindTexture", "uu")
_bind_vertex_array = _function("glBindVertexArray", "u")
_disable = _function("glDisable", "u")
_draw_arrays = _function("glDrawArraysInstanced", "uiii")
_draw_elements = _function("glDrawElementsInstanced", "uiupi")
_enable = _function("glEnable", "u")
_front_face = _function("glFrontFace", "u")
_multi_draw = _function("glMultiDrawElements", "upupi")
_uniform_float = _function("glUniform1f", "if")
_uniform_int = _function("glUniform1i", "ii")
_uniform_rows = _function("glUniform4fv", "iip")
_use_program = _function("glUseProgram", "u")


@kernel(
    "i8(i8[::1], i8[:, ::1], b1, i4[:, ::1], i4[:, ::1], f4[::1],"
    " i4[::1], i4[::1], f4[::1], i4[:, ::1], f4[:, :, ::1], i4[::1], i4[::1], intp[::1])"
)
def draw(
    gl: Longs,
    runs: Longs,
    shadow: bool,
    programs: Rows,
    pieces: Rows,
    radii: Singles,
    owners: Rows,
    textures: Rows,
    cutoffs: Singles,
    maps: Rows,
    values: Singles,
    units: Rows,
    counts: Rows,
    offsets: NDArray[np.intp],
) -> int:
    """Draw the runs in order, and return the number of draws. `counts` and `offsets` are room for each run.

    Neighbours that differ only in their slots go in one draw, if each is the owner of its slot and they
    share a page. The shader then finds the instance by the slot that each vertex names.
    """
    draws = ranges = 0
    last_style = last_look = last_faces = last_array = last_first = last_parts = -2
    for index in range(len(runs) + 1):
        slot = style = look = faces = array = first = instances = 0
        if index < len(runs):
            key, first, instances = runs[index, 0], runs[index, 1], runs[index, 2]
            slot, look = key >> SLOT_SHIFT & NUMBER_MASK, key >> LOOK_SHIFT & NUMBER_MASK
            style, faces, array = (
                key >> STYLE_SHIFT & STYLE_MASK,
                key & (MIRRORED | TWO_SIDED),
                pieces[slot, ARRAY],
            )
            if shadow:
                faces = TWO_SIDED  # an open surface casts a shadow whichever way it faces
                if cutoffs[look] < 0:
                    look, style = 0, PLAIN
            if pieces[slot, PARTS] & 1 << SLOT and owners[slot] >= 0:
                first = -1
        same = style == last_style and look == last_look and faces == last_faces and array == last_array
        if ranges and not (same and first < 0):
            if ranges == 1:
                _draw_elements(gl, (_TRIANGLES, counts[0], _UNSIGNED_INT, offsets[0], 1))
            else:
                _multi_draw(gl, (_TRIANGLES, counts.ctypes.data, _UNSIGNED_INT, offsets.ctypes.data, ranges))
            draws, ranges = draws + 1, 0
        if array == 0 or pieces[slot, COUNT] == 0:
            continue

        if style != last_style:
            _use_program(gl, (programs[style, PROGRAM],))
            last_look = last_first = last_parts = -2
        if look != last_look and style != PLAIN:
            if last_look < 0 or cutoffs[look] != cutoffs[last_look]:
                _uniform_float(gl, (programs[style, CUTOFF], cutoffs[look]))
            if style == MAPPED:
                _uniform_rows(gl, (programs[style, LOOK], values.shape[1], values[look].ctypes.data))
                for place in range(len(units) - 1, -1, -1):  # which leaves the texture's unit active
                    _active_texture(gl, (units[place],))
                    _bind_texture(gl, (_TEXTURE_2D, maps[look, place]))
            elif textures[look] > 0:
                _bind_texture(gl, (_TEXTURE_2D, textures[look]))
        if faces != last_faces:
            if faces & TWO_SIDED:
                _disable(gl, (_CULL_FACE,))
            else:
                _enable(gl, (_CULL_FACE,))
            _front_face(gl, (_CW if faces & MIRRORED else _CCW,))
        if array != last_array:
            _bind_vertex_array(gl, (array,))
        parts = pieces[slot, PARTS] | (textures[look] > 0) * _HAS_TEXTURE
        if parts != last_parts:
            _uniform_int(gl, (programs[style, HAS], parts))
        if first != last_first:
            _uniform_int(gl, (programs[style, FIRST], first))
        last_style, last_look, last_faces = style, look, faces
        last_array, last_parts, last_first = array, parts, first

        offset, count = 4 * pieces[slot, START], pieces[slot, COUNT]
        if first < 0:
            if ranges and offsets[ranges - 1] + 4 * counts[ranges - 1] == offset:
                counts[ranges - 1] += count
            else:
                counts[ranges], offsets[ranges] = count, offset
                ranges += 1
            continue
        draws += 1
        if style < LINES:
            _draw_elements(gl, (_TRIANGLES, count, _UNSIGNED_INT, offset, instances))
            continue
        _uniform_float(gl, (programs[style, RADIUS], radii[slot]))
        if style == POINTS:
            _draw_arrays(gl, (_POINTS, 0, count, instances))
        else:  # OpenGL's instances are the segments, and each has six vertices for each of ours
            _draw_arrays(gl, (_TRIANGLES, 0, 6 * instances, count))
    return draws
