"""An input in memory: one array, or the columns of a table, with the index that pandas gave it."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ._arrays import Array, as_array


@dataclass(frozen=True)
class Table:
    name: str
    """What messages call it."""
    columns: Sequence[tuple[str | None, Array]]
    """One array without a heading, or columns with a heading each."""
    index: Any = None

    @property
    def is_array(self) -> bool:
        return self.columns[0][0] is None

    @property
    def is_list(self) -> bool:
        return self.is_array and self.columns[0][1].size == len(self)

    def __len__(self) -> int:
        return len(self.columns[0][1])

    def headings(self) -> list[str]:
        return [heading for heading, _ in self.columns if heading is not None]

    def with_columns(self, own_heading: str, more: Sequence[tuple[str, Array]]) -> Table:
        """Puts `more` first. An array that has no heading gets `own_heading`."""
        if not more:
            return self
        own = [(own_heading, self.columns[0][1])] if self.is_array else self.columns
        return replace(self, columns=[*more, *own])

    def index_levels(self) -> list[tuple[str, Any]]:
        """The levels of the index that are ids, since they hold texts or have names, each with a heading."""
        levels = [] if self.index is None else [self.index.get_level_values(n) for n in range(self.index.nlevels)]
        ids = [level for level in levels if level.name is not None or is_text(level)]
        unnamed = ["model", "probe"] if len(ids) == 2 else ["name"] * len(ids)
        headed = [
            (usual if level.name is None else str(level.name), level) for level, usual in zip(ids, unnamed, strict=True)
        ]
        return [(heading, level) for heading, level in headed if heading not in self.headings()]

    def with_index(self, own_heading: str) -> Table:
        """Makes columns of the ids in the index."""
        return self.with_columns(own_heading, [(heading, as_array(level)) for heading, level in self.index_levels()])

    def fingerprint(self) -> list[bytes]:
        """A thousand of each array's values. That is quick, and shows an array that has been used again."""
        return [array.reshape(-1)[:: array.size // 1000 + 1].tobytes() for _, array in self.columns]


def is_text(index: Any) -> bool:
    return index.nlevels == 1 and index.dtype.kind in "OUT"


def table_of(
    name: str, value: Any, is_needed: Callable[[str], bool] = lambda _: True, has_matrix: bool = False
) -> Table:
    """A column of dates, or one of ragged lists, is left out unless it `is_needed`.

    In a table that `has_matrix`, such as one of vectors, the ragged lists may be that, unless another column is.
    """
    if hasattr(value, "collect_schema") and not hasattr(value, "shape"):
        raise ValueError(f"{name} is a lazy frame; call its `collect` first")
    if isinstance(value, Mapping):
        headings = list(value)
    elif hasattr(value, "columns"):
        headings = list(getattr(value, "column_names", value.columns))
    else:
        headings = list(getattr(getattr(value, "dtype", None), "names", None) or [])
    index = value.index if hasattr(value, "iloc") else None
    # Columns that are only numbered are those of a matrix.
    if not headings or (not isinstance(value, Mapping) and all(isinstance(each, int) for each in headings)):
        return Table(name, [(None, _array_of(name, value))], index)

    columns, errors = [], []
    for heading in headings:
        column, is_optional = value[heading], not is_needed(str(heading))
        if is_optional and str(getattr(column, "dtype", "")).lower().startswith(("date", "time", "duration", "period")):
            continue
        try:
            columns.append((str(heading), _array_of(f"{name}[{heading!r}]", column)))
        except ValueError as error:
            if not is_optional:
                raise
            errors.append(error)
    if errors and has_matrix and all(array.ndim == 1 for _, array in columns):
        raise errors[0]
    if not columns:
        raise ValueError(f"{name} has no column that can be read as an array")
    if isinstance(value, Mapping):
        series = [(f"{name}[{key!r}]", each.index) for key, each in value.items() if hasattr(each, "iloc")]
        for first, second in itertools.pairwise(series):
            require_one_order(first, second, True)
        index = series[0][1] if series else None
    return Table(name, columns, index)


def concatenated(batches: Sequence[Table]) -> Table:
    import numpy as np

    first = batches[0]
    if any(batch.headings() != first.headings() for batch in batches):
        raise ValueError(f"the batches of {first.name} have different columns")
    try:
        columns = [
            (heading, np.concatenate([batch.columns[place][1] for batch in batches]))
            for place, (heading, _) in enumerate(first.columns)
        ]
    except ValueError as error:
        raise ValueError(f"the batches of {first.name} cannot be joined into one array: {error}") from None
    has_index = all(batch.index is not None for batch in batches)
    return Table(first.name, columns, first.index.append([batch.index for batch in batches[1:]]) if has_index else None)


def require_one_order(first: tuple[str, Any], second: tuple[str, Any], is_column: bool) -> None:
    """Rows pair by position, which is a mistake where pandas would pair them otherwise.

    Each side is a name and an index, if it has one. Unless one `is_column`, they may be joined by ids of their own,
    and their indexes overlap by chance.
    """
    (name, ours), (other_name, theirs) = first, second
    if ours is None or theirs is None or len(ours) != len(theirs) or ours.equals(theirs):
        return
    is_shared = theirs.isin(ours) if ours.nlevels == theirs.nlevels else None
    if is_shared is not None and (is_shared.all() or (is_shared.any() and is_column)):
        raise ValueError(
            f"`{name}` and `{other_name}` have their index in different orders; "
            "align them with reindex, or to pair them by position, give their values with to_numpy"
        )


def _array_of(name: str, value: Any) -> Array:
    try:
        return as_array(value)
    except (TypeError, ValueError, RuntimeError) as error:
        raise ValueError(f"{name} cannot be read as an array: {error}") from None
