"""Times the built-in planner on a wide table, from a message to its plan or its refusal."""

import csv
import itertools
import random
import tempfile
import time
from datetime import date, timedelta
from pathlib import Path

from product import Viewer, serving

ROWS = 2000
TRIES = 3
SUBJECTS = ["order", "customer", "product", "store", "supplier", "payment", "shipment", "invoice", "campaign", "return"]
CATEGORIES = ["type", "status", "region", "channel", "segment", "category", "priority", "owner"]
AMOUNTS = ["amount", "cost", "quantity", "tax", "discount", "fee", "weight", "score", "margin"]
DATES = ("date", "due date")

REQUESTS = (
    "total order amount",
    "cost by region",
    "monthly invoice amount by customer segment for 2024",
    "top 5 store owners by average shipment weight",
    "what share of payment fees comes from each payment channel within each store region?",
    "which product categories have more than 100 orders with a discount over 20, excluding Amber?",
    "average days from order date to shipment date by supplier type, as a bar chart, highest first",
    "could you show me how our takings did per rep last quarter",
)
NONSENSE = ("flurb wibble quux zorp", "blarg the snick of vorpal by mimsy and slithy " * 8, "amount by cost " * 266)


def write_wide_table(file: Path) -> None:
    """200 columns, whose names share their words, so that most words have many rivals."""
    draw, colours = random.Random(1), ["Amber", "Blue", "Coral", "Denim", "Ebony", "Fawn"]

    def cell(kind: str, row: int) -> object:
        if kind in DATES:
            return date(2023, 1, 1) + timedelta(draw.randrange(730))
        if kind in CATEGORIES:
            return draw.choice(colours)
        return round(draw.uniform(1, 500), 2) if kind in AMOUNTS else f"K{row}"

    columns = list(itertools.product(SUBJECTS, ["id", *DATES, *CATEGORIES, *AMOUNTS]))
    with file.open("w", newline="", encoding="utf-8") as out:
        writer = csv.writer(out)
        writer.writerow(" ".join(words) for words in columns)
        writer.writerows([cell(kind, row) for _, kind in columns] for row in range(ROWS))


def measure(binary: Path) -> tuple[list[float], list[float]]:
    """The seconds for each request, and for each refusal."""
    with tempfile.TemporaryDirectory() as folder, serving(binary, Path(folder) / "data") as server:
        write_wide_table(file := Path(folder) / "wide.csv")

        def seconds(text: str) -> float:
            viewer = Viewer(server)
            viewer.upload(file)
            viewer.settled()
            start = time.perf_counter()
            viewer.call("POST", "/messages", {"text": text})
            viewer.settled()
            return time.perf_counter() - start

        return [seconds(text) for text in REQUESTS * TRIES], [seconds(text) for text in NONSENSE * TRIES]
