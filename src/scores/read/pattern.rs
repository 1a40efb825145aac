//! Finding the system and the data set of an experiment from its path.

use std::str::FromStr;

use regex::Regex;

use crate::error::{Error, OrFail, Result, ensure, error};
use crate::report::TablePosition;

/// A pattern such as `{system}/{dataset}` or `*/{dataset}_{system}.txt`.
#[derive(Clone, Debug)]
pub struct PathPattern {
    regex: Regex,
    names_files: bool,
}

impl FromStr for PathPattern {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim_matches('/');
        let mut regex = regex::escape(text).replace(r"\*", "[^/]*");
        let advice = || {
            error!(
                InvalidOption,
                "a pattern has {{system}}, with {{dataset}} or {{run}} or both, once each, and * \
                 for any other part of a name, as in '{{system}}/{{dataset}}'"
            )
        };
        for name in ["system", "dataset", "run"] {
            regex = regex.replacen(&format!(r"\{{{name}\}}"), &format!("(?<{name}>[^/]+)"), 1);
        }
        ensure!(
            text.contains("{system}") && text.matches('{').count() > 1 && !regex.contains(r"\{"),
            advice()
        );
        let extension = text.rsplit_once('.').map(|(_, extension)| extension);
        Ok(Self {
            regex: Regex::new(&format!("^{regex}$")).or_fail(advice)?,
            names_files: extension.is_some_and(|extension| {
                extension.chars().all(|c| c.is_alphanumeric() || c == '*')
            }),
        })
    }
}

impl PathPattern {
    pub(crate) fn place_of(&self, name: &str) -> Option<TablePosition> {
        let parts = self.regex.captures(name)?;
        let part = |name: &str| parts.name(name).map(|found| found.as_str().to_owned());
        Some(TablePosition {
            system: part("system")?,
            dataset: part("dataset").unwrap_or_default(),
            run: part("run"),
        })
    }

    /// Whether it ends in an extension, so that each file that it matches is an experiment.
    pub(crate) fn names_files(&self) -> bool {
        self.names_files
    }
}
