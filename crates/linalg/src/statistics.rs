//! Order statistics. Each may reorder its input, and gives 0 for an empty one.

use crate::selection::bracket;

/// Turns a median absolute deviation into the deviation of a normal distribution.
pub const MAD_TO_DEVIATION: f64 = 1.4826;

/// The value with a share `fraction` of the others below it.
pub fn quantile(values: &mut [f64], fraction: f64) -> f64 {
    let Some(last) = values.len().checked_sub(1) else { return 0.0 };
    let index = ((last as f64 * fraction).round() as usize).min(last);
    bracket::select(values, index, |x| x)
        .unwrap_or_else(|| *values.select_nth_unstable_by(index, f64::total_cmp).1)
}

/// Of an even number of values, the upper of the middle two.
pub fn median(values: &mut [f64]) -> f64 {
    quantile(values, 0.5)
}

/// The deviation of values centred on zero, unmoved by a minority of outliers.
pub fn robust_deviation(values: &mut [f64]) -> f64 {
    values.iter_mut().for_each(|x| *x = x.abs());
    MAD_TO_DEVIATION * median(values)
}
