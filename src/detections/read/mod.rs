//! Reading annotations, detections, image sizes and other people's curves.

pub(crate) mod box_columns;
pub(crate) mod box_list;
pub(crate) mod dataset;
pub(crate) mod entry;
pub(crate) mod inputs;
pub(crate) mod other_tasks;
pub(crate) mod published;
pub(crate) mod region_file;
pub(crate) mod sizes;
pub(crate) mod source;
pub(crate) mod wider;
