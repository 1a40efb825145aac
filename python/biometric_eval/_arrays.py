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
        index = getattr(value, "index", None)
        has_names = getattr(getattr(index, "dtype", None), "kind", "i") in "OUT" and getattr(index, "nlevels", 1) == 1
        # Columns that are only numbered are those of a matrix, but vectors keep their names.
        is_numbered = not isinstance(value, Mapping) and all(isinstance(each, int) for each in headings)
        if not headings or (is_numbered and not (has_names and name in ("features", "probes"))):
            return [(None, as_array(value))]
        names = [(str(getattr(index, "name", None) or "name"), as_array(index))] if has_names else []
        return [*names, *((str(heading), as_array(value[heading])) for heading in headings)]
    except (TypeError, ValueError, RuntimeError) as error:
        raise ValueError(f"{name} cannot be read as an array: {error}") from None


def require_one_order(first: tuple[str, Any], second: tuple[str, Any]) -> None:
    """Rows pair by position, which is a mistake where pandas would pair them otherwise. Each input has its keyword."""
    (name, ours), (other_name, theirs) = first, second
    if not (hasattr(ours, "iloc") and hasattr(theirs, "iloc")):
        return
    if len(ours) != len(theirs) or ours.index.equals(theirs.index):
        return
    is_shared = theirs.index.isin(ours.index)
    # Two tables may be joined by ids of their own, and their indexes overlap by chance.
    if is_shared.all() or (is_shared.any() and 1 in (ours.ndim, theirs.ndim)):
        raise ValueError(
            f"`{name}` and `{other_name}` have their index in different orders; "
            "align them with reindex, or to pair them by position, give their values with to_numpy"
        )


def require_plain_positions(name: str, vectors: Any) -> None:
    """Lists call vectors that have no names by their positions, which an index of other numbers would belie."""
    if not hasattr(vectors, "iloc") or vectors.ndim != 2 or vectors.index.dtype.kind not in "iu":
        return
    if all(dtype.kind == "f" for dtype in vectors.dtypes) and list(vectors.index) != list(range(len(vectors))):
        raise ValueError(
            f"the index of `{name}` is not 0, 1, 2 and so on; "
            "give it as the names, or to call the rows by position, give the values with to_numpy"
        )


def fingerprint(columns: Columns) -> list[bytes]:
    """A thousand of each array's values. That is quick, and shows an array that has been used again."""
    return [array.reshape(-1)[:: array.size // 1000 + 1].tobytes() for _, array in columns]


def as_array(value: Any) -> np.ndarray[Any, Any]:
    """Copies only what is not contiguous, or not of a plain type."""
    import numpy as np

    if hasattr(value, "detach"):
        value = value.detach()
        if "bfloat16" in str(value.dtype):
            value = value.float()
    if isinstance(value, np.ndarray) and hasattr(value, "filled"):
        is_text = value.dtype.kind in "OSUT"
        value = np.ma.filled(value, "") if is_text else np.ma.filled(value.astype(float), np.nan)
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
