//! The ways in which the two sides of a join can fail to match.

use crate::support::text::{counted, first_few, quoted};
/// Rows that share a fault: how many there are, and the first few.
#[derive(Default)]
pub struct Examples {
    pub count: usize,
    /// Each has its line, and its ids in quotes.
    pub first: Vec<(u32, String)>,
}

impl Examples {
    const KEPT: usize = 5;

    #[cold]
    pub fn add(&mut self, line: u32, ids: [&[u8]; 2]) {
        self.count += 1;
        if self
            .first
            .get(Self::KEPT - 1)
            .is_none_or(|(last, _)| line < *last)
        {
            self.keep([(line, quoted(ids.join(&b' ').trim_ascii()))]);
        }
    }

    fn keep(&mut self, examples: impl IntoIterator<Item = (u32, String)>) {
        self.first.extend(examples);
        self.first.sort();
        self.first.truncate(Self::KEPT);
    }

    /// The count and the examples in words, if there are any. Their lines are those of `file`.
    pub fn describe(&self, noun: &str, fault: &str, file: &str) -> Option<String> {
        let examples = first_few(
            self.first
                .iter()
                .map(|(line, ids)| format!("{ids} ({file}:{line})")),
            self.count,
        );
        (self.count > 0).then(|| format!("{} {fault}: {examples}", counted(self.count, noun)))
    }
}

#[derive(Default)]
pub struct Mismatches {
    /// Rows of the key file that have no score.
    pub unscored: Examples,
    /// Scores that the key file does not list.
    pub unlisted: Examples,
    /// Scores of a trial that has another score too.
    pub scored_twice: Examples,
    /// Rows of the key file that give an earlier trial another class.
    pub labelled_twice: Examples,
    /// Rows of the key file that repeat an earlier one.
    pub listed_twice: Examples,
}

impl Mismatches {
    pub fn absorb(&mut self, other: Self) {
        let pairs = [
            (&mut self.unscored, other.unscored),
            (&mut self.unlisted, other.unlisted),
            (&mut self.scored_twice, other.scored_twice),
            (&mut self.labelled_twice, other.labelled_twice),
            (&mut self.listed_twice, other.listed_twice),
        ];
        for (ours, theirs) in pairs {
            ours.count += theirs.count;
            ours.keep(theirs.first);
        }
    }
}
