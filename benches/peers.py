"""What an expert would write with polars and NumPy. Run among the benchmark's inputs: peers.py JOB"""

import sys
from collections.abc import Callable

import numpy as np
import polars as pl


def scan(name: str, *texts: str, has_score: bool = True) -> pl.LazyFrame:
    schema = pl.Schema([(text, pl.String) for text in texts] + [("score", pl.Float64)] * has_score)
    return pl.scan_csv(name, separator=" ", has_header=False, schema=schema, quote_char=None)


def eer(rows: pl.LazyFrame, is_genuine: pl.Expr) -> float:
    table = rows.select("score", genuine=is_genuine).collect(engine="streaming")
    genuine, impostor = (np.sort(table.filter(genuine=side)["score"].to_numpy()) for side in (True, False))
    fnmr = np.searchsorted(genuine, genuine) / len(genuine)
    fmr = 1 - np.searchsorted(impostor, genuine) / len(impostor)
    return float((fmr + fnmr)[np.abs(fmr - fnmr).argmin()] / 2)


def four_columns() -> float:
    return eer(scan("four", "model", "subject", "probe"), pl.col("model") == pl.col("subject"))


def join() -> float:
    key = scan("key", "model", "probe", "label", has_score=False)
    return eer(key.join(scan("keyed", "model", "probe"), on=["model", "probe"]), pl.col("label") == "target")


def rank_1() -> float:
    features, labels = np.load("features.npy"), np.load("features-labels.npy")
    hits = 0
    for start in range(0, len(features), 1024):
        products = features[start : start + 1024] @ features.T
        np.fill_diagonal(products[:, start:], -2)
        hits += int((labels[products.argmax(axis=1)] == labels[start : start + 1024]).sum())
    return hits / len(features)


def icgd() -> float:
    embeddings, labels = np.load("embeddings.npy"), np.load("gesture-labels.npy")
    total, count = 0.0, 0
    for start in range(0, len(embeddings), 256):
        cosines = embeddings[start : start + 256] @ embeddings.T
        cosines *= labels[start : start + 256, None] != labels
        count += int(np.count_nonzero(cosines >= 0))
        total += float(np.maximum(cosines, 0, out=cosines).sum())
    return total / count


if __name__ == "__main__":
    jobs: dict[str, Callable[[], float]] = {job.__name__: job for job in (four_columns, join, rank_1, icgd)}
    print(jobs[sys.argv[1]]())
