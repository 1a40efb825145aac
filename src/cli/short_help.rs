//! What `-h` shows: the usual rows, commands and options, within a screen or two.

use clap::{Arg, Command};

const USUAL_ROWS: &str = "\
Exact metrics and publication plots for biometric experiments

Score files are recognised by their rows, in text, CSV, Parquet or arrays:
  alice alice alice/2.jpg 0.83    model, subject, probe and score; genuine where the first two \
                          agree
  1,0.83                          a label and a score, with or without a header
  spk1 utt7 0.83                  ids and a score, with the labels in a trial list (--dev-keys)";

/// Every command's `--help` has the others too.
const USUAL_OPTIONS: &str = "\
    dev-files eval-files dev-keys genuine-files impostor-files columns distance protocol criterion \
     threshold fmr cllr mindcf rr group-by ci compare roc det cmc style report format legends \
     metrics require baseline sort pattern labels probes probe-labels id-pattern metric verify \
     trials templates cohort camera-pattern top-matches annotations detections images iou nms \
     min-score pr draw worst truth fitted markup normalize ced embeddings subjects quantifier plot";

pub fn shortened(root: Command) -> Command {
    let long_about = root
        .get_long_about()
        .map(ToString::to_string)
        .unwrap_or_default();
    let long_about = format!(
        "{long_about}\n\n{}",
        USUAL_ROWS.split_once("\n\n").unwrap_or_default().1
    );
    with_usual_options(root.about(USUAL_ROWS).long_about(long_about))
        .mut_subcommands(with_usual_options)
}

fn with_usual_options(command: Command) -> Command {
    let hide_if_rare = |option: Arg| {
        let is_rare = option
            .get_long()
            .is_some_and(|name| !USUAL_OPTIONS.split(' ').any(|usual| usual == name));
        option.hide_short_help(is_rare)
    };
    command.mut_args(hide_if_rare)
}
