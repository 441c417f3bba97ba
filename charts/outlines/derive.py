"""Derives outlines.txt from Natural Earth's shapefiles, which are in the public domain.

    python derive.py FOLDER > outlines.txt

FOLDER holds ne_50m_admin_0_countries, ne_110m_admin_0_countries and ne_110m_admin_1_states_provinces_lakes,
from https://www.naturalearthdata.com/downloads/. It needs the pyshp package.
"""

import sys
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

import shapefile  # type: ignore[import-untyped, import-not-found, unused-ignore]

STEPS_IN_A_DEGREE = 20
HEADING = """\
# Made with Natural Earth (public domain) by derive.py. A line is a place, with tabs between its parts: C for a country
# or S for a US state, its codes and names, a point inside it, then its rings. A ring is steps east and north, each from
# the last, in twentieths of a degree."""

Point = tuple[int, int]


def snapped(east: float, north: float) -> Point:
    return round(east * STEPS_IN_A_DEGREE), round(north * STEPS_IN_A_DEGREE)


def rings(shape: Any) -> Iterator[str]:
    """Only the outer ones, which run clockwise. A place that lies within another is drawn over it."""
    for start, end in pairwise([*shape.parts, len(shape.points)]):
        points = [snapped(*point) for point in shape.points[start:end]]
        if sum(a[0] * b[1] - b[0] * a[1] for a, b in pairwise(points)) < 0:
            steps = [(b[0] - a[0], b[1] - a[1]) for a, b in pairwise([(0, 0), *points[:-1]])]
            yield " ".join(f"{east} {north}" for east, north in steps if (east, north) != (0, 0))


def line(atlas: str, names: list[str], point: Point, shape: Any) -> str:
    known = dict.fromkeys(name for name in names if name and name != "-99")
    return "\t".join([atlas, "/".join(known), f"{point[0]} {point[1]}", *(rings(shape) if shape else [])])


def countries(folder: Path) -> Iterator[str]:
    """The finer set lists the countries that are too small to have an outline in the coarser."""
    coarse = shapefile.Reader(folder / "ne_110m_admin_0_countries").shapeRecords()
    shapes = {one.record["ADM0_A3"]: one.shape for one in coarse}
    for record in shapefile.Reader(folder / "ne_50m_admin_0_countries").records():
        # Outlying territories share the codes of the country that holds them.
        has_own_codes = record["ISO_A3"] != "-99" or record["HOMEPART"] == 1
        codes = [record["ISO_A3_EH"], record["ISO_A2_EH"]] if has_own_codes else []
        names = [record["NAME"], *codes, record["NAME_LONG"], record["ADMIN"], record["FORMAL_EN"]]
        if record["ADM0_A3"] != "ATA":
            yield line("C", names, snapped(record["LABEL_X"], record["LABEL_Y"]), shapes.get(record["ADM0_A3"]))


def states(folder: Path) -> Iterator[str]:
    for one in shapefile.Reader(folder / "ne_110m_admin_1_states_provinces_lakes").shapeRecords():
        record = one.record
        names = [record["name"], record["postal"], record["iso_3166_2"]]
        yield line("S", names, snapped(record["longitude"], record["latitude"]), one.shape)


if __name__ == "__main__":
    print(HEADING, *countries(Path(sys.argv[1])), *states(Path(sys.argv[1])), sep="\n")
