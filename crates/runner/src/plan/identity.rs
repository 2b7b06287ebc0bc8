//! A trial's seed and its id: fixed hashes of what it is, never of its order or its thread.

use super::{Cell, Data};
use rpca_core::parameters;
use rpca_records::{Scoring, Settings, canonical};
use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_64;

/// Tuning draws problems of its own, so that it never sees one that is scored.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Purpose {
    Scoring,
    Tuning,
}

fn hash(value: &Value) -> u64 {
    let mut value = canonical(value);
    value.sort_all_objects();
    xxh3_64(value.to_string().as_bytes())
}

/// Settings at their defaults are left out, so that adding a setting to a generator moves no seed.
pub(crate) fn seed(experiment_seed: u64, data: &Data, purpose: Purpose, trial: usize) -> u64 {
    let defaults = parameters::resolve(&Settings::new(), data.workload.settings());
    let mut settings = data.cell.settings.clone();
    settings.retain(|name, value| {
        defaults.get(name).is_none_or(|default| canonical(default) != canonical(value))
    });
    // 49 bits are 15 digits, all that a spreadsheet keeps.
    hash(&json!([experiment_seed, data.workload.kind(), settings, purpose == Purpose::Tuning, trial])) >> 15
}

/// Covers all that determines the answer. The label does not, so renaming a method runs nothing again.
pub(crate) fn trial_id(cell: &Cell, params: &Settings, seed: u64, scoring: &Scoring) -> String {
    let (data, registered) = (&cell.data, cell.variant.registered);
    let source = [
        crate::FINGERPRINT,
        registered.fingerprint,
        data.workload.fingerprint(),
        data.cell.content,
        cell.variant.files,
        cell.variant.training.as_ref().map_or(0, |training| training.source),
    ];
    let params = parameters::resolve(params, registered.parameters());
    let what = json!([
        registered.facts.name,
        params,
        cell.hints,
        cell.variant.listed.video,
        cell.variant.listed.threads,
        data.cell.settings,
        seed,
        scoring,
        source
    ]);
    // The letter keeps a spreadsheet from reading it as a number.
    format!("t{:016x}", hash(&what))
}
