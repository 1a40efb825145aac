"""How often the 95% intervals hold the true value: intervals.py BINARY [RUNS]

Each run draws 60 subjects with 5 probes each. A subject shifts all of its genuine scores, and all of the
impostor scores that it takes part in. Scores are normal over the population, so the truth is known.
"""

import json
import math
import subprocess
import sys
from statistics import NormalDist

import numpy as np

SUBJECTS, PROBES = 60, 5
GAP, THRESHOLD = 2.5, 1.25
NORMAL = NormalDist()
TRUTH = {
    "eer": NORMAL.cdf(-GAP / 2),
    "hter": NORMAL.cdf(-GAP / 2),
    "fmr": NORMAL.cdf(-THRESHOLD),
    "fnmr": NORMAL.cdf(THRESHOLD - GAP),
    "fnmr@0.01": NORMAL.cdf(NORMAL.inv_cdf(0.99) - GAP),
    "auc": NORMAL.cdf(GAP / math.sqrt(2)),
}


def experiment(rng: np.random.Generator) -> str:
    """Both classes have a variance of 1."""
    ease, likeness = rng.normal(0, 0.6, SUBJECTS), rng.normal(0, 0.4, SUBJECTS)
    scores = rng.normal(likeness[:, None, None] + likeness[:, None], math.sqrt(0.68), (SUBJECTS, SUBJECTS, PROBES))
    scores[range(SUBJECTS), range(SUBJECTS)] = rng.normal(GAP + ease[:, None], 0.8, (SUBJECTS, PROBES))
    return "".join(f"s{m} s{s} p{p} {score:.6f}\n" for (m, s, p), score in np.ndenumerate(scores))


def main(binary: str, runs: int) -> None:
    rng, held = np.random.default_rng(0), dict.fromkeys(TRUTH, 0)
    for run in range(runs):
        command = [binary, *f"-d - --threshold {THRESHOLD} --ci --seed {run} --format json".split()]
        output = subprocess.run(command, input=experiment(rng), text=True, capture_output=True, check=True)
        intervals = json.loads(output.stdout)["results"][0]["intervals"]
        for key, truth in TRUTH.items():
            held[key] += intervals[key][0] <= truth <= intervals[key][1]
    for key, count in held.items():
        print(f"{key}: {count / runs:.1%}")
    sys.exit(not all(0.92 <= count / runs <= 0.98 for count in held.values()))


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]) if sys.argv[2:] else 1000)
