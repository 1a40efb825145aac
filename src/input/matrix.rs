//! Rows of numbers, from an array or from text in which each row starts with its name.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::array::{Array, ArrayOrText};
use super::header::{Top, plain, refuse_total, resembles};
use super::number::is_number;
use super::row::{Row, quoted};
use super::sample::{SampleRow, filled_width};
use super::split::Separator;
use super::table::Table;
use crate::report::counted;

/// Products of four such numbers do not overflow.
const LARGEST: f64 = 1e60;
const NAME_ENDINGS: [&str; 12] = [
    "name", "id", "file", "image", "img", "path", "label", "subject", "person", "sample", "face", "identity",
];
const LABEL_HEADINGS: [&str; 9] =
    ["label", "labels", "class", "subject", "id", "identity", "person", "target", "gesture"];

pub struct Matrix {
    pub source: String,
    /// The number of rows, and then the shape of each.
    pub shape: Vec<usize>,
    values: Values,
    /// Empty for an array, as `lines` is.
    pub names: Vec<String>,
    lines: Vec<u64>,
    /// The plain names of the columns of numbers, if there is a header.
    pub headings: Vec<String>,
    /// The names of the rows that hold nothing else, with their lines.
    pub blanks: Vec<(String, u64)>,
}

/// Single precision stays so, to save memory.
enum Values {
    Single(Vec<f32>),
    Double(Vec<f64>),
}

impl Matrix {
    /// `what` names one of the numbers, as in "a coordinate".
    pub fn read(path: &Path, what: &str) -> Result<Self> {
        match ArrayOrText::open(path)? {
            ArrayOrText::Array(array) => Self::of_array(&array, what),
            ArrayOrText::Text(source) => Self::of_table(Table::from_source(*source)?, what),
        }
    }

    /// The same, where every row must have its numbers.
    pub fn read_full(path: &Path, what: &str) -> Result<Self> {
        let matrix = Self::read(path, what)?;
        match matrix.blanks.first() {
            Some((name, line)) => bail!(
                "{}:{line}: {} has no numbers; complete the row or remove it",
                matrix.source,
                quoted(name)
            ),
            None => Ok(matrix),
        }
    }

    pub fn rows(&self) -> usize {
        self.shape[0]
    }

    pub fn width(&self) -> usize {
        self.shape[1..].iter().product()
    }

    /// Copies a row into `buffer`.
    #[inline(always)]
    pub fn load(&self, row: usize, buffer: &mut [f64]) {
        let range = row * buffer.len()..(row + 1) * buffer.len();
        match &self.values {
            Values::Single(values) => {
                buffer.iter_mut().zip(&values[range]).for_each(|(slot, &value)| *slot = value.into())
            }
            Values::Double(values) => buffer.copy_from_slice(&values[range]),
        }
    }

    pub fn row(&self, row: usize) -> Vec<f64> {
        let mut buffer = vec![0.0; self.width()];
        self.load(row, &mut buffer);
        buffer
    }

    /// A row's name; in an array, its index from 0.
    pub fn name(&self, row: usize) -> String {
        self.names.get(row).cloned().unwrap_or_else(|| row.to_string())
    }

    /// Where a message about a row points.
    pub fn place(&self, row: usize) -> String {
        self.lines.get(row).map_or_else(
            || format!("{}, row {row} (from 0)", self.source),
            |line| format!("{}:{line}", self.source),
        )
    }

    fn of_array(array: &Array, what: &str) -> Result<Self> {
        ensure!(
            array.shape.len() > 1,
            "{} has the shape {:?}, but a row for each sample is needed",
            array.name,
            array.shape
        );
        let (values, fault) = if array.fits_f32() {
            let values = array.numbers(|value| value as f32)?;
            let fault = first_fault(&values);
            (Values::Single(values), fault)
        } else {
            let values = array.numbers(|value| value)?;
            let fault = first_fault(&values);
            (Values::Double(values), fault)
        };
        let matrix = Self {
            source: array.name.clone(),
            shape: array.shape.clone(),
            values,
            names: Vec::new(),
            lines: Vec::new(),
            headings: Vec::new(),
            blanks: Vec::new(),
        };
        match fault {
            Some((index, value)) => {
                bail!("{}: {}", matrix.place(index / matrix.width()), out_of_range(value, what))
            }
            None => Ok(matrix),
        }
    }

    fn of_table(mut table: Table, what: &str) -> Result<Self> {
        let sample = table.sample();
        let (fields, head) = (sample.width(), sample.rows.clone());
        let top = Top::of(sample, |row| is_header(row, fields, &head));
        let (source, decimal, headings) = (table.name.clone(), top.body.decimal(), top.names());
        if let Some(label) = headings.iter().skip(1).find(|name| LABEL_HEADINGS.contains(&name.as_str())) {
            bail!(
                "{source}: the column `{label}` would be taken for one of the numbers; make it the first column, or remove it"
            );
        }
        let filled = |row: &SampleRow| filled_width(&row.fields).saturating_sub(1);
        let width = top
            .body
            .rows
            .iter()
            .filter(|row| row.fields.len() == fields)
            .map(filled)
            .max()
            .filter(|&width| width > 0);
        let width = width.with_context(|| format!("{source} has no rows of a name and then numbers"))?;
        let is_fraction =
            |row: &SampleRow| row.field(0).contains(['.', ',']) && is_number(row.field(0).as_bytes());
        ensure!(
            headings.first().is_some_and(|name| heads_names(name)) || !top.body.rows.iter().any(is_fraction),
            "{source}: the first column holds fractions, but must hold a name for each row; add that column, or the header `name` above it"
        );
        top.skip_in(&mut table);
        let advice =
            if table.separator == Separator::Spaces { "; a name with spaces needs quotes" } else { "" };

        let add = |part: &mut Part, row: &Row| {
            if row.filled_width() == 1 && row.width() > width {
                part.blanks.push((row.text(0), row.line));
                return Ok(());
            }
            ensure!(
                row.filled_width() == 1 + width,
                "{} has {}, but the other rows have {width}{advice}",
                quoted(row.field(0)),
                counted(row.filled_width().saturating_sub(1), "value")
            );
            for field in row.fields().skip(1).take(width) {
                let value = decimal.finite(field, what)?;
                ensure!(value.abs() <= LARGEST, out_of_range(value, what));
                part.values.push(value);
            }
            refuse_total(row.field(0))?;
            part.rows.push((row.line, row.text(0)));
            Ok(())
        };
        let parts = table.scan(Part::default, |part, rows| rows.each(|index| add(part, &rows.row(index))))?;
        let mut rows: Vec<_> =
            parts.iter().flat_map(|part| part.rows.iter().zip(part.values.chunks(width))).collect();
        rows.sort_by_key(|((line, _), _)| *line);
        let (lines, names) = rows.iter().map(|&(row, _)| row.clone()).unzip();
        let values = Values::Double(rows.iter().map(|(_, values)| *values).collect::<Vec<_>>().concat());
        let mut blanks: Vec<_> = parts.iter().flat_map(|part| part.blanks.iter().cloned()).collect();
        blanks.sort_by_key(|(_, line)| *line);
        Ok(Self {
            source,
            shape: vec![rows.len(), width],
            values,
            names,
            lines,
            headings: headings.into_iter().skip(1).take(width).collect(),
            blanks,
        })
    }
}

/// The rows that one thread read.
#[derive(Default)]
struct Part {
    rows: Vec<(u64, String)>,
    values: Vec<f64>,
    blanks: Vec<(String, u64)>,
}

fn heads_names(heading: &str) -> bool {
    heading.is_empty() || NAME_ENDINGS.iter().any(|ending| heading.ends_with(ending))
}

/// Different words above the numbers, or the column numbers that pandas writes. `a,None,None` is a damaged row.
fn is_header(row: &SampleRow, width: usize, head: &[SampleRow]) -> bool {
    let (name, values) = (row.field(0), &row.fields[1..]);
    let is_named =
        heads_names(&plain(name)) && head.iter().filter(|other| other.field(0) == name).count() == 1;
    let counts_from =
        |first: usize| values.iter().zip(first..).all(|(field, number)| *field == number.to_string());
    let are_headings = || {
        let is_heading = |field: &String| !field.contains('(');
        let others: Vec<_> = head.iter().filter(|other| other.has_number()).cloned().collect();
        values.len() > 1
            && values.iter().all(is_heading)
            && values.iter().collect::<foldhash::HashSet<_>>().len() == values.len()
            && !resembles(row, &others)
    };
    let has_words = !row.has_number() && row.filled().count() + 1 >= width && (is_named || are_headings());
    let has_fractions = || head.iter().any(|other| other.filled().skip(1).any(|field| field.contains('.')));
    let has_numbers = (counts_from(0) || counts_from(1)) && (is_named || (width > 8 && has_fractions()));
    row.fields.len() == width && width > 1 && (has_words || has_numbers)
}

fn first_fault<T: Copy + Into<f64>>(values: &[T]) -> Option<(usize, f64)> {
    let is_sound = |value: T| value.into().abs() <= LARGEST;
    // Without an early exit, the usual case is vectorised.
    let are_sound = values.iter().fold(true, |all, &value| all & is_sound(value));
    (!are_sound).then(|| {
        values.iter().position(|&value| !is_sound(value)).map(|index| (index, values[index].into()))
    })?
}

fn out_of_range(value: f64, what: &str) -> String {
    if value.is_finite() {
        format!("{value:e} is past the limit of 1e60 for {what}")
    } else {
        format!("{value} is not finite, as {what} must be")
    }
}
