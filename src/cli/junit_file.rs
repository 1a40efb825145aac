//! Keeping an earlier run's JUnit file from being taken for the result of a run that breaks.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::commands::output;
use crate::report::Report;
use crate::show::junit;
use crate::support::text::extension;

/// The JUnit reports that a command line names. It is searched as text, since it may not parse.
pub struct JunitFiles(Vec<PathBuf>);

impl JunitFiles {
    pub fn named_in(arguments: &[OsString]) -> Self {
        let mut paths = Vec::new();
        for (index, argument) in arguments.iter().enumerate() {
            let value = match argument
                .to_str()
                .and_then(|text| text.strip_prefix("--report"))
            {
                Some("") => arguments.get(index + 1).cloned(),
                Some(joined) => joined.strip_prefix('=').map(OsString::from),
                None => None,
            };
            // A file that is named twice is also an input.
            let is_named_once =
                |value: &OsString| arguments.iter().filter(|other| *other == value).count() <= 1;
            paths.extend(
                value
                    .filter(is_named_once)
                    .map(PathBuf::from)
                    .filter(|path| extension(path) == "xml"),
            );
        }
        Self(paths)
    }

    /// Replaces earlier reports, in case this run is killed before it can write its own.
    pub fn mark_as_unfinished(&self) {
        self.write("the run did not finish", holds_junit);
    }

    pub fn write_error(&self, message: &str) {
        self.write(message, |path| holds_junit(path) || !path.exists());
    }

    /// Overwrites only the chosen files, since any other could be an input. A failure here is not
    /// reported, since the run's own error matters more.
    fn write(&self, message: &str, is_chosen: impl Fn(&Path) -> bool) {
        for path in self.0.iter().filter(|path| is_chosen(path)) {
            output::write_at_once(path, render_error(message).as_bytes()).ok();
        }
    }
}

pub fn render_error(message: &str) -> String {
    junit::render(&Report {
        errors: vec![io::Error::other(message).into()],
        ..Report::new("evaluate")
    })
}

fn holds_junit(path: &Path) -> bool {
    let mut start = Vec::new();
    path.is_file()
        && File::open(path)
            .and_then(|file| file.take(1024).read_to_end(&mut start))
            .is_ok()
        && (start.is_empty() || memchr::memmem::find(&start, b"<testsuite").is_some())
}
