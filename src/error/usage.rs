//! What can be wrong with options and their values.

use crate::text::quoted;

/// What is wrong with options and their values.
#[derive(Debug, thiserror::Error)]
#[allow(
    missing_docs,
    reason = "each sentence says what its variant and fields mean"
)]
#[non_exhaustive]
pub enum UsageError {
    #[error("the option `{option}` takes three values: for genuine trials, impostors and attacks")]
    NotThreeValues { option: &'static str },

    #[error("the three priors must add up to 1")]
    PriorsSum,

    #[error("write a size like 3.5x2.5in, in in, cm, mm or pt, with sides from 0.5 to 100 inches")]
    NotAPageSize,

    #[error("write the lower and then the higher end, like 1e-6,1 or 0.1%,40%")]
    NotLimits,

    #[error("a font size is from 1 to 72 points")]
    NotAFontSize,

    #[error("write a whole number from 0 to 15")]
    NotDigits,

    #[error("write it like 'ArcFace=ArcFace~\\cite{{deng}}'")]
    NotALatexName,

    #[error("no system, data set or group is called {name}")]
    UnknownName { name: String },

    #[error(
        "a pattern has {{system}} and {{dataset}} once each, and * for any other part of a name, as \
         in '{{system}}/{{dataset}}'"
    )]
    BadPattern,

    #[error("the evaluation was stopped")]
    Stopped,

    #[error("a deviation needs a whole number of scores, and at least 2")]
    BadCohortSize,

    #[error("give every system development scores, or every system only evaluation scores")]
    SetsDiffer,

    #[error("the options `{0}` and `{1}` exclude each other")]
    Conflict(&'static str, &'static str),

    #[error("the option `{0}` needs `{1}`")]
    Needs(&'static str, &'static str),

    #[error("there is no system to evaluate")]
    NoSystem,

    #[error("the option `{option}` is {text}, but must be a fraction")]
    NotAFraction { option: String, text: String },

    #[error("`{text}` is not a metric of this command; {alternatives}")]
    UnknownMetric { text: String, alternatives: String },

    #[error("`{text}` is not a rate; write it like 0.01 or 1%")]
    NotARate { text: String },

    #[error("`{text}` is not a rank; ranks are whole numbers from 1")]
    NotARank { text: String },

    #[error("`{text}` is not a whole number from 0")]
    NotACount { text: String },

    #[error("there is no figure {}, only {figures}", quoted(.figure))]
    UnknownFigure { figure: String, figures: String },

    #[error("--metrics names {key}, but no result of this run has it")]
    MetricAbsent { key: String },

    #[error("--legends gives {given} for {needed}; give one for each, in quotes if it has spaces")]
    LegendCount { given: String, needed: String },

    #[error("a comparison needs at least two systems")]
    NothingToCompare,

    #[error("write genuine or impostor")]
    UnknownClass,

    #[error("`{text}` is not a number")]
    NotANumber { text: String },

    #[error("it must be a whole number from 1")]
    NotFromOne,

    #[error("write yes or no")]
    NotYesOrNo,

    #[error("it must be above 0 and at most 1, like 0.08 or 8%")]
    NotAShare,

    #[error("it must lie between 0 and 1")]
    NotAProbability,

    #[error("a confidence level is at least 50% and below 100%")]
    NotALevel,

    #[error("it must be finite")]
    NotFinite,

    #[error("it must be above 0")]
    NotPositive,

    #[error("it cannot be negative")]
    Negative,

    #[error("write a size like 512M or 2G")]
    NotASize,

    #[error("that is too little; write a size with its unit, like 512M or 2G")]
    SizeTooSmall,

    #[error("it must be a whole number from 2 to 1000000")]
    ResamplesOutOfRange,

    #[error("the report has no figure {}", quoted(.figure))]
    NoSuchFigure { figure: String },
}
