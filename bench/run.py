"""Measures Chalkline beside DuckDB on TPC-H lineitem, checks that they agree, and prints the tables of the manual."""

import argparse
import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import forecasts
import peer
import shapes
import understanding
from analyses import ANALYSES, LEAST_QUANTITIES
from product import Server, Viewer, serving
from report import gigabytes, high, row, shown, spread
from workload import CHARTS, Answers, Key, Rows, Selection, trace

SCALE = 2
INTERACTIONS = 200
EXACT_INTERACTIONS = 20
VIEWERS = 20
LOADINGS = 5
GROWTH_TURNS = 5


@dataclass
class Timings:
    to_plan: float
    to_reviewed: float
    to_checked: float
    first_refresh: float
    interactions: list[float]
    scans: list[float]
    peak_bytes: int
    selections: list[Selection]
    # From pre-aggregates, then from scans.
    answers: tuple[list[Answers], list[Answers]]
    dashboard: str


def lineitem(folder: Path, kind: str, scale: int) -> Path:
    file = folder / f"scale-{scale}" / f"lineitem.{kind}"
    if not file.exists():
        generator = Path(sys.executable).with_name("tpchgen-cli")
        subprocess.run([generator, kind, "-s", str(scale), "--tables", "lineitem", "-o", file.parent], check=True)
    # Both sides start with the file in the system's cache.
    with file.open("rb") as contents:
        while contents.read(1 << 24):
            pass
    return file


def replay(viewer: Viewer, selections: list[Selection]) -> tuple[list[float], list[Answers]]:
    refreshes = [viewer.refresh(selection) for selection in selections]
    return [seconds for seconds, _ in refreshes], [answers for _, answers in refreshes]


def measure(binary: Path, file: Path, folder: Path, scanned: int) -> Timings:
    with serving(binary, folder) as server:
        viewer = Viewer(server)
        to_plan, to_reviewed = viewer.plan(file), viewer.approve()
        to_checked = viewer.checked()
        _, whole = viewer.refresh({})
        keys = {chart: [row[0] for row in rows if row[0] is not None] for chart, rows in zip(CHARTS, whole[4:])}
        selections = trace(keys, INTERACTIONS, seed=1)
        interactions, answers = replay(viewer, selections)
        peak_bytes = server.peak_bytes()
    with serving(binary, folder, "--no-pre-aggregates") as server:
        viewer = Viewer(server, viewer.dashboard)
        first, _ = viewer.refresh({})
        scans, scan_answers = replay(viewer, selections[:scanned])
    both = (answers, scan_answers)
    return Timings(
        to_plan, to_reviewed, to_checked, first, interactions, scans, peak_bytes, selections, both, viewer.dashboard
    )


def is_same(ours: Key | None, theirs: Key | None) -> bool:
    if isinstance(ours, int | float) and isinstance(theirs, int | float):
        return math.isclose(ours, theirs, rel_tol=1e-9)
    return ours == theirs


def check(ours: list[Answers], theirs: list[Answers]) -> None:
    """Chalkline also lists the periods and bins that have no rows, and may give further figures."""
    for refresh, expected in zip(ours, theirs, strict=True):
        for rows, wanted in zip(refresh[:4], expected[:4], strict=True):
            if not is_same(rows[0][0], wanted[0][0]):
                sys.exit(f"The answers differ: {rows} and {wanted}")
        for rows, wanted in zip(refresh[4:], expected[4:], strict=True):
            found = {row[0]: row[1] for row in rows if row[1]}
            if len(found) != len(wanted) or not all(is_same(found.get(key), figure) for key, figure in wanted):
                sys.exit(f"The answers differ: {rows} and {wanted}")


def crowd(server: Server, timings: Timings, until: Future[None] | None) -> list[float]:
    """Each viewer replays the trace from another place, with no pause: once, or until that work is done."""

    def view(number: int) -> list[float]:
        viewer, start = Viewer(server, timings.dashboard), number * INTERACTIONS // VIEWERS
        selections, seconds = timings.selections[start:] + timings.selections[:start], list[float]()
        while not until.done() if until else len(seconds) < len(selections):
            seconds.append(viewer.refresh(selections[len(seconds) % len(selections)])[0])
        return seconds

    with ThreadPoolExecutor(VIEWERS) as threads:
        return [one for seconds in threads.map(view, range(VIEWERS)) for one in seconds]


def compare_loading(binary: Path, csv: Path, data: Path) -> None:
    """The two take turns, since a shared machine's speed drifts."""
    ours, theirs = [], []
    for _ in range(LOADINGS):
        with tempfile.TemporaryDirectory(dir=data) as folder, serving(binary, Path(folder)) as server:
            ours.append(Viewer(server).plan(csv))
        with ProcessPoolExecutor(1) as process:
            theirs.append(process.submit(peer.load, csv).result())
    load, summarize = (statistics.median(seconds) for seconds in zip(*theirs, strict=True))
    own = f"{shown(statistics.median(ours))} (longest {shown(max(ours))})"
    loading = f"{shown(load)} to load + {shown(summarize)} to SUMMARIZE"
    row("From the CSV to Plan Ready", own, loading, statistics.median(ours) / (load + summarize), 0.4)

    with tempfile.TemporaryDirectory(dir=data) as folder, serving(binary, Path(folder)) as server:
        viewer = Viewer(server)
        with ThreadPoolExecutor(1) as thread:
            upload = thread.submit(Viewer(server, viewer.dashboard).upload, csv)
            early = statistics.median(viewer.plan_early(csv) for _ in range(3))
            upload.result()
    row("An early plan, during that upload", shown(early), "", None)


def compare(ours: Timings, theirs: peer.Timings, exact: list[float]) -> None:
    median = statistics.median
    scan, interaction = median(theirs.scans), high(ours.interactions)
    row("Eight widgets by a scan", spread(ours.scans), spread(theirs.scans), median(ours.scans) / scan, 0.7)
    row(
        "An interaction, 95th percentile",
        spread(ours.interactions),
        "its scans",
        interaction / high(theirs.scans),
        0.02,
    )
    prepared = theirs.pre_aggregated
    row("The same", shown(interaction), f"pre-aggregated: {spread(prepared)}", interaction / high(prepared), 0.5)
    built = f"{shown(ours.first_refresh)}, reading from disk"
    row("Building the pre-aggregate", built, shown(theirs.pre_aggregate), ours.first_refresh / theirs.pre_aggregate)
    row("Approve to reviewed", shown(ours.to_reviewed), "its median scan", ours.to_reviewed / scan, 5)
    row("Then every row recomputed, in the background", shown(ours.to_checked), "", None)
    row("Peak memory", gigabytes(ours.peak_bytes), gigabytes(theirs.peak_bytes), ours.peak_bytes / theirs.peak_bytes, 1)
    row(
        "A distinct count and a median", spread(exact), spread(theirs.distinct), median(exact) / median(theirs.distinct)
    )


def compare_analyses(ours: list[list[tuple[float, Rows]]], theirs: list[list[tuple[float, Rows]]]) -> None:
    for analysis, own, others in zip(ANALYSES, ours, theirs, strict=True):
        for (_, found), (_, wanted) in zip(own, others, strict=True):
            # Chalkline leaves a moving average blank until the data has all of its days.
            skipped = next(place for place, cells in enumerate(found) if cells[-1] is not None)
            pairs = zip(found[skipped:], wanted[skipped:], strict=True)
            if skipped > 6 or not all(is_same(*cells) for rows in pairs for cells in zip(*rows, strict=True)):
                sys.exit(f"{analysis.title} differs: {found} and {wanted}")
        times = [[seconds for seconds, _ in tries] for tries in (own, others)]
        ratio = statistics.median(times[0]) / statistics.median(times[1])
        ranges = [f"{shown(statistics.median(seconds))} (longest {shown(max(seconds))})" for seconds in times]
        row(analysis.title, ranges[0], ranges[1], ratio, 1)


def planning(binary: Path) -> None:
    print("| On 200 columns | Median | Longest | Target |\n|---|---|---|---|")
    for work, seconds in zip(
        ["A request", "Nonsense, or 4,000 characters"], understanding.measure(binary), strict=True
    ):
        verdict = "met" if max(seconds) < 0.3 else "**missed**"
        print(f"| {work} | {shown(statistics.median(seconds))} | {shown(max(seconds))} | under 300 ms: {verdict} |")
    print(flush=True)


def forecasting(binary: Path) -> None:
    score = forecasts.measure(binary)
    print("| M3 monthly series | Refused | sMAPE | Seasonal naive | Within the 80% range | Target |")
    print("|---|---|---|---|---|---|")
    figures = f"{score.error:.2f} | {score.naive_error:.2f} | {score.covered:.1%}"
    verdict = "met" if score.error <= 14.2 else "**missed**"
    print(f"| {score.series:,} | {score.refused} | {figures} | at most 14.2: {verdict} |")


def side_by_side(binary: Path, data: Path) -> None:
    csv = lineitem(data, "csv", SCALE)
    print("| Work | Chalkline | DuckDB | Ratio | Target |\n|---|---|---|---|---|")
    compare_loading(binary, csv, data)
    with tempfile.TemporaryDirectory(dir=data) as folder:
        ours = measure(binary, csv, Path(folder), INTERACTIONS)
        with serving(binary, Path(folder), "--no-pre-aggregates") as server:
            viewer = Viewer(server, ours.dashboard)
            analyses = [[viewer.analyse(analysis, least) for least in LEAST_QUANTITIES] for analysis in ANALYSES]
        with serving(binary, Path(folder)) as server:
            viewer, few = Viewer(server, ours.dashboard), ours.selections[:EXACT_INTERACTIONS]
            width = viewer.widgets[-1]["query"]["dimensions"][0]["width"]
            exact = [viewer.refresh(selection, viewer.exact_widgets()) for selection in few]
            with ProcessPoolExecutor(1) as process:
                theirs = process.submit(peer.run, csv, width, ours.selections, few).result()
            for answers in ours.answers:
                check(answers, theirs.answers)
            for (_, found), wanted in zip(exact, theirs.distinct_answers, strict=True):
                if not all(is_same(rows[0][0], figure) for rows, figure in zip(found, wanted, strict=True)):
                    sys.exit(f"The answers differ: {found} and {wanted}")
            compare(ours, theirs, [seconds for seconds, _ in exact])
            compare_analyses(analyses, theirs.analyses)
            print(f"\nThe answers agree in all {INTERACTIONS} interactions.\n", flush=True)

            environment = os.environ | {"CHALKLINE_BENCH_PAGE": f"http://{server.host}/?d={viewer.dashboard}"}
            subprocess.run(["npm", "--prefix", "e2e", "run", "--silent", "bench"], env=environment, check=True)
            print(f"{VIEWERS} viewers: {spread(crowd(server, ours, None))}, with no error")
            with ThreadPoolExecutor(1) as thread:
                start, upload = time.perf_counter(), thread.submit(Viewer(server).upload, csv)
                seconds = crowd(server, ours, upload)
                upload.result()
            waited = shown(time.perf_counter() - start)
            print(f"The same during an import of {waited}: {spread(seconds)}, longest {shown(max(seconds))}\n")


def growth(binary: Path, data: Path) -> None:
    """The two sizes take turns, since a shared machine's speed drifts."""
    small, large = list[Timings](), list[Timings]()
    for scale, turns in [(SCALE, small), (SCALE * 10, large)] * GROWTH_TURNS:
        file = lineitem(data, "parquet", scale)
        with tempfile.TemporaryDirectory(dir=data) as folder:
            turns.append(measure(binary, file, Path(folder), EXACT_INTERACTIONS))
    figures: dict[str, Callable[[Timings], float]] = {
        "To Plan Ready": lambda turn: turn.to_plan,
        "Approve to reviewed": lambda turn: turn.to_reviewed,
        "Then every row recomputed": lambda turn: turn.to_checked,
        "Eight widgets by a scan": lambda turn: statistics.median(turn.scans),
        "An interaction, 95th percentile": lambda turn: high(turn.interactions),
    }
    print("| From Parquet | 12 million rows | 120 million rows | Ratio | Target |\n|---|---|---|---|---|")
    for work, figure in figures.items():
        ones, others = ([figure(turn) for turn in turns] for turns in (small, large))
        cells = [f"{shown(statistics.median(it))} ({shown(min(it))} to {shown(max(it))})" for it in (ones, others)]
        row(work, cells[0], cells[1], statistics.median(others) / statistics.median(ones), 10)
    least, most = (max(turn.peak_bytes for turn in turns) for turns in (small, large))
    verdict = "met" if most < 8e9 else "**missed**"
    print(f"| Peak memory | {gigabytes(least)} | {gigabytes(most)} | | under 8 GB: {verdict} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--data", type=Path, default=Path.home() / ".cache/chalkline/bench", help="for generated files")
    parser.add_argument("--growth", action="store_true", help="measure ten times the rows instead; needs 20 GB of disk")
    parser.add_argument("--shapes", action="store_true", help="measure only the files as people have them")
    parser.add_argument("--planner", action="store_true", help="measure only the planner")
    parser.add_argument("--forecasts", action="store_true", help="measure the accuracy of forecasts instead")
    arguments = parser.parse_args()
    if arguments.forecasts:
        forecasting(arguments.binary)
    elif arguments.growth:
        growth(arguments.binary, arguments.data)
    elif arguments.planner:
        planning(arguments.binary)
    else:
        shapes.measure(arguments.binary, arguments.data / "shapes", lineitem(arguments.data, "csv", SCALE))
        if not arguments.shapes:
            planning(arguments.binary)
            side_by_side(arguments.binary, arguments.data)
