"""Says whether a reading's widgets hold the answer that a case expects."""

from __future__ import annotations

import itertools
from collections import Counter
from typing import Any

Json = Any
Cell = str | None
SPARE_COLUMNS = 2


def plain(cell: Json) -> Cell:
    """Numbers to five digits, a year for its first day, and text in any case."""
    if cell is None:
        return None
    text = str(cell).strip().lower().removesuffix("t00:00:00").removesuffix(" 00:00:00").removesuffix("-01-01")
    try:
        return f"{float(text) * (1 + 1e-9) + 0.0:.5g}"
    except ValueError:
        return {"true": "yes", "false": "no"}.get(text, text)


def telling(rows: list[tuple[Cell, ...]], unsettled: set[Cell]) -> list[tuple[Cell, ...]]:
    """Without the blank groups and filled gaps, which an answer may or may not list."""
    return [row for row in rows if len(rows) == 1 or not (None in row or row[-1] == "0" or row[0] in unsettled)]


def holds_rows(case: Json, rows: list[list[Json]]) -> bool:
    unsettled = {plain(key) for key in case.get("either", [])}
    wanted = telling([tuple(map(plain, row)) for row in case["rows"]], unsettled)
    width = len(case["rows"][0])
    if not rows or len(rows[0]) > width + SPARE_COLUMNS:
        return False
    is_leader = len(case["rows"]) == 1 and {"kpi", "bar"} <= set(case["kinds"])
    cells = [[plain(cell) for cell in row] for row in (rows[:1] if is_leader else rows)]
    key = case.get("sorted_by")
    for places in itertools.permutations(range(len(cells[0])), width):
        found = telling([tuple(row[place] for place in places) for row in cells], unsettled)
        if Counter(found) == Counter(wanted) and (key is None or [r[key] for r in found] == [r[key] for r in wanted]):
            return True
    return False


def is_right(case: Json, widgets: list[Json]) -> bool:
    if len(widgets) > 1 and all(widget["kind"] == "kpi" for widget in widgets):
        widgets = [{**widgets[0], "rows": [[widget["rows"][0][0] for widget in widgets]]}]
    if len(widgets) != 1 or widgets[0]["kind"] not in case["kinds"]:
        return False
    if case["fields"] is not None and set(widgets[0]["fields"]) != set(case["fields"]):
        return False
    return case["rows"] is None or holds_rows(case, widgets[0]["rows"])
