"""Files as people have them, beside DuckDB: very many groups, totals and titles, look-ups, formulas and a stray cell.

Each figure is of a whole process, as the system counts it: its processor time and its peak memory.
"""

import gzip
import json
import math
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import duckdb
from analyses import Json
from product import Viewer, serving
from report import megabytes, row, shown

RUNS = 5
REFRESHES = 9
FORMULAS = 5
CUSTOMERS = "sales by customer"
LOOKED_UP = "sales by region; sales by category"
PEER = """
import sys, duckdb
database = duckdb.connect()
for number, file in enumerate(sys.argv[1:]):
    database.execute(f"CREATE TABLE t{number} AS SELECT * FROM read_csv(?)", [file])
    database.execute(f"SUMMARIZE t{number}").fetchall()
"""


@dataclass
class Cost:
    seconds: float
    peak_bytes: int
    output: bytes

    def __str__(self) -> str:
        return f"{shown(self.seconds)}, {megabytes(self.peak_bytes)}"


def cost(*command: str | Path) -> Cost:
    """The median of some runs."""

    def once() -> Cost:
        # A child's peak would start at this process's size, so GNU time stands between.
        with tempfile.NamedTemporaryFile("r") as figures:
            output = subprocess.check_output(["time", "-f", "%U %S %M", "-o", figures.name, *command])
            user, system, kilobytes = figures.read().split()
        return Cost(float(user) + float(system), int(kilobytes) * 1024, output)

    return sorted((once() for _ in range(RUNS)), key=lambda run: run.seconds)[RUNS // 2]


def made(file: Path, make: Callable[[Path], object]) -> Path:
    if not file.exists():
        file.parent.mkdir(parents=True, exist_ok=True)
        unfinished = file.with_name(f"unfinished-{file.name}")
        make(unfinished)
        unfinished.rename(file)
    return file


def selected(file: Path, select: str) -> Path:
    return made(file, lambda path: duckdb.execute(f"COPY ({select}) TO '{path}'"))


def day(number: str) -> str:
    return f"DATE '2022-01-01' + CAST(hash({number}, 'day') % 1095 AS INTEGER)"


def money(number: str) -> str:
    return f"CAST(hash({number}, 'sales') % 100000 / 100 AS DECIMAL(9, 2))"


def customers(data: Path, rows: int) -> Path:
    """Each customer has two rows, and the rows are shuffled."""
    customer = f"'Customer ' || lpad(CAST(i * 7919 % {rows // 2} AS VARCHAR), 7, '0')"
    select = f"SELECT {day('i')} AS Date, {customer} AS Customer, {money('i')} AS Sales FROM range({rows}) t(i)"
    return selected(data / f"shuffled-customers-{rows}.csv", f"{select} ORDER BY hash(i)")


def agree(ours: list[list[Json]], sql: str) -> None:
    theirs = dict(duckdb.execute(sql).fetchall())
    if len(ours) != len(theirs) or not all(math.isclose(row[1], theirs[row[0]], rel_tol=1e-9) for row in ours):
        sys.exit(f"The answers differ: {ours[:5]} and {sql}")


def many_groups(binary: Path, data: Path) -> None:
    small, large = customers(data, 200_000), customers(data, 2_000_000)
    ours, theirs = cost(binary, "build", large, "--ask", CUSTOMERS, "--json"), cost(sys.executable, "-c", PEER, large)
    grouped = "SELECT Customer, sum(Sales) FROM {} GROUP BY 1"
    agree(json.loads(ours.output)["widgets"][0]["rows"], grouped.format(f"'{large}'"))
    row("`build` by 1 million customers", str(ours), str(theirs), ours.seconds / theirs.seconds, 2)
    few, all_rows = (cost(binary, "plan", file, "--ask", CUSTOMERS, "--json") for file in (small, large))
    row(
        "`plan` on ten times the rows",
        f"{shown(few.seconds)} to {shown(all_rows.seconds)}",
        "",
        all_rows.seconds / few.seconds,
        10,
    )

    database = duckdb.connect()
    database.execute(f"CREATE TABLE sales AS FROM '{large}'")

    def peer_refresh() -> float:
        start = time.process_time()
        database.execute(grouped.format("sales") + " ORDER BY 2 DESC LIMIT 20").fetchall()
        return time.process_time() - start

    # Kept totals would leave it nothing to add up.
    with (
        tempfile.TemporaryDirectory(dir=data) as folder,
        serving(binary, Path(folder), "--no-pre-aggregates") as server,
    ):
        viewer = Viewer(server)
        viewer.upload(large)
        viewer.build(CUSTOMERS)
        viewer.checked()
        start = server.processor_seconds()
        for _ in range(REFRESHES):
            viewer.refresh({})
        refresh = (server.processor_seconds() - start) / REFRESHES
    peer = statistics.median(peer_refresh() for _ in range(REFRESHES))
    row("Refreshing that widget", shown(refresh), shown(peer), refresh / peer, 1)


def surrounded(source: Path, above: str, below: str) -> Callable[[Path], None]:
    def make(path: Path) -> None:
        with path.open("wb") as file, source.open("rb") as rows:
            file.write(above.encode())
            shutil.copyfileobj(rows, file)
            file.write(below.encode())

    return make


def packed(source: Path) -> Callable[[Path], None]:
    def make(path: Path) -> None:
        with gzip.open(path, "wb", compresslevel=6) as file, source.open("rb") as rows:
            shutil.copyfileobj(rows, file)

    return make


def with_total(data: Path, source: Path) -> Path:
    def make(path: Path) -> None:
        quantity, price = duckdb.execute(f"SELECT sum(l_quantity), sum(l_extendedprice) FROM '{source}'").fetchall()[0]
        surrounded(source, "", f"Total,,,,{quantity},{price:.2f}{',' * 10}\n")(path)

    return made(data / f"total-{source.name}", make)


def untidy_files(binary: Path, data: Path, lineitem: Path) -> Path:
    tidy = selected(data / "lines.csv", f"FROM '{lineitem}' LIMIT 2000000")
    usual = cost(binary, "inspect", tidy, "--json")
    row(f"`inspect` on a tidy CSV of {megabytes(tidy.stat().st_size)}", str(usual), "", None)
    titles = "Shipped lines\nExported 3 March 2024\n\n"
    for work, file in [
        ("With a Total row", with_total(data, tidy)),
        ("With title rows", made(data / "titled.csv", surrounded(tidy, titles, "\nSource: warehouse\n"))),
        ("Gzipped", made(data / "lines.csv.gz", packed(tidy))),
        ("As JSON Lines", selected(data / "lines.jsonl", f"FROM '{tidy}'")),
    ]:
        own = cost(binary, "inspect", file, "--json")
        found, wanted = (json.loads(run.output)["datasets"][0]["columns"] for run in (own, usual))
        for one, other in zip(found, wanted, strict=True):
            sums = one.pop("sum") or 0, other.pop("sum") or 0
            if one != other or not math.isclose(*sums, rel_tol=1e-9):
                sys.exit(f"{file.name} is read otherwise: {one} and {other}")
        row(f"{work}, {megabytes(file.stat().st_size)}", str(own), "the tidy file", own.seconds / usual.seconds, 1.3)
    long = cost(binary, "inspect", with_total(data, lineitem), "--json")
    row(
        "Memory with a Total row, for six times the rows",
        str(long),
        "the tidy file",
        long.peak_bytes / usual.peak_bytes,
        1.3,
    )
    return tidy


def look_ups(binary: Path, data: Path) -> None:
    def labels(column: str, count: int) -> str:
        return f"'{column} ' || chr(CAST(65 + hash(i, '{column}') % {count} AS INTEGER)) AS {column}"

    keys = "hash(i, 'c') % 100000 + 1 AS customer_id, hash(i, 'p') % 10000 + 1 AS product_id"
    orders, buyers, products = files = [
        selected(
            data / "orders.csv",
            f"SELECT i + 1 AS order_id, {day('i')} AS date, {keys}, {money('i')} AS sales FROM range(5000000) t(i)",
        ),
        selected(
            data / "customers.csv",
            f"SELECT i + 1 AS customer_id, 'Buyer ' || i AS name, {labels('region', 8)} FROM range(100000) t(i)",
        ),
        selected(
            data / "products.csv",
            f"SELECT i + 1 AS product_id, 'Item ' || i AS title, {labels('category', 12)} FROM range(10000) t(i)",
        ),
    ]
    ours, theirs = cost(binary, "build", *files, "--ask", LOOKED_UP, "--json"), cost(sys.executable, "-c", PEER, *files)
    joins = [("region", buyers, "customer_id"), ("category", products, "product_id")]
    for widget, (column, file, key) in zip(json.loads(ours.output)["widgets"], joins, strict=True):
        agree(widget["rows"], f"SELECT {column}, sum(sales) FROM '{orders}' JOIN '{file}' USING ({key}) GROUP BY 1")
    row("`build` on 5 million rows with two look-ups", str(ours), str(theirs), ours.seconds / theirs.seconds, 2)
    size = sum(file.stat().st_size for file in files)
    row("Its memory", megabytes(ours.peak_bytes), f"the files: {megabytes(size)}", ours.peak_bytes / size, 2)


def calculated_columns(binary: Path, data: Path, tidy: Path) -> None:
    with tempfile.TemporaryDirectory(dir=data) as folder, serving(binary, Path(folder)) as server:

        def stored() -> int:
            return sum(file.stat().st_size for file in Path(folder, "datasets").iterdir())

        viewer = Viewer(server)
        viewer.upload(tidy)
        dataset, before, start = viewer.settled()["datasets"][0]["id"], stored(), server.processor_seconds()
        for number in range(1, FORMULAS + 1):
            column = {"dataset": dataset, "name": f"share {number}", "formula": f"[l_extendedprice] * {number} / 7"}
            viewer.call("POST", "/edits", {"operations": [{"op": "define", "definition": column | {"type": "column"}}]})
            if problems := viewer.settled()["problems"]:
                sys.exit(f"A formula failed: {problems}")
        added, seconds = stored() - before, server.processor_seconds() - start
    row(
        "Five calculated columns",
        f"{shown(seconds)}, {megabytes(added)} on disk",
        f"the table: {megabytes(before)}",
        added / before,
    )


def stray_workbook(path: Path) -> None:
    def cells(number: int, *values: tuple[str, str | int]) -> str:
        def cell(column: str, value: str | int) -> str:
            inner = f"><v>{value}</v>" if isinstance(value, int) else f' t="inlineStr"><is><t>{value}</t></is>'
            return f'<c r="{column}{number}"{inner}</c>'

        return f'<row r="{number}">{"".join(cell(*value) for value in values)}</row>'

    rows = [
        cells(1, ("A", "Shop"), ("B", "Sales")),
        *(cells(n, ("A", f"Shop {n}"), ("B", n * n)) for n in range(2, 30)),
    ]
    schemas = "http://schemas.openxmlformats.org"
    link = f'<Relationships><Relationship Id="r" Type="{schemas}/officeDocument/2006/relationships/{{}}" Target="{{}}"/></Relationships>'
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("_rels/.rels", link.format("officeDocument", "xl/workbook.xml"))
        book.writestr("xl/_rels/workbook.xml.rels", link.format("worksheet", "worksheets/sheet1.xml"))
        sheets = '<sheets><sheet name="Sales" sheetId="1" r:id="r"/></sheets>'
        book.writestr(
            "xl/workbook.xml", f'<workbook xmlns:r="{schemas}/officeDocument/2006/relationships">{sheets}</workbook>'
        )
        data = "".join([*rows, cells(1048576, ("CP", "x"))])
        book.writestr("xl/worksheets/sheet1.xml", f"<worksheet><sheetData>{data}</sheetData></worksheet>")


def measure(binary: Path, data: Path, lineitem: Path) -> None:
    print("| Processor time and peak memory | Chalkline | Beside | Ratio | Target |\n|---|---|---|---|---|")
    many_groups(binary, data)
    tidy = untidy_files(binary, data, lineitem)
    look_ups(binary, data)
    calculated_columns(binary, data, tidy)
    stray = cost(binary, "inspect", made(data / "stray.xlsx", stray_workbook), "--json")
    row("A small workbook with a cell at CP1048576", str(stray), "", None)
    print(flush=True)
