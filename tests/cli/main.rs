//! The binary, end to end.

mod analysis;
mod attributes;
mod benchmarks;
mod causes;
mod checks;
mod collect;
mod damage;
mod detections;
mod docs;
mod faces;
mod features;
mod formats;
mod gates;
mod gestures;
mod inputs;
mod invariance;
mod joins;
mod landmarks;
mod layouts;
mod limits;
mod official_files;
mod paper;
mod reading;
mod reports;
mod sandbox;
mod scores;
