"""Time every command and costly option beside its peer: run.py BINARY [SCALE...]

Prints a Markdown table with a column for each scale. Inputs are kept under target/bench-inputs, and take
6 GB at scale 1 and 45 GB at scale 10.
"""

import multiprocessing
import os
import shlex
import subprocess
import sys
import time
from pathlib import Path

import inputs

HERE = Path(__file__).resolve().parent
GESTURES = "evaluate gestures gestures.csv --embeddings embeddings.npy --labels gesture-labels.npy"
ALL_PAIRS = "evaluate match features.npy --labels features-labels.npy"
TANDEM = "--columns score=asv --cm-column cm"
JOBS = {
    "Four columns, with Cllr": "evaluate -d four -x",
    "↳ polars and NumPy, EER only": "peer four_columns",
    "From a pipe": "cat four | evaluate -d - -x",
    "↳ `cat` into `wc -l`": "cat four | wc -l",
    "Parquet": "evaluate -d four.parquet -x",
    "An `.npy` with its labels": "evaluate -d scores.npy --dev-keys labels.npy -x",
    "CSV with a header": "evaluate -d four.csv -x",
    "Labelled, with ids": "evaluate -d labelled -x",
    "Labelled, two columns": "evaluate -d short -x",
    "17-digit scores": "evaluate -d digits17 -x",
    "Heavy ties": "evaluate -d tied -x",
    "Balanced, mixed classes": "evaluate -d balanced -x",
    "Shuffled scores with a key": "evaluate -d keyed --dev-keys key",
    "↳ polars join": "peer join",
    **{
        name: command
        for suffix, program in inputs.COMPRESSORS.items()
        for name, command in [
            (f"A tenth of the rows in {program}", f"evaluate -d tenth.{suffix}"),
            (f"↳ `{program} -t`", f"{program} -qt tenth.{suffix}"),
        ]
    },
    "`--rr --cmc`": "evaluate -d four --rr --cmc out.pdf",
    "`--report` with every figure": "evaluate -d four -x --report out.html",
    "`--ci`": "evaluate -d four -x --ci",
    "`--ci`, balanced classes": "evaluate -d balanced -x --ci",
    "`--group-by`": "evaluate -d four.csv --group-by site",
    "`--calibrate`": "evaluate -d four --calibrate",
    "`--worst`": "evaluate -d four --worst 10",
    "`--explain`": "evaluate -d four --explain",
    "`--explain` with a `--sample-table`": "evaluate -d four --explain --sample-table samples.csv",
    "`--group-by` bins of that table": "evaluate -d four --sample-table samples.csv --group-by probe.age",
    "`--pool-by`, ten rows to a trial": "evaluate -d four --pool-by model,subject",
    "Lists of 20 candidates": "evaluate -d lists.csv --gallery gallery",
    "The same from a pipe": "cat lists.csv | evaluate -d - --gallery gallery",
    "`--max-memory 64M`": "evaluate -d four -x --max-memory 64M",
    "t-EER, 100,000 trials": f"evaluate -d tandem.csv {TANDEM} --asv-column asv --metrics t_eer",
    "↳ NumPy, by bisection": "peer t_eer",
    "a-DCF": "evaluate -d attacks.csv --columns score=asv --metrics min_adcf",
    "↳ polars and NumPy": "peer min_adcf",
    "t-DCF": f"evaluate -d attacks.csv {TANDEM} --asv-rates 2%,2%,50% --metrics min_tdcf",
    "↳ polars and NumPy ": "peer min_tdcf",
    "APCER of eight types": "evaluate -d attacks.csv --columns score=cm --threshold 0 --metrics apcer",
    "↳ polars": "peer apcer",
    "`--folds 10`": "evaluate -d four --folds 10",
    "↳ polars and NumPy, at genuine scores": "peer folds",
    "`--fuse logistic`, three systems": "evaluate -d four second third --fuse logistic",
    "↳ polars join and scikit-learn": "peer fusion",
    "`--quality`": "evaluate -d four --quality quality.csv --threshold 0",
    "↳ polars and NumPy, one measure": "peer edc",
    "`collect`, 1,000 experiments": "evaluate collect tree",
    "↳ their rows in one file": "evaluate -d tree-in-one",
    "`detections`, 34,000 under FDDB": "evaluate detections -a ellipses -d found --image-sizes sizes -r out",
    "The same with `--ci`": "evaluate detections -a ellipses -d found --image-sizes sizes --ci",
    "A million windows, `--nms`": "evaluate detections -a boxes -d windows --nms 0.3 --pr out.pdf",
    "A million windows under FDDB": "evaluate detections -a boxes -d windows --protocol fddb --no-clip",
    "`landmarks`, 2,360 pairs of files": "evaluate landmarks --truth truth --fitted fitted",
    "`match`, 30,000 × 512": ALL_PAIRS,
    "↳ NumPy, rank 1 only": "peer rank_1",
    "`--top-matches`": f"{ALL_PAIRS} --top-matches out.csv",
    "`--verify`": f"{ALL_PAIRS} --verify",
    "`--metrics eer`": f"{ALL_PAIRS} --metrics eer",
    "`--metrics eer --worst 20`": f"{ALL_PAIRS} --metrics eer --worst 20",
    "`--metrics eer --ci`": f"{ALL_PAIRS} --metrics eer --ci",
    "`--verify --explain`": f"{ALL_PAIRS} --verify --explain",
    "`--verify --hist`, 5,000 × 512": "evaluate match few.npy --labels few-labels.npy --hist out.pdf",
    "`--trials`, 600,000 of them": "evaluate match features.npy --trials pairs",
    "`gestures`, 50,000 × 32": GESTURES,
    "↳ NumPy, ICGD only": "peer icgd",
    "With `generative-capacity`": f"{GESTURES} --subjects gesture-subjects.npy --quantifier generative-capacity",
}
# Past scale 1, these would fill the disk or the memory.
ONLY_WHEN_SMALL = ["-d labelled", "-d short", "-d digits17", "-d tied", "peer join"]
ONLY_WHEN_SMALL += [
    "tandem",
    "t_eer",
    "attacks",
    "dcf",
    "apcer",
    "folds",
    "fus",
    "quality",
    "edc",
    "parquet",
    "scores.npy",
]


def measure(command: str, folder: Path) -> tuple[float, int] | None:
    """Seconds and peak MiB; nothing if the command fails, as when a decoder is not installed."""
    start = time.perf_counter()
    timed = ["/usr/bin/time", "-f", "%M", "-o", "peak", "sh", "-c", command]
    if subprocess.run(timed, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL).returncode:
        return None
    return time.perf_counter() - start, int((folder / "peak").read_text()) // 1024


def best(command: str, folder: Path) -> str:
    runs: list[tuple[float, int]] = []
    while len(runs) < 2 or (len(runs) < 7 and sum(seconds for seconds, _ in runs) < 2):
        if not (run := measure(command, folder)):
            return "failed"
        runs.append(run)
    return "{:.3f} s, {} MiB".format(*min(runs))


def main(binary: Path, scales: list[float]) -> None:
    folders = [HERE.parent / f"target/bench-inputs/{scale:g}" for scale in scales]
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        pool.starmap(inputs.make, zip(folders, scales, strict=True))
    os.sync()
    peer = shlex.join([sys.executable, str(HERE / "peers.py")])
    print("| Job |", " | ".join(f"× {scale:g}" for scale in scales), "|\n|---|" + "---:|" * len(scales))
    for name, command in JOBS.items():
        line = command.replace("evaluate ", f"{shlex.quote(str(binary))} ").replace("peer ", f"{peer} ")
        largest = 1 if any(part in command for part in ONLY_WHEN_SMALL) else max(scales)
        cells = [best(line, folder) if scale <= largest else "" for scale, folder in zip(scales, folders, strict=True)]
        print("|", name, "|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), [float(scale) for scale in sys.argv[2:]] or [0.01, 1])
