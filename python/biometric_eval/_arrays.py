"""Whatever NumPy can view, as contiguous arrays. NumPy is imported only once an array is given."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import numpy as np

Columns = list[tuple["str | None", "np.ndarray[Any, Any]"]]


def columns_of(name: str, value: Any) -> Columns:
    """One array, or the columns of a mapping, a data frame or a structured array."""
    if isinstance(value, Mapping):
        headings = list(value)
    elif hasattr(value, "columns"):
        headings = list(getattr(value, "column_names", value.columns))
    else:
        headings = list(getattr(getattr(value, "dtype", None), "names", None) or [])
    try:
        # Columns that are only numbered are those of a matrix.
        if not headings or (not isinstance(value, Mapping) and all(isinstance(each, int) for each in headings)):
            return [(None, as_array(value))]
        index = getattr(value, "index", None)
        has_names = getattr(getattr(index, "dtype", None), "kind", "i") in "OUT" and getattr(index, "nlevels", 1) == 1
        names = [(str(getattr(index, "name", None) or "name"), as_array(index))] if has_names else []
        return [*names, *((str(heading), as_array(value[heading])) for heading in headings)]
    except (TypeError, ValueError, RuntimeError) as error:
        raise ValueError(f"{name} cannot be read as an array: {error}") from None


def require_one_order(inputs: Mapping[str, Any]) -> None:
    """Rows pair by position, which is a mistake where pandas would pair them otherwise."""
    indexes = {name: value.index for name, value in inputs.items() if hasattr(value, "iloc")}
    first = next(iter(indexes), "")
    for name, index in indexes.items():
        if len(index) == len(indexes[first]) and not index.equals(indexes[first]) and index.isin(indexes[first]).all():
            raise ValueError(
                f"`{first}` and `{name}` have the same index in different orders; "
                "align them with reindex, or to pair them by position, give their values with to_numpy"
            )


def as_array(value: Any) -> np.ndarray[Any, Any]:
    """Copies only what is not contiguous, or not of a plain type."""
    import numpy as np

    if hasattr(value, "detach"):
        value = value.detach()
        if "bfloat16" in str(value.dtype):
            value = value.float()
    if isinstance(value, np.ndarray) and hasattr(value, "filled"):
        value = np.ma.filled(value.astype(float), np.nan)
    array = np.asarray(value)
    if array.ndim == 0:
        raise ValueError(f"it is one {type(value).__name__}")
    if array.dtype.kind in "OT":
        array = _of_objects(array)
    elif array.dtype.kind == "V" or (array.dtype.kind == "f" and array.dtype.itemsize > 8):
        array = array.astype(float)
    return np.ascontiguousarray(array)


def _of_objects(array: np.ndarray[Any, Any]) -> np.ndarray[Any, Any]:
    import numpy as np

    values = array.ravel().tolist()
    if any(isinstance(value, (list, np.ndarray)) for value in values):
        return np.stack([as_array(value) for value in values])
    missing = [value is None or type(value).__name__ == "NAType" or value != value for value in values]
    blank = "" if any(isinstance(value, str) for value in values) else np.nan
    plain = np.array([blank if is_missing else value for value, is_missing in zip(values, missing, strict=True)])
    return (plain.astype(str) if plain.dtype.kind == "O" else plain).reshape(array.shape)
