//! Face detections: the FDDB and VOC protocols, their curves, and pictures of the errors.

pub mod figures;
pub mod measure;
pub mod metrics;
pub mod pictures;
pub mod read;
pub mod roc_files;
