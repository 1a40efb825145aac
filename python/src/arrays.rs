//! NumPy's arrays, read where they are.

use std::sync::Arc;

use biometric_eval::RawArray;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

struct Borrowed {
    /// While this is held, NumPy neither frees nor resizes the values.
    _array: Py<PyAny>,
    address: usize,
    length: usize,
}

impl AsRef<[u8]> for Borrowed {
    fn as_ref(&self) -> &[u8] {
        if self.length == 0 {
            return &[];
        }
        // SAFETY: the array is contiguous, has so many bytes at this address, and is kept alive. As
        // with NumPy's own functions, no other thread may write to it during the call.
        unsafe { std::slice::from_raw_parts(self.address as *const u8, self.length) }
    }
}

/// The stable ABI has no buffer protocol before Python 3.11, so this uses NumPy's own interface.
pub fn borrow(heading: Option<String>, array: &Bound<PyAny>) -> PyResult<RawArray> {
    let interface = array.getattr("__array_interface__")?;
    if !interface.get_item("strides")?.is_none() {
        return Err(PyValueError::new_err("the array is not contiguous"));
    }
    let borrowed = Borrowed {
        _array: array.clone().unbind(),
        address: interface.get_item("data")?.get_item(0)?.extract()?,
        length: array.getattr("nbytes")?.extract()?,
    };
    Ok(RawArray {
        heading,
        dtype: interface.get_item("typestr")?.extract()?,
        shape: interface.get_item("shape")?.extract()?,
        bytes: Arc::new(borrowed),
    })
}
