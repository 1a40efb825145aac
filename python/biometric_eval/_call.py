"""Keywords as the arguments of a command, and that command's messages in terms of keywords."""

from __future__ import annotations

import functools
import os
import re
import time
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from . import _native
from ._arrays import Columns, columns_of, fingerprint

T = TypeVar("T")

# The keywords that are not their options' own names.
RENAMED = {
    "scores": {
        "dev-files": "scores",
        "dev-keys": "labels",
        "eval-files": "eval_scores",
        "eval-keys": "eval_labels",
        "genuine-files": "genuine",
        "impostor-files": "impostor",
    },
    "collect": {"dev-keys": "labels", "eval-keys": "eval_labels"},
}
# These concern a terminal.
NOT_OFFERED = {"format", "verbose", "directory"}
# A later run for more figures or metrics must not write these again.
EXPORTS = {"write_scores", "write_eval_scores", "top_matches", "per_face", "write_image_sizes", "roc_prefix"}
FIGURES = {"roc", "det", "cmc", "epc", "hist", "ape", "edc", "open_set", "pr", "draw", "ced", "per_point", "plot"}
OUTPUTS = EXPORTS | FIGURES | {"report", "curves"}

# A line that answers a question, such as "  --columns score=2 --header no", and one option of it.
ANSWER = re.compile(r"(?m)^  --(?!.*<[A-Z]).*$")
OPTION_OF_ANSWER = re.compile(r"--([a-z-]+)(?: (?!--)('[^']*'|\S+))?")
# A flag in a sentence, such as "--distance" or "'--rank <K>...'".
FLAG = re.compile(r"(?<![\w`-])'?--([a-z][a-z-]*)(?: \[?<[^>]*>\]?(?:\.\.\.)?'?|'(?!\w))?")
CHANGED = (
    "the inputs have changed since this report was made; give copies of them, "
    "or ask for all that you need at once, with `metrics` and `figures`"
)


class Flag:
    def __init__(self, name: str, value_name: str, is_switch: bool, repeats: bool, help: str) -> None:
        self.name, self.is_switch, self.repeats, self.help = name, is_switch, repeats, help
        self.takes_value, self.takes_file = bool(value_name), value_name in ("FILE", "PATH")


class Command:
    def __init__(self, name: str) -> None:
        self.native = _native.Command(name)
        flags = [Flag(*facts) for facts in self.native.flags() if facts[0] not in NOT_OFFERED]
        self.keywords = {flag.name: RENAMED.get(name, {}).get(flag.name, flag.name.replace("-", "_")) for flag in flags}
        self.flags = {self.keywords[flag.name]: flag for flag in flags}

    def flag(self, keyword: str) -> Flag:
        # `lambda` is a word of Python's own.
        flag = self.flags.get(keyword.removesuffix("_"))
        if flag is None:
            import difflib

            renamed = self.keywords.get(keyword.replace("_", "-"))
            like = [renamed] if renamed else difflib.get_close_matches(keyword, self.flags, 1)
            raise TypeError(f"there is no option {keyword!r}" + (f"; did you mean {like[0]!r}?" if like else ""))
        return flag

    def reword(self, message: str) -> str:
        """Spells the flags in a message as keywords."""

        def of_answer(line: re.Match[str]) -> str:
            spelled = []
            for name, text in OPTION_OF_ANSWER.findall(line[0]):
                value = text.strip("'") if text else True
                spelled.append(f"{self.keywords.get(name, name)}={value!r}")
            return "  " + ", ".join(spelled)

        def of_flag(found: re.Match[str]) -> str:
            if found[1] not in self.keywords:
                return found[0]
            keyword = self.keywords[found[1]]
            return f"`{keyword}`" if self.flags[keyword].takes_value else f"`{keyword}=True`"

        message = ANSWER.sub(of_answer, message).replace("to the command", "to the call")
        return FLAG.sub(of_flag, message)


command_named = functools.cache(Command)


def is_path(value: object) -> bool:
    return isinstance(value, (str, os.PathLike))


class Several(list[Any]):
    """An input for each system, as against the values of one array."""


def several(value: Any, keyword: str) -> Several:
    """A list is of files only if it has path objects, or as the main input, texts. Other texts are labels."""
    if isinstance(value, Several):
        return value
    if isinstance(value, (list, tuple)) and value:
        if all(isinstance(each, os.PathLike) for each in value):
            return Several(value)
        if isinstance(value[0], str) and not keyword.endswith(("labels", "names", "cameras", "subjects")):
            return Several(value)
    return Several([value])


class Call:
    """A command with its inputs and options, which can be run again."""

    def __init__(self, name: str, positional: tuple[str, Several], options: Mapping[str, Any]) -> None:
        self.command = command_named(name)
        self.arrays: dict[str, Columns] = {}
        self.fingerprints: dict[str, list[bytes]] = {}
        self.threads = options.get("threads") or 0
        self.options = {keyword: self.spell(keyword, value) for keyword, value in options.items() if value is not None}
        self.positional = [self.file(positional[0], value) for value in positional[1]]

    def file(self, keyword: str, value: Any) -> str:
        if is_path(value):
            return str(os.fsdecode(value))
        name, number = f"<{keyword}>", 1
        while name in self.arrays:
            number += 1
            name = f"<{keyword} {number}>"
        self.arrays[name] = columns_of(keyword, value)
        self.fingerprints[name] = fingerprint(self.arrays[name])
        return name

    def evaluate_again(self, more: Mapping[str, Any], figures: Iterable[str]) -> _native.Outcome:
        """With more options or figures, and without the outputs."""
        if any(fingerprint(columns) != self.fingerprints[name] for name, columns in self.arrays.items()):
            raise ValueError(CHANGED)
        return self.evaluate(self.arguments(False, more), figures)

    def spell(self, keyword: str, value: Any) -> list[str]:
        flag = self.command.flag(keyword)
        is_bool = type(value).__name__ in ("bool", "bool_")
        if flag.is_switch and (is_bool or not flag.takes_value):
            if value not in (True, False):
                raise TypeError(f"`{keyword}` must be True or False, not {value!r}")
            return [f"--{flag.name}"] if value else []
        if flag.takes_file:
            texts = [self.file(keyword, each) for each in several(value, keyword)]
        elif is_bool:
            texts = ["yes" if value else "no"]
        elif isinstance(value, Mapping):
            texts = [f"{key}={text}" for key, values in value.items() for text in _texts(values)]
        else:
            texts = _texts(value)
        return [f"--{flag.name}={text}" for text in (texts if flag.repeats else [",".join(texts)])]

    def arguments(self, has_outputs: bool, more: Mapping[str, Any]) -> list[str]:
        options = {key: texts for key, texts in self.options.items() if has_outputs or key not in OUTPUTS}
        options |= {keyword: self.spell(keyword, value) for keyword, value in more.items() if value is not None}
        return [*(text for texts in options.values() for text in texts), "--", *self.positional]

    def evaluate(self, arguments: list[str], figures: Iterable[str]) -> _native.Outcome:
        arrays, memory = list(self.arrays.items()), _usual_memory(int(time.monotonic()))
        return self._run(lambda workers: self.command.native.evaluate(workers, arguments, arrays, [*figures], memory))

    def write(self, arguments: list[str], outcome: _native.Outcome) -> str | None:
        return self._run(lambda workers: self.command.native.write(workers, arguments, outcome))

    def _run(self, work: Callable[[_native.Workers], T]) -> T:
        if not isinstance(self.threads, int) or not 0 <= self.threads <= 1024:
            raise ValueError("`threads` must be a whole number from 1 to 1024")
        # A forked process has none of its parent's threads.
        idle = _idle_workers(os.getpid(), self.threads)
        try:
            workers = idle.pop()
        except IndexError:
            workers = _native.Workers(self.threads)
        try:
            result = work(workers)
        except ValueError as error:
            raise ValueError(self.command.reword(str(error))) from None
        idle.append(workers)
        return result


def _texts(value: Any) -> list[str]:
    value = value.tolist() if hasattr(value, "tolist") else value
    values = value if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    return [each.pattern if isinstance(each, re.Pattern) else str(each) for each in values]


@functools.cache
def _idle_workers(process: int, threads: int) -> list[_native.Workers]:
    return []


@functools.lru_cache(maxsize=1)
def _usual_memory(second: int) -> int:
    """It takes longer to find out than a small evaluation does, so it is kept for a second."""
    return _native.usual_memory()
