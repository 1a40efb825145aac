//! Why an evaluation stopped. [`Error::cause`] gives the facts, in an enum for each area.

mod cause;
mod checks;
mod context;
mod detections;
mod features;
mod formats;
mod gestures;
mod input;
mod landmarks;
pub(crate) mod question;
mod score_files;
mod scores;
mod usage;

pub use cause::Cause;
pub use checks::CheckError;
pub use context::{Error, Result};
pub(crate) use context::{Locate, OrFail, bail, ensure};
pub use detections::DetectionError;
pub use features::FeatureError;
pub use formats::FormatError;
pub use gestures::GestureError;
pub use input::InputError;
pub use landmarks::LandmarkError;
pub use question::Question;
pub use score_files::ScoreFileError;
pub use scores::ScoreError;
pub use usage::UsageError;
