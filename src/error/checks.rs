//! What can be wrong with requirements and baselines.

/// What is wrong with requirements and baselines.
#[derive(Debug, thiserror::Error)]
#[allow(
    missing_docs,
    reason = "each sentence says what its variant and fields mean"
)]
#[non_exhaustive]
pub enum CheckError {
    #[error("a tolerance cannot be negative")]
    NegativeTolerance,

    #[error("the baseline {name} is a report on {stored_task}, not on {task}")]
    OtherTask {
        name: String,
        stored_task: String,
        task: String,
    },

    #[error("the baseline {name} holds no results")]
    EmptyBaseline { name: String },

    #[error("--tolerance names {key}, but the baseline {name} has no such value to compare")]
    ToleranceUnused { key: String, name: String },

    #[error("the baseline {name} has a result with no metric to compare")]
    NothingToCompare { name: String },

    #[error(
        "the baseline {baseline} was made with other settings: {setting} was {earlier}, and \
         is now {now}; use the same options, or make a new baseline"
    )]
    OtherSettings {
        baseline: String,
        setting: String,
        earlier: String,
        now: String,
    },

    #[error("it is not a report of this tool")]
    NotAReport,

    #[error("its format version {version} needs a newer evaluate")]
    NewerFormat { version: u64 },

    #[error("its {key} is {value}, which is not a number")]
    StoredValue { key: String, value: String },

    #[error("`{set}` is not a set; write dev.{key} or eval.{key}")]
    UnknownSet { set: String, key: String },

    #[error("write it like 'eval.hter <= 5%', in quotes, with one of <= < >= > ==")]
    BadRequirement,

    #[error("--require '{requirement}' cannot be judged: {lack}")]
    CannotJudge { requirement: String, lack: String },

    #[error(
        "for {key}, {value} means {percent}%; write {value}%, or {percent}% if that is what \
         you mean"
    )]
    PercentMeant {
        key: String,
        value: f64,
        percent: f64,
    },
}
