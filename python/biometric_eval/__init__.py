"""Exact metrics and publication plots for biometric experiments.

For one number, as in a training loop, use the functions of `metrics`:

    biometric_eval.metrics.eer(y_true, y_score)

For a report with intervals, groups, checks and figures, each command of `evaluate` is a function here, and its options
are keywords. An input is a path, anything that NumPy can view, or a table: a data frame, or a dict of columns. The
first input of a function may also be a dict of systems. Bad input raises `ValueError`.

    report = biometric_eval.scores(y_score, labels=y_true)
    report["eer"]
"""

from __future__ import annotations

from . import metrics
from ._call import function_named
from ._candidates import Candidates
from ._functions import collect, detections, gestures, landmarks, match, scores
from ._native import __version__
from ._report import Curve, EvaluationWarning, MetricError, Report

__all__ = [
    "Candidates",
    "Curve",
    "EvaluationWarning",
    "MetricError",
    "Report",
    "__version__",
    "collect",
    "detections",
    "gestures",
    "landmarks",
    "match",
    "metrics",
    "options",
    "scores",
]


def options(command: str) -> dict[str, str]:
    """The keywords of a function such as `"scores"`, each with what it does."""
    function = function_named(command)
    return {name: function.native.respell(keyword.help) for name, keyword in function.keywords.items()}
