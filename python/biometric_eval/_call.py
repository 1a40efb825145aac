"""A call of a command: its keywords, in the form that the native half sets the options from."""

from __future__ import annotations

import functools
import os
import re
import time
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from . import _native
from ._tables import Table
from ._workers import with_workers

if TYPE_CHECKING:
    from ._native import _Argument

CHANGED = (
    "the inputs have changed since this report was made; give copies of them, "
    "or ask for all that you need at once, with `metrics` and `figures`"
)


class Keyword(NamedTuple):
    """An option, as the command declares it."""

    name: str
    kind: str
    is_list: bool
    when_true: str | None
    choices: list[str]
    value_name: str
    help: str


class Function:
    def __init__(self, name: str) -> None:
        self.native = _native.Function(name)
        self.keywords = {facts["name"]: Keyword(**facts) for facts in self.native.keywords()}


function_named = functools.cache(Function)


class Call:
    """A command with its inputs and options, which can be run again."""

    def __init__(self, name: str, options: Mapping[str, Any], nan_is_failure: bool) -> None:
        """The value of a keyword for data is a list of paths and tables."""
        self.function, self._nan_is_failure = function_named(name), nan_is_failure
        self.arguments = self._arguments(options)
        self.threads = options.get("threads") or 0
        if not isinstance(self.threads, int) or not 0 <= self.threads <= 1024:
            raise ValueError("`threads` must be a whole number from 1 to 1024")
        inputs = (value for keyword, value in options.items() if self.function.keywords[keyword].kind == "data")
        self._tables = [(each, each.fingerprint()) for value in inputs for each in value if isinstance(each, Table)]

    def evaluate(self, figures: Iterable[str]) -> _native.Outcome:
        return self._evaluate(self.arguments, figures, True)

    def evaluate_again(self, more: Mapping[str, Any], figures: Iterable[str]) -> _native.Outcome:
        """With more options or figures, and without writing the files again."""
        if any(table.fingerprint() != before for table, before in self._tables):
            raise ValueError(CHANGED)
        return self._evaluate(self.arguments | self._arguments(more), figures, False)

    def save(
        self, outcome: _native.Outcome, path: str | os.PathLike[str], figure: str | None, look: Mapping[str, Any]
    ) -> str | None:
        """Gives any note on the drawing."""
        arguments, save = list(self._arguments(look).items()), self.function.native.save
        return with_workers(lambda workers: save(workers, outcome, path, figure, arguments), self.threads)

    def _evaluate(self, given: dict[str, list[_Argument]], figures: Iterable[str], writes: bool) -> _native.Outcome:
        call, memory = self.function.native.call, _usual_memory(int(time.monotonic()))
        return with_workers(lambda workers: call(workers, [*given.items()], [*figures], writes, memory), self.threads)

    def _arguments(self, options: Mapping[str, Any]) -> dict[str, list[_Argument]]:
        arguments = {}
        for name, value in options.items():
            if name not in self.function.keywords:
                raise unknown_keyword(name, self.function.keywords)
            if value is not None and (values := self._values(self.function.keywords[name], value)):
                arguments[name] = values
        return arguments

    def _values(self, keyword: Keyword, value: Any) -> list[_Argument]:
        if keyword.kind == "data":
            return [
                (each.name, each.columns, self._nan_is_failure) if isinstance(each, Table) else os.fsdecode(each)
                for each in value
            ]
        is_bool = type(value).__name__ in ("bool", "bool_")
        if keyword.kind == "bool" and not keyword.value_name:
            if value not in (True, False):
                raise TypeError(f"`{keyword.name}` must be True or False, not {value!r}")
            return ["yes"] if value else []
        if keyword.when_true and is_bool:
            return [keyword.when_true] if value else []
        texts = _pairs(keyword, value) if isinstance(value, Mapping) else texts_of(value)
        return [*texts] if keyword.is_list else [",".join(texts)]


def unknown_keyword(name: str, known: Iterable[str]) -> TypeError:
    import difflib

    like = difflib.get_close_matches(name.replace("dev_keys", "labels").replace("keys", "labels"), list(known), 1)
    return TypeError(f"there is no option {name!r}" + (f"; did you mean {like[0]!r}?" if like else ""))


def texts_of(value: Any) -> list[str]:
    """One value or several. None is an empty text, as for an open end of `xlim`."""
    value = value.tolist() if hasattr(value, "tolist") else value
    values = value if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    plain = (each.pattern if isinstance(each, re.Pattern) else "" if each is None else each for each in values)
    return [os.fsdecode(each) if isinstance(each, os.PathLike) else str(each) for each in plain]


def _pairs(keyword: Keyword, mapping: Mapping[Any, Any]) -> list[str]:
    pairs: list[str] = []
    for key, values in mapping.items():
        if not (texts := texts_of(values)):
            raise ValueError(f"`{keyword.name}` has no value for {key!r}; give at least one, or leave it out")
        # The edges of `bins` are one value together, whereas each value of `where` is a condition.
        is_one = keyword.is_list and keyword.value_name.startswith("COLUMN") and keyword.value_name.endswith(",...")
        pairs += (f"{key}={text}" for text in ([",".join(texts)] if is_one else texts))
    return pairs


@functools.lru_cache(maxsize=1)
def _usual_memory(second: int) -> int:
    """It takes longer to find out than a small evaluation does, so it is kept for a second."""
    return _native.usual_memory()
