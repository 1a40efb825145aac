"""Whatever NumPy can view, as contiguous arrays. NumPy is imported only once an array is given."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    import numpy as np

Array: TypeAlias = "np.ndarray[Any, Any]"


def as_array(value: Any) -> Array:
    """Copies only what is not contiguous, or not of a plain type."""
    import numpy as np

    if hasattr(value, "detach"):
        value = value.detach()
        value = value.cpu() if hasattr(value, "cpu") else value
        if "bfloat16" in str(value.dtype):
            value = value.float()
    elif isinstance(value, (list, tuple)) and value and hasattr(value[0], "detach"):
        value = [as_array(each[None])[0] for each in value]
    if isinstance(value, np.ndarray) and hasattr(value, "filled"):
        is_text = value.dtype.kind in "OSUT"
        value = np.ma.filled(value, "") if is_text else np.ma.filled(value.astype(float), np.nan)
    array = np.asarray(value)
    if array.ndim == 0:
        raise ValueError(f"it is one {type(value).__name__}")
    if array.dtype.kind in "OT":
        array = _of_objects(array)
    elif array.dtype.kind in "Mm":
        array = _of_times(array)
    elif array.dtype.kind == "V" or (array.dtype.kind == "f" and array.dtype.itemsize > 8):
        array = array.astype(float)
    return np.ascontiguousarray(array)


def are_batches(value: Any, sides: int) -> bool:
    """Whether `value` is a list of parts to be joined end to end, where the whole has so many `sides`."""
    if not isinstance(value, (list, tuple)) or not value:
        return False
    if isinstance(value[0], (list, tuple)):
        # Lists of one length are the rows of a table.
        lengths = {len(each) if isinstance(each, (list, tuple)) else -1 for each in value}
        return sides == 1 and len(lengths) > 1 and -1 not in lengths
    return len(getattr(value[0], "shape", ())) >= sides


def _of_objects(array: Array) -> Array:
    import numpy as np

    values = array.ravel().tolist()
    if any(isinstance(value, (list, np.ndarray)) for value in values):
        return np.stack([as_array(value) for value in values])
    missing = [value is None or type(value).__name__ == "NAType" or value != value for value in values]
    blank = "" if any(isinstance(value, str) for value in values) else np.nan
    plain = np.array([blank if is_missing else value for value, is_missing in zip(values, missing, strict=True)])
    return (plain.astype(str) if plain.dtype.kind == "O" else plain).reshape(array.shape)


def _of_times(array: Array) -> Array:
    """Dates become texts such as 2020-01-31, and durations become seconds."""
    import numpy as np

    if array.dtype.kind == "m":
        return np.asarray(array / np.timedelta64(1, "s"))
    return np.where(np.isnat(array), "", np.datetime_as_string(array, unit="auto"))
