//! The share of outliers, for methods that must be told it.

use rpca_core::{Context, Problem, Result};
use rpca_linalg::selection::Probe;
use rpca_linalg::statistics::robust_deviation;
use rpca_linalg::{Factors, Matrix, PartialSvd, clip, sweep};

const PILOT_STEPS: usize = 12;
/// The pilot fit limits residuals to this many robust deviations.
const CLIP_AT: f64 = 2.0;
/// The limit falls no faster than this, or the largest rows and columns would be left behind.
const DECAY: f64 = 0.75;
/// What is left beyond this multiple of the limit is counted as an outlier.
const OUTLIER_AT: f64 = 2.0;
/// A residual under this share of the largest entry is rounding.
const ROUNDING: f64 = 1e-10;
/// Longer steps than this make up for missing entries only at the risk of diverging.
const LONGEST_STEP: f64 = 3.0;

/// The parameter `outlier_fraction` if it is `set`, else `from_mean` of the mean share. The row records it.
pub(crate) fn or_derive(
    set: Option<f64>,
    problem: &Problem,
    context: &mut Context,
    from_mean: impl FnOnce(f64) -> f64,
) -> Result<f64> {
    let share = set.map_or_else(|| mean(problem, context).map(from_mean), Ok)?;
    Ok(context.or_derive("outlier_fraction", None, || share))
}

/// The mean share of outliers: the hint, or else the share that a rough Huber fit leaves far off.
fn mean(problem: &Problem, context: &mut Context) -> Result<f64> {
    if let Some(fraction) = problem.hints.outlier_fraction {
        return Ok(fraction);
    }
    let (data, (rows, cols), rank) = (problem.matrix(), problem.shape(), problem.rank()?);
    let step = problem.observed_fraction().recip().min(LONGEST_STEP);
    let (probe, floor) =
        (Probe::new(&data, problem.missing(), &mut context.random), ROUNDING * problem.largest());
    let deviation = |low_rank: &Factors| robust_deviation(&mut probe.residuals(low_rank)).max(floor);
    let (mut svd, mut low_rank) = (PartialSvd::default(), Factors::zero(rows, cols));
    let mut clipped = Matrix::zeros(rows, cols);
    let mut bound = CLIP_AT * deviation(&low_rank);
    for _ in 0..PILOT_STEPS {
        sweep(
            &low_rank,
            [&data],
            [&mut clipped],
            #[inline(always)]
            move |l, [m], [z]| {
                *z = if m.is_nan() { l } else { l + step * clip(m - l, bound) };
                []
            },
        );
        svd.truncate(&clipped.view(), rank, &mut low_rank)?;
        bound = (CLIP_AT * deviation(&low_rank)).max(DECAY * bound);
    }
    let [outliers] = sweep(
        &low_rank,
        [&data],
        [],
        #[inline(always)]
        move |l, [m], []| [f64::from((m - l).abs() > OUTLIER_AT * bound)],
    );
    Ok(outliers / (rows * cols - problem.missing()) as f64)
}

/// A share that no row or column is likely to exceed, if outliers fall at random: Bernstein's bound,
/// for one line in 10(n + d). It is kept to a half, unless the mean itself is more.
pub(crate) fn worst_line(problem: &Problem, mean: f64) -> f64 {
    let (rows, cols) = problem.shape();
    let length = problem.observed_fraction() * rows.min(cols) as f64;
    let rate = (10.0 * (rows + cols) as f64).ln() / length;
    let margin = rate / 3.0 + (rate * rate / 9.0 + 2.0 * rate * mean * (1.0 - mean)).sqrt();
    (mean + margin).min(mean.max(0.5))
}
