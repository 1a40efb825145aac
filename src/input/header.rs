//! Telling the titles and the header at the top of a file from its data.

use super::number::is_number;
use super::row::quoted;
use super::sample::{Sample, SampleRow};
use super::table::Table;

/// Nobody writes a longer preamble without marking it as comments.
const MOST_TITLES: usize = 30;

/// A header's name for comparing: in lower case, and without punctuation.
pub fn plain(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// What stands above the data.
#[derive(Clone)]
pub struct Top {
    pub titles: Vec<SampleRow>,
    pub header: Option<SampleRow>,
    /// The sample's other rows.
    pub body: Sample,
}

impl Top {
    /// A row is dropped only if it is the header, stands above it, or is unlike any data, so a
    /// damaged first row stays in the body and is reported when it is read.
    pub fn of(mut sample: Sample, is_header: impl Fn(&SampleRow) -> bool) -> Self {
        let width = sample.width();
        let rows = &sample.rows;
        // A title may read like a header; the real one then follows it.
        let last_in_a_row = |first: usize| {
            let wordy = rows[first..].iter().take(MOST_TITLES).take_while(|row| !row.has_number()).count();
            (first..first + wordy).rfind(|&index| is_header(&rows[index])).unwrap_or(first)
        };
        let header =
            rows.iter().take(MOST_TITLES).position(&is_header).map(last_in_a_row).filter(|&header| {
                let is_data =
                    |row: &SampleRow| row.filled().count() == width && resembles(row, &rows[header + 1..]);
                !rows[..header].iter().any(|row| is_data(row) && row.has_number())
            });
        let title_count = header.unwrap_or_else(|| {
            let is_title = |&index: &usize| is_title(&rows[index], &rows[index + 1..], width);
            (0..rows.len().saturating_sub(1).min(MOST_TITLES)).take_while(is_title).count()
        });
        let titles = sample.rows.drain(..title_count).collect();
        let header = header.map(|_| sample.rows.remove(0));
        Self { titles, header, body: sample }
    }

    /// Makes `table` start below the titles and the header.
    pub fn skip_in(&self, table: &mut Table) {
        // With no header to vouch for it, a title is a judgement that the user should see.
        let level = if self.header.is_some() { log::Level::Info } else { log::Level::Warn };
        for title in &self.titles {
            let text = title.filled().collect::<Vec<_>>().join(" ");
            log::log!(level, "{}:{}: skipped the title {}", table.name, title.line, quoted(text));
        }
        self.header
            .iter()
            .for_each(|header| log::debug!("{}:{}: this is the header", table.name, header.line));
        table.separator = self.body.separator;
        table.first_line = self.header.as_ref().or(self.titles.last()).map_or(1, |row| row.line + 1);
    }

    pub fn names(&self) -> Vec<String> {
        self.header.iter().flat_map(|row| &row.fields).map(|name| plain(name)).collect()
    }
}

fn is_title(row: &SampleRow, below: &[SampleRow], width: usize) -> bool {
    let words = || row.filled().flat_map(|field| field.split([' ', '\t', ',', ';']));
    let has_fraction = words().any(|word| word.contains('.') && is_number(word.as_bytes()));
    let has_prose = words().any(|word| word.chars().filter(|c| c.is_alphabetic()).count() > 2);
    let filled = row.filled().count();
    let has_other_shape = if row.fields.len() == width { filled == 1 && width > 1 } else { filled != width };
    let data: Vec<_> = below.iter().filter(|row| row.fields.len() == width).cloned().collect();
    let is_mostly_numbers =
        2 * words().filter(|word| is_number(word.as_bytes())).count() > words().count().max(2);
    has_prose && has_other_shape && !has_fraction && !is_mostly_numbers && !resembles(row, &data)
}

/// Whether a word of `row`, digits aside, is also a field of the data, or has the extension of one.
pub fn resembles(row: &SampleRow, data: &[SampleRow]) -> bool {
    let outline = |text: &str| {
        let extension =
            text.rfind('.').map(|dot| &text[dot..]).filter(|ending| (4..=5).contains(&ending.len()));
        extension.unwrap_or(text).replace(|c: char| c.is_ascii_digit(), "")
    };
    let words = row.filled().flat_map(|field| field.split([' ', '\t', ',', ';']));
    let outlines: Vec<_> = words.map(outline).filter(|word| word.chars().any(char::is_alphabetic)).collect();
    let fields = data.iter().filter(|row| row.filled().count() > 1).flat_map(SampleRow::filled);
    outlines.is_empty() || fields.map(outline).any(|field| outlines.contains(&field))
}

/// Fails on the name that a spreadsheet's last row of sums has.
pub fn refuse_total(name: &[u8]) -> anyhow::Result<()> {
    let is_total =
        ["total", "totals", "average", "mean"].iter().any(|word| name.eq_ignore_ascii_case(word.as_bytes()));
    anyhow::ensure!(
        !is_total,
        "{} seems to sum up the other rows; remove it, or give it another name",
        quoted(name)
    );
    Ok(())
}
