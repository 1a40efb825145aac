"""Exact metrics and publication plots for biometric experiments.

Each function is a command of `evaluate`, and takes that command's options as keywords; `options` lists them. An input
is a path, anything that NumPy can view, or a table: a data frame, or a dict of columns. The first input of a function
may also be a dict of systems. Bad input raises `ValueError`.

    report = biometric_eval.scores(scores, labels=labels)
    report["eer"]
"""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from ._arrays import require_one_order, require_plain_positions
from ._call import Call, Several, command_named, is_path, several
from ._native import __version__
from ._report import Curve, EvaluationWarning, MetricError, Report

__all__ = [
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
    "options",
    "scores",
]

Input: TypeAlias = Any
"""A path, an array, a column of a data frame, a tensor on the CPU, or a table."""

# The inputs whose rows pair with those of another by position.
_IN_ONE_ORDER = {
    "scores": ["labels"],
    "eval_scores": ["eval_labels"],
    "features": ["labels", "names", "cameras", "weights"],
    "probes": ["probe_labels", "probe_names", "probe_cameras"],
    "fitted": ["truth"],
    "embeddings": ["labels"],
}


def scores(
    scores: Input = None,
    labels: Input = None,
    *,
    eval_scores: Input = None,
    eval_labels: Input = None,
    genuine: Input = None,
    impostor: Input = None,
    **options: Any,
) -> Report:
    """Evaluates comparison scores: EER, FNMR at an FMR, AUC, Cllr, DCF, ranks and the benchmarks' metrics.

    `labels` has 1 or True for each genuine trial, or is a key with ids and groups. Scores that say their own classes,
    as a four-column file or a data frame with labels does, need none. `genuine` and `impostor` give the classes apart
    instead. The threshold is carried to `eval_scores`.
    """
    given = {"scores": scores, "genuine": genuine, "impostor": impostor, "eval_scores": eval_scores}
    if scores is None and genuine is None and eval_scores is None:
        raise ValueError("give `scores`, or `genuine` and `impostor`")
    return _report("scores", None, given, options | {"labels": labels, "eval_labels": eval_labels})


def collect(directories: str | os.PathLike[str] | Sequence[str | os.PathLike[str]], **options: Any) -> Report:
    """Ranks every experiment under result directories."""
    return _report("collect", "directories", {"directories": directories}, options)


def match(features: Input, labels: Input = None, *, probes: Input = None, **options: Any) -> Report:
    """Matches feature vectors, a row for each sample: ranks, mAP, and with `verify` or `trials`, all of `scores`."""
    given = {"features": features, "probes": probes}
    given |= {keyword: options.pop(keyword, None) for keyword in ("center", "cohort")}
    return _report("match", "features", given, options | {"labels": labels})


def detections(annotations: Input, detections: Input, **options: Any) -> Report:
    """Scores face detectors. In memory, boxes are a table of `image`, `left`, `top`, `right`, `bottom` and `score`."""
    return _report("detections", None, {"detections": detections}, options | {"annotations": annotations})


def landmarks(truth: Input, fitted: Input, **options: Any) -> Report:
    """Measures landmark fits. In memory, shapes are an array of faces × points × 2."""
    return _report("landmarks", None, {"fitted": fitted}, options | {"truth": truth})


def gestures(table: Input, **options: Any) -> Report:
    """Judges scores of gestures, from a table with a row for each gesture."""
    return _report("gestures", "table", {"table": Several([table])}, options)


def options(command: str) -> dict[str, str]:
    """The keywords of a function such as `"scores"`, each with what it does."""
    known = command_named(command)
    return {keyword: known.reword(flag.help) for keyword, flag in known.flags.items()}


def _report(command: str, positional: str | None, per_system: dict[str, Input], options: dict[str, Any]) -> Report:
    """`per_system` has the inputs of which each system has its own. The first that is given names the systems."""
    given = {keyword: value for keyword, value in per_system.items() if value is not None}
    if not given:
        raise ValueError(f"give `{next(iter(per_system))}`")
    main, first = next(iter(given.items()))
    names = list(first) if _is_systems(first) else None
    inputs = {}
    for keyword, value in given.items():
        if names is None or not _is_systems(value):
            inputs[keyword] = several(value, keyword)
        elif value.keys() == first.keys():
            inputs[keyword] = Several(value[name] for name in names)
        else:
            raise ValueError(f"`{keyword}` must have the same systems as `{main}`")
    _check_indexes(options | inputs)
    if names is None and len(inputs[main]) == 1 and not is_path(inputs[main][0]) and not options.get("score_columns"):
        names = [main]
    if options.get("legends") is None:
        options["legends"] = names

    figures = options.pop("figures", None) or []
    figures = ["all"] if figures is True else [figures] if isinstance(figures, str) else list(figures)
    own = inputs.pop(positional) if positional else Several()
    return Report(Call(command, (positional or "", own), options | inputs), figures)


def _check_indexes(given: Mapping[str, Any]) -> None:
    """Refuses pandas objects whose index says otherwise than their order does."""
    for keyword, companions in _IN_ONE_ORDER.items():
        for value in several(given.get(keyword), keyword):
            for companion in companions:
                require_one_order((keyword, value), (companion, given.get(companion)))
    for keyword, names in [("features", "names"), ("probes", "probe_names")]:
        if given.get("trials") is not None and given.get(names) is None:
            for value in several(given.get(keyword), keyword):
                require_plain_positions(keyword, value)


def _is_systems(value: Input) -> bool:
    """A dict with a column of scores, labels or images is one table."""
    return isinstance(value, Mapping) and not any(str(key).lower() in ("score", "label", "image") for key in value)
