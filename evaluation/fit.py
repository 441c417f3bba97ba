"""Fits the weights that rank the built-in planner's readings.

    fit.py BINARY CASES.jsonl[:WEIGHT]... [--write]

Each case's readings come from `chalkline explain`. A reading's likelihood is a softmax over the readings and building
nothing. The fit makes the right readings likely or, where there is none, building nothing. Each weight is drawn towards
a common multiple of its prior. The figures printed are those of datasets that were left out of the fit.
"""

from __future__ import annotations

import argparse
import json
import subprocess
import zlib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from judging import Json, is_right
from numpy.typing import NDArray
from scipy.optimize import minimize

WEIGHTS = Path(__file__).parent.parent / "agents/vocabulary/weights.txt"
FOLDS = 5
PULL = 1.0
SURE = 0.55
# Requests that the data cannot answer are few in the cases, and the costliest to get wrong.
UNANSWERABLE = 2.0
# No case bears on these.
FIXED = ("Canonical",)

Vector = NDArray[np.float64]


@dataclass
class Example:
    case: Json
    source: str
    weight: float
    readings: list[Json]
    # A row for each reading, then one for building nothing.
    features: Vector
    rights: NDArray[np.bool_]

    @property
    def fold(self) -> int:
        return zlib.crc32(str(Path(self.case["files"][0]).parent).encode()) % FOLDS


def explained(binary: str, folder: Path, cases: list[Json]) -> list[list[Json]]:
    """The readings of each case, all of which are on the same files. A request of several parts has none."""
    files = [str(folder / name) for name in cases[0]["files"]]
    asks = [f"--ask={case['asks'][0]}" for case in cases]
    done = subprocess.run([binary, "explain", *files, *asks, "--json"], capture_output=True, check=True)
    return [parts[0]["readings"] if len(parts) == 1 else [] for parts in json.loads(done.stdout)["requests"]]


def examples(binary: str, source: str, names: list[str]) -> list[Example]:
    path, _, weight = source.partition(":")
    batches: dict[str, list[Json]] = {}
    for case in map(json.loads, Path(path).read_text(encoding="utf-8").splitlines()):
        if len(case.get("asks", [])) == 1:
            batches.setdefault(" ".join(case["files"]), []).append(case)
    with ThreadPoolExecutor(2) as pool:
        results = list(pool.map(lambda cases: explained(binary, Path(path).parent, cases), batches.values()))
    found = []
    for cases, all_readings in zip(batches.values(), results, strict=True):
        for case, readings in zip(cases, all_readings, strict=True):
            amounts = [reading["features"] for reading in readings] + [{"Abstain": 1.0}]
            rights = [is_right(case, reading["widgets"]) for reading in readings]
            features = np.array([[own.get(name, 0.0) for name in names] for own in amounts])
            labels = np.array([*rights, not any(rights)])
            found.append(Example(case, Path(path).stem, float(weight or 1), readings, features, labels))
    return found


def likelihoods(example: Example, weights: Vector) -> Vector:
    scores = example.features @ weights
    odds: Vector = np.exp(scores - scores.max())
    return odds / float(odds.sum())


def fitted(training: list[Example], priors: Vector, names: list[str]) -> Vector:
    features = np.vstack([example.features for example in training])
    rights = np.concatenate([example.rights for example in training])
    owner = np.concatenate([[place] * len(example.rights) for place, example in enumerate(training)])
    importance = np.array([it.weight * (1 if it.case["kinds"] else UNANSWERABLE) for it in training])
    is_free = np.array([name not in FIXED for name in names])

    def weights_at(point: Vector) -> Vector:
        return np.where(is_free, priors * point[-1] + point[:-1], priors)

    def loss(point: Vector) -> tuple[float, Vector]:
        odds = np.exp(np.clip(features @ weights_at(point), -200, 200))
        total, right = np.bincount(owner, odds), np.bincount(owner, odds * rights)
        pull = importance[owner] * odds * (1 / total[owner] - rights / right[owner])
        slope = (pull @ features) * is_free
        value = importance @ np.log(total / right) + PULL * point[:-1] @ point[:-1]
        return float(value), np.append(slope + 2 * PULL * point[:-1], slope @ priors)

    return weights_at(minimize(loss, np.append(np.zeros(len(priors)), 1.0), jac=True, method="L-BFGS-B").x)


def outcome(example: Example, weights: Vector) -> str:
    chances = likelihoods(example, weights)[:-1]
    best = np.argsort(-chances)[:3]
    if len(best) and example.readings[best[0]]["is_sound"]:
        twins = [reading["widgets"] == example.readings[best[0]]["widgets"] for reading in example.readings]
        if chances[twins].sum() >= SURE:
            return "right" if example.rights[best[0]] else "wrong"
    if not example.case["kinds"]:
        return "right"
    return "offered" if example.rights[best].any() else "declined"


def report(all_examples: list[Example], priors: Vector, names: list[str]) -> None:
    by_fold = [fitted([it for it in all_examples if it.fold != fold], priors, names) for fold in range(FOLDS)]
    for source in dict.fromkeys(example.source for example in all_examples):
        outcomes = [outcome(it, by_fold[it.fold]) for it in all_examples if it.source == source]
        shares = (f"{name} {outcomes.count(name) / len(outcomes):.1%}" for name in ("right", "offered", "wrong"))
        print(f"{source}, {len(outcomes)} cases left out: {', '.join(shares)}")


def read_priors() -> tuple[str, list[str], Vector]:
    heading, *lines = WEIGHTS.read_text(encoding="utf-8").splitlines()
    return heading, [line.split()[0] for line in lines], np.array([float(line.split()[1]) for line in lines])


def write(weights: Vector) -> None:
    heading, names, priors = read_priors()
    lines = [f"{name} {prior:g} {weight:.2f}" for name, prior, weight in zip(names, priors, weights, strict=True)]
    WEIGHTS.write_text("\n".join([heading, *lines, ""]), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("binary")
    parser.add_argument("cases", nargs="+")
    parser.add_argument("--write", action="store_true", help="keep the weights that are fitted on all the cases")
    options = parser.parse_args()
    _, names, priors = read_priors()
    all_examples = [example for source in options.cases for example in examples(options.binary, source, names)]
    report(all_examples, priors, names)
    if options.write:
        write(fitted(all_examples, priors, names))


if __name__ == "__main__":
    main()
