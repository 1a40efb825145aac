//! The ways in which scores and their key can fail to match.

use crate::error::{Result, bail};
use crate::input::Files;
use crate::report::Note;
use crate::support::text::{counted, first_few, quoted};

/// Rows that share a fault: how many, and the first few.
#[derive(Default)]
pub struct Examples {
    count: usize,
    first: Vec<(u32, String)>,
}

impl Examples {
    const KEPT: usize = 5;

    #[cold]
    pub fn add(&mut self, line: u32, (model, probe): (&[u8], &[u8])) {
        self.count += 1;
        if self
            .first
            .get(Self::KEPT - 1)
            .is_none_or(|(last, _)| line < *last)
        {
            self.first
                .push((line, quoted([model, probe].join(&b' ').trim_ascii())));
            self.first.sort();
            self.first.truncate(Self::KEPT);
        }
    }
}

/// One thread's findings.
#[derive(Default)]
pub struct Mismatches {
    pub unscored: Examples,
    pub unlisted: Examples,
    pub scored_twice: Examples,
    pub labelled_twice: Examples,
    pub listed_twice: Examples,
}

impl Mismatches {
    /// Fails on a mismatch between the files `scores` and `key`, and notes what is only unusual.
    pub fn judge(
        all: &[Self],
        scores: &str,
        key: &str,
        ignores_extra_scores: bool,
        files: &Files,
    ) -> Result<()> {
        let describe = |kind: fn(&Self) -> &Examples, noun: &str, file: &str, fault: &str| {
            let count: usize = all.iter().map(|found| kind(found).count).sum();
            let mut first: Vec<_> = all.iter().flat_map(|found| &kind(found).first).collect();
            first.sort();
            let examples = first_few(
                first
                    .iter()
                    .map(|(line, ids)| format!("{ids} ({file}:{line})")),
                count,
            );
            (count > 0).then(|| format!("{} {fault}: {examples}", counted(count, noun)))
        };
        let mut faults = Vec::new();
        if let Some(unscored) = describe(|found| &found.unscored, "trial", key, "with no score") {
            faults.push(unscored + "; write nan for a trial that failed");
        }
        match describe(
            |found| &found.unlisted,
            "score",
            scores,
            "with no trial in the key",
        ) {
            Some(unlisted) if ignores_extra_scores => {
                files.note(Note::IgnoredScores { scores: unlisted })
            }
            Some(unlisted) => {
                faults.push(unlisted + "; to score a subset on purpose, add --ignore-extra-scores")
            }
            None => {}
        }
        faults.extend(describe(
            |found| &found.scored_twice,
            "trial",
            scores,
            "scored twice with different values",
        ));
        faults.extend(describe(
            |found| &found.labelled_twice,
            "trial",
            key,
            "listed twice with different labels",
        ));
        if !faults.is_empty() {
            bail!(
                UnmatchedId,
                "{scores} does not match the key {key}:\n  {}\nIf they were joined by the wrong \
                 ids, name those as model and probe in --columns and --key-columns.",
                faults.join("\n ")
            );
        }
        if let Some(repeats) = describe(
            |found| &found.listed_twice,
            "trial",
            key,
            "listed again, and counted again",
        ) {
            files.note(Note::RepeatedInKey { trials: repeats });
        }
        Ok(())
    }
}
