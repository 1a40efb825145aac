"""Plain functions of `(y_true, y_score)`, as scikit-learn has them.

`y_true` is 1 or True for each genuine trial, and 0, -1 or False for each impostor. A higher score means more alike,
and a trial is accepted if its score is at least the threshold. Rates are fractions. Either input may be an array, a
list, a column, a tensor, or a list of batches. A score of NaN is an error, unless `nan="failure"` leaves it out.
"""

from __future__ import annotations

import struct
from collections.abc import Sequence
from typing import Any, Literal

from . import _native
from ._arrays import Array, are_batches
from ._tables import concatenated, require_one_order, table_of
from ._workers import with_workers

__all__ = ["auc", "cllr", "det_curve", "eer", "fnmr_at_fmr", "min_cllr", "min_dcf", "tar_at_far", "threshold_at_fmr"]

Nan = Literal["error", "failure"]

# With fewer scores, handing one threshold's work to other threads takes longer than doing it.
_FEW = 100_000


def eer(y_true: Any, y_score: Any, *, nan: Nan = "error") -> float:
    """The equal error rate: the mean of the FMR and the FNMR where they are nearest to each other.

    >>> eer([0, 1, 0, 1], [1, 2, 3, 4])
    0.5
    """
    return _number("eer", y_true, y_score, nan)


def auc(y_true: Any, y_score: Any, *, nan: Nan = "error") -> float:
    """The area under the ROC: the share of pairs in which the genuine score is the higher, with a tie as half.

    >>> auc([0, 1, 0, 1], [1, 2, 3, 4])
    0.75
    """
    return _number("auc", y_true, y_score, nan)


def fnmr_at_fmr(y_true: Any, y_score: Any, fmr: float, *, nan: Nan = "error") -> float:
    """The lowest false non-match rate at which the false match rate is at most `fmr`.

    >>> fnmr_at_fmr([0, 1, 0, 1], [1, 2, 3, 4], 0.1)
    0.5
    """
    return _number("fnmr_at_fmr", y_true, y_score, nan, [fmr])


def tar_at_far(y_true: Any, y_score: Any, far: float, *, nan: Nan = "error") -> float:
    """The highest true accept rate at which the false accept rate is at most `far`. It is 1 - `fnmr_at_fmr`.

    >>> tar_at_far([0, 1, 0, 1], [1, 2, 3, 4], 0.5)
    1.0
    """
    return _number("tar_at_far", y_true, y_score, nan, [far])


def threshold_at_fmr(y_true: Any, y_score: Any, fmr: float, *, nan: Nan = "error") -> float:
    """The threshold of `fnmr_at_fmr`, midway between the scores on either side of it.

    >>> threshold_at_fmr([0, 1, 0, 1], [1, 2, 3, 4], 0.1)
    3.5
    """
    import numpy as np

    threshold = _number("threshold_at_fmr", y_true, y_score, nan, [fmr])
    scores, _ = _column("y_score", y_score)
    # NumPy and torch round a threshold to the type of the scores, which must not make it a rejected score.
    if scores.dtype.kind == "f" and (rounded := scores.dtype.type(threshold)).item() < threshold and rounded in scores:
        return float(np.nextafter(rounded, np.inf, dtype=rounded.dtype))
    return threshold


def min_dcf(
    y_true: Any, y_score: Any, p_target: float = 0.01, c_miss: float = 1, c_fa: float = 1, *, nan: Nan = "error"
) -> float:
    """The least detection cost at any threshold, over the cost of accepting or rejecting every trial.

    >>> min_dcf([0, 1, 0, 1], [1, 2, 3, 4], p_target=0.5)
    0.5
    """
    if not (0 < p_target < 1 and 0 < c_miss < float("inf") and 0 < c_fa < float("inf")):
        raise ValueError("`p_target` must lie between 0 and 1, and the costs must be above 0")
    return _number("min_dcf", y_true, y_score, nan, [p_target, c_miss, c_fa])


def cllr(y_true: Any, y_score: Any, *, nan: Nan = "error") -> float:
    """The cost of the scores as natural log-likelihood ratios, in bits. Scores that say nothing cost 1.

    >>> round(cllr([0, 1, 0, 1], [0, 0, 0, 0]), 9)
    1.0
    """
    return _number("cllr", y_true, y_score, nan)


def min_cllr(y_true: Any, y_score: Any, *, nan: Nan = "error") -> float:
    """The `cllr` after the best calibration that keeps the order of the scores.

    >>> min_cllr([0, 1, 0, 1], [1, 2, 3, 4])
    0.5
    """
    return _number("min_cllr", y_true, y_score, nan)


def det_curve(y_true: Any, y_score: Any, *, nan: Nan = "error") -> tuple[Array, Array, Array]:
    """The FMR, the FNMR and the thresholds. Those are each distinct score, rising, and then infinity.

    >>> [each.tolist() for each in det_curve([0, 1, 0, 1], [1, 2, 3, 4])]
    [[1.0, 0.5, 0.5, 0.0, 0.0], [0.0, 0.0, 0.5, 0.5, 1.0], [1.0, 2.0, 3.0, 4.0, inf]]
    """
    import numpy as np

    fmr, fnmr, thresholds = np.frombuffer(_measure("det_curve", y_true, y_score, nan, ())).reshape(-1, 3).T.copy()
    return fmr, fnmr, thresholds


def _number(name: str, y_true: Any, y_score: Any, nan: Nan, parameters: Sequence[float] = ()) -> float:
    return float(struct.unpack("d", _measure(name, y_true, y_score, nan, parameters))[0])


def _measure(name: str, y_true: Any, y_score: Any, nan: Nan, parameters: Sequence[float]) -> bytes:
    import numpy as np

    (labels, label_index), (scores, score_index) = _column("y_true", y_true), _column("y_score", y_score)
    require_one_order(("y_true", label_index), ("y_score", score_index), True)
    if len(labels) != len(scores):
        raise ValueError(f"`y_true` has {len(labels)} values, but `y_score` has {len(scores)}")
    is_genuine = labels if labels.dtype.kind == "b" else _is_genuine(labels)
    if scores.dtype.kind not in "fiub":
        raise ValueError(f"`y_score` must hold numbers, not values of the type {scores.dtype}")
    is_single = scores.dtype.kind == "f" and scores.dtype.itemsize <= 4
    scores = scores.astype(np.float32 if is_single else np.float64, copy=not scores.flags.aligned)
    if nan == "failure":
        is_scored = ~np.isnan(scores)
        is_genuine, scores = is_genuine[is_scored], scores[is_scored]
    elif nan != "error":
        raise ValueError(f'`nan` must be "error" or "failure", not {nan!r}')

    try:
        if len(scores) < _FEW and name in ("eer", "fnmr_at_fmr", "tar_at_far", "threshold_at_fmr"):
            return _native.metric(None, name, is_genuine, scores, parameters)
        return with_workers(lambda workers: _native.metric(workers, name, is_genuine, scores, parameters))
    except ValueError:
        if count := np.isnan(scores).sum():
            raise ValueError(
                f"`y_score` has NaN for {count} of {len(scores)} scores, and leaving those out would flatter the "
                'system; if they are failures to acquire, add nan="failure"'
            ) from None
        raise


def _column(name: str, value: Any) -> tuple[Array, Any]:
    """The values, and their pandas index if they have one."""
    if are_batches(value, 1):
        table = concatenated([table_of(name, batch) for batch in value])
    else:
        table = table_of(name, value)
    array = table.columns[0][1]
    if len(table.columns) > 1 or array.size != len(array):
        raise ValueError(f"`{name}` must have one value for each trial, in one column")
    return array.reshape(-1), table.index


def _is_genuine(labels: Array) -> Array:
    if labels.dtype.kind in "fiu":
        is_genuine: Array = labels == 1
        if (is_genuine | (labels == 0)).all() or (is_genuine | (labels == -1)).all():
            return is_genuine
    raise ValueError(
        "`y_true` must hold 1 or True for genuine trials, and either 0 or -1 for impostors; "
        "it comes first, before the scores"
    )
