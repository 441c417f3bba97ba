"""Questions that take more than one grouping of the rows, as a query and as SQL."""

from dataclasses import dataclass
from typing import Any

Json = Any

PRICE: Json = {"type": "aggregate", "function": "sum", "of": {"column": "l_extendedprice"}}


def by(column: str) -> Json:
    return {"by": "column", "column": column}


@dataclass(frozen=True)
class Analysis:
    title: str
    # With no dataset and no filter.
    query: Json
    # `{rows}` stands for the FROM and WHERE clauses.
    sql: str


ANALYSES: tuple[Analysis, ...] = (
    Analysis(
        "A rank within groups",
        {
            "dimensions": [by("l_shipmode"), by("l_suppkey")],
            "measures": [
                {"name": "Sales", "calculation": PRICE},
                {"name": "Rank", "calculation": PRICE, "transform": {"rank": {"within": [0]}}},
            ],
            "top": {"keep": 3, "within": [0]},
        },
        """SELECT l_shipmode, l_suppkey, sum(l_extendedprice) AS sales,
           rank() OVER (PARTITION BY l_shipmode ORDER BY sales DESC) AS place
           {rows} GROUP BY 1, 2 QUALIFY place <= 3 ORDER BY 1, place, 2""",
    ),
    Analysis(
        "A moving average",
        {
            "dimensions": [{"by": "period", "column": "l_shipdate", "grain": "day"}],
            "measures": [{"name": "Average", "calculation": PRICE, "transform": {"moving": {"periods": 7}}}],
        },
        """SELECT l_shipdate,
           sum(sum(l_extendedprice)) OVER (ORDER BY l_shipdate RANGE INTERVAL 6 DAYS PRECEDING) / 7
           {rows} GROUP BY 1 ORDER BY 1""",
    ),
    Analysis(
        "A nested average",
        {
            "dimensions": [by("l_shipmode")],
            "measures": [
                {
                    "name": "Average order",
                    "calculation": {"type": "across", "function": "mean", "each": [by("l_orderkey")], "of": PRICE},
                }
            ],
        },
        """SELECT l_shipmode, avg(sales)
           FROM (SELECT l_shipmode, sum(l_extendedprice) AS sales {rows} GROUP BY l_shipmode, l_orderkey)
           GROUP BY 1 ORDER BY 1""",
    ),
)

# Each question is asked of the rows with at least each of these quantities, so no answer comes twice.
LEAST_QUANTITIES: range = range(1, 10)


def narrowed(analysis: Analysis, dataset: str, least: int) -> Json:
    test = {"range": {"from": {"Included": {"int": least}}, "to": "Unbounded"}}
    return analysis.query | {"dataset": dataset, "filters": [{"field": by("l_quantity"), "test": test}]}
