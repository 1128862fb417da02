"""How the kernels are compiled and cached."""

import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np

Function = TypeVar("Function", bound=Callable[..., Any])

_FOLDER = Path(__file__).parent
# numba checks only the file that defines a cached function, not the files of those that it
# calls. A folder named after all the sources keeps an upgrade from running old code.
_VERSION = zlib.crc32(b"".join(path.read_bytes() for path in sorted(_FOLDER.glob("*.py"))))
_SETTINGS: Any = numba.config
_CACHE = Path(_SETTINGS.CACHE_DIR or _FOLDER / "__pycache__", f"evenmark-{_VERSION:08x}")
_njit: Any = numba.njit


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It is cached on disk and releases the GIL."""
    host_cache, _SETTINGS.CACHE_DIR = _SETTINGS.CACHE_DIR, str(_CACHE)
    try:
        return cast(Function, _njit(cache=True, nogil=True, error_model="numpy")(function))
    finally:
        _SETTINGS.CACHE_DIR = host_cache


def step(function: Function) -> Function:
    """Compile a function that only other compiled functions call."""
    return cast(Function, _njit(error_model="numpy", no_cfunc_wrapper=True)(function))


def inner(function: Function) -> Function:
    """Compile a step that allocates nothing, and so need not count references to its arrays."""
    return cast(Function, _njit(error_model="numpy", no_cfunc_wrapper=True, _nrt=False)(function))


def inlined(function: Function) -> Function:
    """Compile a small inner function into each of its callers."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "_nrt": False}
    return cast(Function, _njit(error_model="numpy", forceinline=True, **options)(function))


any_int: Any = np.int64
any_bool: Any = np.bool_
"""numba compiles a function afresh for each literal that it is passed. These hide a literal."""
