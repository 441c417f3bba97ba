"""The dashboard, and a seeded trace of what a viewer picks in it."""

import random
from dataclasses import dataclass
from datetime import date
from typing import Literal

REVENUE = "define revenue as SUM([l_extendedprice] * (1 - [l_discount]))"
WIDGETS = (
    "total revenue; total quantity; average discount; number of rows; revenue by month of ship date; "
    "revenue by return flag; quantity by ship instruction; histogram of quantity"
)

Key = str | float | date
Chart = Literal["month", "flag", "instruction", "quantity"]
# In the order of the request, after its four headline figures.
CHARTS: tuple[Chart, ...] = ("month", "flag", "instruction", "quantity")
Rows = list[list[Key | None]]
# For each widget, its rows.
Answers = list[Rows]


@dataclass(frozen=True)
class Pick:
    """Some keys of a chart or, for a brush, the first and the last."""

    keys: tuple[Key, ...]
    is_brush: bool


Selection = dict[Chart, Pick]


def trace(keys: dict[Chart, list[Key]], count: int, seed: int) -> list[Selection]:
    """Each selection differs from the one before by a click, a multi-selection, a brush or a clearing. None recurs."""
    chance = random.Random(seed)
    selections: list[Selection] = []
    current: Selection = {}
    while len(selections) < count:
        chart = chance.choice(CHARTS)
        gesture = chance.choice(["click", "several", "clear"] + ["brush", "brush"] * (chart in ("month", "quantity")))
        current = {other: pick for other, pick in current.items() if other != chart}
        if gesture != "clear":
            picked = chance.sample(range(len(keys[chart])), 1 if gesture == "click" else 2)
            current[chart] = Pick(tuple(keys[chart][place] for place in sorted(picked)), gesture == "brush")
        if current and current not in selections:
            selections.append(current)
    return selections
