"""Writes a report so that a failure leaves the old one whole."""

import os
import shutil
import tempfile
from pathlib import Path

from .._files import FilePath


def replace_file(path: FilePath, contents: bytes) -> None:
    """A link is followed, and an old file's permissions are kept. A pipe or a device is written as it is."""
    if is_stream(Path(path)):
        Path(path).write_bytes(contents)
        return
    target = Path(os.path.realpath(path))
    # In a folder, so that the new file gets the user's usual permissions and not those of a temporary one.
    with tempfile.TemporaryDirectory(prefix=".plumbray-", dir=target.parent) as folder:
        draft = Path(folder, "report")
        with draft.open("wb") as stream:
            stream.write(contents)
            stream.flush()
            os.fsync(stream.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)


def is_stream(path: Path) -> bool:
    return path.exists() and not path.is_file()
