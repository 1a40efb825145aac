//! How each input was read, so that a misreading can be seen.

use serde::{Deserialize, Serialize};

use super::Report;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Reading {
    pub file: String,
    /// What the file was taken for, such as `four columns (model, subject, probe, score)`.
    pub layout: String,
    /// The titles, columns and rows that were not used.
    pub left_out: Vec<String>,
}

impl Reading {
    pub fn new(file: &str, layout: impl Into<String>) -> Self {
        Self { file: file.to_owned(), layout: layout.into(), left_out: Vec::new() }
    }
}

impl Report {
    /// A sentence for each way in which files were read. Files that were read alike share one.
    pub fn reading_sentences(&self) -> Vec<String> {
        const MOST_SENTENCES: usize = 8;
        let mut kinds: Vec<Vec<&Reading>> = Vec::new();
        let mut places = foldhash::HashMap::default();
        for reading in &self.readings {
            let place = *places.entry((&reading.layout, &reading.left_out)).or_insert(kinds.len());
            kinds.resize_with(kinds.len().max(place + 1), Vec::new);
            kinds[place].push(reading);
        }
        let mut sentences: Vec<_> = kinds.iter().take(MOST_SENTENCES).map(|alike| sentence(alike)).collect();
        if kinds.len() > MOST_SENTENCES {
            sentences.push("The JSON report says how the other files were read.".to_owned());
        }
        sentences
    }
}

fn sentence(alike: &[&Reading]) -> String {
    let Reading { file, layout, left_out } = alike[0];
    let files = match alike {
        [_] => file.clone(),
        [_, other] if file.len() + other.file.len() < 40 => format!("{file} and {}", other.file),
        _ => format!("{file} and {} more", alike.len() - 1),
    };
    if left_out.is_empty() {
        format!("Read {files} as {layout}.")
    } else {
        format!("Read {files} as {layout}; left out {}.", left_out.join("; "))
    }
}
