"""How often the 95% intervals hold the true value: intervals.py BINARY [RUNS]

A subject shifts all of its genuine scores, and all of the impostor scores that it takes part in. Over the
population the scores are normal with a variance of 1, so the truth is known.
"""

import json
import math
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

GAP, THRESHOLD, PRIOR = 2.5, 1.25, 0.05
NORMAL = NormalDist()
BINARY = sys.argv[1]


def normalised_cost(threshold: float) -> float:
    return NORMAL.cdf(threshold - GAP) + (1 - PRIOR) / PRIOR * NORMAL.cdf(-threshold)


LOG_ODDS = math.log((1 - PRIOR) / PRIOR)
TRUTH = {
    "eer": NORMAL.cdf(-GAP / 2),
    "hter": NORMAL.cdf(-GAP / 2),
    "fmr": NORMAL.cdf(-THRESHOLD),
    "fnmr": NORMAL.cdf(THRESHOLD - GAP),
    "fnmr@0.01": NORMAL.cdf(NORMAL.inv_cdf(0.99) - GAP),
    "fnmr@0.001": NORMAL.cdf(NORMAL.inv_cdf(0.999) - GAP),
    "auc": NORMAL.cdf(GAP / math.sqrt(2)),
    "min_dcf": normalised_cost(GAP / 2 + LOG_ODDS / GAP),
    "act_dcf": normalised_cost(LOG_ODDS),
}
# The groups are alike.
DIFFERENTIALS = {
    f"{rate}_{name}": value
    for rate in ("fmr", "fnmr")
    for name, value in (("max_over_min", 1.0), ("max_over_geomean", 1.0), ("gini", 0.0))
}


def result_of(text: str, options: str) -> dict[str, dict[str, list[float]]]:
    command = [BINARY, *f"-d - --ci --threads 1 --format json {options}".split()]
    output = subprocess.run(command, input=text, text=True, capture_output=True, check=True)
    result: dict[str, dict[str, list[float]]] = json.loads(output.stdout)["results"][0]
    return result


def draw_scores(
    rng: np.random.Generator, models: NDArray[np.int64], subjects: NDArray[np.int64]
) -> NDArray[np.float64]:
    ease, likeness = (rng.normal(0, spread, models.max() + 1) for spread in (0.6, 0.4))
    impostor = rng.normal(likeness[models] + likeness[subjects], math.sqrt(0.68))
    genuine = rng.normal(GAP + ease[models], 0.8)
    return np.asarray(np.where(models == subjects, genuine, impostor), dtype=np.float64)


def named_subjects(rng: np.random.Generator) -> str:
    """60 subjects with 5 probes each, all against all. A trial is in its probe's group, of three."""
    models, subjects, probes = np.indices((60, 60, 5)).reshape(3, -1)
    rows = zip(models, subjects, probes, draw_scores(rng, models, subjects), strict=True)
    return "model subject probe site score\n" + "".join(f"s{m} s{s} p{p} g{s % 3} {x:.6f}\n" for m, s, p, x in rows)


def trial_list(rng: np.random.Generator) -> str:
    """40 speakers with 20 recordings each, in 6,400 trials that name only the recordings. Half are genuine."""
    models = np.repeat(np.arange(40), 160)
    subjects = np.where(np.arange(6400) % 2 == 0, models, (models + rng.integers(1, 40, 6400)) % 40)
    names, first = rng.permutation(800).reshape(40, 20), rng.integers(0, 20, 6400)
    pairs = names[models, first], names[subjects, (first + rng.integers(1, 20, 6400)) % 20]
    rows = zip(*pairs, models == subjects, draw_scores(rng, models, subjects), strict=True)
    return "".join(f"r{a}.wav r{b}.wav {'target' if same else 'nontarget'} {x:.6f}\n" for a, b, same, x in rows)


def coverage(make: Callable[[np.random.Generator], str], options: str, truth: dict[str, float], runs: int) -> float:
    """Prints the coverage of each metric, and gives the least."""

    def holds(run: int) -> list[bool]:
        text = make(np.random.default_rng(run))
        intervals = result_of(text, f"--threshold {THRESHOLD} -m --p-target {PRIOR} --seed {run} {options}")[
            "intervals"
        ]
        return [float(intervals[key][0]) <= value <= float(intervals[key][1]) for key, value in truth.items()]

    with ThreadPoolExecutor(2) as pool:
        shares = np.mean(list(pool.map(holds, range(runs))), axis=0)
    print(f"{make.__name__}:", ", ".join(f"{key} {share:.1%}" for key, share in zip(truth, shares, strict=True)))
    return float(shares.min())


def rare_errors(trials: int = 300) -> float:
    """The exact coverage of FNMR with independent trials, at its worst over true rates of up to 10%."""
    counts = range(71)
    texts = ("1 0\n" * count + "1 2\n" * (trials - count) + "0 0.5\n" * trials for count in counts)
    ends = [result_of(text, "--columns label,score --threshold 1")["intervals"]["fnmr"] for text in texts]

    def chance(count: int, rate: float) -> float:
        return math.comb(trials, count) * rate**count * (1 - rate) ** (trials - count)

    rates = [step / 10_000 for step in range(1, 1001)]
    least = min(sum(chance(k, rate) for k in counts if ends[k][0] <= rate <= ends[k][1]) for rate in rates)
    print(f"rare_errors: fnmr at least {least:.1%}")
    return least


def bounded_fmr(runs: int, target: float = 0.01) -> float:
    """How often the threshold of --far-upper has a true FMR within its target."""

    def is_within(run: int) -> bool:
        result = result_of(named_subjects(np.random.default_rng(run)), f"--far-upper {target} --seed {run}")
        return NORMAL.cdf(-float(np.array(result["metrics"]["threshold"]))) <= target

    with ThreadPoolExecutor(2) as pool:
        share = sum(pool.map(is_within, range(runs))) / runs
    print(f"bounded_fmr: {share:.1%}")
    return share


if __name__ == "__main__":
    count = int(sys.argv[2]) if sys.argv[2:] else 1000
    held = [
        coverage(named_subjects, "--group-by site", TRUTH | DIFFERENTIALS, count) >= 0.92,
        coverage(trial_list, "", TRUTH, count) >= 0.90,
        rare_errors() >= 0.93,
        bounded_fmr(count) >= 0.95,
    ]
    sys.exit(not all(held))
