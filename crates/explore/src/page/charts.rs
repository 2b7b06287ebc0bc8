//! The points of the page's two charts, in a box from 0 to 1 with the origin at the top left.

use crate::leading_values;
use rpca_core::{Answer, Result};
use rpca_linalg::{Matrix, vector};
use serde_json::{Value, json};
use std::borrow::Cow;

const SINGULAR_VALUES: usize = 30;
const MOST_BARS: usize = 500;

/// The leading singular values of the input, with its gaps filled from L, and of L, on a logarithmic axis.
pub(super) fn spectrum(input: &Matrix, answer: &Answer) -> Result<Value> {
    let mut filled = Cow::Borrowed(input);
    if vector::max_abs(input.as_slice()).is_nan() {
        let entries = filled.to_mut().as_mut_slice().iter_mut().zip(answer.low_rank.as_slice());
        entries.filter(|(m, _)| m.is_nan()).for_each(|(m, l)| *m = *l);
    }
    let logarithms = |matrix: &Matrix, count: usize| -> Result<Vec<f64>> {
        Ok(leading_values(matrix, count.min(SINGULAR_VALUES))?.into_iter().map(f64::log10).collect())
    };
    // Centring adds a direction to those of the basis.
    let series = [logarithms(&filled, usize::MAX)?, logarithms(&answer.low_rank, answer.basis.cols() + 1)?];
    let all = || series.iter().flatten().copied();
    let top = all().reduce(f64::max).unwrap_or(0.0).floor() + 1.0;
    let bottom = all().reduce(f64::min).unwrap_or(0.0).floor();
    let count = series[0].len().max(series[1].len());
    let (x, y) = (|k: usize| (k as f64 + 0.5) / count as f64, |log: f64| (top - log) / (top - bottom));
    let points = |logs: &[f64]| logs.iter().enumerate().map(|(k, &log)| [x(k), y(log)]).collect::<Vec<_>>();
    let decades = (bottom as i32..=top as i32).map(|power| (y(power.into()), format!("1e{power}")));
    let places = (0..count).filter(|k| *k == 0 || (k + 1) % 5 == 0).map(|k| (x(k), k + 1));
    Ok(json!({
        "input": points(&series[0]),
        "low_rank": points(&series[1]),
        "y_ticks": decades.collect::<Vec<_>>(),
        "x_ticks": places.collect::<Vec<_>>(),
    }))
}

/// A bar for each sample, or for the highest of each run of samples.
pub(super) fn scores(scores: &[f64]) -> Value {
    let (top, run) = (vector::max_abs(scores), scores.len().div_ceil(MOST_BARS));
    let bars = scores.chunks(run).map(|run| vector::max_abs(run) / top.max(f64::MIN_POSITIVE));
    json!({
        "bars": bars.collect::<Vec<_>>(),
        "y_ticks": [(0.0, super::figure(top)), (1.0, "0")],
        "x_ticks": [(0.0, 1), (1.0, scores.len())],
    })
}
