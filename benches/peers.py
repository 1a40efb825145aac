"""What an expert would write with polars and NumPy. Run among the benchmark's inputs: peers.py JOB"""

import sys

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


def accepted(ordered: np.ndarray, cuts: np.ndarray) -> np.ndarray:
    return np.asarray(1 - np.searchsorted(ordered, cuts) / len(ordered))


def classes(table: pl.DataFrame, column: str) -> list[np.ndarray]:
    labels = "target", "nontarget", "spoof"
    return [np.sort(table.filter(label=label)[column].to_numpy()) for label in labels]


def cuts_of(table: pl.DataFrame, column: str) -> np.ndarray:
    return np.append(np.unique(table[column].to_numpy()), np.inf)


def t_eer() -> float:
    """Bisects for all the verifier's cuts at once."""
    table = pl.read_csv("tandem.csv")
    hit, impostor, attack = (accepted(scores, cuts_of(table, "asv")) for scores in classes(table, "asv"))
    is_open = 1 - hit < (impostor + attack) / 2
    miss, impostor, attack = 1 - hit[is_open], impostor[is_open], attack[is_open]
    *bona_fide, spoofed = classes(table, "cm")
    cm_miss = 1 - accepted(np.sort(np.concatenate(bona_fide)), cuts_of(table, "cm"))
    cm_false = accepted(spoofed, cuts_of(table, "cm"))

    def gap(cut: np.ndarray) -> np.ndarray:
        return np.asarray(cm_miss[cut] + (1 - cm_miss[cut]) * (miss - impostor / 2) - cm_false[cut] * attack / 2)

    low, high = np.zeros(len(miss), int), np.full(len(miss), len(cm_miss) - 1)
    while (high - low > 1).any():
        middle = (low + high) // 2
        is_below = gap(middle) < 0
        low, high = np.where(is_below, middle, low), np.where(is_below, high, middle)
    cut = np.where(abs(gap(low)) <= abs(gap(high)), low, high)
    with np.errstate(all="ignore"):
        best = np.nanargmin(abs(impostor / attack - cm_false[cut] / (1 - cm_miss[cut])))
    return float(attack[best] * cm_false[cut[best]])


def min_adcf() -> float:
    genuine, impostor, attack = classes(pl.read_csv("attacks.csv", columns=["label", "asv"]), "asv")
    cost = 0.9405 * (1 - accepted(genuine, genuine)) + 0.095 * accepted(impostor, genuine)
    return float((cost + 0.5 * accepted(attack, genuine)).min() / 0.595)


def min_tdcf() -> float:
    """With a verifier whose rates are 2%, 2% and 50%."""
    *bona_fide, spoofed = classes(pl.read_csv("attacks.csv", columns=["label", "cm"]), "cm")
    cuts = np.sort(np.concatenate(bona_fide))
    c0 = 0.9405 * 0.02 + 0.095 * 0.02
    c1, c2 = 0.9405 - c0, 0.5 * 0.5
    return float((c0 + (c1 * (1 - accepted(cuts, cuts)) + c2 * accepted(spoofed, cuts)).min()) / (c0 + min(c1, c2)))


def apcer() -> float:
    """At the threshold 0."""
    attacks = pl.scan_csv("attacks.csv").filter(label="spoof")
    return float(attacks.group_by("attack_type").agg((pl.col("cm") >= 0).mean()).max().collect()["cm"][0])


def four_columns_table(name: str) -> pl.LazyFrame:
    return scan(name, "model", "subject", "probe").with_columns(genuine=pl.col("model") == pl.col("subject"))


def folds() -> float:
    table = four_columns_table("four").select("score", "genuine").collect(engine="streaming")
    parts = list(table.iter_slices(len(table) // 10))
    cuts = np.sort(table.filter("genuine")["score"].to_numpy())
    correct = np.zeros((len(parts), len(cuts)))
    for row, part in zip(correct, parts, strict=True):
        genuine, impostor = (np.sort(part.filter(genuine=side)["score"].to_numpy()) for side in (True, False))
        row += len(genuine) - np.searchsorted(genuine, cuts) + np.searchsorted(impostor, cuts)
    chosen = (correct.sum(axis=0) - correct).argmax(axis=1)
    return float(correct[np.arange(len(parts)), chosen].sum() / len(table))


def fusion() -> float:
    from sklearn.linear_model import LogisticRegression  # Slow to import, and no other job needs it.

    rows = four_columns_table("four")
    for name in "second", "third":
        rows = rows.join(scan(name, "model", "subject", "probe"), on=["model", "probe"], suffix=name)
    table = rows.select("genuine", "score", "scoresecond", "scorethird").collect(engine="streaming")
    inputs = table.drop("genuine").to_numpy()
    fit = LogisticRegression(C=np.inf, class_weight="balanced").fit(inputs, table["genuine"].to_numpy())
    return eer(table.with_columns(score=fit.decision_function(inputs)).lazy(), pl.col("genuine"))


def edc() -> float:
    """At the threshold 0."""
    quality = pl.scan_csv("quality.csv")
    rows = four_columns_table("four").filter("genuine")
    rows = rows.join(quality, left_on="model", right_on="sample").join(quality, left_on="probe", right_on="sample")
    lower = pl.min_horizontal("quality", "quality_right")
    table = rows.select(quality=lower, error=pl.col("score") < 0).sort("quality").collect(engine="streaming")
    discarded = np.unique(table["quality"].to_numpy(), return_index=True)[1]
    errors_left = np.cumsum(table["error"].to_numpy()[::-1])[::-1][discarded]
    edges = np.minimum(np.append(discarded / len(table), 1), 0.2)
    return float(np.diff(edges) @ (errors_left / (len(table) - discarded)))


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
    print(globals()[sys.argv[1]]())
