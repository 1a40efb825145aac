//! What `-h` and `--help` show. The manual pages have every option in full.

use clap::{Arg, Command};

const USUAL_ROWS: &str = "\
Exact metrics and publication plots for biometric experiments

Score files are recognised by their rows, in text, CSV, Parquet or arrays:
  alice alice alice/2.jpg 0.83    claimed subject (model), true subject, probe and score
  1,0.83                          a label and a score, with or without a header
  spk1 utt7 0.83                  ids and a score, with the labels in a key file (--dev-keys)";

/// `-h` shows only these.
const USUAL_OPTIONS: &str = "\
    dev-files eval-files dev-keys genuine-files impostor-files columns distance protocol criterion \
     write-false-positives far-value threshold fmr cllr mindcf rr group-by explain ci compare roc \
     det cmc style report format legends metrics require baseline sort pattern labels probes \
     probe-labels id-pattern metric verify trials templates cohort camera-pattern top-matches \
     annotations detections images iou nms min-score pr draw worst truth fitted markup normalize \
     ced embeddings subjects quantifier plot";

/// These are the same for every command, so only `evaluate --help` describes them.
const FIGURE_OPTIONS: &str = "\
    size font font-size title xlabel ylabel xlim ylim one-page legend-font-size legend-position";

/// What one command's help leaves out, of the options that it shares with others.
struct Help {
    commands: &'static str,
    /// The options that have no use in the command.
    hidden: &'static str,
    /// The options that the help only names, since they work as they do for score files.
    only_named: &'static str,
    /// The values of `--accept` and `--protocol` that apply.
    findings: &'static str,
    protocols: Option<&'static str>,
}

const HELP: [Help; 5] = [
    Help {
        commands: "evaluate collect",
        hidden: "",
        only_named: "",
        findings: "shuffled-index mixed-subsets unsuited-steps partial-searches empty-searches",
        protocols: Some("asvspoof2019 asvspoof2021 asvspoof5 sasv2022 voxceleb lfw ijb pad"),
    },
    Help {
        commands: "match",
        hidden: "cost tandem-priors tandem-costs asv-rates",
        only_named: "\
            far-upper frr-value cllr mindcf p-target c-miss c-fa bins pool-by pool subject-column \
                     cross-groups calibrate changes folds threshold-step fuse quality \
                     discard-limit resamples seed hist group-plot ape edc no-markers \
                     legend-metric curves listings order digits terms latex-name baseline-metrics \
                     tolerance",
        findings: "\
            shuffled-index mixed-subsets junk-kept probes-in-gallery unsuited-steps alike-halves \
                   partial-searches reversed-scores",
        protocols: Some("voxceleb lfw ijb market1501"),
    },
    Help {
        commands: "detections",
        hidden: "terms accept",
        only_named: "",
        findings: "",
        protocols: None,
    },
    Help {
        commands: "landmarks",
        hidden: "terms",
        only_named: "",
        findings: "shuffled-index constant-scale large-errors",
        protocols: None,
    },
    Help {
        commands: "gestures",
        hidden: "terms no-markers",
        only_named: "",
        findings: "shuffled-index",
        protocols: None,
    },
];

pub fn shortened(root: Command) -> Command {
    let long_about = root
        .get_long_about()
        .map(ToString::to_string)
        .unwrap_or_default();
    let long_about = format!(
        "{long_about}\n\n{}",
        USUAL_ROWS.split_once("\n\n").unwrap_or_default().1
    );
    with_own_options(root.about(USUAL_ROWS).long_about(long_about))
        .mut_subcommands(with_own_options)
}

fn is_among(word: &str, words: &str) -> bool {
    words.split_whitespace().any(|other| other == word)
}

fn with_own_options(command: Command) -> Command {
    let name = command.get_name().to_owned();
    let Some(help) = HELP.iter().find(|help| is_among(&name, help.commands)) else {
        return command;
    };
    let only_named = if name == "evaluate" {
        String::new()
    } else {
        format!("{} {FIGURE_OPTIONS}", help.only_named)
    };
    let examples = command
        .get_after_help()
        .map(ToString::to_string)
        .unwrap_or_default();
    let command = command.mut_args(|option| {
        let Some(long) = option.get_long().map(str::to_owned) else {
            return option;
        };
        let option = match (long.as_str(), help.protocols) {
            ("accept", _) => with_values(option, help.findings),
            ("protocol", Some(protocols)) => with_values(option, protocols),
            ("format", _) if !is_among(&name, "evaluate collect") => {
                with_values(option, "table json csv markdown latex junit")
            }
            _ => option,
        };
        if is_among(&long, help.hidden) || is_among(&long, &only_named) {
            option.hide(true)
        } else {
            option.hide_short_help(!is_among(&long, USUAL_OPTIONS))
        }
    });
    if only_named.is_empty() {
        return command;
    }
    let names: Vec<_> = only_named
        .split_whitespace()
        .map(|long| format!("--{long}"))
        .collect();
    command.after_long_help(format!(
        "These work as `evaluate --help` describes them: {}\n\n{examples}",
        names.join(" ")
    ))
}

/// Lists only some of an option's values. It still accepts the others, so that an error can say why
/// they do not apply.
fn with_values(option: Arg, shown: &str) -> Arg {
    let help = option
        .get_help()
        .map(ToString::to_string)
        .unwrap_or_default();
    let mut long_help = format!("{help}\n");
    for value in option
        .get_possible_values()
        .iter()
        .filter(|value| is_among(value.get_name(), shown))
    {
        long_help += &format!(
            "\n- {}: {}",
            value.get_name(),
            value.get_help().unwrap_or_default()
        );
    }
    let names: Vec<_> = shown.split_whitespace().collect();
    option
        .hide_possible_values(true)
        .help(format!("{help} [{}]", names.join(", ")))
        .long_help(long_help)
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn each_option_that_the_tables_name_exists() {
        let root = crate::cli::Cli::command();
        for help in HELP {
            let command = root
                .find_subcommand(help.commands.split(' ').next_back().unwrap())
                .unwrap();
            let option = |long| {
                command
                    .get_arguments()
                    .find(|option| option.get_long() == Some(long))
            };
            for long in [help.hidden, help.only_named, FIGURE_OPTIONS]
                .into_iter()
                .flat_map(str::split_whitespace)
            {
                assert!(option(long).is_some(), "{} has no --{long}", help.commands);
            }
            for (long, values) in [
                ("accept", help.findings),
                ("protocol", help.protocols.unwrap_or("")),
            ] {
                for value in values.split_whitespace() {
                    assert!(
                        option(long)
                            .unwrap()
                            .get_possible_values()
                            .iter()
                            .any(|known| known.get_name() == value)
                    );
                }
            }
        }
    }
}
