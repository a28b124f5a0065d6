"""Clashes, their overlaps and their groups."""

from __future__ import annotations

import ctypes
import enum
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _native as native
from ._arrays import Records, axes_of, dtype_of, listed, record, records
from ._errors import check, checked
from ._library import Handle, Struct, unchecked
from ._mesh import Mesh
from ._options import Filter, JobOptions, filter_of, for_job, refuse_unknown
from ._queries.regions import Outlines
from ._values import ElementLike, choice, elements_of, one_element

if TYPE_CHECKING:
    from typing_extensions import Unpack

CLASH = dtype_of(native.plumb_clash)
CLASH_KEYS = dtype_of(native.plumb_clash_keys)
CLASH_SITE = dtype_of(native.plumb_clash_site)
CONTENT = dtype_of(native.plumb_content)
OVERLAP = dtype_of(native.plumb_overlap)
PENETRATION = dtype_of(native.plumb_penetration)


class ClashKinds(enum.IntFlag):
    """The bits of a clash's "kinds"."""

    HARD = native.PLUMB_CLASH_HARD
    TOUCH = native.PLUMB_CLASH_TOUCH
    CLEARANCE = native.PLUMB_CLASH_CLEARANCE
    DUPLICATE = native.PLUMB_CLASH_DUPLICATE


class ClashFlags(enum.IntFlag):
    """The bits of a clash's "flags"."""

    UNDECIDED = native.PLUMB_CLASH_FLAG_UNDECIDED


class PenetrationFlags(enum.IntFlag):
    """The bits of a penetration's "flags"."""

    THROUGH = native.PLUMB_PENETRATION_THROUGH


@dataclass(frozen=True)
class Rule:
    """How a search treats two categories, or without `category_b` one against all. The last that matches holds."""

    category_a: int
    category_b: int | None = None
    tolerance: float = 0.0
    clearance: float = 0.0
    ignore: bool = False


class ClashOptions(JobOptions, total=False):
    tolerance: float
    """Overlaps and gaps up to this are TOUCH."""
    clearance: float
    kinds: ClashKinds
    """The default is HARD | DUPLICATE, and CLEARANCE too if there is a clearance."""
    filter_a: Filter | None
    """The instances on one side; the default is all."""
    filter_b: Filter | None
    rules: Iterable[Rule]
    ignored_pairs: Iterable[tuple[ElementLike, ElementLike]]
    only_between_models: bool


def _rule(rule: Rule) -> Struct:
    return native.plumb_clash_rule(
        category_a=rule.category_a,
        category_b=rule.category_b or 0,
        tolerance=rule.tolerance,
        clearance=rule.clearance,
        flags=bool(rule.ignore) * native.PLUMB_RULE_IGNORE | (rule.category_b is None) * native.PLUMB_RULE_ANY_B,
    )


def _clash_options(options: ClashOptions, trial_category: int = 0) -> Struct:
    refuse_unknown(options, ClashOptions)
    rules = [bytes(_rule(it)) for it in options.get("rules", ())]
    ignored = elements_of([side for a, b in options.get("ignored_pairs", ()) for side in (a, b)])
    struct = native.plumb_clash_options(
        kinds=options.get("kinds", 0),
        a=filter_of(options.get("filter_a")),
        b=filter_of(options.get("filter_b")),
        tolerance=options.get("tolerance", 0.0),
        clearance=options.get("clearance", 0.0),
        max_threads=options.get("max_threads", 0),
        rules=np.frombuffer(b"".join(rules), np.uint64).copy(),
        rule_count=len(rules),
        ignored_pairs=ignored,
        ignored_pair_count=len(ignored) // 2,
        trial_category=trial_category,
        flags=native.PLUMB_CLASH_ONLY_BETWEEN_MODELS if options.get("only_between_models") else 0,
    )
    return for_job(struct, options)


def _search(call: Callable[[int], int]) -> Records:
    with Handle(native.plumb_clashes_destroy) as result:
        check(call(result._out))
        count = ctypes.c_size_t()
        check(native.plumb_clashes_count(result, count))
        structs = np.frombuffer(bytearray(native.plumb_clash()) * count.value, CLASH)
        first, get = structs.ctypes.data, unchecked(native.plumb_clashes_get)
        for index in range(count.value):
            if status := get(result._cell, index, first + index * CLASH.itemsize):
                check(status)
        return structs


class ClashQueries(Handle):
    def find_clashes(self, **options: Unpack[ClashOptions]) -> Records:
        """The pairs of elements, one from each side, that clash. Each comes once, ordered by "a" and then "b"."""
        return _search(lambda out: native.plumb_find_clashes(self, _clash_options(options), out))

    def find_trial_clashes(
        self, mesh: Mesh, transform: ArrayLike | None = None, *, category: int = 0, **options: Unpack[ClashOptions]
    ) -> Records:
        """What a mesh would clash with if it were added. The mesh is side a, and the scene stays as it is."""
        settings = _clash_options(options, category)
        return _search(lambda out: native.plumb_find_trial_clashes(self, mesh, axes_of(transform), settings, out))

    def element_distance(self, a: ElementLike, b: ElementLike, **options: Unpack[ClashOptions]) -> Records:
        """The verdict on two elements, however far apart. Its "distance" is negative if they overlap."""
        clash = native.plumb_clash()
        check(native.plumb_element_distance(self, one_element(a), one_element(b), _clash_options(options), clash))
        return record(clash)

    def measure_overlap(self, a: ElementLike, b: ElementLike, **options: Unpack[ClashOptions]) -> Records:
        """The connected pieces that a HARD pair shares, the largest first."""
        question = one_element(a), one_element(b), _clash_options(options)
        return listed(OVERLAP, lambda *out: native.plumb_measure_overlap(self, *question, *out))

    def find_contents(self, room: ElementLike, **options: Unpack[ClashOptions]) -> Records:
        """Each "element" within or crossing a room, with the "share" of it that is inside. The room is side a."""
        question = one_element(room), _clash_options(options)
        return listed(CONTENT, lambda *out: native.plumb_find_contents(self, *question, *out))

    def find_trial_contents(
        self, room: Mesh, transform: ArrayLike | None = None, *, category: int = 0, **options: Unpack[ClashOptions]
    ) -> Records:
        """`find_contents` for a placed mesh that is not in the scene."""
        question = axes_of(transform), _clash_options(options, category)
        return listed(CONTENT, lambda *out: native.plumb_find_trial_contents(self, room, *question, *out))

    def find_penetrations(self, service: ElementLike, host: ElementLike, **options: Unpack[ClashOptions]) -> Outlines:
        """The openings that a service needs in a wall or slab, the largest first."""
        question = one_element(service), one_element(host), _clash_options(options)
        count, point_count = ctypes.c_size_t(16), ctypes.c_size_t(1024)
        while True:
            holes, points = np.empty(count.value, PENETRATION), np.empty((point_count.value, 3))
            out = holes, len(holes), count, points, len(points), point_count
            if (status := native.plumb_find_penetrations(self, *question, *out)) != native.PLUMB_ERROR_BUFFER_TOO_SMALL:
                return checked(status, Outlines(holes[: count.value], points[: point_count.value]))


def group_clashes(
    clashes: Records,
    by: Literal["a", "b", "nearness"] = "nearness",
    *,
    radius: float = 0.0,
    points: ArrayLike | None = None,
    previous: Records | None = None,
) -> Records:
    """The "clash" and "group" key of each clash. `points` say where they are, in place of their "point_a".

    `previous` is what an earlier call returned: with it, a group by nearness keeps its key as clashes come and go.
    """
    sites, keys = np.empty(clashes.shape, CLASH_SITE), np.empty(clashes.shape, CLASH_KEYS)
    sites["a"], sites["b"], sites["point"] = (
        clashes["a"],
        clashes["b"],
        clashes["point_a"] if points is None else points,
    )
    known = np.empty(0, CLASH_KEYS) if previous is None else records("previous", previous, CLASH_KEYS)
    status = native.plumb_group_clashes(sites, sites.size, choice("GROUP_BY", by), radius, known, known.size, keys)
    return checked(status, keys)
