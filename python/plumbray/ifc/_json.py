"""Groups of clashes as JSON. Keys are written as text, since many readers would round a 64-bit number."""

import json
from pathlib import Path

import numpy as np

from .._arrays import Records
from .._clashes import CLASH_KEYS, ClashKinds
from .._errors import FormatError
from .._files import FilePath
from ._groups import Clash, Group
from ._project import Project
from ._replacing import replace_file


def write_json(path: FilePath, project: Project, groups: list[Group]) -> None:
    """Writes the groups, and all that could not be loaded and so was not checked."""
    report = {
        "files": [{"name": it.name, "errors": it.errors} for it in project.sources],
        "failures": [
            {"product": it.product.as_json(), "reason": it.reason, "partly_loaded": it.partly_loaded}
            for it in project.failures
        ],
        "groups": [{"key": f"{it.key:016x}", "clashes": [*map(_clash, it.clashes)]} for it in groups],
    }
    replace_file(path, json.dumps(report, indent=2).encode() + b"\n")


def _clash(clash: Clash) -> dict[str, object]:
    return {
        "key": f"{clash.key:016x}",
        "a": clash.a.as_json(),
        "b": clash.b.as_json(),
        "kinds": [name.lower() for name, kind in ClashKinds.__members__.items() if kind in clash.kinds],
        "undecided": clash.undecided,
        "distance": clash.distance,
        "volume": clash.volume,
        "point": clash.point.tolist(),
    }


def read_keys(path: FilePath) -> Records:
    """The "clash" and "group" keys in a file from `write_json`. With them, the next search's groups keep their keys."""
    try:
        groups = json.loads(Path(path).read_bytes())["groups"]
        return np.array([(int(it["key"], 16), int(of["key"], 16)) for of in groups for it in of["clashes"]], CLASH_KEYS)
    except (ValueError, LookupError, TypeError, OverflowError) as error:
        raise FormatError(f"{path} is not a JSON report of clashes") from error
