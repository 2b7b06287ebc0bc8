//! Settings that are one value, a list or a range, and the grid they multiply out to.

use serde::Deserialize;
use serde_json::Value;

pub type Settings = rpca_core::Params;

const MAX_STEPS: usize = 1_000_000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Range {
    from: f64,
    to: f64,
    steps: usize,
    /// Space the values by equal ratios.
    #[serde(default)]
    log: bool,
}

impl Range {
    fn values(&self) -> Result<Vec<Value>, String> {
        let Self { from, to, steps, log } = *self;
        if !(1..=MAX_STEPS).contains(&steps) {
            return Err(format!("a range of {steps} steps is outside the limit of 1 to {MAX_STEPS}"));
        }
        if log && (from <= 0.0 || to <= 0.0) {
            return Err(format!("a log range needs positive ends, not {from} and {to}"));
        }
        let value = |step: usize| {
            let t = step as f64 / (steps - 1).max(1) as f64;
            let exact = if log { from * (to / from).powf(t) } else { from * (1.0 - t) + to * t };
            // So that the range's 0.15 is the 0.15 that a filter or a claim spells out.
            let rounded: f64 = format!("{exact:.11e}").parse().unwrap_or(exact);
            canonical(&rounded.into())
        };
        Ok((0..steps).map(value).collect())
    }
}

/// The one spelling of a value: `1.0` becomes `1`.
pub fn canonical(value: &Value) -> Value {
    match value {
        Value::Number(number) if number.is_f64() => match number.as_f64() {
            Some(x) if x.fract() == 0.0 && x.abs() < 9e15 => (x as i64).into(),
            _ => value.clone(),
        },
        Value::Array(items) => items.iter().map(canonical).collect(),
        Value::Object(map) => map.iter().map(|(key, item)| (key.clone(), canonical(item))).collect(),
        _ => value.clone(),
    }
}

/// The distinct values that a setting takes.
pub fn sweep_values(setting: &Value) -> Result<Vec<Value>, String> {
    let mut values = match canonical(setting) {
        Value::Array(items) if items.is_empty() => return Err("the list is empty".into()),
        Value::Array(items) => items,
        Value::Object(map) if ["from", "to", "steps"].iter().any(|key| map.contains_key(*key)) => {
            Range::deserialize(Value::Object(map)).map_err(|e| format!("in the range: {e}"))?.values()?
        }
        single => vec![single],
    };
    let mut seen = std::collections::HashSet::new();
    values.retain(|value| seen.insert(value.clone()));
    Ok(values)
}

/// Every combination of some swept settings. The last setting varies fastest.
#[derive(Clone, Debug, Default)]
pub struct Grid {
    pub axes: Vec<(String, Vec<Value>)>,
}

impl Grid {
    pub fn new(settings: &Settings) -> rpca_core::Result<Self> {
        let axis = |(name, setting): (&String, &Value)| match sweep_values(setting) {
            Ok(values) => Ok((name.clone(), values)),
            Err(problem) => Err(rpca_core::Error::parameter(name, format!("`{name}`: {problem}"))),
        };
        Ok(Self { axes: settings.iter().map(axis).collect::<Result<_, _>>()? })
    }

    /// The number of combinations; a float, because a mistyped sweep overflows any integer.
    pub fn size(&self) -> f64 {
        self.axes.iter().map(|(_, values)| values.len() as f64).product()
    }

    pub fn point(&self, index: usize) -> Settings {
        let mut stride = self.size() as usize;
        let pick = |(name, values): &(String, Vec<Value>)| {
            stride /= values.len();
            (name.clone(), values[index / stride % values.len()].clone())
        };
        self.axes.iter().map(pick).collect()
    }

    pub fn points(&self) -> impl Iterator<Item = Settings> + '_ {
        (0..self.size() as usize).map(|index| self.point(index))
    }
}
