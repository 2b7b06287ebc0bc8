//! What an experiment tells a method: the truth, unless its `hints` say otherwise.

use crate::workload::DataCell;
use rpca_core::{Error, Hint, Hints, Result, parameters};
use rpca_records::Settings;
use serde_json::Value;

/// An override is a number, `false` to withhold the hint, or for the rank `"total"`, that of the whole of L.
pub(crate) fn granted(cell: &DataCell, overrides: &Settings) -> Result<Hints> {
    let mut hints = as_settings(cell.hints);
    for (name, value) in overrides {
        let fault = |problem: String| Error::parameter(name, problem);
        if !Hint::ALL.map(Hint::name).contains(&name.as_str()) {
            return Err(fault(format!(
                "unknown hint `{name}`; {}",
                parameters::did_you_mean(name, Hint::ALL.map(Hint::name))
            )));
        }
        let value = match value {
            Value::Bool(true) => continue,
            Value::Bool(false) => Value::Null,
            Value::String(word) if name == "rank" && word == "total" => cell.total_rank.into(),
            other => other.clone(),
        };
        hints.insert(name.clone(), value.clone());
        let so_far: Hints = serde_json::from_value(hints.clone().into())
            .map_err(|_| fault(format!("the hint `{name}` cannot be {value}")))?;
        so_far.check().map_err(|e| fault(e.to_string()))?;
    }
    serde_json::from_value(hints.into()).map_err(|e| Error::Failed(e.to_string()))
}

pub(crate) fn as_settings(hints: Hints) -> Settings {
    match serde_json::to_value(hints).map(|value| rpca_records::canonical(&value)) {
        Ok(Value::Object(settings)) => settings,
        _ => unreachable!("hints are a struct of numbers"),
    }
}

pub(crate) fn columns() -> impl Iterator<Item = String> {
    Hint::ALL.into_iter().map(|hint| format!("hints.{}", hint.name()))
}
