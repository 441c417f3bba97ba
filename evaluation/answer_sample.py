#!/usr/bin/env python3
"""Work out the rows of each case in sample.jsonl from its SQL, and write them back.

Usage: chalkline sample > sample.csv && answer_sample.py sample.csv
"""

from __future__ import annotations

import argparse
import json
from pathlib import Path

import duckdb
from make_cases import plain

CASES = Path(__file__).resolve().parent / "sample.jsonl"
ORDERS = """
CREATE TABLE orders AS SELECT "Order ID", Segment, Region, Category, Product, Quantity, "Order Date" AS day,
    replace(Sales, '$', '')::DECIMAL(12, 2) AS sales, replace(Profit, '$', '')::DECIMAL(12, 2) AS profit
FROM read_csv(?)
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sample")
    cases = [json.loads(line) for line in CASES.read_text(encoding="utf-8").splitlines()]
    with duckdb.connect() as database:
        database.execute(ORDERS, [parser.parse_args().sample])
        for case in cases:
            if "sql" in case:
                case["rows"] = database.execute(case["sql"]).fetchall()
    lines = (json.dumps(case, ensure_ascii=False, default=plain) + "\n" for case in cases)
    CASES.write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
