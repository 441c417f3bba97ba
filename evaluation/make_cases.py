#!/usr/bin/env python3
"""Make each field's data and compute the expected answer to each of its requests.

    make_cases.py OUT_DIR [FIELD...]

Writes OUT_DIR/<field>/*.csv and OUT_DIR/<field>.jsonl, and OUT_DIR/all.jsonl when no field is named.
"""

from __future__ import annotations

import argparse
import contextlib
import json
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path

import duckdb

FIELDS = Path(__file__).resolve().parent / "fields"
MACROS = FIELDS.parent / "macros.sql"


def plain(value: object) -> str | float:
    """The JSON form of a decimal, a date or a timestamp."""
    if isinstance(value, Decimal):
        return float(value)
    if isinstance(value, datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, date):
        return value.isoformat()
    raise TypeError(f"an answer cannot hold {value!r}")


def make_data(field: str, folder: Path) -> list[Path]:
    """Run the field's data.sql in the folder, and return the files it wrote."""
    statements = (FIELDS / field / "data.sql").read_text(encoding="utf-8")
    folder.mkdir(parents=True, exist_ok=True)
    with contextlib.chdir(folder), duckdb.connect(config={"threads": 1}) as database:
        database.execute(MACROS.read_text(encoding="utf-8"))
        database.execute(statements)
    return sorted(folder.glob("*.csv"))


def make_cases(field: str, out_dir: Path) -> str:
    """The field's cases, one JSON object a line."""
    tables = make_data(field, out_dir / field)
    requests = (FIELDS / field / "requests.jsonl").read_text(encoding="utf-8").splitlines()
    lines = []
    with duckdb.connect(config={"threads": 1}) as database:
        for table in tables:
            database.read_csv(str(table)).create_view(table.stem)
        for number, request in enumerate(map(json.loads, requests), start=1):
            name, sql = f"{field}-{number}", request["sql"]
            rows = database.execute(sql).fetchall() if sql else None
            if rows == []:
                raise ValueError(f"{name} has an empty answer")
            case = {
                "id": name,
                "files": [table.relative_to(out_dir).as_posix() for table in tables],
                "asks": request["asks"],
                "kinds": request["kinds"],
                "fields": None,
                "rows": rows,
            } | request
            lines.append(json.dumps(case, default=plain, allow_nan=False) + "\n")
    return "".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("out_dir", type=Path)
    parser.add_argument("fields", nargs="*")
    options = parser.parse_args()

    out_dir = options.out_dir.resolve()
    everything = ""
    for field in options.fields or sorted(path.parent.name for path in FIELDS.glob("*/requests.jsonl")):
        cases = make_cases(field, out_dir)
        (out_dir / f"{field}.jsonl").write_text(cases, encoding="utf-8")
        everything += cases
    if not options.fields:
        (out_dir / "all.jsonl").write_text(everything, encoding="utf-8")


if __name__ == "__main__":
    main()
