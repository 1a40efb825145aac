//! Putting the true faces into groups.

use std::path::Path;

use indexmap::IndexSet;

use crate::error::{Error, OrFail, Result, bail, ensure, error};
use crate::input::ids::without_extension;
use crate::input::tables::header::HeaderRule;
use crate::input::tables::profile::Content;
use crate::input::vectors::matrix::{check_width, heads_names};
use crate::input::{Data, Files, Table};
use crate::landmarks::measure::shapes::Shapes;
use crate::landmarks::options::Options;
use crate::landmarks::protocol::Protocol;
use crate::landmarks::read::forms::stem;
use crate::landmarks::read::wflw;
use crate::support::text::{counted, quoted};

const MOST_GROUPS: usize = 1000;

/// `data` is what `truth` was read from.
pub fn assign(files: &Files, truth: &mut Shapes, data: &Data, options: &Options) -> Result<()> {
    ensure!(
        options.face_table.is_none() || options.group_by.is_some(),
        Error::needs("face_table", "group_by")
    );
    let names = || {
        truth
            .faces
            .iter()
            .map(|face| face.photo.as_ref().unwrap_or(&face.name))
    };
    let groups: Vec<String> = match (
        options.group_by.as_deref(),
        options.face_table.as_deref(),
        data,
    ) {
        (Some(column), Some(table), _) => of_table(files, table, column, truth)?,
        (Some("folder"), ..) => names()
            .map(|name| name.rsplit_once('/').unwrap_or_default().0.to_owned())
            .collect(),
        (Some(column), None, Data::File(path)) if !truth.is_directory => {
            of_table(files, path, column, truth)?
        }
        (Some(_), ..) => bail!(Error::needs("group_by", "face_table")),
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
        .filter(|group| !matches!(group.as_str(), "" | "-"))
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

/// By the data set that a face's path names. Empty for any other face, which is then in no group.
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

/// By the names in the table, or if it or the faces have none, in order.
fn of_table(files: &Files, path: &Path, heading: &str, truth: &Shapes) -> Result<Vec<String>> {
    let mut table = Table::open(files, path)?.kept_in_memory("--group-by", 128, 0);
    let profile = table.profile(HeaderRule::knowing(&|other| {
        heads_names(other) || other.eq_ignore_ascii_case(heading)
    }));
    let column = profile.require(heading, "--group-by")?;
    let others = || (0..profile.width()).filter(|&other| other != column);
    let listed = others()
        .find(|&other| heads_names(&profile.columns[other].heading))
        .or_else(|| others().find(|&other| profile.columns[other].content == Content::Text));
    let names = listed.filter(|_| !truth.is_nameless);
    let order = if names.is_some() {
        "by name"
    } else {
        "in order"
    };
    files.record(profile.reading(
        format!("groups in {}, {order}", profile.mention(column)),
        &[],
    ));
    table.follow(&profile);

    let (mut in_order, mut by_name) = (Vec::new(), foldhash::HashMap::default());
    table.for_each(|row| {
        check_width(row, &profile)?;
        let group = row.text(column);
        if let Some(name) = names.map(|names| stem(&row.text(names))) {
            ensure!(
                *by_name.entry(name.clone()).or_insert(group.clone()) == group,
                DuplicateId,
                "an earlier row gives {} another group; keep one",
                quoted(&name)
            );
        }
        // The faces of a WFLW list go in order, since their paths repeat. But those must agree.
        if names.is_none()
            && let Some(path) = listed.map(|listed| row.text(listed))
            && without_extension(path.as_bytes()).is_some()
            && let Some(face) = truth.faces.get(in_order.len())
        {
            wflw::check_photo(face.photo.as_deref(), &path)?;
        }
        in_order.push(group);
        Ok(())
    })?;
    if names.is_none() {
        let (found, needed) = (counted(in_order.len(), "row"), truth.faces.len() as u64);
        ensure!(
            in_order.len() == truth.faces.len(),
            ShapeMismatch,
            "{} has {found}, but {} has {needed}; an array is paired by position",
            profile.file,
            truth.source
        );
        return Ok(in_order);
    }
    let group_of = |name: &String| {
        by_name.get(name).cloned().or_fail(|| {
            error!(
                UnmatchedId,
                "{} has no row for {}; add one, with - for no group",
                profile.file,
                quoted(&name)
            )
        })
    };
    truth
        .faces
        .iter()
        .map(|face| group_of(&face.name))
        .collect()
}
