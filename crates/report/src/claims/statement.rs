//! What a claim says, one figure at a time.

use crate::measure::{Better, Measure};
use crate::number;
use crate::text::spaced;
use rpca_records::views::Claim;
use rpca_records::{Cell, Condition, Filter};
use serde_json::Value;

pub struct Figure {
    pub filter: Filter,
    /// The filter in words.
    pub case: String,
    pub statement: Statement,
}

pub enum Statement {
    Within(Bounds),
    /// Tiers, best first.
    Order(Vec<Vec<Value>>),
}

/// The quantity lies between `low` and `high`.
pub struct Bounds {
    pub low: f64,
    pub high: f64,
    /// The figure that they surround, if they were not given outright.
    pub value: Option<f64>,
    within: Option<f64>,
    factor: Option<f64>,
    or_better: bool,
}

/// By more than rounding, so that 0.29 is within 0.05 of 0.34, and 0.3/0.2 is at least 1.5, as on paper.
pub fn exceeds(a: f64, b: f64) -> bool {
    a > b && a - b >= 1e-12 * a.abs().min(b.abs())
}

pub fn figures(claim: &Claim) -> Vec<Figure> {
    let figure = |filter: Filter, statement| Figure { case: describe(&filter), filter, statement };
    if let Some(values) = &claim.values {
        let keyed = |(keys, value): (Vec<&str>, f64)| {
            let mut filter = claim.filter.clone();
            for (column, key) in claim.by.iter().zip(keys) {
                // TOML keys are text, whatever the column holds.
                let number = key.parse().ok().and_then(serde_json::Number::from_f64).map(Value::Number);
                filter.0.insert(
                    column.clone(),
                    Condition::OneOf([key.into()].into_iter().chain(number).collect()),
                );
            }
            figure(filter, Statement::Within(Bounds::new(claim, Some(value))))
        };
        return values.flatten().into_iter().map(keyed).collect();
    }
    let statement = if claim.order.is_empty() {
        Statement::Within(Bounds::new(claim, claim.value))
    } else {
        Statement::Order(tiers(claim))
    };
    vec![figure(claim.filter.clone(), statement)]
}

pub fn tiers(claim: &Claim) -> Vec<Vec<Value>> {
    claim.order.iter().map(|tier| tier.as_array().cloned().unwrap_or_else(|| vec![tier.clone()])).collect()
}

pub fn higher_is_better(claim: &Claim) -> bool {
    claim.largest.is_some() || Measure::named(&claim.measure).better == Better::Higher
}

/// A value without JSON's quotation marks.
pub fn plain(value: &Value) -> String {
    Cell::of(value).map(|cell| cell.to_string()).unwrap_or_default()
}

pub fn describe(filter: &Filter) -> String {
    let condition = |(column, condition): (&String, &Condition)| {
        let name = spaced(column);
        match condition {
            Condition::OneOf(values) => {
                let mut values: Vec<String> = values.iter().map(plain).collect();
                values.dedup_by(|a, b| a == b || a.parse::<f64>().is_ok_and(|a| b.parse() == Ok(a)));
                let values = values.join(" or ");
                if ["label", "method", "data"].contains(&column.as_str()) {
                    values
                } else {
                    format!("{name} = {values}")
                }
            }
            Condition::Between { min, max } => format!("{name} {}", range(*min, *max, number::exact)),
        }
    };
    filter.0.iter().map(condition).collect::<Vec<_>>().join(", ")
}

fn range(low: Option<f64>, high: Option<f64>, format: impl Fn(f64) -> String) -> String {
    match (low.map(&format), high.map(&format)) {
        (Some(low), Some(high)) => format!("{low} to {high}"),
        (Some(low), None) => format!("≥ {low}"),
        (None, Some(high)) => format!("≤ {high}"),
        (None, None) => "any".into(),
    }
}

impl Bounds {
    fn new(claim: &Claim, value: Option<f64>) -> Self {
        let Claim { within, factor, or_better, .. } = *claim;
        let (mut low, mut high) = match (value, within.unwrap_or(0.0), factor.unwrap_or(1.0)) {
            (Some(value), within, factor) => {
                let (a, b) = (value / factor, value * factor);
                (a.min(b) - within, a.max(b) + within)
            }
            _ => (claim.at_least.unwrap_or(f64::NEG_INFINITY), claim.at_most.unwrap_or(f64::INFINITY)),
        };
        match (or_better, higher_is_better(claim)) {
            (true, true) => high = f64::INFINITY,
            (true, false) => low = f64::NEG_INFINITY,
            (false, _) => {}
        }
        Self { low, high, value, within, factor, or_better }
    }

    pub fn hold(&self, value: f64) -> bool {
        !(value.is_nan() || exceeds(self.low, value) || exceeds(value, self.high))
    }

    /// The smallest figure that the source itself gives.
    pub fn least_named(&self) -> f64 {
        self.value.unwrap_or(if self.low.is_finite() { self.low } else { self.high })
    }

    /// How far inside them a value is: by ratio if the tolerance is a factor.
    pub fn margin(&self, value: f64) -> f64 {
        let by_ratio = self.factor.is_some() && self.least_named() > 0.0;
        let [low, value, high] =
            [self.low, value, self.high].map(|x| if by_ratio { x.max(0.0).ln() } else { x });
        (value - low).min(high - value)
    }
}

impl Statement {
    pub fn describe(&self, format: impl Fn(f64) -> String) -> String {
        match self {
            Self::Order(tiers) => {
                let tier = |names: &Vec<Value>| names.iter().map(plain).collect::<Vec<_>>().join(" and ");
                tiers.iter().map(tier).collect::<Vec<_>>().join(", then ")
            }
            Self::Within(Bounds { low, high, value: None, .. }) => {
                range(low.is_finite().then_some(*low), high.is_finite().then_some(*high), format)
            }
            Self::Within(Bounds { value: Some(value), within, factor, or_better, .. }) => {
                let margin = match (*within, *factor) {
                    (_, Some(factor)) => format!(" within a factor of {}", number::exact(factor)),
                    (Some(within), _) if within > 0.0 => format!(" ± {}", format(within)),
                    _ => String::new(),
                };
                format!("{}{margin}{}", format(*value), if *or_better { " or better" } else { "" })
            }
        }
    }
}
