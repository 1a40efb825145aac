//! What to do about an error, in terms of flags.

use crate::error::{
    Cause, CheckError, DetectionError, Error, FeatureError, GestureError, InputError,
    LandmarkError, ScoreError, ScoreFileError, UsageError,
};

/// The error's message, with advice where a flag helps.
pub fn on_error(error: &Error) -> String {
    let advice = match error.cause() {
        Cause::Input(cause) => on_input(cause),
        Cause::Check(cause) => on_checks(cause),
        Cause::Scores(cause) => on_scores(cause),
        Cause::ScoreFile(cause) => on_score_files(cause),
        Cause::Detections(cause) => on_detections(cause),
        Cause::Landmarks(cause) => on_landmarks(cause),
        Cause::Features(cause) => on_features(cause),
        Cause::Gestures(cause) => on_gestures(cause),
        Cause::Usage(UsageError::Conflict(first, second)) => {
            Some(format!("leave out --{first} or --{second}").replace('_', "-"))
        }
        Cause::Usage(UsageError::MetricAbsent { key }) if key.starts_with("calibration_") => {
            Some("add --calibrate".to_owned())
        }
        Cause::Usage(UsageError::MetricAbsent { key })
            if key.ends_with("_gini") || key.contains("_max_over_") =>
        {
            Some("add --group-by".to_owned())
        }
        Cause::Usage(UsageError::Needs(_, needed)) => {
            Some(format!("add --{needed}").replace('_', "-"))
        }
        _ => None,
    };
    error.message(advice.as_deref())
}

fn on_input(cause: &InputError) -> Option<String> {
    let advice: &str = match cause {
        InputError::IsDirectory { .. } => {
            "name a file in it, or use `evaluate collect` for a tree of score files"
        }
        InputError::NoColumn { column, .. } if column == "subset" => {
            "--protocol asvspoof2021 keeps the rows of the subset `eval`; for a key with no subsets, use --metrics eer,min_tdcf instead"
        }
        InputError::NoPhoto { .. } => "check --images, and the images' extension",
        InputError::OutOfMemory { .. } => "raise --max-memory, or do without it",
        _ => return None,
    };
    Some(advice.to_owned())
}

fn on_checks(cause: &CheckError) -> Option<String> {
    let advice: &str = match cause {
        CheckError::NotAReport => "make one with --report FILE.json",
        _ => return None,
    };
    Some(advice.to_owned())
}

fn on_scores(cause: &ScoreError) -> Option<String> {
    let advice: &str = match cause {
        ScoreError::InfiniteForCalibration => "replace them, or leave out --calibrate",
        ScoreError::CalibrationUnsettled => "look for extreme scores with --worst 10",
        ScoreError::NoAttacks { .. } => {
            "mark them with the label `spoof`, an `attack` column, or --classes"
        }
        ScoreError::QualityNeedsIds => "name them as model and probe in --columns",
        ScoreError::FusionSeparable => "use --fuse mean",
        ScoreError::GroupsNeedIds => "name them in --columns",
        ScoreError::NoOpenSet { .. } => "leave out --open-set",
        ScoreError::RanksNeedProbes => "name that column with --columns",
        ScoreError::CannotSpill { .. } => {
            "free some space, point TMPDIR elsewhere or raise --max-memory"
        }
        ScoreError::FarWithOtherCriterion => {
            "for FNMR at an FMR under another criterion, use --fmr"
        }
        _ => return None,
    };
    Some(advice.to_owned())
}

fn on_score_files(cause: &ScoreFileError) -> Option<String> {
    let advice: &str = match cause {
        ScoreFileError::UnknownLabel { .. } => {
            "say what the labels mean with --classes, or name another column with --columns"
        }
        ScoreFileError::SeveralScoreFiles { .. } => {
            "remove one, or give the full name in --dev-name or --eval-name"
        }
        ScoreFileError::NotADirectory { .. } => "for single files, use `evaluate -d FILE`",
        ScoreFileError::NoExperiments { .. } => "give other names with --dev-name and --eval-name",
        ScoreFileError::KeyNamesNoPairs { .. } => {
            "say which with --key-columns, as in model,probe,label"
        }
        ScoreFileError::KeySwapped { .. } => "the key goes after --dev-keys or --eval-keys",
        ScoreFileError::NotOneCount { .. } => {
            "for a score and its count, use --columns score,count"
        }
        ScoreFileError::PatternNeedsIds => {
            "name them as model and probe in --columns or --key-columns"
        }
        ScoreFileError::NoParts { name, .. } => {
            &format!("name a score file, or use `evaluate collect {name}`")
        }
        ScoreFileError::ScoresAlone { .. } => {
            "give the labels with --dev-keys or --eval-keys, or a file for each class with \
             --genuine-files and --impostor-files"
        }
        ScoreFileError::MatrixUnlabelled { .. } => {
            "give them with --row-labels and --column-labels, or if each row is a trial, use --columns"
        }
        ScoreFileError::MatrixWithKey { .. } => "or give the subjects with --row-labels",
        ScoreFileError::KeyCount { files: 0, .. } => {
            "the keys of -d go after --dev-keys, and those of -e after --eval-keys"
        }
        ScoreFileError::MatrixNotSquare { .. } => "give them with --column-labels",
        ScoreFileError::MatrixHasNoColumns => "for groups, add --subject-table",
        ScoreFileError::MatrixOfSelfPairs => {
            "cut the subjects out of the names with --id-pattern, or give them with --row-labels"
        }
        ScoreFileError::PartsDiffer { .. } => "name the columns with --columns",
        ScoreFileError::NoGroupColumn { .. } => "for a table of subjects, add --subject-table",
        _ => return None,
    };
    Some(advice.to_owned())
}

fn on_detections(cause: &DetectionError) -> Option<String> {
    let advice: &str = match cause {
        DetectionError::PublishedWithoutRoc => "add --roc FILE",
        DetectionError::DetectedImageUnknown { .. } => "to evaluate a subset, list it with -l",
        DetectionError::MissingImages { .. } => {
            "give each a count of 0, restrict the run with -l, or add --allow-missing"
        }
        DetectionError::RelativeBoxesForFddb => "give them in pixels, or add --protocol voc",
        DetectionError::SizesLacking { .. } => "make it again with -i DIR --write-image-sizes FILE",
        DetectionError::NoSizes => {
            "choose one of\n  \
             -i DIR              the photographs (originalPics)\n  \
             --image-sizes FILE  rows of `name width height`, as --write-image-sizes makes\n  \
             --no-clip           no clipping, which makes the rates up to 2 points low"
        }
        _ => return None,
    };
    Some(advice.to_owned())
}

fn on_landmarks(cause: &LandmarkError) -> Option<String> {
    let advice: &str = match cause {
        LandmarkError::NoSize { .. } => "correct it, --exclude it, or choose another --normalize",
        LandmarkError::FitsWithoutTruth { .. } => "remove or --exclude them",
        LandmarkError::PointCount { .. } => "correct it or --exclude it",
        _ => return None,
    };
    Some(advice.to_owned())
}

fn on_features(cause: &FeatureError) -> Option<String> {
    let advice: &str = match cause {
        FeatureError::NoLabels { .. } => "give them with --labels, or --probe-labels for probes",
        FeatureError::NoVector { .. } => "if the vectors have other names, give those with --names",
        FeatureError::AllProbesInGallery { .. } => {
            "leave out --probes to match each sample against all the others"
        }
        _ => return None,
    };
    Some(advice.to_owned())
}

fn on_gestures(cause: &GestureError) -> Option<String> {
    let advice: &str = match cause {
        GestureError::NoSubjects => "add --subjects",
        GestureError::Overflow => "lower --lambda",
        GestureError::NoScores { .. } => {
            "add one, or compute scores with --embeddings, --labels and --subjects"
        }
        GestureError::NoLabels { .. } => "add --labels",
        GestureError::UnknownLabel { .. } => "--labels must match it",
        _ => return None,
    };
    Some(advice.to_owned())
}

/// The same for any error of the command line.
pub fn message(error: &anyhow::Error) -> String {
    error
        .downcast_ref()
        .map_or_else(|| format!("{error:#}"), on_error)
}
