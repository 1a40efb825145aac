//! The options that say which columns are features, and which are labels.

use clap::Args;
use regex::Regex;

use super::values;
use crate::input::vectors::VectorOptions;

#[derive(Args)]
#[command(next_help_heading = "Input")]
pub struct VectorColumns {
    /// These columns, by name or by number from 1, are no features; `none` if all are
    #[arg(long, value_name = "NAME", num_args = 1.., value_delimiter = ',')]
    skip_columns: Vec<String>,
    /// The column of the labels: in --labels, or else beside the features
    #[arg(long, value_name = "NAME")]
    label_column: Option<String>,
    /// The column of the samples' names, or `none` [default: recognised]
    #[arg(long, value_name = "NAME")]
    name_column: Option<String>,
    /// Whether the first row of the features is a header [default: recognised]
    #[arg(long, value_name = "yes|no", value_parser = values::yes_or_no)]
    header: Option<bool>,
}

impl VectorColumns {
    pub fn options<'a>(&'a self, id_pattern: Option<&'a Regex>) -> VectorOptions<'a> {
        VectorOptions {
            has_header: self.header,
            skip_columns: &self.skip_columns,
            label_column: self.label_column.as_deref(),
            name_column: self.name_column.as_deref(),
            id_pattern,
        }
    }
}
