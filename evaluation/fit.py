"""Fits the weights that rank the built-in planner's readings, and that say whether the best is trusted.

    fit.py BINARY CASES.jsonl[:WEIGHT]... [--write]

Each case's readings come from `chalkline explain`. The weights that rank make the right readings likely, in a softmax
over a case's readings. Those that trust are a logistic regression of whether the best reading is right, on its features
and its margin. Each weight is drawn towards a common multiple of its prior. The figures printed are those of datasets
that were left out of the fit.
"""

from __future__ import annotations

import argparse
import json
import subprocess
import zlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from judging import Json, is_right
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

WEIGHTS = Path(__file__).parent.parent / "agents/vocabulary/weights.txt"
FOLDS = 5
PULL = 0.7
TRUST_PULL = 3.0
# These two are as in `agents/src/builtin/ranking.rs`.
SURE = 0.7
WIDEST_MARGIN = 4.0
# Requests that the data cannot answer are few in the cases, and the costliest to get wrong.
UNANSWERABLE = 2.0
# No case bears on these.
FIXED = ("Canonical", "Change")
# Trust learns these with no pull.
UNRANKED = ("Baseline", "Margin", "Length", "Plain")

Vector = NDArray[np.float64]


@dataclass
class Example:
    case: Json
    source: str
    weight: float
    readings: list[Json]
    # A row for each reading.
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
            rows = [[reading["features"].get(name, 0.0) for name in names] for reading in readings]
            features = np.array(rows).reshape(len(readings), len(names))
            rights = np.array([is_right(case, reading["widgets"]) for reading in readings], dtype=bool)
            importance = float(weight or 1) * (1 if case["kinds"] else UNANSWERABLE)
            found.append(Example(case, Path(path).stem, importance, readings, features, rights))
    return found


def leanest(example: Example) -> NDArray[np.bool_]:
    """The right readings that show no more than they must. A spare figure passes, but is nothing to learn from."""
    widths = np.array([sum(len(it["rows"][0]) for it in own["widgets"] if it["rows"]) for own in example.readings])
    lean: NDArray[np.bool_] = example.rights & (widths == widths[example.rights].min())
    return lean


def drawn_to(priors: Vector, pulls: Vector, loss: Callable[[Vector], tuple[float, Vector]]) -> Vector:
    """The weights with the least loss, where each is pulled towards one multiple of its prior."""

    def total(point: Vector) -> tuple[float, Vector]:
        value, slope = loss(priors * point[-1] + point[:-1])
        return value + float(pulls @ point[:-1] ** 2), np.append(slope + 2 * pulls * point[:-1], slope @ priors)

    point = minimize(total, np.append(np.zeros(len(priors)), 0.5), jac=True, method="L-BFGS-B").x
    weights: Vector = priors * point[-1] + point[:-1]
    return weights


def ranking_weights(training: list[Example], priors: Vector, names: list[str]) -> Vector:
    training = [example for example in training if example.rights.any()]
    features = np.vstack([example.features for example in training])
    rights = np.concatenate([leanest(example) for example in training])
    owner = np.concatenate([[place] * len(example.rights) for place, example in enumerate(training)])
    importance = np.array([example.weight for example in training])

    def loss(weights: Vector) -> tuple[float, Vector]:
        odds = np.exp(np.clip(features @ weights, -200, 200))
        total, right = np.bincount(owner, odds), np.bincount(owner, odds * rights)
        pull = importance[owner] * odds * (1 / total[owner] - rights / right[owner])
        return float(importance @ np.log(total / right)), pull @ features

    weights = drawn_to(priors, np.full(len(priors), PULL), loss)
    return np.where(np.isin(names, FIXED + UNRANKED), priors, weights)


def leader(example: Example, ranking: Vector, names: list[str]) -> tuple[int, Vector]:
    """The place of the best reading, and what trust in it goes by."""
    scores = example.features @ ranking
    odds, best = np.exp(scores - scores.max()), int(scores.argmax())
    share = odds[[best, *example.readings[best]["siblings"]]].sum() / odds.sum()
    features = example.features[best].copy()
    features[names.index("Baseline")] = 1
    features[names.index("Margin")] = min(np.log(share / max(1 - share, 1e-7)), WIDEST_MARGIN)
    return best, features


def trust_weights(training: list[Example], ranking: Vector, priors: Vector, names: list[str]) -> Vector:
    leaders = [(example, *leader(example, ranking, names)) for example in training if example.readings]
    leaders = [(example, best, own) for example, best, own in leaders if example.readings[best]["is_sound"]]
    features = np.array([own for _, _, own in leaders])
    rights = np.array([example.rights[best] for example, best, _ in leaders])
    importance = np.array([example.weight for example, _, _ in leaders])

    def loss(weights: Vector) -> tuple[float, Vector]:
        odds = features @ weights
        slope = (importance * (expit(odds) - rights)) @ features
        return float(importance @ (np.logaddexp(0, odds) - rights * odds)), slope

    weights = drawn_to(np.minimum(priors, 0), np.where(np.isin(names, UNRANKED), 0.0, TRUST_PULL), loss)
    return np.where(np.isin(names, FIXED), priors, weights)


def fitted(training: list[Example], priors: Vector, names: list[str]) -> tuple[Vector, Vector]:
    ranking = ranking_weights(training, priors, names)
    return ranking, trust_weights(training, ranking, priors, names)


def outcome(example: Example, ranking: Vector, trust: Vector, names: list[str]) -> str:
    if example.readings:
        best, features = leader(example, ranking, names)
        is_clear = features[names.index("Margin")] > 0 and expit(features @ trust) >= SURE
        if is_clear and example.readings[best]["is_sound"]:
            return "right" if example.rights[best] else "wrong"
    if not example.case["kinds"]:
        return "right"
    return "offered" if example.rights[np.argsort(-example.features @ ranking)[:3]].any() else "declined"


def report(all_examples: list[Example], priors: Vector, names: list[str]) -> None:
    by_fold = [fitted([it for it in all_examples if it.fold != fold], priors, names) for fold in range(FOLDS)]
    for source in dict.fromkeys(example.source for example in all_examples):
        outcomes = [outcome(it, *by_fold[it.fold], names) for it in all_examples if it.source == source]
        shares = (f"{name} {outcomes.count(name) / len(outcomes):.1%}" for name in ("right", "offered", "wrong"))
        print(f"{source}, {len(outcomes)} cases left out: {', '.join(shares)}")


def read_priors() -> tuple[str, list[str], Vector]:
    heading, *lines = WEIGHTS.read_text(encoding="utf-8").splitlines()
    return heading, [line.split()[0] for line in lines], np.array([float(line.split()[1]) for line in lines])


def write(ranking: Vector, trust: Vector) -> None:
    heading, names, priors = read_priors()
    rows = zip(names, priors, ranking, trust, strict=True)
    lines = [f"{name} {prior:g} {ranks:.2f} {trusts:.2f}" for name, prior, ranks, trusts in rows]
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
        write(*fitted(all_examples, priors, names))


if __name__ == "__main__":
    main()
