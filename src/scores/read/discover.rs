//! Finding the experiments under result directories.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::pattern::PathPattern;
use crate::error::{Error, Result, bail, ensure, error};
use crate::input::is_hidden;
use crate::scores::input::{Input, Source};
use crate::support::text::extension;

const SUFFIXES: [&str; 16] = [
    ".parquet", ".jsonl", ".ndjson", ".npz", ".mat", ".zip", ".csv", ".tsv", ".txt", ".tar",
    ".tgz", ".gz", ".bz2", ".xz", ".zst", ".zstd",
];

/// A directory that holds score files.
pub struct ResultDirectory {
    pub name: String,
    directory: PathBuf,
    /// The files that could be the development scores, and the evaluation scores.
    found: [Vec<PathBuf>; 2],
}

impl ResultDirectory {
    pub fn input(&self) -> Result<Input<'static>> {
        if let Some([first, second, ..]) = self
            .found
            .iter()
            .map(Vec::as_slice)
            .find(|paths| paths.len() > 1)
        {
            bail!(
                Ambiguous,
                "both {} and {} could be meant; remove one, or give the full name in --dev-name \
                 or --eval-name",
                first.display(),
                second.display()
            );
        }
        let Some(dev) = self.found[0].first() else {
            bail!(
                NotFound,
                "{} has no development scores beside it to set the threshold",
                self.found[1][0].display()
            );
        };
        let eval = self.found[1].first().cloned().map(Source::File);
        Ok(Input {
            name: self.name.clone(),
            dev: Some(Source::File(dev.clone())),
            eval,
        })
    }
}

/// The experiments by name, and a message for each place that could not be searched.
/// Each file that `file_pattern` matches is an experiment of its own.
pub fn find(
    roots: &[PathBuf],
    names: [&str; 2],
    file_pattern: Option<&PathPattern>,
) -> Result<(Vec<ResultDirectory>, Vec<Error>)> {
    let (mut experiments, mut errors) = (Vec::new(), Vec::new());
    let mut visited = foldhash::HashSet::default();
    for root in roots {
        ensure!(
            root.is_dir(),
            Io,
            "{} is not a directory; for single files, use `evaluate -d FILE`",
            root.display()
        );
        let mut found: BTreeMap<PathBuf, [Vec<PathBuf>; 2]> = BTreeMap::new();
        // Links are followed last, so that a directory keeps its own name, and no directory is
        // searched twice.
        let mut pending = vec![root.clone()];
        while let Some(start) = pending.pop() {
            let walk = WalkDir::new(&start)
                .sort_by_file_name()
                .into_iter()
                .filter_entry(|entry| {
                    let is_directory = entry.file_type().is_dir() || entry.depth() == 0;
                    (entry.depth() == 0 || !is_hidden(entry.path()))
                        && (!is_directory
                            || entry
                                .path()
                                .canonicalize()
                                .map_or(true, |real| visited.insert(real)))
                });
            for entry in walk {
                let entry = match entry {
                    Ok(entry) => entry,
                    Err(error) => {
                        errors.push(error!(Io, "cannot search everywhere: {error}"));
                        continue;
                    }
                };
                let file_name = entry.file_name().to_string_lossy();
                let set = names.iter().position(|name| is_named(&file_name, name));
                let is_matched = |pattern: &PathPattern| {
                    pattern.place_of(&name_of(entry.path(), root)).is_some()
                };
                if file_pattern.is_some_and(is_matched) {
                    found.entry(entry.path().to_owned()).or_default()[0].push(entry.into_path());
                } else if let Some(set) = set
                    && file_pattern.is_none()
                    && entry.depth() > 0
                    && (!entry.path().is_dir() || extension(entry.path()) == "parquet")
                    && let Some(directory) = entry.path().parent()
                {
                    found.entry(directory.to_owned()).or_default()[set]
                        .push(entry.path().to_owned());
                } else if entry.depth() > 0 && entry.path_is_symlink() && entry.path().is_dir() {
                    pending.insert(0, entry.into_path());
                }
            }
        }
        experiments.extend(found.into_iter().map(|(directory, found)| ResultDirectory {
            name: name_of(&directory, root),
            directory,
            found,
        }));
    }
    if experiments.is_empty() && errors.is_empty() {
        ensure!(
            file_pattern.is_none(),
            NotFound,
            "the pattern matches no experiment"
        );
        let roots: Vec<_> = roots
            .iter()
            .map(|root| root.display().to_string())
            .collect();
        bail!(
            NotFound,
            "found no file named {} or {} (perhaps ending in {}) under {}; give other names with \
             --dev-name and --eval-name",
            names[0],
            names[1],
            SUFFIXES.join(" "),
            roots.join(", ")
        );
    }
    let distinct: foldhash::HashSet<_> = experiments
        .iter()
        .map(|experiment| &experiment.name)
        .collect();
    if distinct.len() < experiments.len() {
        experiments
            .iter_mut()
            .for_each(|experiment| experiment.name = experiment.directory.display().to_string());
    }
    Ok((experiments, errors))
}

fn is_named(file_name: &str, wanted: &str) -> bool {
    let (file_name, wanted) = (file_name.to_lowercase(), wanted.to_lowercase());
    let mut rest = &*file_name;
    while rest != wanted {
        let Some(shorter) = SUFFIXES.iter().find_map(|suffix| rest.strip_suffix(suffix)) else {
            return false;
        };
        rest = shorter;
    }
    true
}

/// The path below `root`, with forward slashes so that a baseline works on any platform.
fn name_of(directory: &Path, root: &Path) -> String {
    let parts: Vec<_> = directory
        .strip_prefix(root)
        .unwrap_or(directory)
        .iter()
        .map(|part| part.to_string_lossy())
        .collect();
    if parts.is_empty() {
        ".".to_owned()
    } else {
        parts.join("/")
    }
}
