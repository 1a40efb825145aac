"""Measures how often `--explain` misses planted faults, and how often it raises false alarms on clean data.

    python3 benches/causes.py target/release/evaluate RUNS SUBJECTSxSAMPLES...

Each subject is a random direction in 64 dimensions, and each sample that direction plus noise. A run is tried as
vectors, and as a list of all genuine and 30% of the impostor scores. It has planted faults, or is clean,
or is clean but hard: "poor" has far more noise, and "crowded" has only 12 dimensions.
"""

import collections
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

MISLABELLED = {11: 31, 12: 32, 13: 33, 14: 34}
DOUBLED = [(3, 43), (5, 45)]
HARD = 7
INVOLVED = [*MISLABELLED, *MISLABELLED.values(), *np.ravel(DOUBLED)]
FORMS = {"vectors": ["match", "vectors.npy", "--names", "names.txt"], "scores": ["scores.txt"]}

Listings = dict[str, list[dict[str, Any]]]


def write_experiment(folder: Path, subjects: int, each: int, kind: str, rng: np.random.Generator) -> None:
    who = np.repeat(np.arange(subjects), each)
    names = [f"s{subject}/{number % each}.jpg" for number, subject in enumerate(who)]
    centres, shown, noise = rng.normal(size=(subjects, 64)), who.copy(), rng.uniform(0.75, 1.05, subjects)[who]
    is_involved = np.isin(who, INVOLVED)
    camera = np.where(is_involved, rng.integers(2, size=len(who)), rng.integers(3, size=len(who)))
    if kind == "poor":
        noise[:] = 1.6
    if kind == "crowded":
        centres, noise = centres[:, :12], noise * 0.8
    if kind == "faulty":
        for first, second in DOUBLED:
            centres[second] = centres[first]
        for subject, other in MISLABELLED.items():
            shown[subject * each + 1] = other
        noise *= np.where(who == HARD, 3, np.where(camera == 2, 1.8, 1))
    vectors = centres[shown] + noise[:, None] * rng.normal(size=(len(who), centres.shape[1]))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    np.save(folder / "vectors.npy", vectors)
    (folder / "names.txt").write_text("\n".join(names) + "\n")

    site, hour = rng.integers(3, size=subjects)[who], rng.integers(24, size=len(who))
    rows = (
        f"{n},{['phone', 'kiosk', 'cctv'][c]},site{s},{h}\n"
        for n, c, s, h in zip(names, camera, site, hour, strict=True)
    )
    (folder / "samples.csv").write_text("sample,camera,site,hour\n" + "".join(rows))
    a, b = np.triu_indices(len(who), 1)
    is_kept = (who[a] == who[b]) | (is_involved[a] & is_involved[b]) | (rng.random(len(a)) < 0.3)
    a, b = a[is_kept], b[is_kept]
    trials = zip(a.tolist(), b.tolist(), (vectors @ vectors.T)[a, b].tolist(), strict=True)
    (folder / "scores.txt").write_text("".join(f"{names[i]} {names[j]} {score:.5f}\n" for i, j, score in trials))


def explain(binary: Path, folder: Path, form: list[str]) -> Listings:
    options = ["--id-pattern", r"^(s\d+)/", "--sample-table", "samples.csv", "--explain", "--format", "json"]
    printed = subprocess.run([binary, *form, *options], cwd=folder, check=True, capture_output=True).stdout
    return {listing["code"]: listing["rows"] for listing in json.loads(printed)["listings"]}


def faults_found(found: Listings) -> dict[str, float]:
    samples = {row["sample"]: row["resembles"] for row in found["suspect-samples"][:8]}
    pairs = [{row["subject"], row["other"]} for row in found["suspect-subjects"][:3]]
    right = sum(samples.get(f"s{subject}/1.jpg") == f"s{other}" for subject, other in MISLABELLED.items())
    doubled = sum({f"s{first}", f"s{second}"} in pairs for first, second in DOUBLED)
    return {
        "found: mislabelled": right / len(MISLABELLED),
        "doubled": doubled / len(DOUBLED),
        "hard subject": any(row["subject"] == f"s{HARD}" for row in found["hard-subjects"][:8]),
        "bad camera": [row["value"] for row in found["hard-conditions"][:1]] == ["cctv"],
        "other suspects beside them": len(found["suspect-samples"]) + len(found["suspect-subjects"]) - right - doubled,
    }


def main() -> None:
    binary, runs = Path(sys.argv[1]).resolve(), int(sys.argv[2])
    for size in sys.argv[3:]:
        subjects, each = map(int, size.split("x"))
        sums: collections.defaultdict[str, float] = collections.defaultdict(float)
        rng = np.random.default_rng([subjects, each])
        with tempfile.TemporaryDirectory() as name:
            for kind in ["faulty", "clean", "poor", "crowded"] * runs:
                write_experiment(Path(name), subjects, each, kind, rng)
                for found in (explain(binary, Path(name), form) for form in FORMS.values()):
                    counts = (
                        faults_found(found) if kind == "faulty" else {f"{kind} {k}": len(v) for k, v in found.items()}
                    )
                    for key, count in counts.items():
                        sums[key] += count / (runs * len(FORMS))
        print(size, ", ".join(f"{key} {mean:.3f}" for key, mean in sums.items()))


if __name__ == "__main__":
    main()
