//! A table of text, which each human-readable format then renders in its own way.

use std::collections::BTreeSet;

use crate::support::text::natural_order;

#[derive(Clone, Default)]
pub struct Grid {
    pub title: Option<String>,
    pub header: Vec<Heading>,
    pub rows: Vec<Vec<Cell>>,
    pub kind: Kind,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Kind {
    /// A row for each item.
    #[default]
    List,
    /// A row for each system.
    Systems,
    Groups,
    /// A row for each metric, so sorting by a column makes no sense.
    Metrics,
    Comparison,
    /// The title is a sentence, and may have no rows below it.
    Finding,
}

#[derive(Clone, Default, PartialEq)]
pub struct Heading {
    /// What neighbouring columns have in common, such as their set.
    pub over: String,
    pub text: String,
}

#[derive(Clone, Default)]
pub struct Cell {
    pub text: String,
    pub interval: Option<String>,
    /// The counts behind a rate.
    pub counts: Option<String>,
    /// The cell's number, or `None` for text, which is aligned to the left.
    pub number: Option<f64>,
    pub is_best: bool,
    /// Whether the value differs significantly from the reference system's.
    pub is_significant: bool,
}

impl Heading {
    pub fn new(text: impl Into<String>) -> Self {
        Self {
            over: String::new(),
            text: text.into(),
        }
    }

    /// The full heading, for a format with one row of headings.
    pub fn on_one_line(&self) -> String {
        if self.over.is_empty() {
            self.text.clone()
        } else {
            format!("{} {}", self.over, self.text)
        }
    }
}

impl Cell {
    pub fn detail(&self) -> String {
        let parts: Vec<_> = self
            .interval
            .iter()
            .chain(&self.counts)
            .map(String::as_str)
            .collect();
        parts.join(" ")
    }

    pub fn text(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            ..Self::default()
        }
    }

    pub fn number(text: String, number: f64) -> Self {
        Self {
            text,
            number: Some(number),
            ..Self::default()
        }
    }
}

impl Grid {
    /// A grid that has only its first column.
    pub fn listing<'a>(heading: &str, names: impl IntoIterator<Item = &'a str>) -> Self {
        Self {
            header: vec![Heading::new(heading)],
            rows: names
                .into_iter()
                .map(|name| vec![Cell::text(name)])
                .collect(),
            ..Self::default()
        }
    }

    pub fn add_column(&mut self, heading: Heading, cells: Vec<Cell>) {
        self.header.push(heading);
        self.rows
            .iter_mut()
            .zip(cells)
            .for_each(|(row, cell)| row.push(cell));
    }

    /// Pivots the grid. Each row must give a row name, a column name, a rate and its two counts.
    pub fn into_square(self, corner: &str) -> Self {
        let [rows, columns] = [0, 1].map(|side| {
            let mut names: Vec<_> = self
                .rows
                .iter()
                .map(|row| row[side].text.as_str())
                .collect::<BTreeSet<_>>()
                .into_iter()
                .collect();
            names.sort_by(|a, b| natural_order(a, b));
            names
        });
        let cells: foldhash::HashMap<_, _> = self
            .rows
            .iter()
            .map(|row| ((&*row[0].text, &*row[1].text), row))
            .collect();
        let mut square = Self::listing(corner, rows.iter().copied());
        for column in columns {
            let cell = |&name: &&str| match cells.get(&(name, column)) {
                Some(row) => Cell {
                    counts: Some(format!("({}/{})", row[3].text, row[4].text)),
                    ..row[2].clone()
                },
                None => Cell::number(String::new(), f64::NAN),
            };
            square.add_column(Heading::new(column), rows.iter().map(cell).collect());
        }
        Self {
            title: self.title,
            ..square
        }
    }

    pub fn is_numeric(&self, column: usize) -> bool {
        self.rows.iter().any(|row| row[column].number.is_some())
    }

    pub fn has_cell(&self, test: impl Fn(&Cell) -> bool) -> bool {
        self.rows.iter().flatten().any(test)
    }

    /// The upper row of headings, each with the number of its columns. Empty if there is none.
    pub fn spans(&self) -> Vec<(&str, usize)> {
        if self.header.iter().all(|heading| heading.over.is_empty()) {
            return Vec::new();
        }
        let runs = self.header.chunk_by(|a, b| a.over == b.over);
        runs.map(|run| (run[0].over.as_str(), run.len())).collect()
    }
}
