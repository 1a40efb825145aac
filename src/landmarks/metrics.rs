//! The metrics of landmark fits.

use crate::report::{Catalogue, Metric};

pub static FACES: Metric = Metric::size("faces", "Faces");
pub static MISSING: Metric = Metric::size("missing", "Faces with no fit")
    .exceptional()
    .measuring_failures();
pub static AVE_ERR: Metric = Metric::cost("ave_err", "XM2VTS ave_err")
    .headline()
    .without_failures();
pub static MEAN_ERROR: Metric = Metric::cost("mean_error", "Mean error (px)")
    .headline()
    .without_failures();
pub static RMSE: Metric = Metric::cost("rmse", "RMSE (px)").without_failures();
pub static NME: Metric = Metric::error_rate("nme", "NME")
    .headline()
    .without_failures();
pub static AUC: Metric = Metric::merit("auc", "AUC").headline().fraction();
pub static FAILURE_RATE: Metric = Metric::error_rate("failure_rate", "Failure rate")
    .headline()
    .measuring_failures();

/// What is measured on each face, and averaged.
pub static PER_FACE: [&Metric; 4] = [&AVE_ERR, &MEAN_ERROR, &RMSE, &NME];

pub static CATALOGUE: Catalogue = &[&[&FACES, &MISSING, &AUC, &FAILURE_RATE], &PER_FACE];
