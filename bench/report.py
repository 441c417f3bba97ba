"""Words figures as the manual's tables have them."""

import statistics


def high(seconds: list[float]) -> float:
    return statistics.quantiles(seconds, n=20)[-1]


def shown(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds >= 1 else f"{seconds * 1000:.{1 if seconds < 0.1 else 0}f} ms"


def spread(seconds: list[float]) -> str:
    return f"{shown(statistics.median(seconds))} (95th {shown(high(seconds))})"


def gigabytes(count: int) -> str:
    return f"{count / 1e9:.2f} GB"


def megabytes(count: int) -> str:
    return f"{count / 1e6:,.0f} MB"


def row(work: str, ours: str, theirs: str, ratio: float | None, most: float | None = None) -> None:
    verdict = "" if most is None or ratio is None else f"at most {most}: {'met' if ratio <= most else '**missed**'}"
    print(f"| {work} | {ours} | {theirs} | {'' if ratio is None else f'{ratio:.3g}'} | {verdict} |", flush=True)
