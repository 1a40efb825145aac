//! Asking the user which of several readings of a file is meant.

use std::fmt;

/// More answers than this are not read.
pub const MOST_ANSWERS: usize = 6;

/// Options that settle a question when they are added to the command.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Answer(Vec<(&'static str, Option<String>)>);

impl Answer {
    pub fn with(mut self, option: &'static str, value: impl ToString) -> Self {
        self.0.push((option, Some(value.to_string())));
        self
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

/// Values come from the user's files, so a shell must take them as text when an answer is pasted.
fn for_shell(value: &str) -> String {
    let is_harmless =
        |character: char| character.is_alphanumeric() || "-_=,./:+@".contains(character);
    if !value.is_empty() && value.chars().all(is_harmless) {
        value.to_owned()
    } else {
        format!("'{}'", value.replace('\'', r"'\''"))
    }
}

/// A file has no single reading. There may be no answer to offer.
#[derive(Debug)]
pub struct Question {
    pub(crate) file: String,
    /// The row's line, and its text in quotes.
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

    /// The flags that would each settle the question, as they are typed.
    pub fn answers(&self) -> Vec<String> {
        self.answers
            .iter()
            .take(MOST_ANSWERS)
            .map(Answer::to_string)
            .collect()
    }
}

impl fmt::Display for Question {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.file, self.cause)?;
        if let Some((line, row)) = &self.first_row {
            write!(f, "\nLine {line} is {row}.")?;
        }
        match self.answers.len() {
            0 => {}
            1 => f.write_str("\nIf this is what you mean, add it to the command:")?,
            _ => f.write_str("\nAdd one of these to the command:")?,
        }
        for answer in self.answers() {
            write!(f, "\n  {answer}")?;
        }
        match self.hint {
            Some(hint) => write!(f, "\n{hint}"),
            None => Ok(()),
        }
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
