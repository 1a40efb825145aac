"""What the functions of the commands have in common."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from typing import Any, ParamSpec

from ._call import Call, unknown_keyword
from ._inputs import arranged, asked_metrics
from ._report import Report

P = ParamSpec("P")


def suggesting_keywords(function: Callable[P, Report]) -> Callable[P, Report]:
    """Answers an unknown keyword with the nearest one that is known."""

    @functools.wraps(function)
    def checked(*arguments: P.args, **keywords: P.kwargs) -> Report:
        # `lambda` is a word of Python's own, but can come in a dict.
        if "lambda" in keywords:
            keywords["lambda_"] = keywords.pop("lambda")
        for name in keywords.keys() - _parameters(function):
            raise unknown_keyword(name, _parameters(function))
        return function(*arguments, **keywords)

    return checked


@functools.cache
def _parameters(function: Callable[..., Report]) -> frozenset[str]:
    return frozenset(inspect.signature(function).parameters)


def evaluate(command: str, keywords: dict[str, Any]) -> Report:
    options = {name: value for name, value in keywords.items() if value is not None}
    figures, nan = options.pop("figures", []), options.pop("nan", "error")
    if nan not in ("error", "failure"):
        raise ValueError(f'`nan` must be "error" or "failure", not {nan!r}')
    if command == "scores" and not options.keys() & {"scores", "genuine", "impostor", "eval_scores"}:
        raise ValueError("give `scores`, or `genuine` and `impostor`")
    figures = ["all"] if figures is True else [figures] if isinstance(figures, str) else list(figures or [])
    call = Call(command, arranged(command, options), nan == "failure")
    return Report(call, [figure.replace("_", "-") for figure in figures], asked_metrics(options))
