//! Arrays that the caller holds, as NumPy lays them out.

use std::fmt;
use std::sync::Arc;

/// One array, or the columns of a table.
#[derive(Clone, Debug, PartialEq)]
pub struct Arrays {
    /// What messages call them.
    pub name: String,
    /// One array without a heading, or the columns of a table with a heading each.
    pub columns: Vec<RawArray>,
    /// Whether a score or a landmark fit of NaN is a failure to acquire. Otherwise it is an error,
    /// since in memory it more often comes from a network that has diverged.
    pub nan_is_failure: bool,
}

impl Arrays {
    pub(crate) fn is_table(&self) -> bool {
        self.columns.iter().any(|column| column.heading.is_some())
    }
}

/// The bytes of an array, with its type and its shape.
#[derive(Clone)]
pub struct RawArray {
    /// Its heading, if it is a column of a table.
    pub heading: Option<String>,
    /// The type of its values as NumPy writes it, such as `<f4`.
    pub dtype: String,
    /// The length of each axis.
    pub shape: Vec<usize>,
    /// The values, with the last index running fastest.
    pub bytes: Arc<dyn AsRef<[u8]> + Send + Sync>,
}

/// Two arrays are equal if they are views of the same memory. The values are not compared.
impl PartialEq for RawArray {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.bytes, &other.bytes)
            && (&self.heading, &self.dtype, &self.shape)
                == (&other.heading, &other.dtype, &other.shape)
    }
}

impl fmt::Debug for RawArray {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("RawArray")
            .field("heading", &self.heading)
            .field("dtype", &self.dtype)
            .field("shape", &self.shape)
            .finish_non_exhaustive()
    }
}
