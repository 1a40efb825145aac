//! Asking the user which of several readings of a file is meant.

use std::fmt;

/// A question shows at most this many answers.
pub const MOST_ANSWERS: usize = 6;

/// Options that answer a question when they are added to the command.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Answer(Vec<(&'static str, Option<String>)>);

impl Answer {
    pub fn with(mut self, option: &'static str, value: impl ToString) -> Self {
        self.0.push((option, Some(value.to_string())));
        self
    }

    /// Formats the answer as Python keyword arguments. `name_of` gives the keyword of a flag.
    pub fn as_keywords(&self, name_of: impl Fn(&str) -> String) -> String {
        let spell = |same: &[(&str, Option<String>)]| {
            let values: Vec<_> = same
                .iter()
                .map(|(_, value)| {
                    value.as_ref().map_or("True".to_owned(), |text| {
                        serde_json::json!(text).to_string()
                    })
                })
                .collect();
            match &values[..] {
                [value] => format!("{}={value}", name_of(same[0].0)),
                _ => format!("{}=[{}]", name_of(same[0].0), values.join(", ")),
            }
        };
        self.0
            .chunk_by(|a, b| a.0 == b.0)
            .map(spell)
            .collect::<Vec<_>>()
            .join(", ")
    }

    pub fn with_flag(mut self, option: &'static str) -> Self {
        self.0.push((option, None));
        self
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let spell = |(option, value): &(&str, Option<String>)| match value {
            Some(value) => format!("--{option} {}", for_shell(value)),
            None => format!("--{option}"),
        };
        f.write_str(&self.0.iter().map(spell).collect::<Vec<_>>().join(" "))
    }
}

/// Quotes a value, which may come from the user's files, so that it is safe to paste into a shell.
fn for_shell(value: &str) -> String {
    let is_harmless =
        |character: char| character.is_alphanumeric() || "-_=,./:+@".contains(character);
    if !value.is_empty() && value.chars().all(is_harmless) {
        value.to_owned()
    } else {
        format!("'{}'", value.replace('\'', r"'\''"))
    }
}

/// A question about an ambiguous file. There may be no answer to offer.
#[derive(Debug)]
pub struct Question {
    pub(crate) file: String,
    /// The first row's line number, and its text in quotes.
    pub(crate) first_row: Option<(u64, String)>,
    pub(crate) cause: String,
    pub(crate) answers: Vec<Answer>,
    /// What else the user could do.
    pub(crate) hint: Option<&'static str>,
}

impl Question {
    pub(crate) fn new(file: &str, cause: impl Into<String>, answers: Vec<Answer>) -> Self {
        Self {
            file: file.to_owned(),
            first_row: None,
            cause: cause.into(),
            answers,
            hint: None,
        }
    }

    pub(crate) fn with_hint(self, hint: &'static str) -> Self {
        Self {
            hint: Some(hint),
            ..self
        }
    }

    /// The possible answers, each as the flags that the user would type.
    pub fn answers(&self) -> Vec<String> {
        self.answers
            .iter()
            .take(MOST_ANSWERS)
            .map(Answer::to_string)
            .collect()
    }

    /// The whole message, for a user who adds an answer to a `command` or a `call`.
    pub(crate) fn worded(&self, what: &str, spell: &dyn Fn(&Answer) -> String) -> String {
        let mut lines = vec![format!("{}: {}", self.file, self.cause)];
        lines.extend(
            self.first_row
                .iter()
                .map(|(line, row)| format!("Line {line} is {row}.")),
        );
        match self.answers.len() {
            0 => {}
            1 => lines.push(format!("If this is what you mean, add it to the {what}:")),
            _ => lines.push(format!("Add one of these to the {what}:")),
        }
        lines.extend(
            self.answers
                .iter()
                .take(MOST_ANSWERS)
                .map(|answer| format!("  {}", spell(answer))),
        );
        lines.extend(self.hint.map(str::to_owned));
        lines.join("\n")
    }
}

impl fmt::Display for Question {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.worded("command", &Answer::to_string))
    }
}

impl std::error::Error for Question {}

#[cfg(test)]
mod tests {
    use super::Answer;

    #[test]
    fn a_shell_reads_an_answer_back_as_it_was_meant() {
        for value in ["score=llr", "a b", "it's $(x); `y` *"] {
            let answer = Answer::default()
                .with("columns", value)
                .with_flag("flatten");
            assert_eq!(
                shlex::split(&answer.to_string()).unwrap(),
                ["--columns", value, "--flatten"]
            );
        }
    }
}
