//! Opening a key file, which lists the trials with their classes.

use crate::error::Result;
use crate::input::data::Data;
use crate::input::trials::layout::Layout;
use crate::input::trials::options::{Purpose, ReadOptions};
use crate::input::trials::roles::is_known_heading;
use crate::input::trials::scan::require_named_columns;
use crate::input::trials::{choose, lfw};
use crate::input::{Files, Table};
/// Opens any table of trials. Arrays become its columns.
pub fn open_table(files: &Files, data: &Data) -> Result<Table> {
    data.open(files)?.into_table(files, &is_known_heading)
}

/// Opens a key file, which may be LFW's `pairs.txt`.
pub fn open_key(files: &Files, data: &Data) -> Result<Table> {
    lfw::as_key(open_table(files, data)?)
}

/// The layout of a key file that is not joined to a score file by ids.
pub fn layout_alone(key: &Table, options: &ReadOptions) -> Result<Layout> {
    let layout =
        choose::layouts_checked_by(&[(&key.head, Purpose::TrialList)], options, &|answer| {
            (!answer.mates_only).then_some(false)
        })?
        .remove(0);
    require_named_columns(&[&layout], options)?;
    Ok(layout)
}
