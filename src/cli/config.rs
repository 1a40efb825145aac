//! `--config`: a TOML file whose keys are the long options.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::parser::ValueSource;
use clap::{Arg, Command};
use toml::Value;

/// The options that `--directory` is put in front of.
const UNDER_DIRECTORY: [&str; 5] = [
    "files",
    "dev_files",
    "eval_files",
    "genuine_files",
    "impostor_files",
];

pub fn file_in(arguments: &[OsString]) -> Option<PathBuf> {
    arguments.iter().enumerate().find_map(|(index, argument)| {
        match argument.to_str()?.strip_prefix("--config")? {
            "" => arguments.get(index + 1).map(PathBuf::from),
            joined => joined.strip_prefix('=').map(PathBuf::from),
        }
    })
}

/// Options that only tune other options, each with those others. They are skipped if none of the
/// others is given: the run that makes the first baseline, for example, has no baseline.
const TUNING: [(&[&str], &[&str]); 2] = [
    (&["tolerance", "baseline_metrics"], &["baseline"]),
    (
        &["seed", "resamples"],
        &["ci", "compare", "far_upper", "require", "metrics"],
    ),
];

/// Reads the settings, with `-` in their keys replaced by `_`, as in the options' fields.
pub fn read(path: &Path) -> Result<toml::Table> {
    let name = path.display();
    let settings: toml::Table = std::fs::read_to_string(path)
        .with_context(|| format!("cannot read {name}"))?
        .parse()
        .with_context(|| format!("{name} is not valid TOML"))?;
    ensure!(
        !settings.is_empty(),
        "{name} has no settings, so it would check nothing; fill it in, or leave out --config"
    );
    Ok(settings
        .into_iter()
        .map(|(key, value)| (key.replace('-', "_"), value))
        .collect())
}

/// Prepends the config file's settings to `arguments`, except those that the arguments give or
/// conflict with.
pub fn complete(command: &Command, arguments: &[OsString]) -> Result<Vec<OsString>> {
    let Some(path) = file_in(arguments) else {
        return Ok(arguments.to_vec());
    };
    let name = path.display();
    let settings = read(&path)?;
    let mut command = command.clone().no_binary_name(true).ignore_errors(true);
    command.build();
    // A request for help is answered later, when the arguments are parsed for real.
    let Ok(typed) = command.try_get_matches_from_mut(arguments) else {
        return Ok(arguments.to_vec());
    };
    let is_typed = |option: &Arg| {
        typed.value_source(option.get_id().as_str()) == Some(ValueSource::CommandLine)
    };
    let has = |id: &str| {
        settings.contains_key(id)
            || command
                .get_arguments()
                .any(|option| option.get_id() == id && is_typed(option))
    };
    let excludes = |a: &Arg, b: &Arg| command.get_arg_conflicts_with(a).contains(&b);

    let mut added = Vec::new();
    for (key, value) in &settings {
        let key = key.replace('_', "-");
        let is_meant = |option: &&Arg| {
            option.get_long().unwrap_or(option.get_id().as_str()) == key && key != "config"
        };
        let option = command.get_arguments().find(is_meant).with_context(|| {
            let longs = command.get_arguments().filter_map(Arg::get_long);
            let advice = match longs
                .filter(|long| strsim::osa_distance(long, &key) <= 2)
                .min_by_key(|long| strsim::osa_distance(long, &key))
            {
                Some(meant) if key != "config" => format!("did you mean `{meant}`?"),
                _ => "use the long options of --help, without the leading dashes".to_owned(),
            };
            format!("{name}: `{key}` is not an option of this command; {advice}")
        })?;
        let is_overruled = command.get_arguments().any(|other| {
            is_typed(other)
                && (other == option || excludes(other, option) || excludes(option, other))
        });
        let is_idle = TUNING.iter().any(|(tuning, needs)| {
            tuning.contains(&option.get_id().as_str()) && !needs.iter().any(|id| has(id))
        });
        if is_overruled || is_idle {
            continue;
        }
        let folder = path
            .parent()
            .filter(|_| !(has("directory") && UNDER_DIRECTORY.contains(&option.get_id().as_str())));
        for value in value
            .as_array()
            .map_or(std::slice::from_ref(value), Vec::as_slice)
        {
            added.extend(spell(option, value, folder).with_context(|| format!("{name}: `{key}`"))?);
        }
    }
    Ok([&added, arguments].concat())
}

/// One value of an option as an argument, or `None` for a flag that is off. A path is relative to
/// `folder`.
fn spell(option: &Arg, value: &Value, folder: Option<&Path>) -> Result<Option<OsString>> {
    let flag = option.get_long().map(|long| format!("--{long}"));
    let needs_value = option
        .get_num_args()
        .is_some_and(|count| count.min_values() > 0);
    let text = match value {
        Value::Boolean(is_on) if !needs_value => {
            return Ok(flag.filter(|_| *is_on).map(OsString::from));
        }
        Value::Boolean(is_on) => if *is_on { "yes" } else { "no" }.to_owned(),
        Value::String(text) => text.clone(),
        Value::Integer(number) => number.to_string(),
        Value::Float(number) => number.to_string(),
        _ => bail!("write a text, a number, true or false, or a list of those"),
    };
    ensure!(option.get_action().takes_values(), "write true or false");
    let kind = option
        .get_value_names()
        .map_or("", |names| names[0].as_str());
    let is_path = (option.get_value_parser().type_id() == clap::value_parser!(PathBuf).type_id()
        || option.get_value_parser().type_id() == std::any::TypeId::of::<crate::input::Data>()
        || kind == "FILE"
        || (kind.contains("FILE") && text.contains('.')))
        && text != "-";
    let mut argument = OsString::from(flag.map_or(String::new(), |flag| flag + "="));
    argument.push(match folder {
        Some(folder) if is_path => folder.join(text),
        _ => text.into(),
    });
    Ok(Some(argument))
}
