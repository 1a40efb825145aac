//! Single numbers of labelled scores, without a report.

use biometric_eval::scores::{Cost, LabelledScores};
use biometric_eval::{RawArray, Result};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::arrays::borrow;
use crate::workers::Workers;

/// The values of a metric, as the bytes of 64-bit floats.
///
/// Without `workers` this thread does the work, which suits only what starts no parallel work.
#[pyfunction]
pub fn metric<'py>(
    workers: Option<&Bound<Workers>>,
    name: String,
    is_genuine: &Bound<'py, PyAny>,
    scores: &Bound<PyAny>,
    parameters: Vec<f64>,
) -> PyResult<Bound<'py, PyBytes>> {
    let py = is_genuine.py();
    let (is_genuine, scores) = (borrow(None, is_genuine)?, borrow(None, scores)?);
    let work = move || {
        let is_genuine = values_of(&is_genuine)?;
        let values = if scores.dtype.ends_with("f4") {
            measure::<f32>(&name, values_of(&scores)?, is_genuine, &parameters)
        } else {
            measure::<f64>(&name, values_of(&scores)?, is_genuine, &parameters)
        };
        values.map_err(|error| PyValueError::new_err(error.to_string()))
    };
    let values = match workers {
        Some(workers) => workers.get().run(py, work)??,
        None => work()?,
    };
    Ok(PyBytes::new(py, bytemuck::cast_slice(&values)))
}

fn values_of<T: bytemuck::CheckedBitPattern>(array: &RawArray) -> PyResult<&[T]> {
    match (*array.bytes).as_ref() {
        [] => Ok(&[]),
        bytes => bytemuck::checked::try_cast_slice(bytes).map_err(|error| {
            PyValueError::new_err(format!("the array cannot be read in place: {error}"))
        }),
    }
}

fn measure<T: Copy + Into<f64> + Sync>(
    name: &str,
    scores: &[T],
    is_genuine: &[bool],
    parameters: &[f64],
) -> Result<Vec<f64>> {
    let scores = LabelledScores::new(scores, is_genuine)?;
    let value = match (name, parameters) {
        ("eer", []) => scores.eer()?,
        ("fnmr_at_fmr", &[fmr]) => scores.fnmr_at(fmr)?,
        ("tar_at_far", &[far]) => scores.tar_at(far)?,
        ("threshold_at_fmr", &[fmr]) => scores.threshold_at(fmr)?,
        ("auc", []) => scores.sorted()?.auc(),
        ("min_dcf", &[p_target, c_miss, c_fa]) => {
            scores.sorted()?.min_dcf(Cost::new(p_target, c_miss, c_fa))
        }
        ("cllr", []) => scores.sorted()?.cllr(),
        ("min_cllr", []) => scores.sorted()?.min_cllr(),
        ("det_curve", []) => {
            let points = scores.sorted()?.det_curve();
            return Ok(points
                .iter()
                .flat_map(|point| [point.x, point.y, point.threshold])
                .collect());
        }
        _ => unreachable!("metrics.py calls only these"),
    };
    Ok(vec![value])
}
