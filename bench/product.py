"""Drives a Chalkline server through its HTTP API."""

import json
import os
import re
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from http.client import HTTPConnection
from pathlib import Path
from typing import IO
from urllib.parse import urlencode

from analyses import Analysis, Json, narrowed
from workload import CHARTS, REVENUE, WIDGETS, Answers, Key, Rows, Selection

EARLY_BYTES = 1_000_000


@dataclass
class Server:
    process_id: int
    host: str

    def peak_bytes(self) -> int:
        found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{self.process_id}/status").read_text())
        return int(found[1]) * 1024 if found else 0

    def processor_seconds(self) -> float:
        user, system = Path(f"/proc/{self.process_id}/stat").read_text().rsplit(")", 1)[1].split()[11:13]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


@contextmanager
def serving(binary: Path, folder: Path, *flags: str) -> Iterator[Server]:
    command = [str(binary), "serve", "--port", "0", "--data-dir", str(folder), *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        try:
            assert process.stdout
            yield Server(process.pid, process.stdout.readline().strip().split("//")[1])
        finally:
            process.terminate()


def cell(value: Json) -> Key | None:
    if value == "null":
        return None
    ((kind, content),) = value.items()
    return date.fromisoformat(content) if kind == "date" else content


def tagged(key: Key) -> Json:
    if isinstance(key, date):
        return {"date": key.isoformat()}
    return {"text": key} if isinstance(key, str) else {"float": key}


class Viewer:
    """One connection to one dashboard, which is a new one unless it is named."""

    def __init__(self, server: Server, dashboard: str | None = None) -> None:
        self.connection = HTTPConnection(server.host, blocksize=1 << 20)
        self.base = "/api/v1/dashboards"
        self.dashboard: str = dashboard or self.call("POST", "")["id"]
        self.base += f"/{self.dashboard}"
        self.widgets: list[Json] = self.call("GET", "")["dashboard"]["widgets"]

    def send(self, method: str, route: str, body: bytes | IO[bytes], length: int) -> bytes:
        headers = {"Content-Type": "application/json", "Content-Length": str(length)}
        self.connection.request(method, self.base + route, body, headers)
        response = self.connection.getresponse()
        reply = response.read()
        if response.status >= 300:
            raise RuntimeError(f"{method} {route}: {response.status} {reply.decode()}")
        return reply

    def call(self, method: str, route: str, body: Json = None) -> Json:
        text = b"" if body is None else json.dumps(body).encode()
        return json.loads(self.send(method, route, text, len(text)) or "null")

    def settled(self) -> Json:
        """The state once work has ended, or waits for the answer to a question."""
        while (state := self.call("GET", ""))["activity"] != "idle" and not state.get("asking"):
            time.sleep(0.02)
        return state

    def upload(self, file: Path) -> None:
        with file.open("rb") as contents:
            self.send("POST", f"/files?name={file.name}", contents, file.stat().st_size)

    def plan(self, file: Path) -> float:
        """Seconds from the start of the upload to Plan Ready."""
        start = time.perf_counter()
        self.upload(file)
        self.call("POST", "/messages", {"text": REVENUE})
        self.call("POST", f"/plans/{self.settled()['pending']['hash']}/revise", {"text": WIDGETS})
        plan = self.settled()["pending"]["plan"]
        seconds = time.perf_counter() - start
        if plan["unmet"]:
            raise RuntimeError(f"The plan leaves out {plan['unmet']}")
        return seconds

    def plan_early(self, file: Path) -> float:
        """Seconds to the outline of a plan from the file's start."""
        start = time.perf_counter()
        with file.open("rb") as contents:
            first = contents.read(EARLY_BYTES)
        options = urlencode({"name": file.name, "text": "make me a dashboard"})
        if not json.loads(self.send("POST", f"/early-plan?{options}", first, len(first))):
            raise RuntimeError("There is no early plan")
        return time.perf_counter() - start

    def build(self, request: str) -> None:
        self.call("POST", "/messages", {"text": request})
        self.approve(request.count(";") + 1)

    def checked(self) -> float:
        """Seconds until the checks that go on in the background have passed."""
        start = time.perf_counter()
        while any(finding.get("is_pending") for finding in self.settled()["review"]["findings"]):
            time.sleep(0.1)
        state = self.settled()
        if len(state["checked"]) != len(self.widgets):
            raise RuntimeError(f"Not every widget is checked: {state['review']}")
        return time.perf_counter() - start

    def approve(self, widgets: int = 8) -> float:
        """Seconds until it is built and reviewed."""
        plan, start = self.settled()["pending"]["hash"], time.perf_counter()
        self.call("POST", f"/plans/{plan}/approve")
        state = self.settled()
        seconds, self.widgets = time.perf_counter() - start, state["dashboard"]["widgets"]
        failures = [finding for finding in state["review"]["findings"] if finding["verdict"] == "fail"]
        if failures or len(self.widgets) != widgets:
            raise RuntimeError(f"{len(self.widgets)} widgets were built, with these failures: {failures}")
        return seconds

    def refresh(self, selection: Selection, trying: list[Json] | None = None) -> tuple[float, Answers]:
        """The seconds that one request takes, its JSON included, and each widget's rows."""
        picks = []
        for chart, pick in selection.items():
            widget, keys = self.widgets[4 + CHARTS.index(chart)], [tagged(key) for key in pick.keys]
            brush = {"range": {"from": {"Included": keys[0]}, "to": {"Included": keys[-1]}}}
            clause = {"field": widget["query"]["dimensions"][0], "test": brush if pick.is_brush else {"one_of": keys}}
            picks.append({"source": {"widget": widget["id"]}, "dataset": widget["query"]["dataset"], "clause": clause})
        start = time.perf_counter()
        results = self.call("POST", "/results", {"selection": picks, "trying": trying or []})["widgets"]
        seconds = time.perf_counter() - start
        return seconds, [
            [[cell(value) for value in row] for row in result["table"]["Ok"]["rows"]] for result in results
        ]

    def analyse(self, analysis: Analysis, least: int) -> tuple[float, Rows]:
        query = narrowed(analysis, self.widgets[0]["query"]["dataset"], least)
        start = time.perf_counter()
        rows = self.call("POST", "/query", query)["rows"]
        return time.perf_counter() - start, [[cell(value) for value in row] for row in rows]

    def exact_widgets(self) -> list[Json]:
        """A distinct count and a median, which no pre-aggregate can give."""
        widgets = []
        for function, column in [("distinct_count", "l_orderkey"), ("median", "l_extendedprice")]:
            widget = json.loads(json.dumps(self.widgets[1]))
            widget["query"]["measures"][0]["calculation"] |= {"function": function, "of": {"column": column}}
            widgets.append(widget | {"id": function, "comparison": None, "style": {}})
        return widgets
