//! How each type of option is read from text, where its field names no parser of its own.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::ValueEnum;
use regex::Regex;

use super::report_file::ReportFile;
use crate::error::{OrFail, Result, error};
use crate::options::fields::FromText;
use crate::options::values;
use crate::support::text::quoted;
use crate::{
    Columns, Condition, Data, Doubt, LegendPosition, Limits, PageSize, PlotStyle, Terms,
    detections, features, gestures, landmarks, scores,
};

macro_rules! read_by {
    ($parser:expr; $($type:ty),*) => {
        $(impl FromText for $type {
            fn from_text(text: &str) -> Result<Self> {
                $parser(text)
            }
        })*
    };
}

read_by!(values::yes_or_no; bool);
read_by!(scores::options::class; scores::Class);
read_by!(|text: &str| Ok(text.into()); String, OsString, PathBuf, Data<'static>);
read_by!(parse; f64, usize, u32, u64, Regex, Columns, Condition, Limits, PageSize, ReportFile);
read_by!(parse; scores::Bins, scores::Folds, scores::LabelValues, scores::PathPattern, landmarks::AbsentMark);
read_by!(choose; Doubt, LegendPosition, PlotStyle, Terms, features::Measure);
read_by!(choose; scores::Criterion, scores::Diagonal, scores::Fuse, scores::Parser, scores::PoolMethod, scores::Protocol);
read_by!(choose; detections::Protocol, detections::ShapeKind, gestures::Quantifier, gestures::Ties);
read_by!(choose; landmarks::AxisOrder, landmarks::FileOrder, landmarks::Markup, landmarks::Mask);
read_by!(choose; landmarks::Normalize, landmarks::Protocol);

fn parse<T: std::str::FromStr<Err: std::fmt::Display>>(text: &str) -> Result<T> {
    text.parse()
        .map_err(|cause| error!(InvalidOption, "{cause}"))
}

pub fn choose<T: ValueEnum>(text: &str) -> Result<T> {
    T::from_str(text, true).ok().or_fail(|| {
        let choices = T::value_variants().iter().filter_map(T::to_possible_value);
        let names: Vec<_> = choices.map(|choice| choice.get_name().to_owned()).collect();
        error!(
            InvalidOption,
            "{} is not one of {}",
            quoted(text),
            names.join(", ")
        )
    })
}
