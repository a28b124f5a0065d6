"""Paths and streams, as the library takes them."""

import ctypes
import errno
import io
import os
import threading
from collections.abc import Callable
from concurrent import futures
from contextlib import nullcontext
from typing import Any, BinaryIO, TypeAlias

from . import _native as native
from ._errors import check

FilePath: TypeAlias = str | os.PathLike[str]


def encoded(path: FilePath) -> bytes:
    text = os.fspath(path)
    if "\0" in text:
        raise ValueError(f"the path {text!r} has a null character")
    return text.encode(errors="surrogateescape")


def write_to(stream: BinaryIO, call: Callable[[int | None], int]) -> None:
    """Gives `call` a plumb_write_fn."""

    def write(address: int, size: int) -> None:
        rest = ctypes.string_at(address, size)
        while rest:
            # An unbuffered stream may take only some, or nothing if it does not block.
            taken: int | None = stream.write(rest)
            if taken is None and isinstance(stream, io.RawIOBase):
                raise BlockingIOError(errno.EAGAIN, "the stream would block")
            rest = b"" if taken is None else rest[taken:]

    _transfer(native.plumb_write_fn, write, call)


def read_from(stream: BinaryIO, call: Callable[[int | None], int]) -> None:
    """Gives `call` a plumb_read_fn."""

    def read(address: int, capacity: int, out_size: int) -> None:
        data = stream.read(capacity)
        memoryview((ctypes.c_char * capacity).from_address(address)).cast("B")[: len(data)] = data
        ctypes.c_size_t.from_address(out_size).value = len(data)

    _transfer(native.plumb_read_fn, read, call)


def _transfer(prototype: Any, step: Callable[..., None], call: Callable[[int | None], int]) -> None:
    raised: list[BaseException] = []

    def guarded(_: object, *arguments: int) -> bool:
        try:
            if not raised:
                step(*arguments)
        except BaseException as error:
            raised.append(error)
        return bool(raised)

    callback = prototype(guarded)

    def run() -> None:
        check(call(ctypes.cast(callback, ctypes.c_void_p).value))

    # On the main thread, Ctrl-C could be raised on entry to the callback and lose a block of the file.
    # The others stay off the pool, which cannot even be imported once the main thread has ended.
    is_main = threading.current_thread() is threading.main_thread()
    with futures.ThreadPoolExecutor(1) if is_main else nullcontext() as pool:
        try:
            if pool:
                pool.submit(run).result()
            else:
                run()
        except BaseException as error:
            raised.append(error)
    if raised:
        raise raised[0]
