//! Refits the few rows and columns that were left behind, each by robust regression on the other factor.

use crate::fit::Fit;
use rpca_linalg::robust::{Outer, Side};
use rpca_linalg::{Cholesky, Matrix, gram, statistics, vector};

const MOST_LINES: usize = 32;
/// A line is behind if its variance is this many times the median line's.
const BEHIND: f64 = 16.0;
const ROUNDS: usize = 40;
const COOLING: f64 = 0.85;

/// How many of so many lines may be refitted.
pub fn most_refitted(lines: usize) -> usize {
    MOST_LINES.min(lines / 20)
}

/// `spread` is in multiples of `variance`. A refit is kept only if it fits its line as well as the rest are.
/// A line of which L explains no more than it would of noise is left wholly to S.
/// Returns the number of lines that are still behind, with a deviation beyond `negligible`.
pub fn repair(data: &Matrix, fit: &mut Fit, spread: &Outer, variance: f64, negligible: f64) -> usize {
    let (deviation, mut unfitted) = (fit.deviation, 0);
    let behind = BEHIND * (deviation * deviation / variance).max(1.0);
    for side in Side::BOTH {
        let (lines, (factor, basis)) = (side.lines(data), side.factors(&mut fit.low_rank));
        let (spread, across) = (&spread[side], &spread[side.other()]);
        let mut worst_first = Vec::from_iter((0..spread.len()).filter(|&i| spread[i] > behind));
        worst_first.sort_by(|&a, &b| spread[b].total_cmp(&spread[a]));
        for (place, i) in worst_first.into_iter().enumerate() {
            let line = Vec::from_iter((0..lines.ncols()).map(|j| lines[(i, j)]));
            let mut fit = Vec::from_iter((0..factor.cols()).map(|k| factor[(i, k)]));
            // The present fit may have followed the outliers, so zero is a second start.
            let mut starts = [fit.clone(), vec![0.0; fit.len()]]
                .into_iter()
                .filter(|_| place < most_refitted(spread.len()));
            let better = starts.find_map(|start| regress(&line, basis, start, deviation));
            unfitted += usize::from(better.is_none() && spread[i] * variance > negligible * negligible);
            match better {
                Some(better) => fit = better,
                None if is_noise(&line, basis, &fit, across) => fit.fill(0.0),
                None => {}
            }
            fit.iter().enumerate().for_each(|(k, &x)| factor[(i, k)] = x);
        }
    }
    unfitted
}

/// A fit to noise has about one variance of energy for each direction. `spread` runs along the line.
fn is_noise(line: &[f64], basis: &Matrix, fit: &[f64], spread: &[f64]) -> bool {
    let mut fitted = vec![0.0; line.len()];
    vector::apply(&mut fitted, basis, fit);
    let observed = || (0..line.len()).filter(|&j| !line[j].is_nan());
    let energy: f64 = observed().map(|j| fitted[j].powi(2) / spread[j]).sum();
    let mut residual = Vec::from_iter(observed().map(|j| (line[j] - fitted[j]) / spread[j].sqrt()));
    energy < (3 * fit.len() + 10) as f64 * statistics::robust_deviation(&mut residual).powi(2)
}

/// Reweighted least squares with Cauchy's weights, whose scale cools to `deviation`.
fn regress(line: &[f64], basis: &Matrix, mut fit: Vec<f64>, deviation: f64) -> Option<Vec<f64>> {
    let (observed, rank) = (line.iter().filter(|m| !m.is_nan()).count(), fit.len());
    // Any fit can match `rank` entries, so it is judged by a quarter of the others.
    let telling = (rank + observed.checked_sub(rank + 4)? / 4 + 1) as f64 / line.len() as f64;
    let (mut scale, mut weighted, mut change) = (f64::INFINITY, basis.clone(), vec![0.0; rank]);
    for _ in 0..ROUNDS {
        let mut residual = line.to_vec();
        vector::add_product(&mut residual, -1.0, basis, &fit);
        let typical =
            statistics::quantile(&mut residual.iter().map(|r| r.abs()).collect::<Vec<_>>(), telling);
        if scale == deviation {
            return (typical <= deviation).then_some(fit);
        }
        scale = (COOLING * scale).min(typical).max(deviation);
        let roots: Vec<f64> = residual.iter().map(|r| (scale / r.hypot(scale)).max(0.0)).collect();
        for (weighted, column) in weighted.columns_mut().zip(basis.columns()) {
            weighted.iter_mut().zip(column).zip(&roots).for_each(|((x, b), root)| *x = b * root);
        }
        residual.iter_mut().zip(&roots).for_each(|(r, &root)| *r = if root > 0.0 { *r * root } else { 0.0 });
        vector::apply_transposed(&mut change, &weighted, &residual);
        Cholesky::new(gram(weighted.view())).ok()?.solve(&mut change);
        vector::add_scaled(&mut fit, 1.0, &change);
    }
    None
}
