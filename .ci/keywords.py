"""Writes python/biometric_eval/_functions.py from the options that the installed package declares.

python .ci/keywords.py | ruff format - > python/biometric_eval/_functions.py
"""

import textwrap

from biometric_eval._call import Keyword, function_named

HEAD = '''"""The commands as functions. `.ci/keywords.py` writes this file from the declarations of the options."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from typing import Any, Literal, SupportsFloat, TypeAlias

from ._evaluate import evaluate, suggesting_keywords
from ._report import Report

Input: TypeAlias = Any
"""A path, an array, a column of a data frame, a tensor, a table, or a list of batches."""
Path: TypeAlias = str | os.PathLike[str]
Amount: TypeAlias = SupportsFloat | str
"""A number, or a text such as "0.1%"."""
Texts: TypeAlias = str | float | Iterable[Any]
"""One value, a list of them, or a dict for pairs such as COLUMN=VALUE."""
'''

# Each function's positional parameters, how many of those it requires, and what it does.
FUNCTIONS = {
    "scores": (
        ["scores", "labels"],
        0,
        "Evaluates comparison scores: EER, FNMR at an FMR, AUC, Cllr, DCF, ranks and the benchmarks' metrics.",
    ),
    "collect": (["directories"], 1, "Ranks every experiment under result directories."),
    "match": (
        ["features", "labels"],
        1,
        "Matches feature vectors: ranks, mAP, and with `verify` or `trials`, all the metrics of `scores`.",
    ),
    "detections": (["annotations", "detections"], 0, "Scores face detectors: AP, precision, recall and FDDB's curves."),
    "landmarks": (["truth", "fitted"], 2, "Measures landmark fits: NME, AUC and the failure rate."),
    "gestures": (["table"], 1, "Judges scores of gestures, from a table with a row for each gesture."),
}

# The command's help speaks of files where these also take arrays.
HELP = {
    "scores": {
        "scores": "The scores, a table of trials, or a dict of systems. They set the threshold",
        "labels": "1 or True for each genuine trial, or a key with ids and groups. A table of trials needs none",
        "eval_labels": "The labels of `eval_scores`",
        "genuine": "The genuine scores, in place of `scores` and `labels`",
        "group_by": "Also give results for each group: an array with the group of each trial, or names of columns",
    },
    "match": {"features": "A row for each sample, or a dict of systems", "labels": "The identity of each row"},
    "detections": {
        "annotations": "The true faces: a path, or a table of `image`, `left`, `top`, `right` and `bottom`",
        "detections": "The detections, which also have a `score`, or a dict of systems",
    },
    "landmarks": {"truth": "The true shapes: a path, or an array of faces × points × 2"},
}

# The parameters that only Python has: the functions that take each, its type and default, and its help.
OWN = {
    "model_subjects": (
        ["scores"],
        "Input = None",
        "The subject of each trial's model, as an array or a heading, for intervals",
    ),
    "probe_subjects": (["scores"], "Input = None", "The subject of each trial's probe"),
    "nan": (
        ["scores", "landmarks"],
        'Literal["error", "failure"] = "error"',
        "Whether NaN in memory is an error, or a failure to acquire",
    ),
    "figures": (
        list(FUNCTIONS),
        "bool | str | Iterable[str] | None = None",
        "Make these figures now, or with True all that suit, and not when they are first wanted",
    ),
}


def annotation(keyword: Keyword) -> str:
    if keyword.kind == "data":
        return "Input"
    if keyword.kind == "bool":
        return 'bool | Literal["yes", "no"]' if keyword.value_name else "bool"
    if keyword.choices:
        spellings = dict.fromkeys([*keyword.choices, *map(str.lower, keyword.choices)])
        numbers = [choice for choice in spellings if choice.isdigit()]
        item = "Literal[" + ", ".join([*(f'"{choice}"' for choice in spellings), *numbers]) + "]"
    elif keyword.kind != "text":
        is_size = keyword.value_name == "SIZE" and keyword.kind == "int"
        item = "int | str" if is_size else {"int": "int", "float": "Amount", "path": "Path"}[keyword.kind]
    elif keyword.value_name == "REGEX":
        item = "str | re.Pattern[str]"
    elif keyword.is_list or keyword.value_name not in ("TEXT", "NAME", "METRIC", "PATTERN"):
        return "Texts"
    else:
        item = "str"
    return ("bool | " if keyword.when_true else "") + (f"{item} | Iterable[{item}]" if keyword.is_list else item)


def source_of(command: str) -> str:
    positional, required, summary = FUNCTIONS[command]
    function = function_named(command)
    declarations, helps = {}, {}
    for name, keyword in function.keywords.items():
        kind = annotation(keyword)
        optional = {"Input": "Input = None", "bool": "bool = False"}.get(kind, f"{kind} | None = None")
        declarations[name] = kind if name in positional[:required] else optional
        helps[name] = HELP.get(command, {}).get(name) or function.native.respell(keyword.help)
    for name, (commands, declaration, help) in OWN.items():
        if command in commands:
            declarations[name], helps[name] = declaration, help

    names = [*positional, *(name for name in declarations if name not in positional)]
    parameters = [f"    {name}: {declarations[name]}," for name in names]
    parameters.insert(len(positional), "    *,")
    entries = (f"{name}: {helps[name].replace(' (repeatable)', '')}".replace("\\", "\\\\") for name in names)
    lines = [textwrap.fill(entry, 120, initial_indent=" " * 8, subsequent_indent=" " * 12) for entry in entries]
    return "\n".join(
        [
            *["@suggesting_keywords", f"def {command}(", *parameters, ") -> Report:"],
            *[f'    """{summary}', "", "    Args:", *lines, '    """'],
            f'    return evaluate("{command}", locals())\n',
        ]
    )


if __name__ == "__main__":
    print("\n\n".join([HEAD, *map(source_of, FUNCTIONS)]), end="")
