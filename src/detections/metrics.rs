//! The metrics of face detection.

use crate::report::Better::{Higher, Lower, Neither};
use crate::report::Parameter::{Count, Score};
use crate::report::{Catalogue, Metric, Unit};

/// With box lists, an image counts only once something is found in it.
pub static IMAGES: Metric = Metric::new("images", "Images", Unit::Count, Neither);
pub static FACES: Metric = Metric::size("faces", "Faces");
pub static DETECTIONS: Metric = Metric::new("detections", "Detections", Unit::Count, Neither);
pub static DETECTIONS_AT: Metric =
    Metric::new("detections", "Detections from {}", Unit::Count, Neither).taking(Score);
pub static TPR: Metric = Metric::success_rate("tpr", "TPR").headline();
pub static CONT_TPR: Metric = Metric::success_rate("cont_tpr", "Continuous TPR").headline();
pub static FALSE_POSITIVES: Metric =
    Metric::new("false_positives", "False positives", Unit::Count, Lower).headline();
pub static TPR_AT: Metric = Metric::success_rate("tpr", "TPR at {} FP").taking(Count);
pub static CONT_TPR_AT: Metric =
    Metric::success_rate("cont_tpr", "Continuous TPR at {} FP").taking(Count);
pub static AP: Metric = Metric::success_rate("ap", "AP").headline();
pub static AP_11: Metric = Metric::success_rate("ap_11", "AP, 11 points");

pub static PRECISION_AT: Metric =
    Metric::success_rate("precision", "Precision from {}").taking(Score);
pub static RECALL_AT: Metric = Metric::success_rate("recall", "Recall from {}").taking(Score);
pub static TRUE_POSITIVES_AT: Metric = Metric::new(
    "true_positives",
    "True positives from {}",
    Unit::Count,
    Higher,
)
.taking(Score)
.trading();
pub static FALSE_POSITIVES_AT: Metric = Metric::new(
    "false_positives",
    "False positives from {}",
    Unit::Count,
    Lower,
)
.taking(Score)
.trading();
pub static MISSED_AT: Metric = Metric::new("missed", "Missed faces from {}", Unit::Count, Lower)
    .taking(Score)
    .trading();

pub static AT_A_SCORE: [&Metric; 5] = [
    &PRECISION_AT,
    &RECALL_AT,
    &TRUE_POSITIVES_AT,
    &FALSE_POSITIVES_AT,
    &MISSED_AT,
];

pub static CATALOGUE: Catalogue = &[
    &[
        &IMAGES,
        &FACES,
        &DETECTIONS,
        &DETECTIONS_AT,
        &TPR,
        &CONT_TPR,
        &FALSE_POSITIVES,
        &TPR_AT,
        &CONT_TPR_AT,
        &AP,
        &AP_11,
    ],
    &AT_A_SCORE,
];
