"""A process that fills the cache of kernels, for each module that is named on its input.

Nothing of a user's runs here, so numba can be spared work that only a general compiler needs. If its insides
change and this fails, the app's own process compiles as numba always does.
"""

import ctypes
import functools
import gc
import importlib
import os
import sys
from typing import Any

from . import jit


def serve() -> None:
    gc.disable()
    answers, sys.stdout = sys.stdout, sys.stderr
    if not jit.numba.config.DISABLE_JIT:
        _trim_numba()
    for line in sys.stdin:
        module, *later = line.split()
        if later:
            _give_way()
        importlib.import_module(module)
        for kernel in jit.deferred if later else ():
            if kernel.module == module:
                kernel.load()
        print("ready", file=answers, flush=True)


@functools.cache
def _give_way() -> None:
    if sys.platform == "win32":
        this_process, below_normal = ctypes.c_void_p(-1), 0x4000
        ctypes.windll.kernel32.SetPriorityClass(this_process, below_normal)
    else:
        os.nice(10)


def _trim_numba() -> None:
    """Make machine code of kernels alone, and not of each helper too. Work out each call's types once."""
    from numba.core.codegen import JITCodeLibrary
    from numba.core.registry import cpu_target

    target, typing = cpu_target.target_context, cpu_target.typing_context
    target.refresh()  # which compiles numba's runtime, in full
    codegen, resolve, finalize = target.codegen(), typing.resolve_function_type, JITCodeLibrary.finalize
    set_env, remembered = codegen.set_env, functools.cache(lambda call, types: resolve(call, types, {}))

    def finalize_kernels(library: Any) -> None:
        if jit.is_kernel(library.name):
            finalize(library)
            remembered.cache_clear()  # the next may have other options
            return
        for variable in library._final_module.global_variables:
            if "NumbaEnv" in variable.name:  # an unused one then goes, which every start would have restored
                variable.linkage = "linkonce_odr"
        for used in dict.fromkeys(library._linking_libraries):
            library._final_module.link_in(used._get_module_for_linking(), preserve=True)
        library._finalized = True

    def set_layout(_: Any, module: Any) -> None:
        module.data_layout = codegen._data_layout

    JITCodeLibrary.finalize, JITCodeLibrary._optimize_functions = finalize_kernels, set_layout
    codegen.set_env = lambda name, env: jit.is_kernel(name) and set_env(name, env)
    typing.resolve_function_type = lambda call, types, named: (
        resolve(call, types, named) if named else remembered(call, tuple(types))
    )
