//! The title, unit and direction of each measure. Tuning, refinement and reports all go by it.

use Better::{Higher, Lower, Neither};
use Kind::{Bytes, Count, Error, Plain, Score, Time};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Better {
    Lower,
    Higher,
    Neither,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Error,
    /// Between 0 and 1.
    Score,
    Count,
    Time,
    Bytes,
    Plain,
}

const KNOWN: &[(&str, &str, &str, Better, Kind)] = &[
    ("l_error", "L error", "", Lower, Error),
    ("s_error", "S error", "", Lower, Error),
    ("subspace_error", "Subspace error", "", Lower, Error),
    ("estimated_rank", "Estimated rank", "", Neither, Count),
    ("support_error", "Support error", "", Lower, Error),
    ("precision", "Precision", "", Higher, Score),
    ("recall", "Recall", "", Higher, Score),
    ("f1", "F1", "", Higher, Score),
    ("seconds", "Time", "s", Lower, Time),
    ("ms_per_frame", "Time per frame", "ms", Lower, Time),
    ("iterations", "Iterations", "", Neither, Count),
    ("peak_bytes", "Peak memory", "MB", Lower, Bytes),
    ("expressed_variance", "Expressed variance", "", Higher, Score),
    ("outlier_auc", "Outlier AUC", "", Higher, Score),
    ("detection_delay", "Detection delay", "frames", Lower, Count),
    ("missed_changes", "Missed changes", "", Lower, Count),
    ("false_alarms", "False alarms", "", Lower, Count),
    ("realised_change", "Realised change", "", Neither, Plain),
    ("final_subspace_error", "Last subspace error", "", Lower, Error),
    ("final_expressed_variance", "Last expressed variance", "", Higher, Score),
    ("holdout_error", "Holdout error", "", Lower, Error),
    ("pcp_objective", "PCP's objective", "", Lower, Count),
    ("support_size", "Support size", "", Neither, Count),
    ("specificity", "Specificity", "", Higher, Score),
    ("fpr", "FPR", "", Lower, Plain),
    ("fnr", "FNR", "", Lower, Plain),
    ("pwc", "PWC", "%", Lower, Plain),
    ("f1_own", "F1, own mask rule", "", Higher, Score),
    ("patch_error", "Patch error", "", Lower, Error),
    // These three are distances from the clean flow, despite their names.
    ("pod_score", "POD score", "", Lower, Error),
    ("radial_score", "Radial score", "", Lower, Error),
    ("match_score", "Match score", "", Lower, Error),
    ("nuclear_ratio", "Nuclear norm ratio", "", Neither, Plain),
    ("training_seconds", "Training time", "s", Lower, Time),
];

pub struct Meaning {
    /// Unset for a measure that is not listed.
    pub title: Option<&'static str>,
    pub unit: &'static str,
    pub better: Better,
    pub kind: Kind,
}

pub fn meaning(name: &str) -> Meaning {
    match KNOWN.iter().find(|known| known.0 == name) {
        Some(&(_, title, unit, better, kind)) => Meaning { title: Some(title), unit, better, kind },
        None if name.ends_with("error") || name.ends_with("loss") => {
            Meaning { title: None, unit: "", better: Lower, kind: Error }
        }
        None => Meaning { title: None, unit: "", better: Neither, kind: Plain },
    }
}

impl Better {
    /// Orders values best first. A measure with no direction counts as an error.
    pub fn cost(self, value: f64) -> f64 {
        if self == Higher { -value } else { value }
    }
}
