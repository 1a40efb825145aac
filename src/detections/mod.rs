//! Face detections: the FDDB and VOC protocols, their curves, and pictures of the errors.

mod assignment;
mod box_columns;
mod box_list;
mod curve;
pub mod dataset;
pub mod figures;
mod mask;
mod matching;
pub mod measure;
pub mod metrics;
mod overlap;
pub mod pictures;
pub mod read;
pub mod region;
pub mod roc_files;
pub mod sizes;

pub use overlap::Protocol;
