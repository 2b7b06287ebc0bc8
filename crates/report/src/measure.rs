//! How a measure is headed and printed.

use crate::number;
use crate::text::{capitalised, spaced};
use Kind::{Bytes, Count, Error, Score, Time};
use rpca_records::measure::{Meaning, meaning};

pub use rpca_records::measure::{Better, Kind};

#[derive(Clone, Debug)]
pub struct Measure {
    pub name: String,
    pub title: String,
    pub unit: &'static str,
    pub better: Better,
    pub kind: Kind,
}

impl Measure {
    pub fn named(name: &str) -> Self {
        let Meaning { title, unit, better, kind } = meaning(name);
        let title = title.map_or_else(|| capitalised(&spaced(name)), String::from);
        Self { name: name.into(), title, unit, better, kind }
    }

    pub fn heading(&self) -> String {
        if self.unit.is_empty() { self.title.clone() } else { format!("{} ({})", self.title, self.unit) }
    }

    /// The value in `unit`.
    pub fn scaled(&self, value: f64) -> f64 {
        if self.kind == Bytes { value / 1e6 } else { value }
    }

    /// Three significant digits, except that scores have three decimals and whole counts are exact.
    pub fn format(&self, value: f64) -> String {
        match self.kind {
            Score if value.abs() < 10.0 => format!("{value:.3}"),
            Count if value.fract() == 0.0 && value.abs() < 1e9 => format!("{value}"),

            _ => number::significant(self.scaled(value)),
        }
    }

    /// Orders values best first.
    pub fn cost(&self, value: f64) -> f64 {
        self.better.cost(value)
    }

    /// Whether its values are compared by ratio rather than by difference.
    pub fn is_multiplicative(&self) -> bool {
        matches!(self.kind, Error | Time | Bytes)
    }
}
