//! Reading a table of subjects and their groups.

use std::path::Path;

use crate::error::question::Answer;
use crate::error::{OrFail, Result, ensure, error};
use crate::input::tables::columns::find_all;
use crate::input::tables::header::{HeaderRule, normalise};
use crate::input::tables::profile::{Content, Profile};
use crate::input::{Files, Table};
use crate::scores::measure::groups::{SubjectTable, joined_group};
use crate::support::names::Names;
use crate::support::text::{counted, lossy, quoted};

impl SubjectTable {
    /// The subjects are in `subject_column`, or else in the column that the profile points to.
    pub fn read(
        files: &Files,
        path: &Path,
        group_column: &str,
        subject_column: Option<&str>,
    ) -> Result<Self> {
        let mut table = Table::open(files, path)?;
        let is_name = |heading: &str| {
            group_column
                .split(',')
                .chain([group_column])
                .any(|name| normalise(heading) == normalise(name))
        };
        let groups_in = |profile: &Profile| find_all(group_column, |name| profile.find(name));
        let profile = table
            .profiles(HeaderRule::knowing(&is_name))
            .find(|profile| profile.width() > 1 && groups_in(profile).is_some());
        let name = table.name.clone();
        let profile = profile.or_fail(|| {
            error!(
                MissingColumn,
                "{name} has no header with a column of subjects and the column `{group_column}`"
            )
        })?;
        let groups = groups_in(&profile).unwrap_or_default();
        let id = match subject_column {
            Some(column) => profile.require(column, "--subject-column")?,
            None => find_subjects(&profile, &groups)?,
        };
        let (width, mut group) = (profile.width(), Vec::new());
        table.follow(&profile);
        let layout = format!(
            "subjects ({}) with their groups ({})",
            profile.mention(id),
            profile.mention_all(&groups)
        );
        files.record(profile.reading(layout, &[]));
        let mut read = Self {
            name,
            subjects: Names::default(),
            groups: Vec::new(),
        };
        table
            .kept_in_memory("--subject-table", 64, 0)
            .for_each(|row| {
                ensure!(
                    row.has_width(width),
                    MalformedRow,
                    "{} has {}, but the header has {width}; write - for no group",
                    quoted(row.raw()),
                    counted(row.width(), "field")
                );
                let subject = read.subjects.number([row.field(id)]) as usize;
                joined_group(groups.iter().map(|&column| row.field(column)), &mut group);
                if subject == read.groups.len() {
                    read.groups.push(group[..].into());
                }
                ensure!(
                    *read.groups[subject] == *group,
                    DuplicateId,
                    "{} is listed again with another group",
                    quoted(row.field(id))
                );
                Ok(())
            })?;
        Ok(read)
    }
}

/// A wrong column of text fails when a subject is looked up. Numbers may match by chance, so there
/// it asks.
fn find_subjects(profile: &Profile, groups: &[usize]) -> Result<usize> {
    const SUBJECT_NAMES: [&str; 8] = [
        "subject",
        "subjectid",
        "id",
        "speaker",
        "speakerid",
        "person",
        "personid",
        "clientid",
    ];
    let columns = &profile.columns;
    let mut others = profile.columns_where(|column| column.content != Content::Empty);
    others.retain(|other| !groups.contains(other));
    if others.len() > 1 {
        others.retain(|&other| {
            !profile.is_index(other) || columns[other].content != Content::Counter
        });
    }
    if let Some(named) = SUBJECT_NAMES
        .iter()
        .find_map(|name| others.iter().find(|&&other| columns[other].name == *name))
    {
        return Ok(*named);
    }
    let first = *others
        .first()
        .or_fail(|| error!(MissingColumn, "{} has no column of subjects", profile.file))?;
    others.retain(|&other| {
        other == first
            || (!columns[other].has_repeats() && columns[other].content != Content::Fractions)
    });
    if columns[first].content == Content::Counter && others.len() > 1 {
        let answer =
            |&column: &usize| Answer::default().with("subject-column", profile.reference(column));
        return Err(profile
            .question(
                "more than one column could hold the subjects",
                others.iter().map(answer).collect(),
            )
            .into());
    }
    Ok(first)
}
