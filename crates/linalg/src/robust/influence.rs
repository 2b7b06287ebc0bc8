//! The weight w(x) of a residual r, x being r² in variances, learned so that r·w carries the least noise.

use super::mixture::{clean_chance, clean_slope};
use crate::entrywise::sums;
use crate::{Cholesky, Matrix, gram, vector, vectorized};

/// Where each bump falls to zero, in variances.
const REACHES: [f64; 7] = [1.5, 3.0, 6.0, 11.0, 20.0, 40.0, 100.0];
/// A bump that reaches few residuals of its own is held near zero, as if it had this much more energy.
const RIDGE: f64 = 3.0;

/// A multiple of the chance that an entry is clean, plus a few bumps.
///
/// Over the sample that it was fitted to, the slope of r·w has the same mean as that chance.
#[derive(Clone, Copy, Debug)]
pub struct Influence {
    odds: f64,
    chance: f64,
    bumps: [f64; REACHES.len()],
}

/// The weight (1 − u²)², u being x/reach up to 1, and the slope of r times it.
#[inline(always)]
fn bump(x: f64, reach: f64) -> [f64; 2] {
    let u = (x * (1.0 / reach)).min(1.0);
    let rest = 1.0 - u * u;
    [rest * rest, rest * (1.0 - 9.0 * u * u)]
}

/// Σ chance and Σ slope.
fn totals(sample: &[f64], odds: f64) -> [f64; 2] {
    sums(
        sample,
        #[inline(always)]
        |x| {
            let chance = clean_chance(x, odds);
            [chance, clean_slope(x, chance)]
        },
    )
}

impl Influence {
    /// Zero for NaN.
    #[inline(always)]
    pub fn weight(&self, x: f64) -> f64 {
        let mut weight = self.without_bumps(x);
        for (k, height) in self.bumps.iter().enumerate() {
            weight += height * bump(x, REACHES[k])[0];
        }
        weight
    }

    #[inline(always)]
    pub(super) fn without_bumps(&self, x: f64) -> f64 {
        self.chance * clean_chance(x, self.odds)
    }

    pub(super) fn has_bumps(&self) -> bool {
        self.bumps != [0.0; REACHES.len()]
    }

    /// With no bumps. `sample` holds values of x.
    pub fn plain(sample: &[f64], odds: f64) -> Self {
        let [clean, slope] = totals(sample, odds);
        Self { odds, chance: (clean / slope).abs().min(2.0), bumps: [0.0; REACHES.len()] }
    }

    /// By score matching: the sum of terms with the least Σ(r·w)² for its mean slope.
    pub fn learned(sample: &[f64], odds: f64) -> Option<Self> {
        let [clean, slope] = totals(sample, odds);
        let (mut terms, mut slopes) = (Matrix::zeros(sample.len(), REACHES.len() + 1), vec![slope]);
        let roots: Vec<f64> = sample.iter().map(|x| x.min(f64::MAX).sqrt()).collect();
        fill(terms.col_mut(0), sample, &roots, |x| clean_chance(x, odds));
        for (term, reach) in terms.columns_mut().skip(1).zip(REACHES) {
            fill(term, sample, &roots, |x| bump(x, reach)[0]);
            slopes.push(sums(sample, |x| bump(x, reach))[1]);
        }
        let (mut energies, mut coefficients) = (gram(terms.view()), slopes.clone());
        (0..slopes.len()).for_each(|k| energies[(k, k)] += RIDGE);
        Cholesky::new(energies).ok()?.solve(&mut coefficients);
        let scale = clean / vector::dot(&slopes, &coefficients);
        let bumps = std::array::from_fn(|k| scale * coefficients[k + 1]);
        scale.is_finite().then_some(Self { odds, chance: scale * coefficients[0], bumps })
    }
}

/// `term ← r·weight(x)`.
#[inline(always)]
fn fill(term: &mut [f64], sample: &[f64], roots: &[f64], weight: impl Fn(f64) -> f64) {
    vectorized(
        #[inline(always)]
        || {
            for ((term, &x), root) in term.iter_mut().zip(sample).zip(roots) {
                *term = root * weight(x);
            }
        },
    );
}
