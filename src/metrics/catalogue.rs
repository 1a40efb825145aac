//! The metrics of score files.

use crate::report::Better::{Lower, Neither};
use crate::report::{Catalogue, Metric, Parameter, Unit};

pub static GENUINE: Metric = Metric::size("genuine", "Genuine");
pub static IMPOSTOR: Metric = Metric::size("impostor", "Impostor");
pub static FAILED: Metric = Metric::size("failed", "Failed")
    .exceptional()
    .measuring_failures();
pub static FTA: Metric = Metric::error_rate("fta", "FTA")
    .exceptional()
    .measuring_failures();
pub static THRESHOLD: Metric = Metric::new("threshold", "Threshold", Unit::Score, Neither);
pub static FALSE_MATCHES: Metric =
    Metric::new("false_matches", "False matches", Unit::Count, Lower)
        .trading()
        .hidden()
        .without_failures();
pub static FALSE_NON_MATCHES: Metric =
    Metric::new("false_non_matches", "False non-matches", Unit::Count, Lower)
        .trading()
        .hidden()
        .without_failures();
pub static FMR: Metric = Metric::error_rate("fmr", "FMR")
    .trading()
    .headline()
    .without_failures()
    .needing_resolution();
pub static FNMR: Metric = Metric::error_rate("fnmr", "FNMR")
    .trading()
    .headline()
    .without_failures();
pub static HTER: Metric = Metric::error_rate("hter", "HTER")
    .headline()
    .without_failures();
pub static FAR: Metric = Metric::error_rate("far", "FAR, with failures")
    .trading()
    .hidden()
    .needing_resolution();
pub static FRR: Metric = Metric::error_rate("frr", "FRR, with failures")
    .trading()
    .hidden();
pub static EER: Metric = Metric::error_rate("eer", "EER")
    .headline()
    .without_failures();
pub static EER_INTERPOLATED: Metric = Metric::error_rate("eer_interpolated", "EER, interpolated")
    .hidden()
    .without_failures();
pub static EER_ROCCH: Metric = Metric::error_rate("eer_rocch", "EER, convex hull")
    .hidden()
    .without_failures();
pub static FNMR_AT: Metric = Metric::error_rate("fnmr", "FNMR at FMR {}")
    .taking(Parameter::Rate)
    .without_failures();
pub static FMR_AT: Metric = Metric::error_rate("fmr", "FMR at FNMR {}")
    .taking(Parameter::Rate)
    .without_failures()
    .needing_resolution();
pub static THRESHOLD_AT: Metric =
    Metric::new("threshold", "Threshold at FMR {}", Unit::Score, Neither).taking(Parameter::Rate);
pub static TAR_AT: Metric = Metric::success_rate("tar", "TMR at FMR {}")
    .taking(Parameter::Rate)
    .without_failures();
pub static AUC: Metric = Metric::merit("auc", "AUC").without_failures().fraction();
pub static D_PRIME: Metric = Metric::merit("d_prime", "d′").without_failures();
pub static CLLR: Metric = Metric::cost("cllr", "Cllr").without_failures();
pub static MIN_CLLR: Metric = Metric::cost("min_cllr", "minCllr").without_failures();
pub static MIN_DCF_RAW: Metric = Metric::cost("min_dcf_raw", "minDCF, raw")
    .hidden()
    .without_failures();
pub static MIN_DCF: Metric = Metric::cost("min_dcf", "minDCF").without_failures();
pub static ACT_DCF: Metric = Metric::cost("act_dcf", "actDCF").without_failures();
pub static MIN_DCF_AT: Metric = Metric::cost("min_dcf", "minDCF, prior {}")
    .taking(Parameter::Prior)
    .without_failures();
pub static ACT_DCF_AT: Metric = Metric::cost("act_dcf", "actDCF, prior {}")
    .taking(Parameter::Prior)
    .without_failures();
pub static ATTACKS: Metric = Metric::size("attacks", "Attacks");
pub static IAPMR: Metric = Metric::error_rate("iapmr", "IAPMR")
    .headline()
    .without_failures();

pub static IAPAR: Metric = Metric::error_rate("iapar", "IAPAR").without_failures();
pub static APCER: Metric = Metric::error_rate("apcer", "APCER")
    .trading()
    .without_failures()
    .needing_resolution();
pub static BPCER: Metric = Metric::error_rate("bpcer", "BPCER")
    .trading()
    .without_failures();
pub static ACER: Metric = Metric::error_rate("acer", "ACER").without_failures();
pub static BPCER_AT: Metric = Metric::error_rate("bpcer", "BPCER at APCER {}")
    .taking(Parameter::Rate)
    .without_failures();

pub static SPOOF_EER: Metric = Metric::error_rate("spoof_eer", "Spoof EER").without_failures();
pub static SASV_EER: Metric = Metric::error_rate("sasv_eer", "SASV EER").without_failures();
pub static MIN_ADCF: Metric = Metric::cost("min_adcf", "min a-DCF").without_failures();
pub static MIN_TDCF: Metric = Metric::cost("min_tdcf", "min t-DCF")
    .headline()
    .without_failures();
pub static MIN_TDCF_2019: Metric =
    Metric::cost("min_tdcf_2019", "min t-DCF, 2019").without_failures();
pub static T_EER: Metric = Metric::error_rate("t_eer", "t-EER").without_failures();

pub static ACCURACY: Metric = Metric::success_rate("accuracy", "Accuracy")
    .headline()
    .without_failures();
pub static ACCURACY_STD: Metric =
    Metric::new("accuracy_std", "Accuracy, deviation", Unit::Rate, Neither).headline();
pub static EDC_PAUC: Metric = Metric::cost("edc_pauc", "EDC pAUC")
    .headline()
    .without_failures();
pub static EER_GROUP_MEAN: Metric =
    Metric::error_rate("eer_group_mean", "EER, mean of groups").without_failures();

pub static CALIBRATION_SLOPE: Metric = Metric::new(
    "calibration_slope",
    "Calibration slope",
    Unit::Number,
    Neither,
);
pub static CALIBRATION_OFFSET: Metric = Metric::new(
    "calibration_offset",
    "Calibration offset",
    Unit::Number,
    Neither,
);

pub static FMR_MAX_OVER_MIN: Metric =
    Metric::differential("fmr_max_over_min", "Group FMR, max/min").hidden();
pub static FMR_MAX_OVER_GEOMEAN: Metric =
    Metric::differential("fmr_max_over_geomean", "Group FMR, max/geomean").hidden();
pub static FMR_GINI: Metric = Metric::differential("fmr_gini", "Group FMR, Gini")
    .hidden()
    .fraction();
pub static FNMR_MAX_OVER_MIN: Metric =
    Metric::differential("fnmr_max_over_min", "Group FNMR, max/min").hidden();
pub static FNMR_MAX_OVER_GEOMEAN: Metric =
    Metric::differential("fnmr_max_over_geomean", "Group FNMR, max/geomean").hidden();
pub static FNMR_GINI: Metric = Metric::differential("fnmr_gini", "Group FNMR, Gini")
    .hidden()
    .fraction();

pub static FMR_MAX_OVER_OVERALL: Metric =
    Metric::differential("fmr_max_over_overall", "Group FMR, max/overall");
pub static FNMR_MAX_OVER_OVERALL: Metric =
    Metric::differential("fnmr_max_over_overall", "Group FNMR, max/overall");
pub static PROBES: Metric = Metric::size("probes", "Probes");
pub static UNMATED_PROBES: Metric = Metric::size("unmated_probes", "Unmated probes");
pub static RANK_AT: Metric = Metric::success_rate("rank", "Rank {}")
    .taking(Parameter::Rank)
    .headline();
pub static MAP: Metric = Metric::success_rate("map", "mAP").headline();
pub static MAP_TRAPEZOID: Metric = Metric::success_rate("map_trapezoid", "mAP, trapezoids");
pub static MINP: Metric = Metric::success_rate("minp", "mINP");
pub static FNIR: Metric = Metric::error_rate("fnir", "FNIR").trading();
pub static FNIR_AT: Metric = Metric::error_rate("fnir", "FNIR at FPIR {}")
    .taking(Parameter::Rate)
    .headline();
pub static FPIR: Metric = Metric::error_rate("fpir", "FPIR")
    .trading()
    .needing_resolution();
pub static DIR: Metric = Metric::success_rate("dir", "DIR")
    .trading()
    .also_called("tpir");
pub static DIR_AT: Metric = Metric::success_rate("dir", "DIR at FPIR {}")
    .taking(Parameter::Rate)
    .also_called("tpir");

pub static VERIFICATION: [&Metric; 24] = [
    &GENUINE,
    &IMPOSTOR,
    &FAILED,
    &FTA,
    &THRESHOLD,
    &FALSE_MATCHES,
    &FALSE_NON_MATCHES,
    &FMR,
    &FNMR,
    &HTER,
    &FAR,
    &FRR,
    &EER,
    &EER_INTERPOLATED,
    &EER_ROCCH,
    &FNMR_AT,
    &FMR_AT,
    &THRESHOLD_AT,
    &TAR_AT,
    &AUC,
    &D_PRIME,
    &ATTACKS,
    &IAPMR,
    &IAPAR,
];
/// Metrics that need only the count of the impostor scores below their threshold.
pub static AT_LOW_FMR: [&Metric; 17] = [
    &GENUINE,
    &IMPOSTOR,
    &FAILED,
    &FTA,
    &THRESHOLD,
    &FALSE_MATCHES,
    &FALSE_NON_MATCHES,
    &FMR,
    &FNMR,
    &HTER,
    &FAR,
    &FRR,
    &EER,
    &EER_INTERPOLATED,
    &FNMR_AT,
    &THRESHOLD_AT,
    &TAR_AT,
];
pub static LIKELIHOOD_RATIO_COSTS: [&Metric; 2] = [&CLLR, &MIN_CLLR];
pub static DETECTION_COSTS: [&Metric; 3] = [&MIN_DCF_RAW, &MIN_DCF, &ACT_DCF];
pub static COSTS_AT_A_PRIOR: [&Metric; 2] = [&MIN_DCF_AT, &ACT_DCF_AT];
pub static BY_ATTACK_TYPE: [&Metric; 4] = [&APCER, &BPCER, &ACER, &BPCER_AT];
pub static THREE_CLASSES: [&Metric; 3] = [&SPOOF_EER, &SASV_EER, &MIN_ADCF];
pub static TANDEM_COSTS: [&Metric; 2] = [&MIN_TDCF, &MIN_TDCF_2019];
pub static OVER_FOLDS: [&Metric; 2] = [&ACCURACY, &ACCURACY_STD];
pub static CALIBRATION: [&Metric; 2] = [&CALIBRATION_SLOPE, &CALIBRATION_OFFSET];
pub static DIFFERENTIALS: [&Metric; 8] = [
    &FMR_MAX_OVER_OVERALL,
    &FNMR_MAX_OVER_OVERALL,
    &FMR_MAX_OVER_MIN,
    &FMR_MAX_OVER_GEOMEAN,
    &FMR_GINI,
    &FNMR_MAX_OVER_MIN,
    &FNMR_MAX_OVER_GEOMEAN,
    &FNMR_GINI,
];
pub static CLOSED_SET: [&Metric; 6] = [
    &PROBES,
    &UNMATED_PROBES,
    &RANK_AT,
    &MAP,
    &MAP_TRAPEZOID,
    &MINP,
];
pub static PRECISIONS: [&Metric; 3] = [&MAP, &MAP_TRAPEZOID, &MINP];
pub static OPEN_SET: [&Metric; 5] = [&FPIR, &FNIR, &DIR, &FNIR_AT, &DIR_AT];
pub static OPEN_SET_AT_THRESHOLD: [&Metric; 3] = [&FPIR, &FNIR, &DIR];

pub static CATALOGUE: Catalogue = &[
    &VERIFICATION,
    &LIKELIHOOD_RATIO_COSTS,
    &DETECTION_COSTS,
    &COSTS_AT_A_PRIOR,
    &BY_ATTACK_TYPE,
    &THREE_CLASSES,
    &TANDEM_COSTS,
    &OVER_FOLDS,
    &[&T_EER, &EDC_PAUC, &EER_GROUP_MEAN],
    &CALIBRATION,
    &DIFFERENTIALS,
    &CLOSED_SET,
    &OPEN_SET,
];
