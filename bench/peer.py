"""The same work in DuckDB. It runs in a process of its own, so that its memory can be told apart."""

import resource
import time
from dataclasses import dataclass
from pathlib import Path

import duckdb
from analyses import ANALYSES, LEAST_QUANTITIES
from workload import CHARTS, Answers, Chart, Key, Rows, Selection

LOAD = "CREATE TABLE lineitem AS SELECT * FROM read_csv(?)"
REVENUE = "l_extendedprice * (1 - l_discount)"


@dataclass
class Shape:
    """The SQL for each key and figure, on one table."""

    table: str
    keys: dict[Chart, str]
    revenue: str
    quantity: str
    discount: str
    rows: str


@dataclass
class Timings:
    pre_aggregate: float
    scans: list[float]
    pre_aggregated: list[float]
    distinct: list[float]
    answers: list[Answers]
    distinct_answers: list[list[Key | None]]
    peak_bytes: int
    # For each analysis, the seconds and the rows of each try.
    analyses: list[list[tuple[float, Rows]]]


def passing(shape: Shape, selection: Selection, own: Chart | None) -> tuple[str, list[Key]]:
    picks = [(shape.keys[chart], pick) for chart, pick in selection.items() if chart != own]
    tests = [
        f"{key} BETWEEN ? AND ?" if pick.is_brush else f"{key} IN ({', '.join('?' * len(pick.keys))})"
        for key, pick in picks
    ]
    return f"FROM {shape.table} WHERE {' AND '.join(['true', *tests])}", [key for _, pick in picks for key in pick.keys]


def refresh(database: duckdb.DuckDBPyConnection, shape: Shape, selection: Selection) -> Answers:
    """The four headline figures share one query, as they would under Mosaic."""
    rows, values = passing(shape, selection, None)
    figures = f"{shape.revenue}, {shape.quantity}, {shape.discount}, coalesce({shape.rows}, 0)"
    answers: Answers = [[[figure]] for figure in database.execute(f"SELECT {figures} {rows}", values).fetchall()[0]]
    for chart, figure in zip(CHARTS, [shape.revenue, shape.revenue, shape.quantity, shape.rows], strict=True):
        rows, values = passing(shape, selection, chart)
        groups = database.execute(f"SELECT {shape.keys[chart]}, {figure} {rows} GROUP BY 1", values).fetchall()
        answers.append([list(group) for group in groups])
    return answers


def analyse(database: duckdb.DuckDBPyConnection, sql: str, least: int) -> tuple[float, Rows]:
    start = time.perf_counter()
    rows = database.execute(sql.format(rows="FROM lineitem WHERE l_quantity >= ?"), [least]).fetchall()
    return time.perf_counter() - start, [list(row) for row in rows]


def load(csv: Path) -> tuple[float, float]:
    """Seconds to load it, and then to summarise it."""
    database = duckdb.connect()
    database.execute("SET enable_progress_bar = false")
    start = time.perf_counter()
    database.execute(LOAD, [str(csv)])
    loaded = time.perf_counter()
    database.execute("SUMMARIZE lineitem").fetchall()
    return loaded - start, time.perf_counter() - loaded


def run(csv: Path, width: float, selections: list[Selection], exact: list[Selection]) -> Timings:
    database = duckdb.connect()
    database.execute("SET enable_progress_bar = false")

    def timed(sql: str, values: list[Key]) -> tuple[float, list[Key | None]]:
        start = time.perf_counter()
        first = database.execute(sql, values).fetchall()[0]
        return time.perf_counter() - start, list(first)

    def replayed(shape: Shape) -> tuple[list[float], list[Answers]]:
        seconds, answers = [], []
        for selection in selections:
            start = time.perf_counter()
            answers.append(refresh(database, shape, selection))
            seconds.append(time.perf_counter() - start)
        return seconds, answers

    database.execute(LOAD, [str(csv)])
    database.execute("SUMMARIZE lineitem").fetchall()
    keys: dict[Chart, str] = {
        "month": "CAST(date_trunc('month', l_shipdate) AS DATE)",
        "flag": "l_returnflag",
        "instruction": "l_shipinstruct",
        "quantity": f"floor(l_quantity / {width}) * {width}",
    }
    raw = Shape("lineitem", keys, f"sum({REVENUE})", "sum(l_quantity)", "avg(l_discount)", "count(*)")
    scans, answers = replayed(raw)
    named = ", ".join(f"{key} AS by_{chart}" for chart, key in keys.items())
    sums = f"sum({REVENUE}) AS r, sum(l_quantity) AS q, sum(l_discount) AS d, count(*) AS n"
    pre_aggregate, _ = timed(f"CREATE TABLE cube AS SELECT {named}, {sums} FROM lineitem GROUP BY ALL", [])
    cube = Shape("cube", {chart: f"by_{chart}" for chart in CHARTS}, "sum(r)", "sum(q)", "sum(d) / sum(n)", "sum(n)")
    pre_aggregated, _ = replayed(cube)
    # Taken before the medians, which are no part of the dashboard.
    peak_bytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
    figures = "SELECT count(DISTINCT l_orderkey), median(l_extendedprice)"
    tries = [timed(f"{figures} {rows}", values) for rows, values in (passing(raw, one, None) for one in exact)]
    distinct, distinct_answers = [seconds for seconds, _ in tries], [answer for _, answer in tries]
    analyses = [[analyse(database, analysis.sql, least) for least in LEAST_QUANTITIES] for analysis in ANALYSES]
    return Timings(pre_aggregate, scans, pre_aggregated, distinct, answers, distinct_answers, peak_bytes, analyses)
