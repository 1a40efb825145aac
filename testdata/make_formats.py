"""Write a few trials, vectors and faces with the libraries that people save theirs with."""

import shutil
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import scipy.io

HERE = Path(__file__).parent / "formats"
SCORES = np.array([0.91, 0.58, 0.47, 0.84, 0.35, 0.77, 0.29, 0.21, 0.66, 0.12, 0.42, 0.08])
LABELS = np.array([1, 0, 0, 1, 0, 1, 0, 0, 1, 0, 1, 0])


def write_trials() -> None:
    models = [f"s{row % 4}" for row in range(12)]
    subjects = [f"s{(row + 1 - label) % 4}" for row, label in enumerate(LABELS)]
    probes = [f"p{row}" for row in range(12)]
    columns = {"model": models, "subject": subjects, "probe": probes, "score": SCORES}
    frame = pd.DataFrame(columns)
    frame.sort_values("score").to_parquet(HERE / "pandas.parquet")
    pl.DataFrame({"label": LABELS == 1, "score": SCORES}).write_parquet(HERE / "polars.parquet")
    # The dictionaries overflow, so that each column ends in plain pages.
    pq.write_table(
        pa.table(columns),
        HERE / "pyarrow.parquet",
        compression="gzip",
        data_page_version="2.0",
        dictionary_pagesize_limit=16,
        data_page_size=1,
        write_batch_size=2,
        row_group_size=8,
        store_schema=False,
        write_statistics=False,
    )
    trials = "SELECT (model = subject)::INT AS label, score::DECIMAL(4, 2) AS score FROM frame"
    duckdb.sql(f"COPY ({trials}) TO '{HERE / 'duckdb'}' (FORMAT parquet, PARTITION_BY label)")
    np.save(HERE / "scores.npy", SCORES)
    np.save(HERE / "labels.npy", LABELS)
    np.savez(HERE / "run.npz", scores=SCORES, labels=LABELS, epoch=3)
    words = np.where(LABELS, "genuine", "impostor").astype(object)
    scipy.io.savemat(HERE / "struct.mat", {"run": {"scores": SCORES, "labels": words}})
    classes = {"genuine": SCORES[LABELS == 1].astype(object), "impostor": SCORES[LABELS == 0]}
    scipy.io.savemat(HERE / "classes.mat", classes, do_compression=True)


def write_lists() -> None:
    vectors = [[1.0, 0.0], [0.9, 0.1], [0.0, 1.0], [0.8, 0.3]]
    people = ["ann", "ann", "bob", "bob"]
    pl.DataFrame({"label": people, "embedding": vectors}).write_parquet(HERE / "vectors.parquet")
    scipy.io.savemat(HERE / "vectors.mat", {"vectors": vectors, "labels": people})
    face = [[0.0, 10.0, 0.0, 10.0], [0.0, 0.0, 10.0, 10.0]]
    faces = pl.DataFrame({"name": ["a", "b"], "points": [face, None]})
    faces.write_parquet(HERE / "faces.parquet")


def cells(values: list[object]) -> np.ndarray:
    column = np.empty((len(values), 1), object)
    for row, value in enumerate(values):
        column[row, 0] = value
    return column


def write_wider() -> None:
    """Two events of one image each, laid out as WIDER FACE's files are."""

    def by_image(*images: object) -> np.ndarray:
        return cells([cells([image]) for image in images])

    def columns(*images: list[int]) -> np.ndarray:
        return by_image(*(np.array(image, float)[:, None] for image in images))

    boxes = np.array([[0, 0, 99, 99], [200, 0, 39, 39], [300, 0, 14, 14], [400, 0, 4, 4]], float)
    shared = {
        "event_list": cells(["0--Fair", "1--Hall"]),
        "file_list": by_image("a", "b"),
        "face_bbx_list": by_image(boxes, boxes[:1]),
        "blur_label_list": columns([0, 1, 2, 2], [0]),
        "occlusion_label_list": columns([0, 0, 1, 0], [2]),
        "pose_label_list": columns([0, 0, 0, 0], [1]),
    }
    root = HERE.parent / "wider"
    (root / "ground_truth").mkdir(parents=True, exist_ok=True)
    for setting, kept in ("easy", [1]), ("medium", [1, 2]), ("hard", [1, 2, 3]):
        variables = shared | {"gt_list": columns(kept, [1])}
        scipy.io.savemat(root / f"ground_truth/wider_{setting}_val.mat", variables, do_compression=True)
    found = {
        "0--Fair/a": ["0 0 99 99 0.9", "200 0 39 39 0.8", "400 0 4 4 0.7", "202 0 39 39 0.5", "300 0 14 14 0.3"],
        "1--Hall/b": ["500 500 20 20 0.6", "0 0 99 99 0.4001", "300 300 20 20 0.4"],
    }
    for name, rows in found.items():
        path = root / f"predictions/{name}.txt"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("\n".join([path.stem, str(len(rows)), *rows, ""]))


if __name__ == "__main__":
    shutil.rmtree(HERE, ignore_errors=True)
    HERE.mkdir()
    write_trials()
    write_lists()
    write_wider()
