"""Writes plumbray/ifc/epsg_grids.txt from the copy of the EPSG dataset in pyproj, which nothing else needs."""

from collections import defaultdict
from pathlib import Path

from pyproj import CRS
from pyproj.database import get_codes, get_database_metadata

HEADER = f"""\
# Each line has the codes of one grid. They differ only in their unit, the order of their axes or their heights.
# After a + is the lowest code of a compound system's vertical datum.
# Derived by write_epsg_grids.py from the EPSG Dataset {get_database_metadata("EPSG.VERSION")}, which is owned by IOGP.
# Its terms of use are at https://epsg.org/terms-of-use.html
"""


def systems(kind):
    return {it: CRS.from_epsg(it) for it in sorted(get_codes("EPSG", kind, allow_deprecated=True), key=int)}


def grid_of(system):
    projection = system.coordinate_operation
    values = (
        (it.code, round(it.value * it.unit_conversion_factor, 3 if it.unit_category == "linear" else 10))
        for it in projection.params
    )
    return system.datum.name, projection.method_code, *sorted(values)


heights = {(it.datum or it).name: code for code, it in reversed(systems("VERTICAL_CRS").items())}
grids = defaultdict(list)
for code, system in systems("PROJECTED_CRS").items():
    grids[grid_of(system)].append(code)
for code, system in systems("COMPOUND_CRS").items():
    plan, height = system.sub_crs_list
    if plan.is_projected:
        grids[grid_of(plan)].append(f"{code}+{heights[(height.datum or height).name]}")
lines = "".join(" ".join(it) + "\n" for it in grids.values() if len(it) > 1)
(Path(__file__).parent / "plumbray/ifc/epsg_grids.txt").write_text(HEADER + lines)
