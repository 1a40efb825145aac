//! Declaring each option once, for the library and the command line alike.

use crate::error::{OrFail, error};
use crate::support::text::counted;
#[cfg(feature = "cli")]
pub mod fields;
pub(crate) mod values;

use serde::Serialize;

use crate::error::{Locate, Result, bail, ensure};

/// Declares a struct of options with its defaults, its checks, its flags and its keywords.
///
/// A field may end in `= DEFAULT`, and then in `=> PARSER`. The parser reads the flag's value on
/// the command line, and `check` applies the same rule to a value that a program has set.
macro_rules! options {
    (
        $(#[doc = $doc:literal])*
        $(#[command($($command:tt)*)])?
        pub struct $name:ident {
            $(
                $(#[doc = $help:literal])*
                $(#[arg($($arg:tt)*)])*
                $(#[command($($group:tt)*)])?
                pub $field:ident: $type:ty $(= $default:expr)? $(=> $parser:expr)?,
            )*
        }
    ) => {
        $(#[doc = $doc])*
        #[derive(Clone, Debug)]
        #[cfg_attr(feature = "cli", derive(clap::Args))]
        $(#[cfg_attr(feature = "cli", command($($command)*))])?
        pub struct $name {
            $(
                $(#[doc = $help])*
                $(#[cfg_attr(feature = "cli", arg($($arg)*))])*
                $(#[cfg_attr(feature = "cli", command($($group)*))])?
                $(#[cfg_attr(feature = "cli", arg(default_value_t = $default))])?
                $(#[cfg_attr(feature = "cli", arg(value_parser = $parser))])?
                pub $field: $type,
            )*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: options!(@default $($default)?),)* }
            }
        }

        #[cfg(feature = "cli")]
        impl $crate::options::fields::Fields for $name {
            fn visit(
                &mut self,
                visit: &mut dyn FnMut(&'static str, &mut dyn $crate::options::fields::Field),
            ) {
                $(options!(
                    @visit self.$field, $field, visit, [$($($arg)*)*] [$($($group)*)?] $($parser)?
                );)*
            }
        }

        impl $name {
            /// Fails if a number in this struct is out of range. Nested structs are not checked.
            #[allow(dead_code, reason = "some structs hold no numbers")]
            pub(crate) fn check(&self) -> $crate::error::Result<()> {
                $($($crate::options::check(stringify!($field), &self.$field, $parser)?;)?)*
                Ok(())
            }
        }
    };
    (@visit $place:expr, $field:ident, $visit:ident, [skip] []) => {};
    (@visit $place:expr, $field:ident, $visit:ident, [] [flatten]) => { $place.visit($visit) };
    (@visit $place:expr, $field:ident, $visit:ident, $arg:tt []) => {
        options!(@visit $place, $field, $visit, $arg [] $crate::options::fields::FromText::from_text)
    };
    (@visit $place:expr, $field:ident, $visit:ident, $arg:tt [] $parser:expr) => {
        $visit(stringify!($field), &mut $crate::options::fields::Parsed(&mut $place, $parser))
    };
    (@default) => { Default::default() };
    (@default $default:expr) => { $default };
}

pub(crate) use options;

/// An option's value, which may be one number, none or several.
pub trait OptionValues<T> {
    fn numbers(&self) -> &[T];
}

impl<T> OptionValues<T> for T {
    fn numbers(&self) -> &[T] {
        std::slice::from_ref(self)
    }
}

impl<T> OptionValues<T> for Option<T> {
    fn numbers(&self) -> &[T] {
        self.as_slice()
    }
}

impl<T> OptionValues<T> for Vec<T> {
    fn numbers(&self) -> &[T] {
        self
    }
}

/// Fails unless each number of the option is one that `parse` accepts and leaves unchanged.
pub fn check<T: ToString + PartialEq>(
    option: &'static str,
    value: &impl OptionValues<T>,
    parse: fn(&str) -> Result<T>,
) -> Result<()> {
    for number in value.numbers() {
        let text = number.to_string();
        let parsed = parse(&text).at(|| format!("the option `{option}`"))?;
        ensure!(
            parsed == *number,
            InvalidOption,
            "the option `{option}` is {text}, but must be a fraction"
        );
    }
    Ok(())
}

/// A choice as it is typed, such as `delta-distance`.
pub fn choice_name(choice: impl Serialize) -> String {
    serde_json::from_value(serde_json::json!(choice)).expect("a choice is serialised as its name")
}

/// The input for system or set `number`, from an option that takes one for each or one for all.
pub fn own_or_shared<T>(inputs: &[T], number: usize) -> Option<&T> {
    inputs.get(number).or(inputs.first())
}

/// An option's name, and whether the user has set it.
pub type Given = (&'static str, bool);

/// Fails if one of `options` is set without what it `needs`, since it would do nothing.
pub fn require_for(options: &[Given], needs: &str, is_met: bool) -> Result<()> {
    match options.iter().find(|(_, is_set)| *is_set) {
        Some((option, _)) if !is_met => bail!(
            MissingOption,
            "{} has no effect without {needs}",
            flag(option)
        ),
        _ => Ok(()),
    }
}

/// The value of an option that must be given.
pub fn required<T: Clone>(option: &str, value: &Option<T>) -> Result<T> {
    value
        .clone()
        .or_fail(|| error!(MissingOption, "{} must be given", flag(option)))
}

/// Fails if more than one of `options` is set.
pub fn exclude(options: &[Given]) -> Result<()> {
    let mut set = options
        .iter()
        .filter(|(_, is_set)| *is_set)
        .map(|(option, _)| flag(option));
    match set.next().zip(set.next()) {
        Some((first, second)) => bail!(
            ConflictingOptions,
            "{first} and {second} exclude each other; leave one out"
        ),
        None => Ok(()),
    }
}

fn flag(option: &str) -> String {
    format!("--{}", option.replace('_', "-"))
}

pub fn check_file_count(option: &str, given: usize, systems: usize, may_share: bool) -> Result<()> {
    ensure!(
        given == 0 || given == systems || (given == 1 && may_share),
        InvalidOption,
        "{option} names {} for {}; give one for each system, in the same order{}",
        counted(given, "file"),
        counted(systems, "system"),
        if may_share { ", or one for all" } else { "" }
    );
    Ok(())
}
