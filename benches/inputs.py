"""Made-up inputs for the benchmark. At scale 1 a score file has 10 million rows."""

import shutil
import subprocess
from pathlib import Path

import numpy as np
import polars as pl

COMPRESSORS = {"gz": "gzip", "zst": "zstd", "xz": "xz", "bz2": "bzip2"}


def append(path: Path, rows: pl.DataFrame, separator: str = " ", decimals: int | None = 9) -> None:
    has_header = separator == "," and not path.exists()
    with path.open("ab") as file:
        rows.write_csv(file, separator=separator, include_header=has_header, float_precision=decimals)


def scores(folder: Path, scale: float, rng: np.random.Generator) -> None:
    """Every one of 100 or 1,000 models against every probe, in each layout."""
    models = 1000 if scale >= 0.1 else 100
    probes = int(1e7 * scale) // models
    subject = rng.integers(0, models, probes)
    names = pl.Series([f"s{s:05}" for s in subject])
    paths = pl.Series([f"s{s:05}/img_{n:06}" for n, s in enumerate(subject)])

    def draw(is_genuine: np.ndarray) -> np.ndarray:
        return np.where(is_genuine, rng.normal(3.5, 1.6, probes), rng.normal(-3, 1.3, probes))

    label = pl.when(pl.col("model") == pl.col("subject")).then(pl.lit("target")).otherwise(pl.lit("nontarget"))
    for model in range(models):
        rows = pl.DataFrame({"model": f"s{model:05}", "subject": names, "probe": paths})
        rows = rows.with_columns(score=draw(subject == model))
        append(folder / "four", rows)
        append(folder / "four.csv", rows.with_columns(site=pl.col("subject").str.tail(1)), ",")
        if scale <= 1:
            append(folder / "labelled", rows.select("model", "probe", "score", label))
            append(folder / "short", rows.select("score", label))
            append(folder / "digits17", rows, decimals=None)
            append(folder / "tied", rows, decimals=1)
        append(folder / "key", rows.select("model", "probe", label))
        append(folder / "unshuffled", rows.select("model", "probe", "score"))
        coin = rng.random(probes) < 0.5
        mixed = pl.when(pl.Series(coin)).then("subject").otherwise(pl.lit("nobody"))
        append(folder / "balanced", rows.with_columns(model=mixed, score=draw(coin)))
    keyed = pl.read_csv(folder / "unshuffled", separator="\t", has_header=False)
    append(folder / "keyed", keyed.sample(fraction=1, shuffle=True, seed=0), "\t")
    (folder / "unshuffled").unlink()
    attributes = {"age": rng.uniform(18, 80, probes), "camera": rng.integers(0, 8, probes)}
    append(folder / "samples.csv", pl.DataFrame({"sample": paths, **attributes}), ",", 1)


def searches(folder: Path, scale: float, rng: np.random.Generator) -> None:
    """Lists of 20 candidates from a gallery of 100,000. Half of the searches have a mate, which is mostly found."""
    count, enrolled = int(5e5 * scale), 100_000
    append(folder / "gallery", pl.DataFrame({"subject": np.arange(enrolled)}))
    for first in range(0, count, 50_000):
        size = min(50_000, count - first)
        subject = rng.integers(0, 2 * enrolled, size)
        candidates = (subject[:, None] + 4999 * np.arange(20) + (rng.random((size, 1)) < 0.05)) % enrolled
        is_mate = candidates == subject[:, None]
        columns = {
            "probe": np.repeat(np.arange(first, first + size), 20),
            "subject": np.repeat(subject, 20),
            "model": candidates.ravel(),
            "score": rng.normal(4 * is_mate, 1).ravel(),
        }
        append(folder / "lists.csv", pl.DataFrame(columns), ",")


def protocols(folder: Path, scale: float, rng: np.random.Generator) -> None:
    """The trials of `four` in other formats and by two more systems, their qualities, and spoofed trials."""
    if scale > 1:
        return
    names = ["model", "subject", "probe", "score"]
    rows = pl.read_csv(folder / "four", separator=" ", has_header=False, new_columns=names)
    rows.write_parquet(folder / "four.parquet")
    np.save(folder / "scores", rows["score"].to_numpy())
    np.save(folder / "labels", (rows["model"] == rows["subject"]).to_numpy())
    mean = np.where(rows["model"] == rows["subject"], 2.0, -2.0)
    for name in "second", "third":
        append(folder / name, rows.with_columns(score=rng.normal(mean, 1.5)))
    samples = pl.concat([rows["model"].unique(), rows["probe"].unique()]).sort()
    append(folder / "quality.csv", pl.DataFrame({"sample": samples, "quality": rng.random(len(samples))}), ",")

    for name, count in ("tandem.csv", int(1e5 * scale)), ("attacks.csv", int(1e7 * scale)):
        kind = rng.choice(3, count, p=[0.1, 0.3, 0.6])
        attack = rng.integers(1, 9, count) * (kind == 2)
        columns = {
            "label": pl.Series(["target", "nontarget", "spoof"])[kind],
            "attack_type": pl.Series(["-", *(f"A{number}" for number in range(1, 9))])[attack],
            "cm": rng.normal(np.where(kind == 2, -1 - attack / 4, 2)),
            "asv": rng.normal(np.array([2, -2, 1])[kind]),
        }
        append(folder / name, pl.DataFrame(columns), ",")


def archives(folder: Path, scale: float) -> None:
    """A tenth of the four-column file, which is enough to keep the slow decoders busy."""
    tenth = pl.read_csv(folder / "four", separator="\t", has_header=False, n_rows=max(int(1e6 * scale), 2000))
    append(folder / "tenth", tenth, "\t")
    for program in filter(shutil.which, COMPRESSORS.values()):
        subprocess.run([program, "-q", "-k", "-1", folder / "tenth"], check=True)


def experiments(folder: Path, scale: float, rng: np.random.Generator) -> None:
    """The same rows as experiments of 20,000 rows each, and as one file."""
    subject, model = np.tile(np.arange(200) % 100, 100), np.repeat(np.arange(100), 200)
    ids = {"model": [f"s{s:05}" for s in model], "subject": [f"s{s:05}" for s in subject]}
    rows = pl.DataFrame(ids).with_columns(probe=pl.col("subject") + "/img_000001")
    for number in range(max(int(1000 * scale), 2)):
        scored = rows.with_columns(score=rng.normal(6.5 * (model == subject) - 3, 1.4))
        (folder / f"tree/{number}").mkdir(parents=True)
        append(folder / f"tree/{number}/scores-dev", scored)
        append(folder / "tree-in-one", scored)


def detections(folder: Path, scale: float, rng: np.random.Generator) -> None:
    """An FDDB-sized run, and a million raw windows with 5,000 in each image."""
    with (folder / "ellipses").open("w") as truth, (folder / "found").open("w") as found:
        for image in range(int(2845 * scale) + 1):
            faces = rng.uniform(60, 390, (2, 2))
            truth.write(f"i{image}\n2\n" + "".join(f"60 40 1.5 {x:.2f} {y:.2f} 1\n" for x, y in faces))
            boxes = np.concatenate([faces + rng.normal(-45, 5, (2, 2)), rng.uniform(0, 400, (10, 2))])
            found.write(f"i{image}\n12\n" + "".join(f"{x:.1f} {y:.1f} 80 105 {rng.random():.6f}\n" for x, y in boxes))
    (folder / "sizes").write_text("".join(f"i{image} 450 450\n" for image in range(int(2845 * scale) + 1)))
    for image in range(int(200 * scale) + 1):
        faces = rng.uniform(0, 900, (10, 2))
        near = faces[rng.integers(0, 10, 2500)] + rng.normal(0, 10, (2500, 2))
        corners = np.concatenate([near, rng.uniform(0, 900, (2500, 2))])
        windows = np.c_[corners, corners + rng.uniform(30, 90, (5000, 1)), rng.random(5000)]
        for name, table in ("boxes", np.c_[faces, faces + 60]), ("windows", windows):
            append(folder / name, pl.DataFrame(table).select(pl.lit(f"i{image}"), pl.all()), decimals=6)


def landmarks(folder: Path, scale: float, rng: np.random.Generator) -> None:
    for face in range(int(2360 * scale) + 1):
        truth = rng.uniform(0, 300, (68, 2))
        for name, shape in ("truth", truth), ("fitted", rng.normal(truth, 2)):
            (folder / name).mkdir(exist_ok=True)
            points = "".join(f"{x:.6f} {y:.6f}\n" for x, y in shape)
            (folder / f"{name}/{face}.pts").write_text(f"version: 1\nn_points: 68\n{{\n{points}}}\n")


def vectors(folder: Path, scale: float, rng: np.random.Generator) -> None:
    """All pairs are compared, so the counts grow with the root of the scale."""
    for name, usual, width in ("features", 30_000, 512), ("few", 5000, 512), ("embeddings", 50_000, 32):
        count = int(usual * scale**0.5)
        labels = rng.permutation(count) // 6
        values = rng.normal(rng.normal(size=(count // 6 + 1, width))[labels], 0.5 * width**0.25)
        np.save(folder / name, (values / np.linalg.norm(values, axis=1, keepdims=True)).astype(np.float32))
        np.save(folder / f"{name}-labels", labels)
    people = np.load(folder / "features-labels.npy")
    first, second = rng.integers(0, len(people), (2, int(600_000 * scale)))
    second[::100] = first[::100]
    append(folder / "pairs", pl.DataFrame({"a": first, "b": second, "same": people[first] == people[second]}))
    np.save(folder / "gesture-labels", labels % 10)
    np.save(folder / "gesture-subjects", labels // 10 % 20)
    (folder / "gestures.csv").write_text("gesture,eer,score\n" + "".join(f"{g},{g + 1},{g % 7}\n" for g in range(10)))


def make(folder: Path, scale: float) -> None:
    if (folder / "complete").exists():
        return
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for part in scores, searches, protocols, experiments, detections, landmarks, vectors:
        part(folder, scale, np.random.default_rng(0))
    archives(folder, scale)
    (folder / "complete").touch()
