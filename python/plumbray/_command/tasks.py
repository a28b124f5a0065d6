"""What the command does."""

import itertools
import os
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from tqdm import tqdm

from .. import ClashKinds, Filter, ifc
from .._progress import Progress
from ..ifc._replacing import is_stream
from .terminal import counted, note, say


def clash(options: Namespace) -> None:
    if options.bcf:
        from ..ifc.bcf import write_bcf
    _check_outputs(options.files, options.json, options.bcf)
    if options.previous:
        _check_outputs([options.previous], options.bcf)
    previous = options.previous and ifc.read_keys(options.previous)
    project = _load(options)
    excluded = {it: project.elements(it) for it in options.exclude}
    for name in (it for it, elements in excluded.items() if not elements):
        note(f"--exclude {name} leaves out nothing: no product is of that class")
    checked = Filter(except_elements=itertools.chain(*excluded.values()))
    with _bar("Searching") as progress:
        groups = ifc.find_clash_groups(
            project,
            options.group_by,
            radius=options.group_radius,
            previous=previous,
            tolerance=options.tolerance,
            clearance=options.clearance,
            # What touches is nearer than any clearance too.
            kinds=ClashKinds.HARD
            | ClashKinds.DUPLICATE
            | (ClashKinds.CLEARANCE | ClashKinds.TOUCH) * bool(options.clearance),
            filter_a=checked,
            filter_b=checked,
            only_between_models=len(options.files) > 1 and not options.within,
            max_threads=options.threads,
            progress=progress,
        )
    if options.json:
        with _writing(options.json):
            ifc.write_json(options.json, project, groups)
    if options.bcf:
        with _writing(options.bcf):
            write_bcf(options.bcf, project, groups, author=options.author)

    for number, group in enumerate(groups, 1):
        x, y, z = group.clashes[0].point.round(3) + 0.0
        say(f"Group {number}: {counted(len(group.clashes), 'clash')} at ({x:.3f}, {y:.3f}, {z:.3f})")
        for it in group.clashes:
            say(f"  {it} [{it.a.guid} {it.b.guid}]")
    summary = f"{counted(sum(len(it.clashes) for it in groups), 'clash')} in {counted(len(groups), 'group')}"
    summary += f", among {counted(len(project.scene.elements(checked)), 'element')}"
    say(summary + (f"; {len(project.failures):,} not fully loaded" if project.failures else ""))


def convert(options: Namespace) -> None:
    _check_outputs(options.files, options.output, options.spaces)
    project = _load(options)
    for path, scene in (options.output, project.scene), (options.spaces, project.spaces):
        if path:
            with _bar("Saving") as progress:
                scene.save(path, max_threads=options.threads, progress=progress)
            triangles = counted(int(scene.info()["triangle_count"]), "triangle")
            say(f"{path}: {counted(len(scene.elements()), 'element')}, {triangles}")


def _check_outputs(inputs: list[Path], *outputs: Path | None) -> None:
    """Before the long work, and so that a slip of the hand destroys no model."""
    taken = set(map(os.path.realpath, inputs))
    for path in filter(None, outputs):
        if path.suffix.lower() in (".ifc", ".ifczip"):
            raise ValueError(f"cannot write {path}: that is the name of an IFC file")
        if os.path.realpath(path) in taken:
            raise ValueError(f"cannot write {path}: it is named twice")
        if path.is_dir() or not path.parent.is_dir():
            raise ValueError(f"cannot write {path}: {'it is a' if path.is_dir() else 'there is no such'} folder")
        # A file is replaced by a new one in its folder.
        needed = [path] * path.exists() + [Path(os.path.realpath(path)).parent] * (not is_stream(path))
        if not all(os.access(it, os.W_OK) for it in needed):
            raise ValueError(f"cannot write {path}: Permission denied")
        taken.add(os.path.realpath(path))


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ValueError(f"cannot write {path}: {error.strerror or error}") from error


def _load(options: Namespace) -> ifc.Project:
    with _bar("Loading") as progress:
        project = ifc.load(*options.files, align=options.align, max_threads=options.threads, progress=progress)
    for failure in project.failures:
        product, outcome = failure.product, "is incomplete" if failure.partly_loaded else "is left out"
        note(f"{options.files[product.element.model]}: {product} [{product.guid}] {outcome}: {failure.reason}")
    models = {it.model for it in project.products}
    for model, (path, source) in enumerate(zip(options.files, project.sources, strict=True)):
        if model not in models:
            raise ValueError(f"{path} has no geometry" + "".join(f": {it}" for it in source.errors[:1]))
        if source.errors:
            note(f"{path}: {counted(len(source.errors), 'error')} passed over, the first: {source.errors[0]}")
        if not np.allclose(source.transform, np.eye(4)):
            shift = np.linalg.norm(source.transform[:3, 3])
            note(f"{path} is moved by its map conversion, its origin by {shift:,.3f} m; --no-align leaves it in place")
    return project


@contextmanager
def _bar(title: str) -> Iterator[Progress]:
    """It is drawn only on a terminal."""
    with tqdm(
        desc=title, total=1.0, disable=None, leave=False, bar_format="{l_bar}{bar}| {elapsed}<{remaining}"
    ) as bar:
        yield lambda fraction: bar.update(fraction - bar.n)
