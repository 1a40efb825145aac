//! The options of a command as the keywords of a function.

use std::any::TypeId;
use std::path::PathBuf;

use clap::{Arg, Args};

use super::report_file::ReportFile;
use crate::analysis::options::USUAL_CHANGES;
use crate::error::{Error, Locate, OrFail, Result, ensure, error};
use crate::input::Data;
use crate::options::fields::{Field, Fields, Value};
use crate::run::options::USUAL_LEVEL;

/// The fields whose keywords are not their flags' names. An empty keyword is not offered.
const RENAMED: [(&str, &str); 9] = [
    ("dev_files", "scores"),
    ("dev_keys", "labels"),
    ("eval_files", "eval_scores"),
    ("eval_keys", "eval_labels"),
    ("genuine_files", "genuine"),
    ("impostor_files", "impostor"),
    ("lambda", "lambda_"),
    ("files", ""),
    ("directory", ""),
];

/// The options whose value is optional, each with the value that it has without one.
const WHEN_TRUE: [(&str, &str); 2] = [("ci", USUAL_LEVEL), ("changes", USUAL_CHANGES)];

/// What each value of a keyword is.
#[derive(Clone, Copy, PartialEq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Bool,
    Int,
    Float,
    Text,
    Path,
    Data,
}

/// One option, as it is declared.
#[derive(serde::Serialize)]
pub struct Keyword {
    pub name: String,
    pub kind: Kind,
    pub is_list: bool,
    /// The value that `True` stands for, as in `ci=True`.
    pub when_true: Option<String>,
    /// Every spelling of the option's choices, if it has any.
    pub choices: Vec<String>,
    /// The word for its value in the command's help, such as `COLUMN=VALUE`. A switch has none.
    pub value_name: String,
    pub help: String,
    #[serde(skip)]
    declaration: Arg,
    /// The fields that cannot be set with it.
    #[serde(skip)]
    conflicts: Vec<clap::Id>,
}

/// The keywords of one struct of options.
pub struct Keywords(Vec<Keyword>);

impl Keywords {
    pub fn of<T: Args + Fields + Default>() -> Self {
        let mut command = T::augment_args(clap::Command::new("evaluate"));
        command.build();
        let mut list = Vec::new();
        T::default().visit(&mut |id, field| {
            let declaration = command.get_arguments().find(|option| option.get_id() == id);
            let declaration = declaration.expect("each field is declared as an option");
            let conflicts = command
                .get_arg_conflicts_with(declaration)
                .into_iter()
                .map(|other| other.get_id().clone());
            list.push(Keyword::new(declaration, field, conflicts.collect()));
        });
        list.retain(|keyword| !keyword.name.is_empty());
        Self(list)
    }

    pub fn list(&self) -> &[Keyword] {
        &self.0
    }

    /// Sets the `given` keywords in `options`.
    pub fn apply(&self, options: &mut dyn Fields, given: Vec<(String, Vec<Value>)>) -> Result<()> {
        let mut pending: Vec<(&Keyword, Vec<Value>)> = Vec::new();
        for (name, values) in given {
            let keyword = self
                .0
                .iter()
                .find(|keyword| keyword.name == name)
                .or_fail(|| error!(InvalidOption, "there is no option `{name}`"))?;
            for (other, _) in &pending {
                ensure!(
                    !keyword.excludes(other) && !other.excludes(keyword),
                    ConflictingOptions,
                    "`{}` and `{name}` exclude each other; leave one out",
                    other.name
                );
            }
            pending.push((keyword, keyword.split(values)));
        }
        let mut result = Ok(());
        options.visit(&mut |id, field| {
            if let Some(index) = pending
                .iter()
                .position(|(keyword, _)| keyword.declaration.get_id() == id)
                && result.is_ok()
            {
                let (keyword, values) = pending.swap_remove(index);
                result = field.set(values).at(|| format!("`{}`", keyword.name));
            }
        });
        result
    }

    /// The sentence with keywords in place of the flags that it names.
    pub fn respell(&self, sentence: &str) -> String {
        let mut parts = sentence.split("--");
        let mut text = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let length = part.find(|letter: char| !letter.is_ascii_lowercase() && letter != '-');
            let (flag, rest) = part.split_at(length.unwrap_or(part.len()));
            let starts_word = text.is_empty() || text.ends_with([' ', '(', '\n']);
            text += &match self.of_flag(flag).filter(|_| starts_word) {
                Some(keyword) if keyword.is_switch() => format!("`{}=True`{rest}", keyword.name),
                Some(keyword) => format!("`{}`{rest}", keyword.name),
                None => format!("--{part}"),
            };
        }
        text
    }

    /// The message of an error, with the answers to its question as keyword arguments.
    pub fn explain(&self, error: &anyhow::Error) -> String {
        let mut message = format!("{error:#}");
        if let Some(question) = error.downcast_ref::<Error>().and_then(Error::question) {
            let name_of = |flag: &str| {
                self.of_flag(flag)
                    .map_or(flag, |keyword| &keyword.name)
                    .to_owned()
            };
            message = message.replace(
                &question.to_string(),
                &question.worded("call", &|answer| answer.as_keywords(name_of)),
            );
        }
        self.respell(&message)
    }

    fn of_flag(&self, flag: &str) -> Option<&Keyword> {
        self.0
            .iter()
            .find(|keyword| keyword.declaration.get_long() == Some(flag))
    }
}

impl Keyword {
    fn new(declaration: &Arg, field: &dyn Field, conflicts: Vec<clap::Id>) -> Self {
        let id = declaration.get_id().as_str();
        let renamed = RENAMED
            .iter()
            .find(|(field, _)| *field == id)
            .map(|(_, name)| *name);
        let name = renamed
            .or(declaration.get_long())
            .unwrap_or(id)
            .replace('-', "_");
        let kind = Kind::of(field.item_type());
        let choices = declaration
            .get_possible_values()
            .into_iter()
            .filter(|_| kind == Kind::Text);
        let help = declaration
            .get_help()
            .map(ToString::to_string)
            .unwrap_or_default();
        let default = declaration
            .get_default_values()
            .first()
            .filter(|_| kind != Kind::Bool);
        Self {
            when_true: WHEN_TRUE
                .iter()
                .find(|(field, _)| *field == id)
                .map(|(_, value)| (*value).to_owned()),
            choices: choices
                .flat_map(|choice| Vec::from_iter(choice.get_name_and_aliases().map(str::to_owned)))
                .collect(),
            value_name: declaration
                .get_value_names()
                .filter(|_| declaration.get_action().takes_values())
                .map_or(String::new(), |names| names[0].to_string()),
            help: default.map_or(help.clone(), |value| {
                format!("{help} [default: {}]", value.display())
            }),
            is_list: field.is_list(),
            declaration: declaration.clone(),
            name,
            kind,
            conflicts,
        }
    }

    fn is_switch(&self) -> bool {
        !self.declaration.get_action().takes_values()
    }

    fn excludes(&self, other: &Self) -> bool {
        self.conflicts.contains(other.declaration.get_id())
    }

    /// Splits a text such as `eer,auc` into several values, if the command line would.
    fn split(&self, values: Vec<Value>) -> Vec<Value> {
        let split = |value| match (value, self.declaration.get_value_delimiter()) {
            (Value::Text(text), Some(comma)) => text
                .split(comma)
                .map(|part| Value::Text(part.to_owned()))
                .collect(),
            (value, _) => vec![value],
        };
        values.into_iter().flat_map(split).collect()
    }
}

impl Kind {
    fn of(item: TypeId) -> Self {
        let kinds = [
            (TypeId::of::<bool>(), Self::Bool),
            (TypeId::of::<f64>(), Self::Float),
            (TypeId::of::<u32>(), Self::Int),
            (TypeId::of::<u64>(), Self::Int),
            (TypeId::of::<usize>(), Self::Int),
            (TypeId::of::<PathBuf>(), Self::Path),
            (TypeId::of::<ReportFile>(), Self::Path),
            (TypeId::of::<std::ffi::OsString>(), Self::Path),
            (TypeId::of::<Data>(), Self::Data),
        ];
        kinds
            .into_iter()
            .find(|(other, _)| *other == item)
            .map_or(Self::Text, |(_, kind)| kind)
    }
}
