//! Choosing a file's layout from its options, its header and its first rows. Where two readings
//! remain it stops, since a wrong guess gives a wrong number.

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;

use super::infer::Doubt;
use super::layout::Layout;
use super::roles::{Columns, Role, class_of_label};
use crate::input::header::{Top, plain, resembles};
use crate::input::number::is_number;
use crate::input::{Sample, SampleRow, Separator, Table, filled_width, quoted};
use crate::report::counted;
use crate::scores::trial::Class;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Parser {
    #[value(name = "4column")]
    FourColumn,
    #[value(name = "5column")]
    FiveColumn,
}

impl Parser {
    pub(super) fn words(self) -> &'static [&'static str] {
        match self {
            Self::FourColumn => &["model", "subject", "probe", "score"],
            Self::FiveColumn => &["model", "", "subject", "probe", "score"],
        }
    }

    pub(super) fn kind(self) -> &'static str {
        ["four columns", "five columns"][self as usize]
    }
}

/// What a file is read for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// Scores, and the class of each.
    Trials,
    /// Scores that all belong to this class.
    OneClass(Class),
    /// Scores with ids, whose classes a key gives.
    ScoresForKey,
    /// Ids with classes.
    Key,
}

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub purpose: Purpose,
    pub columns: Option<&'a Columns>,
    pub parser: Option<Parser>,
}

impl Request<'_> {
    /// Recognises the layout, and readies `table` to be read by it.
    pub fn layout_of(self, table: &mut Table) -> Result<Layout> {
        let mut attempts =
            table.separators().iter().map(|&separator| self.read(table.sample_with(separator)));
        let first = attempts.next().expect("there is always a separator");
        let layout = match first {
            Err(error) if !error.is::<Doubt>() => attempts.find(Result::is_ok).unwrap_or(Err(error)),
            settled => settled,
        };
        let layout = layout.with_context(|| table.name.clone())?;
        layout.top.skip_in(table);
        refuse_title_that_reads_as_a_row(&layout, self, &table.name)?;
        log::info!("{}: read as {layout}", table.name);
        Ok(layout)
    }

    pub(super) fn option(self) -> &'static str {
        if self.purpose == Purpose::Key { "--key-columns" } else { "--columns" }
    }

    fn read(self, sample: Sample) -> Result<Layout> {
        let mut layout = self.unassigned(sample);
        match (self.columns, self.parser) {
            (Some(Columns::ByPosition(words)), _) => self.assign_positions(&mut layout, words)?,
            (None, Some(parser)) => {
                layout.kind = parser.kind();
                layout.probe_has_spaces = layout.top.body.separator == Separator::Spaces;
                self.assign_positions(&mut layout, parser.words())?;
            }
            (Some(Columns::ByName(_)) | None, _) => {
                self.assign_names(&mut layout)?;
                self.infer(&mut layout)?;
            }
        }
        if let Purpose::OneClass(class) = self.purpose {
            (layout.class, layout.roles[Role::Label as usize]) = (Some(class), None);
        } else if self.purpose == Purpose::ScoresForKey {
            layout.class = Some(Class::Impostor);
        }
        let option = self.option();
        ensure!(self.purpose == Purpose::Key || layout.has(Role::Score), "{option} names no `score` column");
        ensure!(layout.tells_class(), "{option} must name a `label` column, or both `model` and `subject`");
        Ok(layout)
    }

    fn unassigned(self, sample: Sample) -> Layout {
        let (raw_width, decimal) = (sample.width(), sample.decimal());
        let head: Vec<_> = sample.rows.iter().take(50).cloned().collect();
        let mut top = Top::of(sample, |row| self.is_header(row, &head, raw_width));
        let usual_rows = top.body.rows.iter().filter(|row| row.fields.len() == raw_width);
        let mut widths: Vec<_> = usual_rows.map(|row| filled_width(&row.fields)).collect();
        widths.sort_unstable();
        let mut width = widths.last().copied().unwrap_or(raw_width);
        if let Some(header) = &mut top.header {
            // R writes no name for its column of row numbers.
            let numbered =
                top.body.rows.iter().zip(1..).all(|(row, number)| row.field(0) == number.to_string());
            if header.fields.len() + 1 == raw_width && numbered {
                header.fields.insert(0, String::new());
            }
            width = filled_width(&header.fields);
        }
        let mut names = top.names();
        names.resize(width, String::new());
        let kind = if top.header.is_some() { "a table with a header" } else { "labelled scores" };
        Layout {
            kind,
            width,
            roles: Default::default(),
            names,
            group: None,
            class: None,
            probe_has_spaces: false,
            decimal,
            top,
        }
    }

    fn is_header(self, row: &SampleRow, head: &[SampleRow], width: usize) -> bool {
        let names: Vec<_> = row.fields.iter().map(|field| plain(field)).collect();
        if let Some(Columns::ByName(wanted)) = self.columns {
            return wanted.iter().all(|(_, name)| names.contains(&plain(name)));
        }
        let below = &head[head.partition_point(|other| other.line <= row.line)..];
        if row.has_number() || row.fields.len() + 1 < width || (row.filled().count() == 1 && width > 2) {
            return false;
        }
        // `target` names a column of labels, but in such a column it may well be a label.
        let is_word =
            |field: &str| !is_number(field.as_bytes()) && class_of_label(field.as_bytes()).is_some();
        let is_label = |column: usize| {
            is_word(row.field(column))
                && head.iter().any(|other| other.line != row.line && is_word(other.field(column)))
        };
        let known = (0..names.len())
            .filter(|&column| Role::ALL.iter().any(|role| role.goes_by(&names[column])) && !is_label(column));
        let repeats_below = |column: usize| {
            below.iter().any(|other| other.has_number() && other.field(column) == row.field(column))
        };
        let holds_a_label =
            (0..names.len()).any(|column| is_label(column) && !Role::Label.goes_by(&names[column]));
        let is_unlike_data =
            self.purpose != Purpose::Key && !(0..names.len()).any(is_label) && !resembles(row, below);
        (known.filter(|&column| !repeats_below(column)).count() > 0 && !holds_a_label)
            || (is_unlike_data && self.columns.is_some() && width > 1)
            || (width == 1 && is_word(row.field(0)))
    }

    fn assign_positions(self, layout: &mut Layout, words: &[impl AsRef<str>]) -> Result<()> {
        let has_spaces = layout.probe_has_spaces && layout.width > words.len();
        let option = if self.columns.is_some() { self.option() } else { "--parser" };
        let first = layout.top.body.rows.first().map_or(1, |row| row.line);
        ensure!(
            layout.width == words.len() || has_spaces,
            "{option} asks for {}, but the rows from line {first} have {}",
            counted(words.len(), "column"),
            layout.width
        );
        layout.width = words.len();
        if self.columns.is_some() {
            layout.kind = "the columns given";
        }
        place(layout, words.iter().map(AsRef::as_ref).zip(0..));
        Ok(())
    }

    fn assign_names(self, layout: &mut Layout) -> Result<()> {
        if let Some(Columns::ByName(wanted)) = self.columns {
            let first =
                layout.top.body.rows.first().map(|row| quoted(row.fields.join(" "))).unwrap_or_default();
            let find = |name: &str| {
                let exact = layout.top.header.as_ref()?.fields.iter().position(|field| field == name);
                exact
                    .or_else(|| layout.names.iter().position(|known| *known == plain(name)))
                    .filter(|&column| column < layout.width)
            };
            let columns = wanted.iter().map(|(_, name)| {
                find(name).with_context(|| {
                    format!(
                        "no header row holds all the names in {}; the file starts with {first}",
                        self.option()
                    )
                })
            });
            let columns = columns.collect::<Result<Vec<_>>>()?;
            place(layout, wanted.iter().map(|(word, _)| &**word).zip(columns));
        }
        for role in Role::ALL {
            let is_free = |column: &usize| !layout.has(role) && layout.role_of(*column).is_none();
            let mut columns: Vec<_> = (0..layout.width)
                .filter(is_free)
                .filter(|&column| role.goes_by(&layout.names[column]))
                .collect();
            let is_exact = |column: &usize| layout.names[*column] == role.name();
            if columns.iter().any(is_exact) {
                columns.retain(is_exact);
            } else if role == Role::Label {
                // A `key` or a `target` may as well be an id.
                columns.retain(|&column| layout.holds_labels(column));
            } else if role != Role::Score {
                columns.sort_by_key(|&column| role.preference(&layout.names[column]));
                columns.truncate(1);
            }
            self.settle(layout, role, &columns)?;
        }
        Ok(())
    }
}

/// Gives each column the role, or else the name, that its word stands for.
pub(super) fn place<'a>(layout: &mut Layout, words: impl IntoIterator<Item = (&'a str, usize)>) {
    for (word, column) in words {
        match Role::named(word) {
            Some(role) => layout.assign(role, column),
            None if word.is_empty() => {}
            None => layout.names[column] = word.to_owned(),
        }
    }
}

/// `Results for March 2024` has four fields and ends in a number.
fn refuse_title_that_reads_as_a_row(layout: &Layout, request: Request, name: &str) -> Result<()> {
    let is_guessed = request.columns.is_none() && request.parser.is_none() && layout.top.header.is_none();
    let (true, Some(score), [first, rest @ ..]) =
        (is_guessed, layout.column(Role::Score), &layout.top.body.rows[..])
    else {
        return Ok(());
    };
    let is_whole = |row: &SampleRow| row.field(score).bytes().all(|byte| byte.is_ascii_digit());
    let is_prose = score > 0
        && first
            .fields
            .iter()
            .take(score)
            .all(|word| word.chars().all(char::is_alphabetic) && word.len() > 1);
    ensure!(
        !(is_prose
            && is_whole(first)
            && rest.len() >= 3
            && !rest.iter().any(is_whole)
            && !resembles(first, rest)),
        "{name}:{}: {} could be a title or a row; start a title with #, or confirm the row with --columns {}",
        first.line,
        quoted(first.fields.join(" ")),
        layout.as_option()
    );
    Ok(())
}
