//! Putting the true faces into groups.

use indexmap::IndexSet;

use crate::error::{Result, bail, ensure};
use crate::input::attributes::values_for;
use crate::input::schema::{ColumnRole, NAMES, Schema};
use crate::input::tables::header::HeaderRule;
use crate::input::vectors::matrix::RowNames;
use crate::input::{Data, Files, Table, attributes};
use crate::landmarks::measure::shapes::Shapes;
use crate::landmarks::options::Options;
use crate::landmarks::protocol::Protocol;
use crate::landmarks::read::wflw;
use crate::options::require_for;
use crate::support::text::lossy;
use crate::trials::ids::without_extension;

const MOST_GROUPS: usize = 1000;

/// Assigns the faces to groups. `data` is the input that `truth` was read from.
pub fn assign(files: &Files, truth: &mut Shapes, data: &Data, options: &Options) -> Result<()> {
    require_for(
        &[("face_table", options.face_table.is_some())],
        "--group-by",
        options.group_by.is_some(),
    )?;
    let names = || {
        truth
            .faces
            .iter()
            .map(|face| face.photo.as_ref().unwrap_or(&face.name))
    };
    let groups: Vec<String> = match (
        options.group_by.as_deref(),
        options.face_table.as_ref(),
        data,
    ) {
        (Some(column), Some(table), _) => of_table(files, table, column, truth)?,
        (Some("folder"), ..) => names()
            .map(|name| name.rsplit_once('/').unwrap_or_default().0.to_owned())
            .collect(),
        (Some(column), None, Data::File(_) | Data::Arrays(_)) if !truth.is_directory => {
            of_table(files, data, column, truth)?
        }
        (Some(_), ..) => bail!(
            MissingOption,
            "these faces have no columns to group by; add --face-table"
        ),
        (None, ..) if options.protocol == Some(Protocol::ThreeHundredW) => {
            let subsets: Vec<_> = names().map(|name| subset_of_300w(name)).collect();
            if !(subsets.contains(&"common") && subsets.contains(&"challenging")) {
                return Ok(());
            }
            subsets.into_iter().map(str::to_owned).collect()
        }
        (None, ..) => return Ok(()),
    };
    let mut distinct: IndexSet<_> = groups
        .iter()
        .filter(|group| !crate::trials::batch::is_no_group(group.as_bytes()))
        .cloned()
        .collect();
    ensure!(
        (1..=MOST_GROUPS).contains(&distinct.len()),
        LimitExceeded,
        "the faces fall into {} groups, but there may be from 1 to {MOST_GROUPS}; group them by \
         another column",
        distinct.len()
    );
    distinct.sort_unstable();
    truth.groups = distinct.into_iter().collect();
    truth
        .faces
        .iter_mut()
        .zip(groups)
        .for_each(|(face, group)| face.groups = vec![group]);
    Ok(())
}

/// The 300-W subset, from the data set named in a face's path. It is empty for any other face,
/// which is then in no group.
fn subset_of_300w(name: &str) -> &'static str {
    name.to_lowercase()
        .split('/')
        .find_map(|folder| match folder {
            "helen" | "lfpw" => Some("common"),
            "ibug" => Some("challenging"),
            _ => None,
        })
        .unwrap_or_default()
}

/// Reads each face's group from a table: by name, or in order if either side has no names.
fn of_table(files: &Files, data: &Data, heading: &str, truth: &Shapes) -> Result<Vec<String>> {
    let table = Table::open(files, data)?;
    let profile = table.profile(HeaderRule::knowing(&|other| {
        NAMES.has(other) || other.eq_ignore_ascii_case(heading)
    }));
    let column = profile.require(heading, "--group-by")?;
    let [listed] = Schema {
        roles: [ColumnRole::NAME],
        layouts: &[],
    }
    .resolve(&profile, [None], &[column])?;
    let names = listed.filter(|_| !truth.is_nameless);
    let order = if names.is_some() {
        "by name"
    } else {
        "in order"
    };
    let columns: Vec<_> = std::iter::once(column)
        .chain(listed.filter(|_| names.is_none()))
        .collect();
    let groups = attributes::read(
        table,
        &profile,
        names,
        &columns,
        format!("groups in {}, {order}", profile.mention(column)),
    )?;
    // A WFLW list is matched in order, since its paths repeat. The paths must still agree.
    if let Some(paths) = groups.columns.get(1) {
        for (row, face) in truth
            .faces
            .iter()
            .enumerate()
            .filter(|(row, _)| without_extension(paths.get(*row)).is_some())
        {
            wflw::check_photo(face.photo.as_deref(), &lossy(paths.get(row)))
                .map_err(|error| groups.locate(error, row))?;
        }
    }
    let names: Vec<_> = truth.faces.iter().map(|face| face.name.clone()).collect();
    values_for(
        files,
        &groups,
        RowNames {
            source: &truth.source,
            noun: "face",
            count: names.len(),
            has_shuffled_index: truth.has_shuffled_index,
            names: &names,
            lines: &[],
        },
    )
}
