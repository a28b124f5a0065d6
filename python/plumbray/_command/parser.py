"""The command's arguments."""

import argparse
import math
from pathlib import Path

from .. import __version__


def metres(text: str) -> float:
    if not 0 <= (length := float(text)) < math.inf:
        raise argparse.ArgumentTypeError(f"{text} is not a length of 0 or more")
    return length


def count(text: str) -> int:
    if not 0 <= (number := int(text)) < 2**32:
        raise argparse.ArgumentTypeError(f"{text} is not from 0 to {2**32 - 1}")
    return number


def make_parser() -> argparse.ArgumentParser:
    loading = argparse.ArgumentParser(add_help=False)
    add = loading.add_argument
    add("files", nargs="+", type=Path, metavar="FILE", help="an .ifc or .ifczip file")
    add("--no-align", dest="align", action="store_false", help="ignore the files' map conversions")
    add("--threads", type=count, default=0, metavar="N", help="use at most so many (default: all cores)")

    parser = argparse.ArgumentParser(prog="plumbray", description="Spatial queries on IFC files.")
    parser.add_argument("--version", action="version", version=__version__)
    tasks = parser.add_subparsers(dest="task", required=True)

    about = "list the clashes between files, or within a single one"
    add = tasks.add_parser("clash", parents=[loading], help=about, description=about.capitalize()).add_argument
    add(
        "--tolerance",
        type=metres,
        default=0.001,
        metavar="METRES",
        help="overlaps up to this only touch (default: 0.001)",
    )
    add("--clearance", type=metres, default=0.0, metavar="METRES", help="also list what is nearer than this")
    add("--within", action="store_true", help="also list the clashes within each file")
    add(
        "--exclude",
        action="append",
        default=[],
        metavar="CLASS",
        help="leave out an IFC class, with its parts; may be repeated",
    )
    add(
        "--group-by",
        choices=("nearness", "a", "b"),
        default="nearness",
        help="a and b group by the earlier or the later file's element",
    )
    add("--group-radius", type=metres, default=0.5, metavar="METRES", help="for nearness (default: 0.5)")
    add("--previous", type=Path, metavar="JSON", help="an earlier report, whose groups keep their keys")
    add("--json", type=Path, metavar="PATH", help="write the groups as JSON")
    add("--bcf", type=Path, metavar="PATH", help="write the groups as BCF 2.1")
    add("--author", default="Plumbray", help="of the BCF topics")

    about = "write a saved scene, which opens at once in any host"
    add = tasks.add_parser("convert", parents=[loading], help=about, description=about.capitalize()).add_argument
    add("-o", "--output", type=Path, required=True, metavar="PATH", help="such as building.plumb")
    add("--spaces", type=Path, metavar="PATH", help="write the rooms and zones as a second scene")
    return parser
