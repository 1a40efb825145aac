//! Reading a list with a box in each row.

use std::sync::Arc;

use super::box_columns::{self, BoxColumns};
use super::entry::{ImageRegions, RegionOptions};
use crate::detections::measure::region::{Region, Shape};
use crate::error::question::Answer;
use crate::error::{Locate, Result, bail, ensure};
use crate::input::tables::header::{HeaderRule, normalise, refuse_total};
use crate::input::tables::profile::Profile;
use crate::input::text::number::{is_missing, is_number};
use crate::input::{Row, SampleRow, Separator, Table};
use crate::report::Reading;
use crate::support::names::Names;
use crate::support::text::{counted, first_few, lossy, quoted, suits_an_answer};
use crate::trials::columns::filter::Filter;
use crate::trials::ids::without_extension;

/// Reads the boxes by image. Also returns the filter of the conditions that apply to this list.
pub fn read(mut table: Table, options: RegionOptions) -> Result<(Vec<ImageRegions>, Filter)> {
    let is_name = |heading: &str| {
        box_columns::is_known_heading(heading)
            || options
                .columns
                .is_some_and(|columns| columns.names(heading))
    };
    let profile = table.profile(HeaderRule {
        given: options.has_header,
        ..HeaderRule::knowing(&is_name)
    });
    table.follow(&profile);
    if profile.rows.is_empty() {
        table.files.record(profile.reading("no boxes", &[]));
        table.for_each(|_| Ok(()))?;
        return Ok((Vec::new(), Filter::default()));
    }
    let profile = without_spaces_in_names(profile);
    let option = if options.has_scores {
        "columns"
    } else {
        "truth-columns"
    };
    let columns = box_columns::choose(&profile, options.has_scores, options.columns, option)?;
    let filter = Filter::new(options.conditions, |name| {
        columns
            .column(&normalise(name))
            .or_else(|| profile.find(name))
    });
    let files = table.files.clone();
    let mut list = BoxList {
        profile: &profile,
        columns: &columns,
        filter: &filter,
        has_scores: options.has_scores,
        images: Names::default(),
        classes: Names::default(),
        entries: Vec::new(),
        unwanted: 0,
    };
    table.for_each(|row| list.add(row))?;
    list.require_one_class()?;
    files.record(list.reading());
    Ok((list.entries, filter))
}

/// In a space-separated file, joins a row's surplus fields into its image's name.
fn without_spaces_in_names(mut profile: Profile) -> Profile {
    if profile.separator == Separator::Spaces && profile.preamble.header.is_none() {
        let name_width = |row: &SampleRow| {
            1 + row
                .fields
                .iter()
                .skip(1)
                .take_while(|field| !is_number(field.as_bytes()))
                .count()
        };
        // `a.jpg face 0 0 9 9` has a class, but `my photo.jpg 0 0 9 9` does not.
        let has_extension = |row: &SampleRow| without_extension(row.field(0).as_bytes()).is_some();
        if !profile.rows.iter().all(has_extension)
            && profile
                .rows
                .iter()
                .any(|row| name_width(row) > 1 && name_width(row) + 4 <= row.fields.len())
        {
            profile.rewrite_rows(|row| {
                let width = name_width(row);
                let name = Arc::make_mut(&mut row.fields)
                    .drain(..width)
                    .collect::<Vec<_>>()
                    .join(" ");
                Arc::make_mut(&mut row.fields).insert(0, name);
            });
        }
    }
    profile
}

struct BoxList<'a> {
    profile: &'a Profile,
    columns: &'a BoxColumns,
    filter: &'a Filter,
    has_scores: bool,
    images: Names,
    classes: Names,
    entries: Vec<ImageRegions>,
    unwanted: usize,
}

impl BoxList<'_> {
    fn add(&mut self, row: &Row) -> Result<()> {
        let (columns, width) = (self.columns, self.profile.width());
        let surplus = row.filled_width().saturating_sub(width);
        let may_have_spaces = self.profile.separator == Separator::Spaces && columns.image == 0;
        ensure!(
            row.width() >= width
                && (surplus == 0 || (may_have_spaces && !is_number(row.field(surplus)))),
            MalformedRow,
            "{} has {}, not the {width} of {}",
            quoted(row.raw()),
            counted(row.filled_width(), "field"),
            self.reading().layout
        );
        let field = |column: usize| row.field(column + surplus);
        let image = &*row.fields_between(columns.image, columns.image + surplus);
        ensure!(
            !image.is_empty(),
            MalformedRow,
            "{} names no image",
            quoted(row.raw())
        );
        let is_wanted = self.filter.keeps(field);
        self.unwanted += usize::from(!is_wanted);
        // An image still belongs to the data set if all its boxes are of other classes.
        let is_only_of_another_class = columns
            .column("class")
            .is_some_and(|class| self.filter.keeps_apart_from(class, field));
        if !is_wanted && !is_only_of_another_class {
            return Ok(());
        }
        let entry = self.images.number([image]) as usize;
        if entry == self.entries.len() {
            refuse_total(image)?;
            self.entries.push(ImageRegions {
                image: lossy(image),
                line: row.line,
                regions: Vec::new(),
            });
        }
        if !is_wanted {
            return Ok(());
        }
        let number = |column: usize| {
            self.profile
                .decimal
                .finite(field(column), "a number of a box")
        };
        let [a, b, c, d] = columns.numbers;
        let corners = columns
            .form
            .corners([number(a)?, number(b)?, number(c)?, number(d)?]);
        let shape =
            Shape::rectangle(corners).at(|| format!("read as {}", self.reading().layout))?;
        let score = if self.has_scores {
            number(columns.column("score").expect("detections have scores"))?
        } else {
            0.0
        };
        let is_ignored = !self.has_scores
            && columns
                .column("difficult")
                .map_or(Ok(false), |column| flag(field(column)))?;
        if let Some(class) = columns.column("class") {
            self.classes.number([field(class)]);
        }
        self.entries[entry].regions.push(Region {
            shape,
            score: score + 0.0,
            is_ignored,
            traits: Default::default(),
        });
        Ok(())
    }

    fn require_one_class(&self) -> Result<()> {
        let Some(column) = self
            .columns
            .column("class")
            .filter(|&column| self.classes.len() > 1 && !self.filter.uses(column))
        else {
            return Ok(());
        };
        let mut classes: Vec<_> = self
            .classes
            .in_order()
            .into_iter()
            .map(|class| self.classes.text(class))
            .collect();
        classes.sort_by_key(|class| !class.to_lowercase().contains("face"));
        let cause = format!(
            "{} holds more than one class ({}), and only one can be evaluated at a time",
            self.profile.mention(column),
            first_few(classes.iter().map(quoted), classes.len())
        );
        let offered = classes.iter().filter(|class| suits_an_answer(class));
        let answers =
            offered.map(|class| Answer::default().with("where", format!("class={class}")));
        Err(self.profile.question(cause, answers.collect()).into())
    }

    fn reading(&self) -> Reading {
        let mut words = self.columns.words.clone();
        words.sort_by_key(|(_, column)| *column);
        let unused: Vec<_> = (0..self.profile.width())
            .filter(|&column| {
                !self.filter.uses(column) && words.iter().all(|(_, used)| *used != column)
            })
            .collect();
        let words: Vec<_> = words.into_iter().map(|(word, _)| word).collect();
        let mut reading = self
            .profile
            .reading(format!("boxes ({})", words.join(", ")), &unused);
        if self.unwanted > 0 {
            reading.left_out.push(format!(
                "{} not meeting {}",
                counted(self.unwanted, "row"),
                self.filter
            ));
        }
        reading
    }
}

fn flag(field: &[u8]) -> Result<bool> {
    match &field.to_ascii_lowercase()[..] {
        b"1" | b"1.0" | b"true" | b"yes" => Ok(true),
        b"0" | b"0.0" | b"false" | b"no" => Ok(false),
        _ if is_missing(field) => Ok(false),
        _ => bail!(
            InvalidValue,
            "{} does not say whether the face is difficult; write 0 or 1",
            quoted(field)
        ),
    }
}
