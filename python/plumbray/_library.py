"""Loads the native library, and passes Python's values to it. ctypes releases the GIL for each call."""

import ctypes
import functools
import operator
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn, ParamSpec, TypeAlias, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from ._progress import Progress, watch

if TYPE_CHECKING:
    from typing_extensions import Self

_P = ParamSpec("_P")
_R = TypeVar("_R")

# By full path, so that another plugin's copy is never taken for ours.
_FILE = {"win32": "plumbray.dll", "darwin": "libplumbray.dylib"}.get(sys.platform, "libplumbray.so")
_LIBRARY = ctypes.CDLL(str(Path(__file__).absolute().with_name(_FILE)))

_INTEGERS: dict[type, tuple[int, int]] = {
    getattr(ctypes, f"c_{name}"): (np.iinfo(name).min, np.iinfo(name).max)
    for name in ("uint8", "uint16", "int32", "uint32", "int64", "uint64")
}


class Handle:
    """Something that the library holds. It is freed by `close`, at the end of a `with`, or when it is collected."""

    _destroy: Callable[..., int] | None = None

    def __init__(self, destroy: "Callable[[Pointer], int] | None", value: int | None = None) -> None:
        # The library writes the handle straight into this cell, so that no exception can come between and leak it.
        self._cell = ctypes.c_void_p(value)
        self._out = ctypes.addressof(self._cell)
        self._destroy = destroy and unchecked(destroy)

    def close(self) -> None:
        """Frees it now. Calls that are using it go on undisturbed, and later ones raise InvalidHandleError."""
        if destroy := vars(self).pop("_destroy", None):
            destroy(self._cell)

    def __del__(self, is_finalizing: Callable[[], bool] = sys.is_finalizing) -> None:
        # A process that is ending gives its memory back faster by itself.
        if self._destroy and not is_finalizing():
            self._destroy(self._cell)

    def __enter__(self) -> "Self":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Handle) and self._cell.value == other._cell.value

    def __hash__(self) -> int:
        return hash(self._cell.value)

    def __reduce__(self) -> NoReturn:
        raise TypeError(f"a {type(self).__name__} cannot be pickled or copied")


class Struct(ctypes.Structure):
    """A struct of the C ABI. It knows its own size, and keeps alive what its fields point to."""

    listener: Progress | None = None
    _kept: object

    def __init__(self, **fields: object) -> None:
        converters, size = _layout(type(self))
        self._kept = fields
        if size:
            self.struct_size = size
        for name, value in fields.items():
            convert, zero = converters[name]
            if value is not zero:
                setattr(self, name, convert(value))

    @classmethod
    def of_checked(cls, kept: object, *fields: int | None) -> "Self":
        """From the fields after `struct_size`, which must fit their types. `kept` is what they point to."""
        struct = cls.__new__(cls)
        ctypes.Structure.__init__(struct, ctypes.sizeof(cls), *fields)
        struct._kept = kept
        return struct


Pointer: TypeAlias = "NDArray[Any] | Handle | Struct | ctypes._CData | bytes | int | None"


def _address(value: Any) -> object:
    if value is None:
        return None
    if isinstance(value, np.ndarray):
        return value.ctypes.data
    if isinstance(value, Handle):
        return value._cell
    return ctypes.addressof(value) if isinstance(value, (Struct, ctypes.c_size_t)) else value


def _converter(name: str, ctype: Any) -> Callable[[Any], object]:
    if ctype is ctypes.c_void_p:
        return _address
    if ctype is ctypes.c_double:
        return float
    if ctype not in _INTEGERS:
        return lambda value: ctype.from_buffer_copy(value) if isinstance(value, np.ndarray) else value
    least, most = _INTEGERS[ctype]

    def integer(value: Any) -> int:
        # ctypes would keep the low bits.
        if not least <= (number := operator.index(value)) <= most:
            raise OverflowError(f"{name} is {number}, not from {least} to {most}")
        return number

    return integer


@functools.cache
def _layout(struct: Any) -> tuple[dict[str, tuple[Callable[[Any], object], int | None]], int]:
    """For each field its converter, and the value that it has from the start; and the `struct_size`, if any."""
    fields = {name: (_converter(name, it), None if it is ctypes.c_void_p else 0) for name, it in struct._fields_}
    return fields, ctypes.sizeof(struct) if "struct_size" in fields else 0


unchecked: Callable[[Callable[..., int]], Callable[..., int]] = operator.attrgetter("__wrapped__")
"""A declared function as ctypes has it, for hot paths whose arguments need no converting and no range check."""


def declare(result: Any, *types: Any) -> Callable[[Callable[_P, _R]], Callable[_P, _R]]:
    """Puts the library's function of the same name in place of a stub."""

    def bind(stub: Callable[_P, _R]) -> Callable[_P, _R]:
        function = ctypes.CFUNCTYPE(result, *types)((stub.__name__, _LIBRARY))
        names = stub.__code__.co_varnames
        converters = list(map(_converter, names, types))
        options_at = names.index("options") if "options" in names else None

        def call(*arguments: Any) -> object:
            ready = [convert(value) for convert, value in zip(converters, arguments, strict=True)]
            options = None if options_at is None else arguments[options_at]
            # Signals reach the main thread alone, and the others are spared a callback that takes the GIL.
            if options is None or (options.listener is None and threading.get_ident() != threading.main_thread().ident):
                return function(*ready)
            return watch(options, options.listener, lambda: function(*ready))

        vars(call)["__wrapped__"] = function
        return cast("Callable[_P, _R]", call)

    return bind
